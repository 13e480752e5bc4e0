"""One module for each measurement that `tools/bench` offers. Its `main` takes the options."""

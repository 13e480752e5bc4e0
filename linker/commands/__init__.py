"""One module for each command. They parse options, call the Python API and print."""

"""The parts of the built-in mention finder."""

"""The steps of `tools/train_finder.py`."""

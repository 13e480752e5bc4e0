"""The steps of `tools/train_types.py`."""

"""Streaming readers that turn each input format into the records of `indexer.records`."""

"""Fitting models to labelled queries, or to the links in an index."""

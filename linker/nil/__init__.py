"""Grouping the NIL mentions that are one entity."""

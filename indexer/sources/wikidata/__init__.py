"""Wikidata's JSON dump. One pass sets the items aside on disk; a join then gives their facts readable values."""

from indexer.sources.wikidata.items import Item, read_wikidata

__all__ = ["Item", "read_wikidata"]

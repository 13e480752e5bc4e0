"""Wikitext turned into running text, links and facts.

A fixed number of regular expressions do the work. Each opens with a literal, so that it skips plain text quickly, and
stops at the next opening of its own kind, so that unclosed markup costs linear time.
"""

from indexer.sources.wikitext.page import parse_page, redirect_target
from indexer.sources.wikitext.site import Site
from indexer.sources.wikitext.templates import NestingError

__all__ = ["NestingError", "Site", "parse_page", "redirect_target"]

"""Everything that touches Java. No Java object leaves this package."""

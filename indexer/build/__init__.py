"""Writing an index: stage the sources, count and remap, then describe each entity."""

"""Where the entities that a name could mean come from."""

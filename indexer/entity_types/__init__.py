"""Whether an entity is a person, an organisation, a place or something else."""

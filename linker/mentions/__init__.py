"""The names in a document: where they are, their types, and which of them mean the same entity."""

"""The index folder: its manifest, its segments' arrays, and how a writer replaces them."""

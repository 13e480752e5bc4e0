"""The files that the linker reads and writes, converted to and from its records."""

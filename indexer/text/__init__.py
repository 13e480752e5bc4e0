"""How text becomes keys and terms. The index and the linker must agree on this, so it is part of the format."""

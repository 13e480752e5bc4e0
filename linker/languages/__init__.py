"""Spanish and Chinese documents against an English KB."""

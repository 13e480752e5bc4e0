"""Looking entries up by name, words and fields."""

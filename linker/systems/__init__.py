"""Each system is a declaration of the parts that the one pipeline uses."""

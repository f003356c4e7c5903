"""A look inside the live knowledge of one category."""

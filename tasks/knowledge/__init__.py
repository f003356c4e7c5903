"""What every method shares: the examples it learns from and the versions it publishes."""

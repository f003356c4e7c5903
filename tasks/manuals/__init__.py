"""From the patent office's classification tables to manual entries."""

"""From users' files to document records."""

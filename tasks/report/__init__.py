"""Results as people read them: on the terminal, in Markdown and in files."""

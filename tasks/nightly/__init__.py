"""A night's work: its settings, what is new in the inbox, and what came of it."""

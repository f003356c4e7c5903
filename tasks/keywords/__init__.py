"""The one analyser: from text to terms, and from terms to weighted keywords."""

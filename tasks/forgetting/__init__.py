"""Removing a document, an import, a scheme or a filter for good."""

"""Classifying documents with a published version, and measuring the result."""

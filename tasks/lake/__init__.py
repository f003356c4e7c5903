"""Immutable Parquet files, and the snapshots that say which of them are current."""

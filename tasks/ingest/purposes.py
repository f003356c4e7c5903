"""The two reasons to read documents. Only the first makes labels of their codes."""

from .imports import Purpose
from .readers import read_records

INGEST = Purpose("ingest", "records", read_records, {"is_ingested": True}, satisfied_by=("ingest",))
CLASSIFY = Purpose("classify", "records", read_records, {"is_ingested": False}, satisfied_by=("ingest", "classify"))

"""The Excel workbook: results beside the user's own columns, with room for decisions."""

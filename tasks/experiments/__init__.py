"""The 1998 paper's four experiments, on the user's own lake."""

"""The highest numbers that have been given out. Those of what was forgotten count, so that none is used twice."""

from .views import Database


def last_import_id(db: Database) -> int:
    return _highest(db, "import_id", "stored_imports")


def last_version(db: Database) -> int:
    return _highest(db, "version", "stored_versions")


def _highest(db: Database, column: str, table: str) -> int:
    numbers = f"select {column} from {table} union all select {column} from stored_forgotten"
    return db.execute(f"select coalesce(max({column}), 0) from ({numbers})").fetchall()[0][0]

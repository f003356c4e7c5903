"""Every stored table, declared once. Writers, the `stored_*` views and the docs all follow from this."""

from typing import NamedTuple


class Table(NamedTuple):
    grain: str
    columns: dict[str, str]  # name: DuckDB type


def _table(grain: str, **columns: str) -> Table:
    return Table(grain, columns)


TEXT, TEXTS, INTEGER, DIGEST = "varchar", "varchar[]", "integer", "bigint"

TABLES = {
    "imports": _table(
        "file read",
        import_id=INTEGER,
        run_id=TEXT,
        purpose=TEXT,
        path=TEXT,
        sha256=TEXT,
        records=INTEGER,
        rejects=INTEGER,
    ),
    "rejects": _table("file, row or cell that could not be read", import_id=INTEGER, place=TEXT, reason=TEXT),
    "records": _table(
        "copy of a document in an import",
        import_id=INTEGER,
        ordinal=INTEGER,
        place=TEXT,
        is_ingested="boolean",
        is_gazette="boolean",
        doc_id=TEXT,
        source_id=TEXT,
        application_id=TEXT,
        filed="date",
        published="date",
        title=TEXT,
        abstract=TEXT,
        technical_field=TEXT,
        claims=TEXTS,
        applicants=TEXTS,
        fi=TEXTS,
        ipc=TEXTS,
        themes=TEXTS,
        fterms=TEXTS,
        title_digest=DIGEST,
        abstract_digest=DIGEST,
        technical_field_digest=DIGEST,
        claims_digest=DIGEST,
    ),
    "manual_entries": _table(
        "code in an imported manual",
        import_id=INTEGER,
        ordinal=INTEGER,
        manual=TEXT,
        code=TEXT,
        title=TEXT,
        wording=TEXT,
        text_id=DIGEST,
        ancestors=TEXTS,
        coverage=TEXTS,
        history=TEXT,
        is_retired="boolean",
    ),
    "texts": _table("analysed text", text_id=DIGEST, keywords=INTEGER),
    "terms": _table(
        "text, field and term",
        text_id=DIGEST,
        field=TEXT,
        term=TEXT,
        is_compound="boolean",
        occurrences=INTEGER,
        rules="utinyint",
    ),
    "keywords": _table("text and keyword", text_id=DIGEST, keyword=TEXT, weight="utinyint"),
    "versions": _table(
        "published version of a scheme's knowledge",
        version=INTEGER,
        run_id=TEXT,
        scheme=TEXT,
        method=TEXT,
        settings=TEXT,
        fixed_settings=TEXT,
        analyser=TEXT,
        last_import_id=INTEGER,
        examples=INTEGER,
        categories=INTEGER,
    ),
    "catalogue": _table(
        "category of a live version",
        version=INTEGER,
        level=TEXT,
        category_id=INTEGER,
        category=TEXT,
        upper_id=INTEGER,
        title=TEXT,
        baseline_rank=INTEGER,
    ),
    "learned": _table(
        "publication that a live version learned from", version=INTEGER, doc_id=TEXT, application=TEXT, text_id=DIGEST
    ),
    "knowledge": _table(
        "category and keyword of a live version",
        version=INTEGER,
        level=TEXT,
        category_id=INTEGER,
        keyword=TEXT,
        weight="float",
        share="float",
    ),
    "predictions": _table(
        "run, document and rank",
        run_id=TEXT,
        version=INTEGER,
        scheme=TEXT,
        doc_id=TEXT,
        rank=INTEGER,
        category=TEXT,
        score="double",
        note=TEXT,
    ),
    "accuracy": _table(
        "run, scheme, level, ranker and figure",
        run_id=TEXT,
        version=INTEGER,
        scheme=TEXT,
        sample=TEXT,
        level=TEXT,
        ranker=TEXT,
        metric=TEXT,
        n=INTEGER,
        value="double",
        documents=INTEGER,
    ),
    "judgements": _table("filter and judged document", import_id=INTEGER, filter=TEXT, doc_id=TEXT, relevant="boolean"),
    "filter_results": _table(
        "run and filtered document",
        run_id=TEXT,
        filter=TEXT,
        doc_id=TEXT,
        score="double",
        relevant="boolean",
        read="boolean",
    ),
    "runs": _table(
        "run that changed the lake",
        run_id=TEXT,
        snapshot=INTEGER,
        command=TEXT,
        started="timestamp",
        finished="timestamp",
    ),
}

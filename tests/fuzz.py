"""Fuzzes one of the parsers, outside CI:  python tests/fuzz.py PARSER SECONDS

It fails at any error but a refusal, at a record that could not be stored, and at an input that takes ten seconds or
4 GB. That input is saved in the current folder, and given in place of SECONDS it is run again.
"""

import io
import re
import sys
import tempfile
import zipfile
from contextlib import suppress
from functools import partial
from pathlib import Path

import atheris

with atheris.instrument_imports(include=["bunrui"]):
    from bunrui.tasks import ingest, manuals
    from bunrui.tasks.errors import BunruiError, UnreadableError
    from bunrui.tasks.ingest import applicants, cells, code_lists, dates, grades, labels, numbers, prose
    from bunrui.tasks.ingest.draft import read_draft
    from bunrui.tasks.ingest.imports import read_source
    from bunrui.tasks.ingest.readers import read_records
    from bunrui.tasks.ingest.record import CODE_READERS, Reject
    from bunrui.tasks.ingest.sources import Source
    from bunrui.tasks.manuals import history, ipc, own, themes

import polars as pl
import test_archives
import test_gazette_xml
import test_pdf
from documents import AMENDMENT, DRAFT, GAZETTE, docx, paragraphs, xls
from samples import INVENTED, INVENTED_MANUAL, st36, st36_claims, table_text

TABLE = pl.DataFrame(INVENTED[:2])
MANUALS = [
    partial(themes.read_themes, choices={}),
    partial(ipc.read_ipc, choices={}),
    partial(own.read_own_manual, choices={}, scheme="自社分類", label_columns=[]),
]
SPELLINGS = [
    *(numbers.is_placeholder, numbers.is_counter, numbers.qualified, numbers.named_application, dates.parse_date),
    *(applicants.applicant_names, applicants.name_alone, cells.list_items, labels.category_names, grades.grade_of),
    *(prose.tidy_title, prose.tidy_abstract, prose.split_claims, themes.parse_coverage),
]


def read(content, readers=(read_records,)):
    for reader in readers:
        with suppress(UnreadableError):
            for item in read_source(Source("file", content, say=lambda _: None), reader):
                for value in item if isinstance(item, Reject) else item.values():
                    for part in value if isinstance(value, list) else [value]:
                        str(part).encode()


def read_text(content, readers=(read_records,)):
    """Most changes to bytes break a character, and such a file would get no further than its decoding."""
    read(content.decode(errors="ignore").encode(), readers)


def spell(content):
    """What has been put into its one spelling stays in it."""
    text = content.decode(errors="ignore")
    for parse in SPELLINGS:
        with suppress(BunruiError):
            parse(text)
    for parse in (code_lists.full_fi, code_lists.full_ipc, code_lists.full_fterms):
        parse(text.splitlines())
    history.successors({"5B075": text})
    for parse in (numbers.publication_id, numbers.application_id):
        if (number := parse(text)) and re.fullmatch(r"(JP|WO|[特実]願)[-A-Z0-9]+", number):
            assert parse(number) == number
    for parse in CODE_READERS.values():
        found = parse(text).found
        assert parse("\n".join(found)).found == found


def workbook_parts():
    TABLE.write_excel(content := io.BytesIO())
    with zipfile.ZipFile(content) as package:
        return {name: package.read(name) for name in package.namelist()}


PARTS, SHEET = workbook_parts(), "xl/worksheets/sheet1.xml"


def read_workbook(content):
    """An .xls whole, or the sheet of an .xlsx, whose checksums no change would get past."""
    read(test_archives.zipped(PARTS | {SHEET: content}) if content.startswith(b"<") else content)


def word_table(*rows):
    lines = ("".join(f"<w:tc>{paragraphs(cell)}</w:tc>" for cell in row) for row in rows)
    return f"<w:tbl>{''.join(f'<w:tr>{line}</w:tr>' for line in lines)}</w:tbl>"


CLAIMS = st36_claims("正極。", "請求項１に記載の<sub>２</sub>正極。")
PARSERS = {
    "text": (
        partial(read_text, readers=[read_draft]),
        [GAZETTE + AMENDMENT.format("負極。"), DRAFT, f"<SDO BIJ>{GAZETTE}</SDO>", "正極に塗布する" * 3 + "\n" * 2],
    ),
    "pages": (read_text, ["\n".join(test_pdf.printed(test_pdf.BOX, *test_pdf.BODY, test_pdf.CONTINUATION))]),
    "word": (
        lambda body: read(docx(body.decode(errors="ignore"))),
        [paragraphs(DRAFT), word_table(("発明の名称", "電極"), ("要約", "軽い。"))],
    ),
    "xml": (
        read_text,
        [st36(body=CLAIMS + test_gazette_xml.amendment(CLAIMS)), test_gazette_xml.st96()],
    ),
    "tables": (
        partial(read_text, readers=[read_records, *MANUALS]),
        [
            *(TABLE.write_csv(), TABLE.write_csv(separator="\t"), TABLE.write_ndjson(), TABLE.write_json()),
            table_text(INVENTED_MANUAL[:5]),
            "テーマコード,解析停止,テーマ名,FIカバー範囲,改正情報（メンテ内容等）\n5B075,,検索,G06F15/40-15/42,旧5B076",
            "コード,名称,親,後継\nA,電池,,\nB,電極,A,\n",
            "特開2020-1\n特許5944598\n",
        ],
    ),
    "workbooks": (read_workbook, [PARTS[SHEET], xls([(0, 0, 0), (1, 0, 1)], [(0, 1, 0)])]),
    "archives": (read, [pack({"公報/1.txt": DRAFT[-60:].encode()}) for pack in test_archives.PACKERS.values()]),
    "spellings": (
        spell,
        [
            *("特開平11-353598", "再表2005/020183", "JP 5944598 B2", "特願2018-1", "令和元年5月1日", "Jan 5, 2020"),
            *("G06F 9/46 452 F", "5B075 ND03 他", "ABC Co., Ltd.;架空電池株式会社", "4F072,73~75へ", "['a', 'b']"),
        ],
    ),
}


def dictionary():
    """The Japanese words in the parsers' own source, which random bytes would never hit upon."""
    files = (path for package in (ingest, manuals) for path in Path(package.__path__[0]).glob("*.py"))
    words = {word for path in files for word in re.findall(r"[^\x00-\x7f]{1,20}", path.read_text("utf-8"))}
    return "\n".join('"' + "".join(f"\\x{byte:02x}" for byte in word.encode()) + '"' for word in sorted(words))


def main(parser, seconds_or_input):
    run, seeds = PARSERS[parser]
    work = Path(tempfile.mkdtemp(prefix="fuzz-"))  # the fuzzer ends the process itself, so nothing can remove it
    (corpus := work / "corpus").mkdir()
    for number, seed in enumerate(seeds):
        (corpus / str(number)).write_bytes(seed if isinstance(seed, bytes) else seed.encode())
    (work / "words").write_text(dictionary())
    job = [f"-max_total_time={seconds_or_input}", str(corpus)] if seconds_or_input.isdigit() else [seconds_or_input]
    atheris.Setup([sys.argv[0], f"-dict={work / 'words'}", "-timeout=10", "-rss_limit_mb=4096", *job], run)
    atheris.Fuzz()


if __name__ == "__main__":
    if len(sys.argv) != 3 or sys.argv[1] not in PARSERS:
        sys.exit(f"{__doc__}\nPARSER is one of: {', '.join(PARSERS)}.")
    main(*sys.argv[1:])

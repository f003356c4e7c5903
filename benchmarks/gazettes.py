"""Rewrites the rows of an export as XML gazettes in ST.36, under invented numbers."""

import re
from collections.abc import Iterable
from pathlib import Path
from xml.sax.saxutils import escape

from exports import Row

# Most of a real gazette is its description, which has to be parsed although it is not analysed.
DESCRIPTION_CHARACTERS = 15_000

GAZETTE = """<?xml version="1.0" encoding="EUC-JP"?>
<jp-official-gazette kind-of-st16="A"><bibliographic-data>
<publication-reference><document-id><doc-number>2020{serial:06}</doc-number><date>{published}</date></document-id>
</publication-reference>
<application-reference><document-id><doc-number>2018{serial:06}</doc-number></document-id></application-reference>
<invention-title>{title}</invention-title>
<parties><applicant><addressbook lang="ja"><name>{applicant}</name></addressbook></applicant></parties>
<classification-national><main-clsf>{codes}</main-clsf></classification-national>
</bibliographic-data>
<description>{description}</description>
<claims>{claims}</claims>
<abstract><p>{abstract}</p></abstract>
</jp-official-gazette>
"""


def write_gazettes(folder: Path, rows: Iterable[Row]) -> Path:
    folder.mkdir(exist_ok=True)
    for serial, row in enumerate(rows, 1):
        (folder / f"{serial:06}.xml").write_bytes(gazette(serial, row).encode("euc_jp", "xmlcharrefreplace"))
    return folder


def gazette(serial: int, row: Row) -> str:
    def cell(heading: str) -> str:
        return escape(row.get(heading, ""))

    claims = re.split(r"【請求項\d+】", cell("請求の範囲"))[1:]
    paragraphs = "".join(f"<p>{text}</p>\n" for text in [cell("要約"), *claims])
    return GAZETTE.format(
        serial=serial,
        published=cell("公知日").replace("/", ""),
        title=cell("発明の名称"),
        applicant=cell("出願人/権利者"),
        codes=cell("FI"),
        description=paragraphs * (DESCRIPTION_CHARACTERS // len(paragraphs)),
        claims="".join(f"<claim><claim-text>{claim}</claim-text></claim>\n" for claim in claims),
        abstract=cell("要約"),
    )

"""JPO gazettes in XML: ST.36 (to 2021) and ST.96 (from 2022)."""

import html
import re
from collections.abc import Iterator
from functools import cache
from typing import NamedTuple

from lxml import etree

from ..errors import UnreadableError
from .bulk import ONLY_AMENDMENTS
from .limits import XML_DEPTH, XML_ENTITIES, XML_NODES, XML_TEXT
from .record import Found
from .signatures import is_markup
from .sources import Source

Element = etree._Element


class Layout(NamedTuple):
    """Where one generation keeps each field: paths of local names from the root, with | between alternatives."""

    number: str
    application: str
    filed: str
    published: str
    title: str
    applicants: str
    ipc: str
    fi: str
    themes: str
    fterms: str
    abstract: str
    technical_field: str
    claim_set: str
    claim_texts: str  # from a claim set
    amendment: str


ST36 = Layout(
    number="bibliographic-data/publication-reference/document-id/doc-number",
    # A 再表 gives the PCT's number and the WO's date in the usual places, and a grant its day of registration.
    application="bibliographic-data/application-number-of-republication"
    "|bibliographic-data/application-reference/document-id/doc-number",
    filed="bibliographic-data/application-reference/document-id/date",
    published="bibliographic-data/corrected-publication-date"
    "|bibliographic-data/dates-of-public-availability/printed-with-grant//date"
    "|bibliographic-data/publication-reference/document-id/date",
    title="bibliographic-data/invention-title",
    applicants="bibliographic-data/parties//applicant/addressbook[@lang='ja']/name",
    ipc="bibliographic-data/classification-ipc",
    fi="bibliographic-data/classification-national",
    themes="bibliographic-data/theme-code-info/theme-code",
    fterms="bibliographic-data/f-term-info/f-term",
    abstract="abstract",
    technical_field="description//technical-field",
    claim_set="claims",
    claim_texts="claim/claim-text",
    amendment="written-amendment-group//contents-of-amendment",
)
ST96 = Layout(
    number="*/PatentPublicationIdentification/PublicationNumber|*/UtilityModelPublicationIdentification/PublicationNumber",
    application="*/ApplicationIdentification/ApplicationNumber/ApplicationNumberText",
    filed="*/ApplicationIdentification/FilingDate",
    published="*/PatentPublicationIdentification/PublicationDate|*/UtilityModelPublicationIdentification/PublicationDate",
    title="*/InventionTitle",
    applicants="*//Applicant/Contact/Name/EntityName",
    ipc="*/IPCClassification",
    fi="*/NationalClassification",
    themes="*/ThemeCodeInformationBag/*",
    fterms="*/FtermInformationBag/*",
    abstract="Abstract",
    technical_field="Description//TechnicalField",
    claim_set="Claims",
    claim_texts="Claim/ClaimText",
    amendment="WrittenAmendmentBag//AmendmentContentsBag",
)
_ST96_KINDS = {
    "UnexaminedPatentPublication": "A",
    "InternationalPatentPublication": "A",
    "RegisteredPatentPublication": "B",
    "RegisteredUtilityModelPublication": "U",
}
_WEB_PAGE = re.compile(r"<html[\s>]|<!doctype html", re.IGNORECASE)
_SPREADSHEET = re.compile(r"urn:schemas-microsoft-com:office:(?:excel|spreadsheet)|\A\s*+<(?i:table)\b")
_PICTURES = {"img", "Image"}
_BREAKS = {"br", "Br", "p", "P", "entry"}
_NOT_CODES = {"country", "edition", "IPOfficeCode", "Edition"}
_IPC_WIDTH = 19  # what follows is the edition, and who assigned the code


def read_gazette_xml(source: Source) -> Iterator[Found] | None:
    if not is_markup(source.head) or not (opening := source.text(5000)):
        return None
    if _SPREADSHEET.search(opening):
        raise UnreadableError("it is a table saved as HTML or XML: open it in Excel and save it as .xlsx")
    _refuse_web_page(opening)
    root = parse_xml(source.as_utf8())
    name = _local_name(root)
    if name.endswith("PublicationAmendment") or root.get("kind-of-jp", "").endswith("5"):
        raise UnreadableError(ONLY_AMENDMENTS)
    if name == "jp-official-gazette":
        return iter([_document(source.name, root, ST36, root.get("kind-of-st16", ""))])
    if name in _ST96_KINDS:
        return iter([_document(source.name, root, ST96, _ST96_KINDS[name])])
    raise UnreadableError(f"it is XML but not a JPO gazette: its root is <{name}>")


def _refuse_web_page(opening: str) -> None:
    if _WEB_PAGE.search(opening, 0, 1000):
        title = re.search(r"<title>([^<]{1,80})", opening, re.IGNORECASE)
        raise UnreadableError("it is a web page, not a gazette" + (f": {title[1].strip()!r}" if title else ""))


def parse_xml(data: bytes) -> Element:
    if len(data) > XML_NODES.most:  # a tree can take thirty times the memory of its text
        XML_NODES.check(data.count(b"<") + data.count(b"=") + data.count(b"&"))
    XML_ENTITIES.check(data.count(b"<!ENTITY"))
    # The text is already decoded, so whatever encoding it declares is overruled.
    parser = etree.XMLParser(encoding="utf-8", resolve_entities=False, load_dtd=False, no_network=True)
    try:
        return etree.fromstring(data[data.find(b"<") :], parser)
    except etree.XMLSyntaxError as error:
        if "depth" in error.msg and "XML_PARSE_HUGE" in error.msg:
            raise XML_DEPTH.error() from error
        if "XML_PARSE_HUGE" in error.msg:
            raise XML_TEXT.error() from error
        raise UnreadableError(f"its XML is damaged: {error.msg}") from error


def _document(place: str, root: Element, layout: Layout, kind: str) -> Found:
    def texts(path: str) -> list[str]:
        return [_text(element) for element in _find(root, path)]

    def text(path: str) -> str:
        return "\n".join(texts(path))

    def codes(path: str) -> list[str]:
        leaves = (leaf for group in _find(root, path) for leaf in group.iter("{*}*") if len(leaf) == 0)
        return [_text(leaf) for leaf in leaves if _local_name(leaf) not in _NOT_CODES]

    number = text(layout.number)
    if not number:
        raise UnreadableError("the gazette has no publication number")
    return Found(
        place,
        is_gazette=True,
        number=number,
        qualified_number=f"JP{number}{kind}",
        application=text(layout.application),
        filed=text(layout.filed),
        published=text(layout.published),
        title=text(layout.title),
        abstract=text(layout.abstract),
        technical_field=text(layout.technical_field),
        claims=_claims(root, layout),
        applicants=texts(layout.applicants),
        fi="\n".join(codes(layout.fi)),
        ipc="\n".join(code[:_IPC_WIDTH] for code in codes(layout.ipc)),
        themes=text(layout.themes),
        fterms=text(layout.fterms),
    )


def _claims(root: Element, layout: Layout) -> list[str]:
    """The claims as filed. Only where those are empty, the latest amendment that has any."""
    amended = _find(root, f"{layout.amendment}/{layout.claim_set}")
    for claim_set in [*_find(root, layout.claim_set), *reversed(amended)]:
        if claims := [text for claim in _find(claim_set, layout.claim_texts) if (text := _text(claim))]:
            return claims
    return []


def _find(parent: Element, paths: str) -> list[Element]:
    """What the first alternative with any match finds, in any namespace."""
    for path in _in_any_namespace(paths):
        if found := parent.findall(path):
            return _outermost(found) if "//" in path else found
    return []


def _outermost(elements: list[Element]) -> list[Element]:
    """The text of one inside another would be taken twice."""
    found = dict.fromkeys(elements)
    return [element for element in found if found.keys().isdisjoint(element.iterancestors(element.tag))]


@cache
def _in_any_namespace(paths: str) -> list[str]:
    return [re.sub(r"(^|/)(?=\w)", r"\1{*}", path) for path in paths.split("|")]


def _text(element: Element) -> str:
    return ("".join(_pieces(element)) if len(element) else element.text or "").strip()


def _pieces(element: Element) -> Iterator[str]:
    yield element.text or ""
    for child in element:
        # Comments and entities have no name. A picture's content is its file name and size.
        if isinstance(child, etree._Entity):  # such as &alpha;, which the DTD takes from the same sets as HTML
            yield html.unescape(child.text or "")
        elif isinstance(child.tag, str) and (name := _local_name(child)) not in _PICTURES:
            yield from _pieces(child)
            yield "\n" if name in _BREAKS else ""
        yield child.tail or ""


def _local_name(element: Element) -> str:
    return element.tag.rpartition("}")[2]

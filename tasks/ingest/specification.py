"""Gazettes and drafts, from text with 【】 headings. Plain text, Word files and PDFs all end here."""

import re
from collections import defaultdict
from collections.abc import Iterator

from .code_lists import full_fi, full_fterms, full_ipc
from .headings import Part, Section, lines_of, sections
from .numbers import publication_id
from .record import Found, Reject
from .spelling import compact

AMENDMENT_NOTICE = "補正の掲載"
_SERIES = {"公開番号": ("特開", "実開"), "公表番号": ("特表", "実表"), "公告番号": ("特公", "実公")}
_REGISTERED = ("特許", "実登")
_OPENS_DESCRIPTION = {Part.DESCRIPTION, Part.TECHNICAL_FIELD}
_ITEMS = {Part.APPLICATION, Part.FILED, Part.IPC, Part.FI, Part.THEMES, Part.FTERMS}
_PARTICULARS = {*_ITEMS, Part.DATE, Part.APPLICANT, Part.NAME, Part.DETAIL, Part.UNWANTED}
_PARTY_NUMBER = re.compile(r"^\d{9}\s*")

_Claim = list[str]  # its pieces


def documents_in(place: str, text: str) -> Iterator[Found | Reject]:
    """A notice that only amends a gazette is not among them, so that it cannot replace the gazette."""
    document = _Document()
    for section, following in _with_following(list(sections(text))):
        if document.is_ended_by(section, following):
            yield from document.found(place)
            document = _Document()
        document.add(section)
    yield from document.found(place)


def _with_following(met: list[Section]) -> Iterator[tuple[Section, Part]]:
    """Each with the next part that is more than a particular, such as a date or an applicant."""
    following = [Part.UNKNOWN]
    for section in reversed(met):
        following.append(following[-1] if section.part in _PARTICULARS else section.part)
    return zip(met, reversed(following[:-1]), strict=True)


class _Document:
    """The sections of one document, as they are met. Only what is wanted is kept, so no person or address is."""

    def __init__(self) -> None:
        self._items: dict[Part, list[str]] = {}  # the lines of each item of the front page
        self._numbers: dict[str, str] = {}  # by heading, the document's own first
        self._dates: dict[str, str] = {}
        self._kinds: list[str] = []
        self._is_utility_model = False
        self._applicants: list[str] = []
        self._abstract: list[str] = []
        self._claim_sets: list[list[_Claim]] = [[]]  # as filed, and then each amendment's
        self._description: dict[Part, list[Section]] = defaultdict(list)
        self._leading: set[Part] = set()  # what stands above its number, title and text
        self._within: Part | None = None  # the part that lesser headings belong to
        self._is_past_claims = False
        self._is_amended = False

    def is_ended_by(self, section: Section, following: Part) -> bool:
        """Pasted text may lack any part, so a document ends where something that it has comes again."""
        has_text = self._has_text()
        if section.part in self._leading and _may_lead(section):
            is_begun = (has_text or Part.TITLE in self._items) and not self._is_amended
            return is_begun and not self._goes_on_past(section, following)
        match section.part:
            case Part.KIND:
                return bool(self._numbers) and has_text
            case Part.NUMBER:
                is_new = bool(self._numbers) and _first_line(section) not in self._numbers.values()
                return is_new and (has_text or compact(section.heading) in self._numbers)
            case Part.TITLE if not self._is_amended and Part.TITLE in self._items:
                # One document repeats its title above each of its parts, and two may share a title.
                return compact(_first_line(section)) != compact(self._item(Part.TITLE)) or self._has(following)
            case Part.ABSTRACT | Part.CLAIMS if not self._is_amended:
                return self._has(section.part)
        return False

    def _goes_on_past(self, section: Section, following: Part) -> bool:
        """A particular may be repeated above a part that the document still lacks."""
        is_another = section.part is Part.APPLICATION and _first_line(section) != self._item(Part.APPLICATION)
        return not is_another and following in (Part.ABSTRACT, Part.CLAIMS, Part.CLAIM) and not self._has(following)

    def _has_text(self) -> bool:
        return bool(self._abstract or self._claim_sets[0] or self._description or self._is_amended)

    def _has(self, part: Part) -> bool:
        match part:
            case Part.ABSTRACT:
                return bool(self._abstract)
            case Part.CLAIMS | Part.CLAIM:
                return bool(self._claim_sets[0])
        return part in self._description

    def add(self, section: Section) -> None:
        if not (self._numbers or Part.TITLE in self._items or self._has_text()) and _may_lead(section):
            self._leading.add(section.part)
        if not self._continues(section):
            self._within = section.part
            self._open(section)

    def _continues(self, section: Section) -> bool:
        """Takes a section that is a piece of the part before it."""
        match self._within, section.part:
            case Part.ABSTRACT, Part.SUMMARY | Part.EXPLANATION | Part.UNKNOWN if not self._ends_abstract(section):
                if not self._is_amended:
                    self._abstract.append(_with_heading(section))
            case Part.CLAIMS, Part.CLAIM:
                self._add_claim(section)
            case Part.CLAIMS, Part.UNKNOWN if self._claim_sets[-1]:
                self._claim_sets[-1][-1].append(_with_heading(section))
            case Part.APPLICANT, Part.NAME:
                self._applicants.append(_first_line(section))
            case Part.APPLICANT, Part.DETAIL:
                pass
            case _, Part.CLAIM if self._is_past_claims or self._is_amended:
                pass  # cited by the description, or amended on its own
            case _:
                return False
        return True

    def _add_claim(self, section: Section) -> None:
        if text := _text(section):
            self._claim_sets[-1].append([text])

    def _ends_abstract(self, section: Section) -> bool:
        """A draft may go straight on to 【背景技術】 or 【発明が解決しようとする課題】."""
        return bool(self._abstract and re.search("(?:発明|考案)[がを]|背景|従来|実施", section.heading))

    def _open(self, section: Section) -> None:
        part, heading, _ = section
        match part:
            case Part.KIND:
                self._kinds.append(_first_line(section))
            case Part.NUMBER | Part.DATE:
                if value := _first_line(section):
                    (self._numbers if part is Part.NUMBER else self._dates).setdefault(compact(heading), value)
            case Part.FORM if _is_application_form(section):
                # An application form has no number or date yet. Those in it are of earlier applications.
                self._items = {Part.APPLICATION: [], Part.FILED: []} | self._items
            case _ if part is Part.TITLE or part in _ITEMS:
                if lines := lines_of(section.body):
                    self._items.setdefault(part, lines)
                self._is_utility_model |= "考案" in heading
            case Part.APPLICANT:
                self._applicants.append(_PARTY_NUMBER.sub("", _first_line(section)))
            case Part.ABSTRACT if not self._is_amended:
                self._abstract += lines_of(section.body)
            case Part.CLAIMS | Part.CLAIM:
                self._within = Part.CLAIMS
                if self._is_amended:
                    self._claim_sets.append([])
                self._add_claim(section)
            case Part.AMENDMENT:
                self._is_amended = True
            case Part.DESCRIPTION | Part.TECHNICAL_FIELD | Part.SUMMARY | Part.EXPLANATION:
                self._description[part].append(section)
                self._is_past_claims |= part in _OPENS_DESCRIPTION and bool(self._claim_sets[0])

    def found(self, place: str) -> Iterator[Found | Reject]:
        if self._is_a(AMENDMENT_NOTICE):
            return
        claims = next(filter(None, [self._claim_sets[0], *reversed(self._claim_sets)]), [])
        number, qualified_number, published = self._publication()
        # Without its description a gazette is an excerpt. With it, one that has no abstract never had any.
        is_described = bool(number and self._description.keys() & _OPENS_DESCRIPTION)
        earlier = self._numbers.get("公開番号") or self._numbers.get("公表番号", "")
        found = Found(
            place,
            is_gazette=bool(number),
            is_lesser_copy=bool(number) and not (is_described and claims),
            number=number or self._item(Part.APPLICATION),
            qualified_number=qualified_number,
            application=self._item(Part.APPLICATION),
            first_publication=earlier if publication_id(earlier) != publication_id(qualified_number or number) else "",
            filed=self._item(Part.FILED),
            published=published,
            title=self._item(Part.TITLE),
            abstract="\n".join(self._abstract) or ("" if is_described else self._stand_in_abstract(bool(claims))),
            technical_field=next(filter(None, map(_text, self._description[Part.TECHNICAL_FIELD])), ""),
            claims=["".join(pieces) for pieces in claims],
            applicants=self._applicants,
            fi=full_fi(self._items.get(Part.FI, [])),
            ipc=full_ipc(self._items.get(Part.IPC, [])),
            themes="\n".join(self._items.get(Part.THEMES, [])),
            fterms=full_fterms(self._items.get(Part.FTERMS, [])),
        )
        # Any memo may have a 【目的】, so one such heading is not enough.
        stands_in = found.abstract and (found.number or len(self._description[Part.SUMMARY]) > 1)
        if found.title or claims or self._abstract or found.technical_field or stands_in:
            yield found
        elif found.number:
            yield Reject(place, f"{found.number[:40]} has no title, abstract, claims or technical field as text")

    def _is_a(self, kind: str) -> bool:
        return any(kind in stated for stated in self._kinds)

    def _item(self, part: Part) -> str:
        return next(iter(self._items.get(part, [])), "")

    def _publication(self) -> tuple[str, str, str]:
        """Its number as spelled, the same with its series, and its date."""
        is_republished = self._is_a("再公表")
        own = (heading for heading in self._numbers if (heading == "国際公開番号") == is_republished)
        heading = next(own, next(iter(self._numbers), ""))
        number = self._numbers.get(heading, "")
        if is_republished:
            series = "再表"
        elif heading in _SERIES or heading in ("特許番号", "登録番号"):
            series = _SERIES.get(heading, _REGISTERED)[self._is_utility_model or self._is_a("実用")]
        else:
            series = ""
        # A grant also gives the date of its application's publication.
        days = [heading.replace("番号", "日")] if heading in _SERIES else ["発行日"] if series else ["発行日", "公開日"]
        published = next((self._dates[day] for day in (*days, "公知日") if day in self._dates), "")
        return number, series + number if publication_id(series + number) else "", published

    def _stand_in_abstract(self, has_claims: bool) -> str:
        """The problem and its solution or, for want of claims too, whatever has been written so far."""
        summary = [_with_heading(section) for section in self._description[Part.SUMMARY] if _text(section)]
        if summary or has_claims:
            return "\n".join(summary)
        rest = map(_text, [*self._description[Part.DESCRIPTION], *self._description[Part.EXPLANATION]])
        return "\n".join([*self._items.get(Part.TITLE, [])[1:], *rest]).strip()


def _is_application_form(section: Section) -> bool:
    return section.part is Part.FORM and section.heading.endswith("願")


def _may_lead(section: Section) -> bool:
    return section.part in {*_ITEMS, Part.APPLICANT, Part.DATE} or _is_application_form(section)


def _first_line(section: Section) -> str:
    return next(iter(lines_of(section.body)), "")


def _text(section: Section) -> str:
    return "\n".join(lines_of(section.body))


def _with_heading(section: Section) -> str:
    return f"【{section.heading}】{_text(section)}"

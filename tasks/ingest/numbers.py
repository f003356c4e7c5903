"""Publication and application numbers, reduced to one spelling each."""

import re
from functools import lru_cache

from .dates import is_date, western_year
from .spelling import compact, whole

_KINDS = {"特開": "A", "特表": "A", "特公": "B", "実開": "U", "実全": "U", "実表": "U", "実公": "Y"}
_YEAR_AND_SERIAL = r"(?:(明治?|大正?|昭和?|平成?|令和?|[SHR])(\d\d?|元)(?:年?[-/]|年)|((?:19|20)\d\d)[-/]?)(\d{1,6})"

_YEARLY = re.compile(f"({'|'.join(_KINDS)}){_YEAR_AND_SERIAL}(?:[ABUY]\\d?)?")
_REGISTERED = re.compile(r"(特許|特登|実登|実用新案登録|登録実用新案|登実)(\d{1,8})(?:[BUY]\d?)?")
_INTERNATIONAL = re.compile(
    r"(再公?表(?:特許)?(?:WO)?|JP-?WO|(?:国際公開)?WO|国際公開)-?(\d{4}|\d\d(?=/))[-/]?(\d{1,6})(?:-?A\d?)?"
)
_CODED_BY_YEAR = re.compile(r"JP-?(?:([SH])(\d\d)-?|(\d{4})(?:[-/]|(?<=20\d\d)(?=\d+-?A)))(\d{1,6})-?([ABUY])\d?")
_CODED = re.compile(r"JP-?(\d{1,10})-?([ABUY])\d?")
_APPLICATION = re.compile(f"(?:(特願|実願)|JP-?)?{_YEAR_AND_SERIAL}")
_FOREIGN = re.compile(r"[A-Z]{2}-?[A-Z]{0,2}\d[\d/-]{4,}[A-Z]\d?")
_BARE_YEARLY = re.compile(_YEAR_AND_SERIAL)
_BARE_IN_FULL = re.compile(r"(?:19|20)\d\d-?\d{6}")
_BARE_PATENT = re.compile(r"\d{7}")
_FIRST_OF_PATENTS_ALONE = 4_000_000  # below it, a utility model may be registered under the same number
_FILLER = re.compile(r"[第号,]|公報|\([^()]*\)$")
_IN_ITS_ESSENCE = re.compile("特[開願表許][0-9-]{1,20}")  # as J-PlatPat writes most, which then need no tidying
_LONGEST = 100  # characters

# What a sheet has where a number should be: a word, a dash, a date, or a number that Excel has rounded.
_NOT_A_NUMBER = re.compile(
    r"[^A-Z0-9]*|0+|-1|NULL|NONE|NAN?|N/A|TBD|UNKNOWN|#.*|[\d.]+E\+\d+"
    r"|\D{0,2}(\d{1,4}|元)[-/.年]\d\d?[-/.月]\d\d?(日|T?\d\d?:.*)?|\d\d?[-/.]\d\d?[-/.]\d{4}"
)


def is_placeholder(text: str) -> bool:
    return bool(_NOT_A_NUMBER.fullmatch(whole(compact(text))))


def is_counter(text: str) -> bool:
    """A row's number in its sheet, which the next sheet gives to another document."""
    return bool(re.fullmatch(r"(NO\.?)?\d{1,5}", whole(compact(text))))


@lru_cache(maxsize=8)  # an export gives a row's number in several columns
def publication_id(text: str) -> str | None:
    """`JP2020028455A` for 特開2020-28455, and so on. None for a number in no known form."""
    number = _essence(text)
    if match := _YEARLY.fullmatch(number):
        year, serial = _year_and_serial(*match.groups()[1:])
        return f"JP{year}{serial}{_KINDS[match[1]]}"
    if match := _REGISTERED.fullmatch(number):
        return f"JP{int(match[2])}{'B' if match[1].startswith('特') else 'U'}"
    if match := _INTERNATIONAL.fullmatch(number):
        # Until 2003 the year had two digits, and the first was 1978.
        year = match[2] if len(match[2]) == 4 else (int(match[2]) - 78) % 100 + 1978
        international = f"WO{year}{int(match[3]):06}A1"
        return "JP" + international if match[1].startswith(("再", "JP")) else international
    if match := _CODED_BY_YEAR.fullmatch(number):
        year, serial = _year_and_serial(*match.groups()[:4])
        return f"JP{year}{serial}{match[5]}"
    if match := _CODED.fullmatch(number):
        return f"JP{match[1] if match[2] == 'A' else int(match[1])}{match[2]}"
    return None


def is_official(text: str) -> bool:
    """Whether the number alone shows that a patent office gave it."""
    return bool(
        publication_id(qualified(text) or text) or named_application(text) or _FOREIGN.fullmatch(_essence(text))
    )


def qualified(text: str, series: str = "") -> str:
    """A publication's bare digits with their series, which only its column's heading may give. Empty for any other."""
    number = _essence(text)
    if _BARE_PATENT.fullmatch(number) and series != "特開":
        return f"特許{number}" if series == "特許" or int(number) >= _FIRST_OF_PATENTS_ALONE else ""
    pattern = _BARE_YEARLY if series == "特開" and "-" in number else _BARE_IN_FULL
    return f"特開{number}" if pattern.fullmatch(number) else ""


def application_id(text: str, *, is_utility_model: bool = False) -> str | None:
    """`特願2004-164754`. The series stays in the key, since each numbers its applications from 1."""
    number = _essence(text)
    if len(number) < 10 and number.isdecimal() and is_date(number):  # a slip, which would tie a day's filings together
        return None
    if match := _APPLICATION.fullmatch(number):
        year, serial = _year_and_serial(*match.groups()[1:])
        return f"{match[1] or ('実願' if is_utility_model else '特願')}{year}-{serial}"
    # Anything less than a real number would tie unrelated documents into one application.
    return number if re.search(r"\d{3}", number) and not is_placeholder(number) else None


def named_application(text: str) -> str | None:
    """The application's id, if the number itself says that it is an application's."""
    return application_id(text) if compact(text).startswith(("特願", "実願")) else None


def _essence(text: str) -> str:
    if _IN_ITS_ESSENCE.fullmatch(text):
        return text
    number = compact(text)
    return whole(_FILLER.sub("", number)) if len(number) <= _LONGEST else ""


def _year_and_serial(era: str | None, era_year: str | None, year: str, serial: str) -> tuple[int, str]:
    return western_year(era, era_year or year), f"{int(serial):06}"

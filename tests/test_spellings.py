"""Numbers, dates and codes."""

from datetime import date

import pytest
from bunrui.tasks.errors import UnreadableError
from bunrui.tasks.ingest.codes import cut_short, fi_codes, fterm_codes, ipc_codes, theme_codes
from bunrui.tasks.ingest.dates import parse_date
from bunrui.tasks.ingest.numbers import application_id, is_placeholder, publication_id, qualified
from hypothesis import given
from hypothesis import strategies as st


def wide(text):
    return text.translate({code: code + 0xFEE0 for code in range(0x21, 0x7F)})


@pytest.mark.parametrize(
    ("number", "doc_id"),
    [
        ("特開2005-346371", "JP2005346371A"),
        ("特開2020-28455", "JP2020028455A"),
        ("特開２０２０−２８４５５号公報", "JP2020028455A"),
        ("特開平11-353598", "JP1999353598A"),
        ("特開昭62-278478", "JP1987278478A"),
        ("特表2007-533541", "JP2007533541A"),
        ("再表2005/020183", "JPWO2005020183A1"),
        ("特許5944598", "JP5944598B"),
        ("特許第5944598号", "JP5944598B"),
        ("特許5944598B2", "JP5944598B"),
        ("特開2020-028455A", "JP2020028455A"),
        ("JP 2020-28455 A", "JP2020028455A"),
        ("JP5944598B2", "JP5944598B"),
        ("実登3184769", "JP3184769U"),
        ("実開平05-012345", "JP1993012345U"),
        ("実全昭60-012345", "JP1985012345U"),
        ("特公平07-012345", "JP1995012345B"),
        ("JP-H117980-A", "JP1999007980A"),
        ("JP-S623547-B2", "JP1987003547B"),
        ("JP,H11-353598,A", "JP1999353598A"),
        ("JP202028455A", "JP2020028455A"),
        ("JP-WO2020213340-A1", "JPWO2020213340A1"),
        ("WO-2019135317-A1", "WO2019135317A1"),
        ("国際公開第２０１８／１３４９５０号", "WO2018134950A1"),
        ("特開平５～１１２８３８", "JP1993112838A"),
        ("特開２０００～９６１６０（Ｐ２０００～９６１６０Ａ）", "JP2000096160A"),
        ("US-11355780-B2", None),
        ("特願2020-28455", None),
        ("社内-17", None),
    ],
)
def test_publication_numbers(number, doc_id):
    assert publication_id(number) == doc_id


@given(st.integers(2000, 2099), st.integers(1, 999_999))
def test_every_spelling_of_a_number_gives_one_id(year, serial):
    doc_id = f"JP{year}{serial:06}A"
    spellings = [f"特開{year}-{serial}", wide(f"特開{year}-{serial:06}"), f"jp-{year}{serial:06}-a", doc_id]
    assert set(map(publication_id, spellings)) == {doc_id}


@given(st.sampled_from([("昭", "S", 1925), ("平", "H", 1988)]), st.integers(1, 11), st.integers(1, 999_999))
def test_every_spelling_of_a_number_by_era_gives_one_id(era, year, serial):
    name, initial, offset = era
    spellings = [
        f"特開{name}{year:02}-{serial:06}",
        wide(f"特開{name}{year}~{serial}号"),
        f"JP-{initial}{year:02}{serial}-A",
    ]
    spellings.append(qualified(f"{initial}{year}-{serial}", "特開"))
    assert set(map(publication_id, spellings)) == {f"JP{offset + year}{serial:06}A"}


@given(st.integers(4_000_000, 9_999_999))
def test_every_spelling_of_a_patent_gives_one_id(serial):
    spellings = [f"特許{serial}", wide(f"特許第{serial:,}号"), f"JP-{serial}-B1", f"JP {serial} B2"]
    spellings += map(qualified, [f"{serial}", f"{serial}.0", f"{serial:.6E}"])
    assert set(map(publication_id, spellings)) == {f"JP{serial}B"}


@given(st.from_regex(r"(特許|実登|JP)0{0,3}[0-9]{1,10}[ABU]?", fullmatch=True))
def test_an_id_is_its_own_id(number):
    assert (doc_id := publication_id(number)) is None or publication_id(doc_id) == doc_id


@pytest.mark.parametrize("digits", ["3184769", "2020-001", "20200105", "2.02E+09"])
def test_bare_digits_that_could_be_something_else_are_no_publication(digits):
    assert qualified(digits) == ""


def test_application_numbers_keep_their_series():
    assert application_id("特願平11-7980") == application_id("1999007980") == "特願1999-007980"
    assert application_id("1999007980", is_utility_model=True) == application_id("実願平11-007980") == "実願1999-007980"


@pytest.mark.parametrize("cell", ["", "-", "不明", "0", "2020/01/05", "2.018E+09", "43835", "20200105"])
def test_a_placeholder_ties_no_documents_together(cell):
    assert application_id(cell) is None


@given(st.dates(date(1989, 1, 8), date(2019, 4, 30)))
def test_every_spelling_of_a_date_gives_one_date(day):
    era = f"平成{day.year - 1988}年{day.month}月{day.day}日"
    spellings = [f"{day:%Y/%m/%d}", f"{day:%Y%m%d}", f"{day} 00:00:00", f"{day:%d %b %Y}", era, wide(era)]
    assert all(map(is_placeholder, [spellings[0], spellings[2], era]))
    serial = (day - date(1899, 12, 30)).days
    spellings += [f"{serial}", f"{serial}.25", f"{day:%Y%m%d}.0", f"{(day - date(1970, 1, 1)).days * 86_400_000}"]
    spellings += [
        wide(era.replace("年", f"年({day.year})")),
        wide(f"{era}({day:%Y.%m.%d})"),
        f"H{day.year - 1988}.{day:%m.%d}",
    ]
    assert set(map(parse_date, spellings)) == {day}


def test_the_first_year_of_an_era():
    assert parse_date("令和元年5月7日") == date(2019, 5, 7)


@pytest.mark.parametrize(("text", "reason"), [("01/02/2024", "day/month or month/day"), ("2024/13/01", "not a date")])
def test_a_doubtful_date_is_not_guessed(text, reason):
    with pytest.raises(UnreadableError, match=reason):
        parse_date(text)


@pytest.mark.parametrize(
    ("gazette", "export"),
    [
        ("G02F1/13 505", "G02F1/13,505"),
        ("B22F1/02 B", "B22F1/02@B"),
        ("G06F9/46 452F", "G06F9/46,452@F"),
        ("H04N101:00", "H04N101:00"),
        ("Ｇ０６Ｆ　　９／４６　　４５２Ｆ", "G06F9/46,452@F"),
    ],
)
def test_gazettes_and_exports_give_the_same_fi(gazette, export):
    assert fi_codes(gazette) == fi_codes(export) == ([export], "")


@given(
    st.lists(
        st.from_regex(r"[A-H][0-9]{2}[A-Z][1-9][0-9]{0,2}[/:][0-9]{2,4}(,[0-9]{3})?(@[A-Z])?", fullmatch=True),
        unique=True,
    ),
    st.sampled_from([",", ", ", ";", "\n", " ", "、"]),
)
def test_a_list_of_fi_codes_is_split_between_codes_only(codes, separator):
    assert fi_codes(separator.join(codes)) == (codes, "")


@given(
    st.from_regex(r"[A-H][0-9]{2}[A-Z][1-9][0-9]?/[0-9]{2,4}(,[0-9]{3})?(@[A-Z])?", fullmatch=True), st.integers(1, 9)
)
def test_padding_and_width_do_not_change_an_fi_code(code, spaces):
    padded = f"{code[:4]},{code[4:]}".replace(",", " " * spaces).replace("@", " " * spaces)
    assert fi_codes(padded) == fi_codes(wide(padded)) == fi_codes(code.lower()) == ([code], "")


@pytest.mark.parametrize("ending", [" \n他", "他", ",ほか", "（他３件）", " 外2名", "…"])
def test_a_list_may_be_cut_short(ending):
    assert fi_codes(cut_short(f"G06N3/08{ending}")) == (["G06N3/08"], "")
    assert cut_short("G06N3/08") is None


def test_digits_of_another_script_stay_out_of_codes_and_ids():
    assert (fi_codes("F16H59:1\u0668").found, publication_id("WO\u0662018/1")) == (["F16H59:18"], "WO2018000001A1")


def test_other_codes():
    assert ipc_codes("H01M   4/02 (2006.01), h01m 10/052").found == ["H01M4/02", "H01M10/052"]
    assert theme_codes("5L049 5b075").found == ["5L049", "5B075"]
    assert fterm_codes("4F100AH05B,5B075 ND03").found == ["4F100AH05B", "5B075ND03"]


def test_what_is_not_a_code_is_handed_back():
    assert fi_codes("B60W30/09,ZAB,未付与") == (["B60W30/09"], "未付与")


@pytest.mark.parametrize("text", ["B60W30/9", "B60W03009", "B60W 30-09"])
def test_half_a_code_is_no_code(text):
    assert fi_codes(text).found == ipc_codes(text).found == []


def test_a_subclass_is_an_ipc_symbol_but_no_fi():
    assert (ipc_codes("A61B").found, fi_codes("A61B").found) == (["A61B"], [])


@pytest.mark.parametrize("dash", ["ー", " ー", "ー ", "　ー　", " - "])
def test_a_long_vowel_mark_between_digits_is_a_dash(dash):
    assert publication_id(f"特開2020{dash}28455") == "JP2020028455A"

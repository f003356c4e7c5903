"""Text with 【】 headings, in text files and in Word."""

from datetime import date

import pytest
from bunrui.tasks.errors import UnreadableError
from bunrui.tasks.ingest.draft import read_draft, typed_draft
from bunrui.tasks.ingest.readers import read_records
from bunrui.tasks.ingest.sources import Source
from documents import AMENDMENT, DRAFT, GAZETTE, docx, paragraphs, run
from hypothesis import given, settings
from hypothesis import strategies as st
from samples import read, table_text

CLAIMS = ["活物質を含む正極。", "集電体を備え、\n多孔質である請求項１に記載の正極。"]


def one(content):
    [document], rejects = read(content)
    assert rejects == []
    assert "秘密" not in str(document)
    return document


def test_a_gazette():
    expected = {
        "doc_id": "JP2000001234A",
        "application_id": "特願1998-000567",
        "filed": date(1998, 6, 1),
        "published": date(2000, 1, 7),
        "title": "電池の電極",
        "abstract": "【課題】寿命を延ばす。\n【解決手段】正極に活物質を塗布する。",
        "technical_field": "本発明は電極に関する。",
        "claims": CLAIMS,
        "applicants": ["架空電池株式会社"],
        "ipc": ["H01M4/02", "H01M4/04", "C22C1/00"],
        "fi": ["H01M4/02@B", "H01M4/02@C", "H01M4/04@A", "C22C1/00,503", "C22C1/00,504@J", "B23K103:10"],
        "themes": ["5H014", "5H050"],
        "fterms": ["5H014AA02", "5H014BB08", "5H014EE01", "5H050AA07A"],
        "is_lesser_copy": False,
    }
    document = one(GAZETTE)
    assert {name: document[name] for name in expected} == expected


def in_sdo(text):
    front, rest = text.split("(57)【要約】")
    abstract, rest = rest.split("【特許請求の範囲】")
    claims, description = rest.split("【発明の詳細な説明】")
    parts = {"BIJ": front, "ABJ": abstract, "CLJ": claims.replace("正極", "正<DP N=0002>極"), "DEJ": description}
    return "".join(f"<SDO {name}>{part}</SDO>\n" for name, part in parts.items())


@pytest.mark.parametrize(
    "content",
    [
        in_sdo(GAZETTE).replace("～", "〜").encode("euc_jp"),
        GAZETTE.replace("\n", "\r\n").encode("cp932"),
        GAZETTE.replace("\n", "\r").encode("utf-16"),
        GAZETTE.replace("】", "】\t"),
        f"文献表示\n書誌\n要約\n{GAZETTE}",
        GAZETTE + AMENDMENT.format("補正後の正極。"),
        GAZETTE + "【公報種別】特許法第１７条の２の規定による補正の掲載\n【公開番号】特開2000-1234\n" + AMENDMENT,
        docx(paragraphs(GAZETTE.replace("<tab:1>", ""))),
    ],
    ids=["sdo", "windows", "mac", "tabs", "page", "amended", "notice", "word"],
)
def test_the_same_gazette_in_other_forms(content):
    assert one(content) | {"source_id": ""} == one(GAZETTE) | {"source_id": ""}


def test_only_empty_claims_give_way_to_the_latest_amendment():
    amendments = AMENDMENT.format("一度目。") + AMENDMENT.format("二度目。") + "フロントページの続き\n(72)発明者 秘密"
    document = one("【公開番号】特開2000-1\n【特許請求の範囲】\n【請求項１】\n" + amendments)
    assert document["claims"] == ["二度目。"]


def test_a_notice_of_amendments_is_no_document():
    with pytest.raises(UnreadableError, match="notice of amendments"):
        read("【公報種別】特許法第１７条の２の規定による補正の掲載\n【公開番号】特開2000-1\n" + AMENDMENT)


@pytest.mark.parametrize(
    ("front", "doc_id", "day"),
    [
        (
            "【特許番号】特許第6000001号(P6000001)\n【発行日】2016.1.2\n【公開番号】特開2014-1\n【公開日】2014.1.1",
            "JP6000001B",
            2,
        ),
        ("【特許番号】第２５００００１号\n【登録日】1996.1.1\n【発行日】1996.1.3", "JP2500001B", 3),
        ("【公報種別】登録実用新案公報（Ｕ）\n【登録番号】第3000001号\n【発行日】1994.1.4", "JP3000001U", 4),
        ("【公表番号】特表2007-1\n【公表日】2007.1.5\n【国際公開番号】WO2005/000001", "JP2007000001A", 5),
        ("【公報種別】再公表特許(A1)\n【国際公開番号】WO2005/000001\n【発行日】2007.1.6", "JPWO2005000001A1", 6),
        ("【公告番号】特公平６－１\n【公告日】1994.1.7\n【公開番号】特開平1-1\n【公開日】1989.1.1", "JP1994000001B", 7),
    ],
)
def test_each_kind_of_gazette_has_its_own_number_and_date(front, doc_id, day):
    document = one(f"{front}\n【請求項１】正極。")
    assert (document["doc_id"], document["published"].day, document["is_lesser_copy"]) == (doc_id, day, True)


@pytest.mark.parametrize("start", ["(19)【発行国】", "(12)【公報種別】", "(11)【公開番号】"])
def test_several_gazettes_in_one_file(start):
    text = GAZETTE[GAZETTE.index(start) :] + AMENDMENT
    documents, _ = read(text + text.replace("１２３４", "１２３５"))
    assert [(found["place"], found["doc_id"], found["claims"]) for found in documents] == [
        ("file", "JP2000001234A", CLAIMS),
        ("file, document 2", "JP2000001235A", CLAIMS),
    ]


def test_a_number_with_no_text_is_a_reject():
    documents, [reject] = read("【公開番号】特開2000-1\n" + GAZETTE)
    assert (len(documents), reject.reason[:21]) == (1, "特開2000-1 has no title")


@pytest.mark.parametrize("content", [DRAFT, docx(paragraphs(DRAFT))], ids=["text", "word"])
def test_a_draft_is_read_for_every_purpose(content):
    document = one(content)
    assert document["doc_id"].startswith("text-")
    assert (document["title"], document["abstract"]) == ("電池の電極", "【課題】寿命を延ばす。")
    assert (document["technical_field"], document["application_id"]) == ("本発明は電極に関する。", None)
    assert document["claims"] == ["活物質を含む正極。", "請求項１に記載の正極。"]
    source = Source("file", content.encode() if isinstance(content, str) else content)
    assert list(read_draft(source)) == list(read_records(source)) == [document]


@pytest.mark.parametrize(
    ("text", "field", "value"),
    [
        ("請求の範囲\n【請求項１】正極。\n【効果】軽い。\n【請求項２】負極。", "claims", ["正極。", "負極。"]),
        ("【請求項１】正極。\n【技術分野】電極。\n【作用】\n【請求項１】では軽い。", "claims", ["正極。"]),
        (f"【請求項１】表の\n{'─' * 20}\n正極。\n{'─' * 20}", "claims", [f"表の\n{'─' * 20}\n正極。"]),
        ("【課題】軽くする。【解決手段】穴を設ける。", "abstract", "【課題】軽くする。\n【解決手段】穴を設ける。"),
        ("【要約】軽い。\n【背景技術】重い。\n【担当者】秘密", "abstract", "軽い。"),
        ("【発明の名称】電極\n穴がある。\n発明者：秘密\n秘密市1番地", "abstract", "穴がある。"),
        (
            "【公開番号】特開2000-1\n【請求項１】正極。\n【技術分野】電極。\n【発明が解決しようとする課題】重い。",
            "abstract",
            None,
        ),
        ("【発明の名称】電極\n【ＦＩ】G06F9/46,452@F,F16H59:18", "fi", ["G06F9/46,452@F", "F16H59:18"]),
        ("【発明の名称】電極\n【国際特許分類】\nＡ６１Ｆ　 5/042 (2006.01)", "ipc", ["A61F5/042"]),
        ("【発明の名称】電極\n【国際特許分類】\nA61F 5/042 20060101AFI20241022BHJP", "ipc", ["A61F5/042"]),
        ("【発明の名称】電極\n【ＦＩ】\nG06F 9/46 452F\n 453A", "fi", ["G06F9/46,452@F", "G06F9/46,453@A"]),
    ],
)
def test_excerpts(text, field, value):
    assert one(text).get(field) == value


@pytest.mark.parametrize("separator", ",\t;")
@pytest.mark.parametrize("columns", [["要約"], ["要約", "FI"], ["発明の名称", "請求の範囲", "要約"]])
@pytest.mark.parametrize("line_break", ["", "\n"])
def test_a_table_whose_cells_have_headings_is_a_table(separator, columns, line_break):
    def cells(n):
        abstract, claims = f"【課題】{n}{line_break}【解決手段】穴", f"【請求項１】正極。{line_break}【請求項２】負極。"
        return {"発明の名称": "電極", "FI": "H01M4/02", "要約": abstract, "請求の範囲": claims}

    documents, _ = read(table_text([{name: cells(n)[name] for name in columns} for n in (1, 2)], delimiter=separator))
    assert [(found["place"][:10], found["abstract"][4]) for found in documents] == [("file, line", n) for n in "12"]


@pytest.mark.parametrize(
    "content", ["【目的】電極の会議", docx(paragraphs("【目的】電極の会議")), docx(paragraphs("電極"))]
)
def test_text_without_a_patents_headings_is_for_suggest_alone(content):
    with pytest.raises(UnreadableError, match="no text under a heading"):
        read(content)
    [document] = read_draft(Source("file", content.encode() if isinstance(content, str) else content))
    assert "電極" in document["abstract"]


def test_words_old_format_is_named():
    with pytest.raises(UnreadableError, match=r"save it as \.docx"):
        read(b"\xd0\xcf\x11\xe0" + "WordDocument".encode("utf-16-le"))


def test_word_is_read_with_its_changes_accepted():
    changes = (
        f"{run('【請求項１】')}<w:del><w:r><w:delText>鉛</w:delText></w:r></w:del><w:ins>{run('活物')}</w:ins>"
        f"<w:moveFrom>{run('移動')}</w:moveFrom><w:r><w:rPr><w:vanish/></w:rPr><w:t>隠し</w:t></w:r>"
    )
    ruby = f"<w:r><w:ruby><w:rt>{run('きょく')}</w:rt><w:rubyBase>{run('極')}</w:rubyBase></w:ruby></w:r>"
    body = f"<w:p><w:pPr><w:rPr><w:del/></w:rPr></w:pPr>{changes}</w:p><w:p>{run('質の正')}{ruby}</w:p>"
    assert one(docx(body))["claims"] == ["活物質の正極"]


def test_word_numbers_claims_automatically():
    listed = '<w:pPr><w:numPr><w:numId w:val="7"/></w:numPr></w:pPr>'
    numbering = (
        '<w:abstractNum w:abstractNumId="3"><w:lvl w:ilvl="0"><w:lvlText w:val="【請求項%1】"/></w:lvl></w:abstractNum>'
        '<w:num w:numId="7"><w:abstractNumId w:val="3"/></w:num>'
    )
    styles = f'<w:style w:styleId="a">{listed}</w:style><w:style w:styleId="b"><w:basedOn w:val="a"/></w:style>'
    body = f'<w:p>{listed}{run("正極。")}</w:p><w:p><w:pPr><w:pStyle w:val="b"/></w:pPr>{run("負極。")}</w:p>'
    assert one(docx(body, numbering=numbering, styles=styles))["claims"] == ["正極。", "負極。"]


FORM = [("発明の名称", "電極"), ("【要約】", "軽い。"), ("発明者", "秘密")]


@pytest.mark.parametrize("rows", [FORM, list(zip(*FORM, strict=True))], ids=["down", "across"])
def test_a_form_in_a_word_table(rows):
    cells = ("".join(f"<w:tc>{paragraphs(cell)}</w:tc>" for cell in row) for row in rows)
    document = one(docx("<w:tbl>" + "".join(f"<w:tr>{row}</w:tr>" for row in cells) + "</w:tbl>"))
    assert (document["title"], document["abstract"]) == ("電極", "軽い。")


@settings(max_examples=150, derandomize=True)
@given(st.lists(st.sampled_from([*(GAZETTE + AMENDMENT + DRAFT).splitlines(), "【", "】", "(71)"]), max_size=25))
def test_no_order_of_lines_stores_an_inventor_or_an_address(lines):
    lines = ["【発明の名称】電極", *(line for line in lines if "代理" not in line)]
    assert "秘密" not in str(list(typed_draft("text", "\n".join(lines))))


@pytest.mark.parametrize(
    "label", ["【発明者名】", "【発明者（所属）】", "【提案者・部署】", "【所属部署】", "住所：", "氏名:"]
)
def test_a_drafts_own_labels_for_people_end_its_text(label):
    draft = one(f"【要約】軽い傘。\n{label}秘密\n【請求項1】傘。\n{label}秘密\n")
    assert (draft["abstract"], draft["claims"]) == ("軽い傘。", ["傘。"])


@pytest.mark.parametrize("gap", [" ", "\n"])
def test_the_buttons_of_a_pasted_page_are_no_text(gap):
    page = "【Ｆターム（参考）】\n5H050AA07\n要約_閉じる\n【要約】軽い傘。\n"
    page += "請求の範囲_閉じる\n【請求項１】傘。\n詳細な説明_開く\n図面_開く"
    pasted = one(page.replace("_", gap))
    assert (pasted["fterms"], pasted["abstract"], pasted["claims"]) == (["5H050AA07"], "軽い傘。", ["傘。"])
    assert one("【請求項１】傘は図面 開く向きに動く。")["claims"] == ["傘は図面 開く向きに動く。"]


def test_rtf_is_not_taken_for_a_drafts_text():
    with pytest.raises(UnreadableError, match="it is RTF"):
        list(read_draft(Source("draft.doc", rb"{\rtf1\ansi \'8e\'50}")))


@pytest.mark.parametrize("part", ["【請求項１】", "【要約】", "【技術分野】", "【特許請求の範囲】"])
def test_two_drafts_may_share_a_title(part):
    documents, _ = read(f"【発明の名称】傘\n{part}軽い傘。\n【発明の名称】傘\n{part}丸い傘。")
    assert [(found["title"], "軽い" in str(found), "丸い" in str(found)) for found in documents] == [
        ("傘", True, False),
        ("傘", False, True),
    ]


def test_one_draft_may_repeat_its_title_above_each_part():
    parts = ["【請求項１】軽い傘。", "【技術分野】雨具。", "【要約】軽い。"]
    draft = one("".join(f"【発明の名称】傘\n{part}\n" for part in parts))
    assert (draft["claims"], draft["technical_field"], draft["abstract"]) == (["軽い傘。"], "雨具。", "軽い。")


@pytest.mark.parametrize(
    ("gap", "title"), [("", None), ("\n\n", None), ("　", "傘"), ("\n", "折りたたみ式の晴雨兼用傘")]
)
def test_excerpts_under_bare_numbers(gap, title):
    excerpt = "特開2020-{0}" + gap + (title or "") + "\n【課題】軽くする。\n【解決手段】これまでより穴を{0}個増やす。\n"
    documents, _ = read("調査メモ\n" + excerpt.format(1) + excerpt.format(2))
    assert [(found["doc_id"], found.get("title"), found["abstract"]) for found in documents] == [
        (f"JP202000000{n}A", title, f"【課題】軽くする。\n【解決手段】これまでより穴を{n}個増やす。") for n in (1, 2)
    ]


def test_a_cited_number_is_no_caption():
    draft = one("【発明の名称】傘\n【特許文献１】\n特開2000-1\n【発明の名称】傘\n【請求項１】傘。")
    assert draft["doc_id"].startswith("text-")


@pytest.mark.parametrize("line", ["{},{}", '"{}","{}"', '{},"{}",,', "{}：{}"])
def test_what_separates_a_heading_from_its_value_is_no_text(line):
    draft = one("\n".join(line.format(*pair) for pair in [("【発明の名称】", "傘"), ("【要約】", "軽い。")]))
    assert (draft["title"], draft["abstract"]) == ("傘", "軽い。")


def test_a_cell_may_keep_its_heading():
    assert one(table_text([{"番号": "A1", "名称": "(54)【発明の名称】 傘", "要約": "軽い。"}]))["title"] == "傘"


@pytest.mark.parametrize(
    "name", ["中国架空電力株式会社", "地方独立行政法人　東京都立架空研究センター", "架空 ３－Ｄ工房"]
)
@pytest.mark.parametrize(
    "address",
    [
        "",
        "　東京都秘密区秘密一丁目１番１号",
        "（大阪府秘密市秘密2-3）",
        " 〒100-0000 秘密",
        "\n愛知県 秘密市 秘密町1番地",
        "　アメリカ合衆国　秘密州",
    ],
)
def test_an_applicants_address_is_not_stored(name, address):
    assert one(f"【発明の名称】傘\n【出願人】{name}{address}")["applicants"] == [name]
    assert one(table_text([{"発明の名称": "傘", "出願人": name + address}]))["applicants"] == [name]


@pytest.mark.parametrize(
    "front",
    [
        "【出願番号】特願2020-{0}\n【出願日】2020.1.{0}\n【出願人】架空{0}社",
        "【出願人】架空{0}社\n【ＦＩ】H01M4/0{0}\n【公開番号】特開2021-{0}",
        "【公開日】2021.1.{0}\n【公開番号】特開2021-{0}",
        "【書類名】特許願\n【特許出願人】架空{0}社\n【先の出願に基づく優先権主張】\n【出願番号】特願2019-{0}",
    ],
)
@pytest.mark.parametrize("text", ["【発明の名称】傘{0}", "【発明の名称】傘{0}\n【要約】穴が{0}個ある。"])
def test_what_stands_above_a_title_belongs_to_that_document(front, text):
    texts = [f"{front}\n{text}\n".format(n) for n in (1, 2, 3)]
    documents, _ = read("".join(texts))
    assert [found | {"place": "file"} for found in documents] == list(map(one, texts))


@pytest.mark.parametrize(
    "front", ["【出願番号】特願2020-1\n【出願日】2020.1.1", "【出願人】架空社", "【公開日】2021.1.1"]
)
def test_particulars_that_are_repeated_above_each_part_make_no_second_document(front):
    document = one(f"{front}\n【発明の名称】傘\n{front}\n【要約】丸い。\n{front}\n【請求項１】丸い傘。")
    assert (document["title"], document["abstract"], document["claims"]) == ("傘", "丸い。", ["丸い傘。"])


def test_two_documents_may_share_a_title_above_their_particulars():
    texts = [f"【発明の名称】傘\n【出願人】架空{n}社\n【要約】穴が{n}個ある。\n" for n in (1, 2)]
    documents, _ = read("".join(texts))
    assert [found | {"place": "file"} for found in documents] == list(map(one, texts))


def test_spaces_at_the_ends_of_a_drafts_lines_do_not_count():
    [draft] = typed_draft("text", "軽い。 \n丸い。")
    assert draft["abstract"] == "軽い。\n丸い。"


def test_a_form_whose_rows_and_cells_are_content_controls():
    def controlled(xml):
        return f"<w:sdt><w:sdtPr/><w:sdtContent>{xml}</w:sdtContent></w:sdt>"

    rows = (f"<w:tr><w:tc>{paragraphs(a)}</w:tc>{controlled(f'<w:tc>{paragraphs(b)}</w:tc>')}</w:tr>" for a, b in FORM)
    document = one(docx(f"<w:tbl>{''.join(map(controlled, rows))}</w:tbl>"))
    assert (document["title"], document["abstract"]) == ("電極", "軽い。")


SENTENCE = "正極活物質とリチウム・ニッケル複合酸化物とを含む合剤層を集電体の両面に塗布してなる非水電解質二次電池" * 3
LONG_LINES = (
    f"【発明の名称】{SENTENCE[:52]}\n【要約】【課題】{SENTENCE}。【解決手段】{SENTENCE}。\n"
    f"【請求項１】{SENTENCE}。\n【技術分野】{SENTENCE}。"
)


def wrapped(text, width, indent=""):
    return "\n".join(indent + line[at : at + width] for line in text.split("\n") for at in range(0, len(line), width))


@settings(max_examples=30, derandomize=True)
@given(st.integers(20, 60), st.sampled_from(["", "  ", "　"]))
def test_text_that_is_wrapped_at_a_width_reads_as_if_it_were_not(width, indent):
    assert one(wrapped(LONG_LINES, width, indent)) == one(LONG_LINES)
    [draft] = typed_draft("text", wrapped(SENTENCE, width))
    assert draft["abstract"] == SENTENCE


@pytest.mark.parametrize(
    "abstract",
    [
        "・正極の表面を酸化物で被覆した構造\n・負極の表面を炭化物で被覆した構造\n・容器の内面を窒化物で被覆した構造\n以上",
        f"第１の電極を基板の上に形成する工程\n第２の電極を基板の下に形成する工程\n{SENTENCE}。",
    ],
    ids=["bullets", "beside a longer line"],
)
def test_a_list_of_lines_that_are_alike_is_not_joined(abstract):
    assert one(f"【要約】\n{abstract}")["abstract"] == abstract


@pytest.mark.parametrize("line", ["発明者：秘密", "東京都秘密区秘密一丁目１番１号"])
def test_a_full_line_does_not_run_on_into_a_name_or_an_address(line):
    name = "架空の電池と電極の材料研究所株式会社"
    assert one(f"{wrapped(LONG_LINES, 23)}\n【出願人】{name}\n{line}")["applicants"] == [name]

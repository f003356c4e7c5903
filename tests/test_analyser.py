import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import polars as pl
import pytest
import sudachidict_core
from bunrui.tasks.errors import BunruiError
from bunrui.tasks.keywords.analyser import Analyser
from bunrui.tasks.keywords.configuration import Configuration
from bunrui.tasks.keywords.segments import TEXTS
from bunrui.tasks.keywords.store import analyse_texts
from hypothesis import given
from hypothesis import strategies as st

PIECES = [
    "電極",
    "リチウムイオン",
    "を",
    "の",
    "。",
    "、",
    "備える",
    "Ｌｉ２Ｓ",
    "前記",
    "ｾﾝｻ",
    "\n",
    "（",
    "【",
    "10",
    "㍑",
    "𠮷",
]
texts = st.lists(st.sampled_from(PIECES) | st.text(max_size=3), max_size=12).map("".join)


def analysed(analyser, *documents):
    rows = [dict.fromkeys(TEXTS) | fields | {"text_id": number} for number, fields in enumerate(documents)]
    return analyse_texts(pl.DataFrame(rows, TEXTS), analyser)["terms"]


def terms(analyser, title):
    return set(analysed(analyser, {"title": title})["term"])


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("電極を加熱する", {"電極", "加熱"}),
        ("紙を送り、糸を巻いた", {"紙", "送る", "糸", "巻く"}),
        ("車線変更装置", {"車線", "変更", "装置", "車線変更装置"}),
        ("ＬＥＤとLi2Sと5mm", {"led", "li2s", "mm"}),
        ("ｾﾝｻとセンサー", {"センサー"}),
        ("ザブリコン", {"ザブリコン"}),
        ("The battery of a vehicle", {"battery", "vehicle"}),
        ("前記電極及び上記基板", {"電極", "基板"}),
        ("基板10aと電極S1", {"基板", "電極", "電極s1"}),
        ("入球", {"入", "球", "入球"}),
        ("樹脂組成物であるもの", {"樹脂", "組成", "樹脂組成物"}),
        ("第一電極", {"電極"}),
        ("膜ろ過", {"膜", "濾過", "膜濾過"}),
        ("回るようにする", {"回る"}),
        ("ねじとばね", {"螺子", "ばね"}),
        ("本発明は請求項に記載の方法", set()),
    ],
)
def test_terms(analyser, text, expected):
    assert terms(analyser, text) == expected


@pytest.mark.parametrize(
    ("text", "compound"),
    [
        ("二次電池", "二次電池"),
        ("２次電池", "二次電池"),
        ("四輪駆動車", "四輪駆動車"),
        ("３Ｄプリンタ", "3dプリンター"),
        ("5G基地局", "5g基地局"),
    ],
)
def test_a_numeral_stays_in_its_compound(analyser, text, compound):
    assert compound in terms(analyser, text)


def test_a_full_memory_is_started_afresh(analyser, tmp_path, monkeypatch):
    monkeypatch.setattr("bunrui.tasks.keywords.analyser.MOST_RUNS_REMEMBERED", 1)
    forgetful = Analyser(Configuration.of(tmp_path))
    for title in ("電池の電極", "車両の電極", "電池"):
        assert terms(forgetful, title) == terms(analyser, title)


def test_a_term_is_stored_for_each_field_with_its_count_and_rules(analyser):
    found = analysed(analyser, {"title": "電極", "abstract": "電極と電極", "claims": ["電極。"]})
    assert set(found.select("field", "occurrences", "rules").rows()) == {
        ("title", 1, 0b10000),
        ("abstract", 2, 0),
        ("claims", 1, 0b1010),
    }


@pytest.mark.parametrize("filler", ["樹脂を塗布し、", "樹脂", "㍿"])
def test_no_text_is_cut_off_at_sudachis_limit(analyser, filler):
    found = analysed(analyser, {"claims": [filler * 30_000 + "を含む蓄電池と潜水艦。"]})
    assert "潜水艦" in set(found["term"])


@given(st.lists(texts, min_size=1, max_size=4))
def test_a_text_gets_the_same_terms_alone_as_among_others(analyser, tmp_path_factory, all_texts):
    documents = [{"title": t, "abstract": t, "technical_field": "本発明" + t, "claims": [t]} for t in all_texts]
    together = analysed(analyser, *documents).filter(text_id=0)
    alone = analysed(Analyser(Configuration.of(tmp_path_factory.getbasetemp())), documents[0])
    assert together.rows() == alone.rows()


def test_threads_share_an_analyser(analyser, tmp_path):
    titles = [
        f"{first}{second}の制御" for first in ("電極", "車両", "文書", "樹脂") for second in ("装置", "回路", "材料")
    ]
    shared = Analyser(Configuration.of(tmp_path))
    with ThreadPoolExecutor(6) as pool:
        assert list(pool.map(lambda title: terms(shared, title), titles)) == [terms(analyser, t) for t in titles]


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "cp932", "utf-16"])
def test_users_extend_the_stop_list(tmp_path, encoding):
    (tmp_path / "stopwords.txt").write_text("# 社内の一般語です\r\nセンサ\r\n制御装置\r\n", encoding)
    assert terms(Analyser(Configuration.of(tmp_path)), "センサーと制御装置と記憶装置") == {"記憶", "装置", "記憶装置"}


def test_a_user_dictionary_keeps_a_word_whole(analyser, tmp_path):
    plain = Configuration.of(tmp_path).fingerprint()
    Path("words.csv").write_text(
        "量子雲台,4786,4786,-9000,量子雲台,名詞,普通名詞,一般,*,*,*,*,量子雲台,*,A,*,*,*\n", "utf-8"
    )
    system = Path(sudachidict_core.__file__).parent / "resources" / "system.dic"
    sudachipy = Path(sys.executable).with_name("sudachipy")
    subprocess.run([sudachipy, "ubuild", "-s", system, "-o", "user.dic", "words.csv"], check=True)

    assert "量子" in terms(analyser, "量子雲台")
    assert terms(Analyser(Configuration.of(tmp_path)), "量子雲台") == {"量子雲台"}
    assert Configuration.of(tmp_path).fingerprint() != plain


def test_a_damaged_user_dictionary_is_named(tmp_path):
    (tmp_path / "user.dic").write_text("量子雲台", "utf-8")
    with pytest.raises(BunruiError, match=r"user\.dic is not a Sudachi user dictionary"):
        Analyser(Configuration.of(tmp_path))

import polars as pl
import pytest
from bunrui.tasks.scoring.passages import TEXT_FIELDS, find_passages

LONG = "あ" * 80


@pytest.mark.parametrize(
    ("abstract", "keywords", "passage"),
    [
        ("【課題】光を測る。【解決手段】センサを備え\nる。", {"センサー": 1, "備える": 1, "光": 1.5}, "センサを備える"),
        (f"{LONG}、ＬＥＤで照らし、点ける。", {"led": 1}, "ＬＥＤで照らし、点ける"),
        ("It cuts. See Fig. 3 for gene\nediting.", {"editing": 1}, "See Fig. 3 for gene editing."),
        ("ｾﾝｻ｡ﾎﾟﾝﾌﾟを回す。弁。", {"ポンプ": 1}, "ｾﾝｻ｡ﾎﾟﾝﾌﾟを回す"),
        ("光を測る。", {"音": 1}, None),
        ("光を測る。", {"名称": 1}, "名称"),
        ("名称を測る。", {"名称": 1}, "名称を測る"),
    ],
)
def test_the_passage_is_where_most_of_the_contributions_stand(abstract, keywords, passage):
    schema = dict.fromkeys(TEXT_FIELDS, pl.String) | {"claims": pl.List(pl.String)}
    texts = pl.DataFrame([{"abstract": abstract, "claims": [], "title": "名称"}], schema)
    found = pl.DataFrame(
        {"document": [0], "keyword": [[*keywords]], "contribution": [[*map(float, keywords.values())]]}
    )
    assert find_passages(texts, found).item() == passage

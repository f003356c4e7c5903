"""How far analysing runs out of context differs from analysing whole sentences.

python benchmarks/keyword_agreement.py LAKE
"""

import sys

import polars as pl
from bunrui.tasks.keywords.analyser import Analyser
from bunrui.tasks.keywords.configuration import Configuration
from bunrui.tasks.keywords.lexicon import Lexicon
from bunrui.tasks.keywords.morphemes import Morphology
from bunrui.tasks.keywords.segments import TEXTS
from bunrui.tasks.keywords.store import analyse_texts
from bunrui.tasks.lake.connections import connect
from bunrui.tasks.lake.snapshot import current_snapshot, lake_root
from bunrui.tasks.lake.views import fetch


def words_in_context(texts: pl.DataFrame, configuration: Configuration) -> pl.DataFrame:
    whole = pl.concat_str(
        "title", "abstract", "technical_field", pl.col("claims").list.join("。"), separator="。", ignore_nulls=True
    )
    sentence = whole.str.replace_all("【[^】]*】|\n", "").str.split("。", inclusive=True)
    sentences = texts.select("text_id", sentence=sentence).explode("sentence").with_row_index()
    lexicon = Lexicon(Morphology(configuration.user_dictionary), configuration.stop_words)
    return lexicon.terms(sentences["sentence"]).join(sentences, on="index")


def distinct_words(terms: pl.DataFrame) -> set[tuple[int, str]]:
    return set(terms.filter(~pl.col("is_compound")).select("text_id", "term").rows())


def main(lake: str) -> None:
    root = lake_root(lake)
    query = "select distinct text_id, title, abstract, technical_field, claims, null as manual from documents"
    with connect(current_snapshot(root)) as db:
        texts = fetch(db, query).cast(TEXTS)
    configuration = Configuration.of(root)
    ours = distinct_words(analyse_texts(texts, Analyser(configuration))["terms"])
    reference = distinct_words(words_in_context(texts, configuration))
    shared = len(ours & reference)
    print(f"{len(texts):,} texts: precision {shared / len(ours):.1%}, recall {shared / len(reference):.1%}")


if __name__ == "__main__":
    main(*sys.argv[1:])

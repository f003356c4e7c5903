"""The paper's ten rules. The first seven say where a term stands; the rest reward combinations of those."""

from enum import IntFlag

import polars as pl


class Rule(IntFlag):
    """Rule n is bit n - 1."""

    NONE = 0
    CLAIM_ENDING_MODIFIER = 1  # A, where a claim ends in 「AのB」
    CLAIM_ENDING = 2  # the rest of the noun phrase that ends a claim
    CHARACTERISING_PART = 4  # A of 「Aを特徴とするX」
    CLAIM = 8
    TITLE = 16
    FIELD_TOPIC = 32  # before に関する and the like, in the sentence that states the technical field
    FIELD_SENTENCE = 64


_WEIGHTS = {
    Rule.CLAIM_ENDING_MODIFIER: 5,
    Rule.CLAIM_ENDING: 3,
    Rule.CHARACTERISING_PART: 1,
    Rule.CLAIM: 2,
    Rule.TITLE: 3,
    Rule.FIELD_TOPIC: 3,
    Rule.FIELD_SENTENCE: 2,
}
_SUBJECT_MARKERS = (Rule.CLAIM_ENDING_MODIFIER | Rule.CLAIM_ENDING, Rule.TITLE, Rule.FIELD_TOPIC)


def weight(rules: pl.Expr) -> pl.Expr:
    def meets(any_of: Rule) -> pl.Expr:
        return (rules & int(any_of)) != 0

    markers = pl.sum_horizontal(map(meets, _SUBJECT_MARKERS))
    return pl.sum_horizontal(
        *(meets(rule) * points for rule, points in _WEIGHTS.items()),
        (markers == 3) * 10,  # rule 8
        (markers == 2) * 7,  # rule 9
        (meets(Rule.CLAIM) & meets(Rule.FIELD_SENTENCE)) * 4,  # rule 10
    ).cast(pl.UInt8)


def keywords(terms: pl.DataFrame) -> pl.DataFrame:
    """(text_id, keyword, weight) for the terms that meet a rule. Each rule counts once in a document."""
    return (
        terms.lazy()
        .filter(pl.col("rules") != 0)
        .group_by("text_id", keyword="term")
        .agg(pl.col("rules").bitwise_or())
        .select("text_id", "keyword", weight=weight(pl.col("rules")))
        .collect()
    )

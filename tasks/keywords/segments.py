"""Cuts texts into pieces, each marked with the rules that every term in it meets.

The rules depend on where a phrase stands in its sentence. Settling that first, on the raw text, leaves
nothing for the morphological analysis to know about context, so it can take each distinct run of characters once.
"""

import polars as pl

from ..ingest.prose import NUMBER_MARK
from .rules import Rule

TEXTS = pl.Schema(
    {
        "text_id": pl.Int64,
        "title": pl.String,
        "abstract": pl.String,
        "technical_field": pl.String,
        "claims": pl.List(pl.String),
        "manual": pl.String,
    }
)
FIELD = pl.Enum([name for name in TEXTS if name != "text_id"])

_CUT = "\x1f"  # stored text has no control characters
_WORD = r"[\p{Han}\p{Katakana}ー]"
_COMMA = "[、，,]"
_SUBJECT = f"[{_WORD}--又][はが]"  # not 又は

# Whatever cannot be inside a noun phrase. The phrase that ends a text starts after the last of these.
_BOUNDARY_CHARACTERS = r"るを。；;：:\n"
_PHRASE_BOUNDARIES = (
    r"\p{Han}(?:[うくすつむぶぐ]|んだ)",  # 行う, 含む, 含んだ
    r"[しれっいきえけげせめねてべびみり]た|ない|ための",
    _WORD + "[なにで]",
    rf"{_SUBJECT}\P{{Hiragana}}|よりも?",  # not the が of 立ち上がり
    "(?:[高低長短広狭厚薄深浅強弱速早遅重軽多近遠良太細硬]|小さ|大き|し)い",
    rf"\p{{Hiragana}}{_COMMA}",  # a comma after a noun only lists it
    r"記載の|(?:請求項|いずれか|何れか)[^の\n]*の",  # a dependent claim's reference is not the A of 「AのB」
)
_PARENTHESES = "（(?:[^（）]|（[^（）]*）)*）"
_FIRST_SENTENCE = f"^(?:{_PARENTHESES}|[^。])*"
_CLOSING_ASIDE = rf"(?:{_PARENTHESES}|[．.\s])+$"
_END_OF_PREAMBLE = rf"(?:において|に於いて|であって|にあって)は?(?:{_COMMA}|\s)"
_TOPIC_CUE = "に関(?:する|した|して|し)|について|のため[のに]|における"
_FIELD_OPENING = r"^(?:本(?:願|出願|技術)|(?:本|この)(?:発明|開示|考案|明細書|実用新案)|(?:発明|考案)は)"
# Translations open the technical field with these, often as 本願は….
_CROSS_REFERENCE = "優先権|分割出願|継続出願|仮出願|参照により"

_SOLUTION = "解決手段|解決するための手段|構成"
_PROBLEM = "課題|目的"

text = pl.col("text")


def segments(texts: pl.DataFrame) -> pl.DataFrame:
    """(text_id, field, rules, text). Apart from headings, all the text is in exactly one segment."""

    def field(name: str, *also: pl.Expr) -> pl.LazyFrame:
        columns = ("text_id", pl.lit(name, FIELD).alias("field"), pl.col(name).alias("text"), *also)
        return texts.lazy().select(columns).drop_nulls("text")

    stands_in = (pl.col("claims").list.len().fill_null(0) == 0).alias("stands_in")
    parts = [
        _marked(field("title"), text, Rule.TITLE),
        _marked(field("manual"), text, Rule.NONE),
        *_claims(_unwrapped(field("claims").explode("text"))),
        *_technical_field(_unwrapped(field("technical_field"))),
        _abstract(_unwrapped(field("abstract", stands_in))),
    ]
    return pl.concat(parts).filter(text != "").collect()


def _unwrapped(rows: pl.LazyFrame) -> pl.LazyFrame:
    """Some filings break their lines at a fixed width, in the middle of words. A new paragraph is indented."""
    return rows.with_columns(text.str.replace_all(rf"\n+([\p{{Hiragana}}{_WORD}])", "$1"))


def _claims(claims: pl.LazyFrame) -> list[pl.LazyFrame]:
    # What follows a claim's noun phrase, in parentheses or after the full stop, explains a formula's symbols.
    claims = claims.with_columns(sentence=_first_sentence(text).str.replace(_CLOSING_ASIDE, ""))
    claims = claims.with_columns(notes=text.str.strip_prefix(pl.col("sentence")))
    claims = _split_ending(claims, pl.col("sentence"))
    claims = _split(claims, pl.col("body"), "を特徴と", "opening", "closing")
    claims = _split(claims, pl.col("opening").str.replace(_END_OF_PREAMBLE, _CUT), _CUT, "first", "second")
    claims = claims.with_columns(head=pl.col("ending").str.replace("(?s)^.*の", ""))
    claims = claims.with_columns(modifier=pl.col("ending").str.strip_suffix(pl.col("head"))).collect().lazy()

    has_preamble = pl.col("second").is_not_null()
    feature = pl.when(pl.col("closing").is_not_null()).then(Rule.CLAIM | Rule.CHARACTERISING_PART).otherwise(Rule.CLAIM)
    return [
        _marked(claims, pl.col("first"), pl.when(has_preamble).then(Rule.CLAIM).otherwise(feature)),
        _marked(claims, pl.col("second"), feature),
        _marked(claims, pl.col("closing"), Rule.CLAIM),
        _marked(claims, pl.col("modifier"), Rule.CLAIM | Rule.CLAIM_ENDING_MODIFIER),
        _marked(claims, pl.col("head"), Rule.CLAIM | Rule.CLAIM_ENDING),
        _marked(claims, pl.col("notes"), Rule.CLAIM),
    ]


def _first_sentence(claim: pl.Expr) -> pl.Expr:
    """Most claims have no full stop but the last, and are spared the pattern."""
    whole = claim.str.strip_suffix("。")
    has_more = whole.str.contains("。", literal=True)
    return pl.coalesce(pl.when(has_more).then(claim).str.extract(_FIRST_SENTENCE, 0), whole)


def _technical_field(fields: pl.LazyFrame) -> list[pl.LazyFrame]:
    without_numbers = text.str.replace_all(r"[【\[［]\d+[】\]］]", "\n")
    sentences = fields.with_columns(without_numbers.str.extract_all(r"[^。\s][^。\n]*")).explode("text")
    opens = text.str.contains(_FIELD_OPENING) & ~text.str.contains(_CROSS_REFERENCE)
    sentences = sentences.with_columns(chosen=opens & (opens.cum_sum().over("text_id") == 1))

    # Each clause but the last ends where a cue stood.
    clauses = sentences.filter("chosen").with_columns(text.str.replace_all(_TOPIC_CUE, _CUT))
    clauses = clauses.with_columns(text.str.split(_CUT, inclusive=True)).explode("text")
    cued = _split_ending(clauses.filter(text.str.ends_with(_CUT)), text.str.strip_suffix(_CUT))
    return [
        _marked(sentences.filter(~pl.col("chosen")), text, Rule.NONE),
        _marked(clauses.filter(~text.str.ends_with(_CUT)), text, Rule.FIELD_SENTENCE),
        _marked(cued, pl.col("body"), Rule.FIELD_SENTENCE),
        _marked(cued, pl.col("ending"), Rule.FIELD_SENTENCE | Rule.FIELD_TOPIC),
    ]


def _abstract(abstracts: pl.LazyFrame) -> pl.LazyFrame:
    """Without claims, the solution stands in for them, and the problem for the technical field."""
    sections = abstracts.with_columns(text.str.replace_all(f"【{NUMBER_MARK}】", "、").str.split("【")).explode("text")
    sections = _split(sections, text, "】", "heading", "section")
    heading = pl.when(pl.col("section").is_not_null()).then("heading").otherwise(pl.lit(""))
    sections = sections.with_columns(is_solution=heading.str.contains(_SOLUTION))
    is_solution = pl.col("is_solution")
    as_claim = is_solution | ~is_solution.any().over("text_id")
    as_field = heading.str.contains(_PROBLEM) & ~is_solution
    rules = as_claim * int(Rule.CLAIM | Rule.CHARACTERISING_PART) + as_field * int(Rule.FIELD_SENTENCE)
    return _marked(sections, pl.coalesce("section", "heading"), rules * pl.col("stands_in"))


def _split(rows: pl.LazyFrame, source: pl.Expr, at: str, before: str, after: str) -> pl.LazyFrame:
    """`after` is null where `at` does not occur."""
    return rows.with_columns(parts=source.str.splitn(at, 2).struct.rename_fields([before, after])).unnest("parts")


def _split_ending(rows: pl.LazyFrame, source: pl.Expr) -> pl.LazyFrame:
    """Adds `ending`, the noun phrase that ends the source, and `body`, the rest."""
    rows = rows.with_columns(body=source.str.replace_all("など", "等", literal=True))  # its な ends no phrase
    # This pattern is searched from the end, and leaves little for the next.
    rows = rows.with_columns(tail=pl.col("body").str.extract(f"[^{_BOUNDARY_CHARACTERS}]*$", 0))
    rows = rows.with_columns(before=pl.col("tail").str.extract(f"^.*(?:{'|'.join(_PHRASE_BOUNDARIES)})|", 0))
    # What follows a subject is the phrase's first character. A capture group would find it far more slowly.
    overshoots = pl.col("before").str.contains(rf"{_SUBJECT}[^\p{{Hiragana}}{_COMMA}]$")
    rows = rows.with_columns(ending=pl.col("tail").str.slice(pl.col("before").str.len_chars() - overshoots))
    return rows.with_columns(pl.col("body").str.strip_suffix(pl.col("ending")))


def _marked(rows: pl.LazyFrame, piece: pl.Expr, rules: Rule | pl.Expr) -> pl.LazyFrame:
    mark = pl.lit(int(rules)) if isinstance(rules, Rule) else rules
    return rows.select("text_id", "field", rules=mark.cast(pl.UInt8), text=piece)

"""Invents gazettes for timing: Japanese words in the grammar of patents, with no meaning.

Neighbouring categories share most of their terms, and every gazette borrows more terms than it owns, so that no method
places them all. Accuracy on them says nothing about accuracy on real gazettes.
"""

import random
import re
from collections.abc import Iterator, Sequence
from datetime import date, timedelta
from itertools import accumulate
from math import ceil

from exports import Row
from sudachipy import Dictionary

# N is a noun, V a noun that takes する, and # a sign in a drawing.
CLAUSES = (
    "NをVするNと、",
    "前記NのNに設けられたN#と、",
    "NがNよりも大きい場合に、",
    "前記NとNとの間に配置され、",
    "N#から得られたNに基づいてNをVし、",
    "前記Nは、NをVするためのNを有し、",
    "少なくとも1つのNがVされると、",
    "NのVに応じて前記NをVさせ、",
    "第1のNおよび第2のNを含み、",
    "Nに対してV可能に取り付けられたN#により、",
    "前記NがVされていないときにはNをVせず、",
    "複数のNのうちNに最も近いものをVし、",
    "N#をVすることによってNのNを抑え、",
    "前記Nの一方の側にNが形成されており、",
)
ENDINGS = ("NをVする", "前記NがVされる", "NのNを備える", "NによりNをVできる")

# How many nouns of each kind a gazette has.
OWN, BORROWED, GENERAL, COINED = 4, 19, 22, 12
NOUNS, VERBS = OWN + BORROWED + GENERAL + COINED, 10

TERMS_OF_A_CATEGORY, TERMS_TO_THE_NEXT = 24, 8
SUBGROUPS_OF_A_GROUP, SUBGROUPS_OF_A_SUBCLASS = 8, 40
FIRMS_OF_A_SUBCLASS = 5
CLAIMS = 5
MOST_CATEGORIES = 8 * 99 * 4 * SUBGROUPS_OF_A_SUBCLASS  # that `code` can spell


class Inventor:
    def __init__(self, categories: int, seed: int) -> None:
        self._random = random.Random(seed)
        self._nouns, self._verbs = (self._random.sample(words, len(words)) for words in dictionary_words())
        self._terms = [self._term() for _ in range(categories * TERMS_TO_THE_NEXT + TERMS_OF_A_CATEGORY)]
        self._categories = range(categories)
        self._popularity = list(accumulate(self._random.lognormvariate(0, 0.9) for _ in self._categories))
        self._clauses = [self._with_places(clause) for clause in CLAUSES * 2000]
        self._endings = [self._with_places(ending) for ending in ENDINGS * 2000]

    def manual(self) -> Iterator[Row]:
        """In the layout of the JPO's IPC table."""
        for category in self._categories:
            title = "{}の{}に関する{}".format(*(self._term_of(category) for _ in range(3)))
            yield {"記号": code(category), "ドット": "・" if category % SUBGROUPS_OF_A_GROUP else "", "タイトル": title}

    def gazettes(self, count: int) -> Iterator[Row]:
        """Oldest first, with the columns of a J-PlatPat export."""
        in_a_year = min(ceil(count / 4), 999_999)
        for position in range(count):
            years, serial = divmod(position, in_a_year)
            published = date(2015 + years, 1, 1) + timedelta(serial * 365 // in_a_year)
            categories = self._draw_categories()
            yield {
                "文献番号": f"特開{published.year}-{serial + 1:06}",
                "出願番号": f"特願{published.year - 2}-{serial + 1:06}",
                "出願日": f"{published.replace(year=published.year - 2, day=1):%Y/%m/%d}",
                "公知日": f"{published:%Y/%m/%d}",
                "出願人/権利者": self._applicant(categories[0]),
                "FI": ",".join(map(code, categories)),
            } | self._texts(categories)

    def _draw_categories(self) -> list[int]:
        [first] = self._random.choices(self._categories, cum_weights=self._popularity)
        steps = self._random.sample((-4, -3, -2, -1, 1, 2, 3, 4), self._random.choice((0, 0, 0, 0, 1, 1, 1, 2, 2, 2)))
        return list(dict.fromkeys((first + step) % len(self._categories) for step in (0, *steps)))

    def _applicant(self, category: int) -> str:
        """A third are among the few firms of their subclass."""
        firms = self._nouns
        if self._random.random() < 1 / 3:
            first = category // SUBGROUPS_OF_A_SUBCLASS * FIRMS_OF_A_SUBCLASS
            firms = firms[first : first + FIRMS_OF_A_SUBCLASS]
        return f"{self._by_rank(firms, 1)[0]}工業株式会社"

    def _texts(self, categories: list[int]) -> Row:
        choice, choices = self._random.choice, self._random.choices
        nouns = [self._term_of(category) for category in choices(categories, k=OWN)]
        nouns += choices(self._terms, k=BORROWED) + self._by_rank(self._nouns, GENERAL)
        verbs = self._by_rank(self._verbs, VERBS)
        # Compounds that hardly any other gazette has keep the vocabulary growing.
        nouns += map(str.__add__, choices(nouns, k=COINED), choices(nouns[-GENERAL:] + verbs, k=COINED))

        def sentence(clauses: int) -> str:
            return "".join([*choices(self._clauses, k=clauses), choice(self._endings)]).format(*nouns, *verbs)

        title = f"{choice(nouns)}の{choice(nouns[: 2 * OWN])}{choice(('装置', '方法', 'システム'))}"
        claims = [f"【請求項1】{sentence(12)}ことを特徴とする{title}。"]
        claims += [f"【請求項{n + 1}】{sentence(4)}請求項{n}に記載の{title}。" for n in range(1, CLAIMS)]
        abstract = f"【課題】{sentence(2)}{title}を提供する。【解決手段】{sentence(8)}。"
        return {"発明の名称": title, "要約": abstract, "請求の範囲": "\n".join(claims)}

    def _term(self) -> str:
        return "".join(self._by_rank(self._nouns, self._random.choice((1, 2)), evenly_up_to=2000))

    def _term_of(self, category: int) -> str:
        return self._terms[category * TERMS_TO_THE_NEXT + int(TERMS_OF_A_CATEGORY * self._random.random())]

    def _by_rank(self, words: Sequence[str], count: int, evenly_up_to: int = 10) -> list[str]:
        """Draws by the Zipf-Mandelbrot law."""
        span, uniform = 1 + len(words) / evenly_up_to, self._random.random
        return [words[int(evenly_up_to * (span ** uniform() - 1))] for _ in range(count)]

    def _with_places(self, phrase: str) -> str:
        """A format string over a gazette's nouns and verbs."""
        draw = self._random.randrange
        places = {
            "N": lambda: f"{{{draw(NOUNS)}}}",
            "V": lambda: f"{{{NOUNS + draw(VERBS)}}}",
            "#": lambda: str(draw(1, 100)),
        }
        return re.sub("[NV#]", lambda match: places[match[0]](), phrase)


def code(category: int) -> str:
    subclass, within = divmod(category, SUBGROUPS_OF_A_SUBCLASS)
    group, subgroup = divmod(within, SUBGROUPS_OF_A_GROUP)
    rest, letter = divmod(subclass, 4)
    number, section = divmod(rest, 8)
    return f"{'ABCDEFGH'[section]}{number + 1:02}{'BCDF'[letter]}{2 * group + 1}/{2 * subgroup:02}"


def dictionary_words() -> tuple[list[str], list[str]]:
    """Sudachi's common nouns, and those that take する, where written in kanji or in katakana alone."""
    spelling = re.compile("[一-龠]{2,3}|[ァ-ヶ][ァ-ヶー]{2,5}")
    words: dict[str, set[str]] = {"一般": set(), "サ変可能": set()}
    for entry in Dictionary().entries():
        _, kind, use, *_ = entry.part_of_speech()
        if kind == "普通名詞" and use in words and spelling.fullmatch(word := entry.normalized_form()):
            words[use].add(word)
    return sorted(words["一般"]), sorted(words["サ変可能"])

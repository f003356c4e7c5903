"""Invents gazettes in the grammar of real ones. They borrow words from other themes, so that some are hard to place."""

import random
import tomllib
from datetime import date, timedelta
from pathlib import Path

Row = dict[str, str]

_FIRST_DAY = date(2020, 1, 6)
_SECOND_THEME = 0.35  # the share of gazettes that have one
# How often a word comes from the gazette's own themes, from a theme that it brushes against, and from no theme.
_MIXTURE = (5, 2, 3)


class Inventor:
    def __init__(self, seed: int) -> None:
        vocabulary = tomllib.loads(Path(__file__).with_name("vocabulary.toml").read_text("utf-8"))
        self._common: Row = vocabulary["common"]
        self._themes: dict[str, Row] = vocabulary["themes"]
        self._random = random.Random(seed)
        self._popularity = [self._random.uniform(1, 6) for _ in self._themes]

    def manual(self) -> list[Row]:
        return [{"テーマコード": code, "テーマ名": theme["name"]} for code, theme in self._themes.items()]

    def gazette(self, serial: int) -> Row:
        [first] = self._random.choices(list(self._themes), self._popularity)
        codes = [first, self._near(first)] if self._random.random() < _SECOND_THEME else [first]
        brushed = self._themes[self._near(first)]

        def word(kind: str) -> str:
            [source] = self._random.choices([self._themes[self._random.choice(codes)], brushed, self._common], _MIXTURE)
            return self._random.choice(
                (source.get(kind) or self._themes[first].get(kind) or self._common[kind]).split()
            )

        product, quantity, verb = word("products"), word("quantities"), word("verbs")
        main, second, third = word("parts"), word("parts"), word("parts")
        feature = f"{main}の{quantity}を{verb}する{second}を備える"
        return {
            "文献番号": f"DEMO-{serial:04}",
            "公知日": f"{_FIRST_DAY + timedelta(days=2 * serial):%Y/%m/%d}",
            "発明の名称": product,
            "テーマコード": ",".join(codes),
            "技術分野": f"本発明は、{main}を有する{product}に関する。",
            "要約": f"【課題】{product}の{word('aims')}。【解決手段】{product}は、{feature}。",
            "請求の範囲": (
                f"【請求項1】{main}を有する{product}において、{feature}ことを特徴とする{product}。\n"
                f"【請求項2】前記{second}は、{third}の{word('quantities')}に応じて{word('parts')}を{word('verbs')}する"
                f"ことを特徴とする請求項1に記載の{product}。"
            ),
        }

    def _near(self, code: str) -> str:
        """Another theme, more often than not of the same upper category."""
        others = [other for other in self._themes if other != code]
        return self._random.choices(others, [8 if other[:2] == code[:2] else 1 for other in others])[0]

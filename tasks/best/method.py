"""Experts blended into probabilities."""

from ..knowledge.contract import Method
from .learner import BlendLearner
from .parts import BLEND_PARTS, VARIANTS, parse_setting
from .ranker import published_ranker
from .updater import update

BEST = Method(
    parse_setting,
    BlendLearner,
    published_ranker,
    update,
    VARIANTS,
    gives_probabilities=True,
    settings_of_use=BLEND_PARTS,
)

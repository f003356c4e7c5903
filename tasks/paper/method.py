"""Keyword knowledge, after Mase, Tsuji, Kinukawa and Ishihara (1998)."""

from ..knowledge.contract import Method
from .learner import KnowledgeLearner, update
from .ranker import KnowledgeRanker
from .settings import VARIANTS, parse_setting

PAPER = Method(parse_setting, KnowledgeLearner, KnowledgeRanker, update, VARIANTS, gives_probabilities=False)

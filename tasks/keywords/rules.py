"""The paper's ten rules. The first seven say where a term stands; the rest reward combinations of those."""

from enum import IntFlag

import numpy as np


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


_POINTS = {
    Rule.CLAIM_ENDING_MODIFIER: 5,
    Rule.CLAIM_ENDING: 3,
    Rule.CHARACTERISING_PART: 1,
    Rule.CLAIM: 2,
    Rule.TITLE: 3,
    Rule.FIELD_TOPIC: 3,
    Rule.FIELD_SENTENCE: 2,
}
_SUBJECT_MARKERS = (Rule.CLAIM_ENDING_MODIFIER | Rule.CLAIM_ENDING, Rule.TITLE, Rule.FIELD_TOPIC)


def _weight(rules: Rule) -> int:
    markers = sum(bool(rules & marker) for marker in _SUBJECT_MARKERS)
    return (
        sum(_POINTS[rule] for rule in rules)
        + (markers == 3) * 10  # rule 8
        + (markers == 2) * 7  # rule 9
        + (Rule.CLAIM | Rule.FIELD_SENTENCE in rules) * 4  # rule 10
    )


WEIGHTS = np.array([_weight(Rule(rules)) for rules in range(1 << len(Rule))], np.uint8)  # by the rules met

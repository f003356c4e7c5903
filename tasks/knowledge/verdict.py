"""What the gate found in one rebuild of one scheme."""

from collections.abc import Mapping, Sequence
from typing import Literal, NamedTuple

# Of a new import. All but the first are learned. The last three could not be checked.
Outcome = Literal["held", "passed", "too few", "unfamiliar", "unscored"]


class Hold(NamedTuple):
    """An import that is kept out of training. Small imports that were judged together share their figures."""

    import_id: int
    path: str
    applications: int  # that were scored
    accuracy: float  # of the live version's first proposal
    shuffled: float  # what that would be with labels drawn at random from its examples
    recorded: float  # the live version's held-out accuracy


class Comparison(NamedTuple):
    """The mean average precision of new settings and of the live version, on applications that neither has learned."""

    applications: int
    candidate: float
    live: float
    is_worse: bool  # clearly


class Verdict(NamedTuple):
    held: Sequence[Hold] = ()  # by this rebuild. The view `held_imports` also has the earlier ones.
    outcomes: Mapping[Outcome, int] = {}  # how many of the new imports had each
    released: int = 0  # imports, by --force
    comparison: Comparison | None = None  # if settings were chosen anew, and there were enough new labels to tell
    is_refused: bool = False  # the new settings were clearly worse, so the live version stays
    is_paused: bool = False  # the scheme was rolled back, and is left alone until a rebuild names it

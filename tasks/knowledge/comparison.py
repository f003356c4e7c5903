"""The gate on settings: new ones meet the live version on the newly labelled applications."""

import numpy as np
import polars as pl
from scipy.special import stdtrit

from ...sql import model, over
from ..lake.snapshot import Snapshot
from ..lake.views import fetch
from ..scoring.accuracy import average_precisions
from ..scoring.ranking import DEPTH
from .corpus import Corpus
from .incumbent import proposals_of
from .judging import FALSE_ALARMS
from .verdict import Comparison
from .versions import Version

FEWEST_COMPARED = 20  # applications
MOST_COMPARED = 800
MARGIN = 0.02  # of MAP. The live version has learned the older test examples, and the candidate has not.


def compare(corpus: Corpus, snapshot: Snapshot, live: Version, tested: pl.DataFrame) -> Comparison | None:
    """`tested` is the candidate's ranking of the test part, which it made without having learned from it."""
    db = corpus.db
    steps = {"applications": "from examples where part = 'test'"}
    steps["unseen"] = f"from ({model('batch_applications')}) where not is_seen"
    truth = fetch(db, over(model("gate/paired_truth"), **steps), version=live.version, most=MOST_COMPARED)
    documents = truth["document"].unique().sort()
    if len(documents) < FEWEST_COMPARED:
        return None

    sample = corpus.roll[documents].with_columns(document=pl.int_range(pl.len(), dtype=pl.Int32))
    proposed = proposals_of(db, snapshot, live, sample, DEPTH).join(
        corpus.catalogue().filter(level="detailed"), on="category"
    )
    proposed = proposed.with_columns(document=documents.gather(proposed["document"]))
    candidate, incumbent = (average_precisions(db, ranked, truth) for ranked in (tested, proposed))
    return Comparison(len(documents), candidate.mean(), incumbent.mean(), is_clearly_worse(candidate - incumbent))


def is_clearly_worse(leads: np.ndarray) -> bool:
    """A paired t-test, one-sided, of a loss beyond the margin."""
    doubt = stdtrit(len(leads) - 1, 1 - FALSE_ALARMS) * leads.std(ddof=1) / np.sqrt(len(leads))
    return bool(leads.mean() + doubt < -MARGIN)

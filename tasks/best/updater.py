"""Goes on from a version, whose space, clock and calibration stay as they are."""

from ..knowledge.changes import Changes
from ..knowledge.contract import Learned
from ..knowledge.corpus import Corpus
from ..knowledge.workshop import Workshop
from .lessons import Clock, Lessons
from .model import Model
from .school import School
from .shelf import Shelf, partitions, whole
from .storage import from_arrays
from .sums import Sums, Totals


def update(corpus: Corpus, changes: Changes, workshop: Workshop, recount: bool) -> Learned:
    """Changes the version's sums by the examples that differ, or with `recount` sums all the examples afresh."""
    db, arrays = corpus.db, changes.since.arrays()
    earlier, clock, totals = Model.from_arrays(arrays), from_arrays(Clock, arrays), from_arrays(Totals, arrays)
    gone, added = (changes.gone.clear(), corpus.roll) if recount else (changes.gone, changes.added)
    going = partitions(db, workshop, gone)
    parts = [*going, *(partitions(db, workshop, added) or [whole(db, workshop, added)])]
    shelf = Shelf(db, workshop, parts, changes.since.version)
    space, school = earlier.space.for_terms(len(shelf.terms)), School(corpus, shelf.terms, clock)

    if recount:
        sums = Sums.empty(len(space.columns), school.term_ids, school.lessons, totals.cut_offs)
    else:
        experts = earlier.experts
        taught = Lessons(experts.labels.sign(), experts.ridge_columns, changes.earlier_age_keys, clock)
        sums = Sums(totals, experts.postings, taught)
        for encoded in shelf.encoded(range(len(going)), space):
            sums.take_out(encoded)
        sums = sums.renumbered(school.lessons, changes.examples_now, changes.categories_now, school.term_ids)
    for encoded in shelf.encoded(range(len(going), len(parts)), space):
        sums.add(encoded)
    return school.learned(Model(space, school.experts(sums), earlier.calibration), sums)

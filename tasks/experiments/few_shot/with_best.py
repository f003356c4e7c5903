"""The default filter method, with a classifier built for the purpose. The live one has seen the topics' documents."""

from copy import deepcopy
from dataclasses import replace
from functools import partial

import numpy as np
import polars as pl

from ...knowledge.build import Build, corpus_for
from ...knowledge.plan import Plan
from ...knowledge.workshop import Workshop
from ...lake.connections import connect
from ...lake.run import Run
from ...lake.snapshot import Snapshot
from ...lake.views import define
from ...topics.learner import TopicLearner
from .exercises import Answer, Exercise, Pair, as_a_filter_says

_LABELS = "select doc_id, $scheme as scheme, 'imported' as origin, unnest(categories) as category from pretraining"


def pretrained(run: Run, scheme: str, examples: pl.DataFrame) -> Pair:
    ignorant = replace(run.snapshot, live={})
    aside = Run(deepcopy(ignorant), run.command)  # never committed, so its files go when `run` ends
    # A filter draws on neither the blend, which is fitted on held-out examples, nor the manual, which names the topics.
    plan = Plan(scheme, "best", {}).within(test_share=0, with_manual=False)
    with aside.connect() as db:
        define(db.register("pretraining", examples), "labels", _LABELS, scheme=scheme)  # hides the lake's
        version = Build(corpus_for(db, aside.snapshot, plan), plan, Workshop(aside)).publish({})
    return Pair(partial(_judge, aside.snapshot), partial(_judge, ignorant), version.examples)


def _judge(snapshot: Snapshot, exercise: Exercise) -> Answer:
    with connect(snapshot) as db:
        learner = TopicLearner(db, snapshot, exercise.documents, None, [exercise.terms])
    scored = learner.learn(np.arange(exercise.judged), exercise.relevant)
    return as_a_filter_says(scored.scores[exercise.judged :], scored.held_out)

"""The report of a filter's training, and the parts of it that its lists have too."""

from collections import Counter
from typing import NamedTuple

import numpy as np
import polars as pl

from ..console import counted
from ..errors import BunruiError
from ..filtering.assessment import has_too_little_text
from ..filtering.contract import HeldOut, Trained
from ..filtering.languages import in_untaught_language
from ..filtering.progress import progress_of
from ..filtering.search import IS_JUDGED, Search
from ..filtering.spot_checks import spot_checked
from ..filtering.training import Changes, record_step, what_it_lacks
from ..filtering.verdicts import Figures
from ..ingest.imports import Import
from ..ingest.judgements import Judgements
from ..lake.run import Run
from ..scoring.intervals import share_interval
from .imports import reject_blocks
from .layout import Report, Table, listed, shortened

ENOUGH_OF_EACH = 20
_DESCRIPTION_SHOWN = 80


class Training(NamedTuple):
    figures: Figures | None  # cross-validated, if the judgements allow it
    report: Report


def record_training(
    run: Run, search: Search, imports: list[Import], judgements: Judgements, changes: Changes, trained: Trained | None
) -> Training:
    topic, held_out = search.topic, trained.held_out if trained else None
    figures = record_step(run, search, held_out)
    report = Report(f"{topic.name}: {standing(search)}", [])
    report.blocks += _reading_blocks(judgements) + _change_blocks(changes) + _textless_blocks(search)
    if topic.description:
        report.blocks.append(f"Description: {shortened(topic.description, _DESCRIPTION_SHOWN)}")
    if trained:
        report.blocks += [*trained.notes, *_accuracy_blocks(topic.method, figures, trained.held_out)]
    report.blocks += [*spot_check_blocks(search), *stop_blocks(search), *reject_blocks(imports)]
    report.blocks.append(f"This report: {run.write_report(topic.name, report.markdown())}")
    return Training(figures, report)


def refuse_if_untrained(search: Search, training: Training) -> None:
    """For after the commit: the job was not done, but the judgements are not lost."""
    if lack := what_it_lacks(search):
        raise BunruiError(f"{lack} Its judgements are kept, and the next ones add to them.\n\n{training.report}")


def standing(search: Search) -> str:
    judgements = search.applications["is_relevant"]
    relevant, noise, unjudged = judgements.sum(), (~judgements).sum(), judgements.null_count()
    return f"{relevant:,} relevant, {noise:,} noise and {unjudged:,} unjudged applications"


def caution_blocks(held_out: HeldOut) -> list[str]:
    relevant, noise = int(held_out.relevant.sum()), int((~held_out.relevant).sum())
    if min(relevant, noise) >= ENOUGH_OF_EACH:
        return []
    return [
        f"The judgements are too few to trust: {relevant:,} relevant and {noise:,} noise could be held out, "
        f"and it takes about {ENOUGH_OF_EACH} of each. `bunrui filter next` hands out more to judge."
    ]


def spot_check_blocks(search: Search) -> list[str]:
    if not (checks := spot_checked(search.history)):
        return []
    outcome = f"Spot checks of the latest lists: {checks.relevant:,} relevant among {checks.judged:,} judged."
    if checks.others:
        outcome += f" Of their other skipped rows, you judged {checks.others:,} relevant."
    elif not checks.relevant:
        return [f"{outcome} Nothing shows that recall has fallen."]
    unread = f", taking the filter's word for {counted(checks.unread, 'row')} still to read" if checks.unread else ""
    blocks = [f"{outcome} That implies a recall of about {checks.recall:.0%} on those lists{unread}."]
    if checks.recall_at_most < search.topic.recall:
        blocks.append(
            f"Recall has probably fallen below the target of {percent(search.topic.recall)}. "
            "Run `bunrui filter next` to go through what was skipped, and raise --recall."
        )
    return blocks


def stop_blocks(search: Search) -> list[str]:
    if search.applications["is_relevant"].null_count() == 0:
        return [] if search.history.is_empty() else ["Every application in the search is judged."]
    if not (progress := progress_of(search.applications, search.history, search.topic.recall)):
        return []
    stop, target = progress.stop, f"The target recall of {percent(search.topic.recall)}"
    verdict = "has probably been reached, so you can stop" if stop.is_reached else "is not yet assured"
    blocks = [
        f"{target} {verdict}: the confidence is {_rounded_down(stop.confidence)}, after "
        f"{counted(progress.in_turn, 'judged row')}. Recall is probably at least {_rounded_down(stop.recall_at_least)}."
    ]
    if progress.out_of_turn and not stop.is_reached:
        blocks.append(
            f"That leaves out {counted(progress.out_of_turn, 'noise judgement')} until the rows above are judged."
        )
    return blocks + (_blind_spot_blocks(search) if stop.is_reached else [])


def _blind_spot_blocks(search: Search) -> list[str]:
    """Where a row's low rank says nothing."""
    textless = len(search.applications.filter(~IS_JUDGED, pl.col("document").is_null()))
    doubts = has_too_little_text(search), in_untaught_language(search.lesson)
    short, foreign = (int(np.delete(doubt, search.lesson.judged).sum()) for doubt in doubts)
    return [
        f"It cannot speak for {counted(number, 'application')} {which}, which you should read."
        for number, which in ((textless + short, "with too little text"), (foreign, "in another language"))
        if number
    ]


def percent(share: float) -> str:
    return f"{100 * share:g}%"


def _rounded_down(share: float) -> str:
    return f"{int(100 * share)}%"


def _reading_blocks(judgements: Judgements) -> list[str | Table]:
    blocks: list[str | Table] = []
    if judgements.headings:
        meanings = judgements.all_meanings()
        tally = Counter(judged.cell.grade for judged in judgements.rows)
        blocks.append(f"Read {counted(tally.total(), 'judgement')} from the column {', '.join(judgements.headings)}.")
        if rows := [
            [grade, "relevant" if meanings[grade] else "noise", number] for grade, number in tally.most_common()
        ]:
            blocks.append(Table(["Judgement", "Taken as", "Rows"], rows))
        elif not judgements.undecided:
            blocks.append("That column is empty. What is typed over a list's relevant or read is not a judgement.")
    if undecided := [f"{cell.text} ({cell.place})" for cell in judgements.undecided]:
        blocks.append(f"Undecided, and so passed over: {listed(undecided, 5)}.")
    return [*blocks, *judgements.passed_over]


def _change_blocks(changes: Changes) -> list[str | Table]:
    blocks: list[str | Table] = [f"Newly judged: {counted(changes.added, 'application')}."] if changes.added else []
    for is_relevant, change in ((True, "noise to relevant"), (False, "relevant to noise")):
        if numbers := changes.reversed.filter(is_relevant=is_relevant)["source_id"].to_list():
            blocks.append(f"Changed from {change}, replacing {counted(len(numbers), 'judgement')}: {listed(numbers)}.")
    if changes.withdrawn:
        blocks.append(f"Withdrawn, since their file was read from another column: {changes.withdrawn:,}.")
    if changes.outdated:
        blocks.append(
            f"A newer judgement stands, since the sheet said the same before: {listed(changes.outdated)}. "
            "To insist, write it in another word, such as 必要 for ○."
        )
    return blocks


def _textless_blocks(search: Search) -> list[str]:
    textless = search.applications.filter(IS_JUDGED, pl.col("document").is_null())
    if textless.is_empty():
        return []
    numbers = textless.select(pl.coalesce("source_id", "doc_id")).to_series().to_list()
    return [
        f"The lake lacks the text of {counted(len(numbers), 'judged application')}: {listed(numbers)}. "
        "Those judgements are kept, and are learned from once the documents come."
    ]


def _accuracy_blocks(method: str, figures: Figures | None, held_out: HeldOut) -> list[str | Table]:
    if not figures:
        return ["Precision, recall and F1 cannot be measured without more judgements.", *caution_blocks(held_out)]
    low, high = share_interval(figures.recall, held_out.relevant.sum())
    return [
        "Cross-validated, as on a set of half relevant and half noise, where saying yes to all has an F1 of 66.7%:",
        Table(
            ["Method", "Precision", "Recall", "F1", "95% interval of recall"],
            [[method, *(f"{value:.1%}" for value in figures), f"{low:.0%} to {high:.0%}"]],
        ),
        *caution_blocks(held_out),
    ]

"""What each part of the best method adds, pooled over several cuts in time.

    python benchmarks/ablation.py IPC_MANUAL EXPORT.csv [EXPORT.csv ...]

Each export has its oldest rows first. It is cut off at several points, and `experiment tuning` tests on the newest
fifth of what is left. One cut of a small set is too noisy to judge a part by.
"""

import shutil
import sys
from pathlib import Path
from tempfile import TemporaryDirectory

import polars as pl
from bunrui.flows.ingest import ingest
from bunrui.flows.manual import manual
from bunrui.tasks.best.parts import VARIANTS
from bunrui.tasks.experiments.trial import Interval, run_trials, sharing_a_build
from bunrui.tasks.knowledge.plan import Plan
from bunrui.tasks.lake.run import open_run
from bunrui.tasks.report.layout import Table

CUTS = (0.512, 0.64, 0.8, 1)  # each test part ends where the next begins
WHOLE = Plan("fi-subgroup", "best", {})
PLANS = {
    "whole": WHOLE,
    **{name: WHOLE._replace(fixed_settings=fixed) for name, fixed in VARIANTS.items()},
    "without the manual": WHOLE.within(with_manual=False),
}


def pooled_scores(export: Path, with_manual: Path, scratch: Path) -> dict[str, pl.DataFrame]:
    rows, scores = pl.read_csv(export, infer_schema=False), {name: [] for name in PLANS}
    for cut in CUTS:
        lake, part = scratch / "lake", scratch / "part.csv"
        shutil.rmtree(lake, ignore_errors=True)
        shutil.copytree(with_manual, lake)
        rows.head(int(cut * len(rows))).write_csv(part)
        ingest([part], lake)
        with open_run(lake, "ablation") as run:
            for group in sharing_a_build(PLANS):
                for name, outcome in run_trials(run, group).items():
                    scores[name].append(outcome.scores)
    return {name: pl.concat(parts) for name, parts in scores.items()}


def main(ipc_manual: Path, *exports: Path) -> None:
    with TemporaryDirectory() as folder:
        scratch = Path(folder)
        manual("ipc", [ipc_manual], scratch / "manual")
        for export in exports:
            scores = pooled_scores(export, scratch / "manual", scratch)
            whole = scores.pop("whole")
            rows = [["whole", *(f"{100 * whole[figure].mean():.1f}" for figure in ("Acc@1", "MAP"))]]
            rows += [
                [name, *(Interval.of(varied[figure] - whole[figure]) for figure in ("Acc@1", "MAP"))]
                for name, varied in scores.items()
            ]
            print(
                f"{export}: {len(whole):,} tested",
                *Table(["Variant", "Acc@1", "MAP"], rows).lines(),
                "",
                sep="\n",
                flush=True,
            )


if __name__ == "__main__":
    main(*map(Path, sys.argv[1:]))

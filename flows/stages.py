"""Reading files and analysing their text, which most flows begin with."""

from collections.abc import Mapping, Sequence
from itertools import chain
from pathlib import Path

from ..tasks.ingest.imports import Import, Purpose, partition_imports, plan_imports, read_partition, record_imports
from ..tasks.ingest.purposes import minding_forgotten
from ..tasks.keywords.analyser import release_shared_analyser
from ..tasks.keywords.configuration import Configuration
from ..tasks.keywords.pending import pending_partitions, resumed
from ..tasks.keywords.store import analyse_partition, discard_stale_analysis
from ..tasks.lake.checkpoints import Checkpoints
from ..tasks.lake.run import Run
from ..tasks.report.imports import refuse_if_unreadable, say_what_came_back
from .runtime import in_parallel, step


def read_files(run: Run, files: list[Path], purpose: Purpose) -> list[Import]:
    imports = read_what_can_be(run, dict.fromkeys(files), purpose)
    refuse_if_unreadable(run, imports)
    say_what_came_back(imports)
    return imports


def read_what_can_be(run: Run, files: Mapping[Path, str | None], purpose: Purpose) -> list[Import]:
    """Each file comes with its digest, if that is known."""
    purpose = minding_forgotten(run, purpose)
    planned = step("Recognising files", plan_imports, run, files, purpose)
    partitions = in_parallel("Reading files", read_partition, partition_imports(planned), purpose, run.staging)
    return record_imports(run, planned, partitions, purpose)


def analyse(run: Run, batch: Sequence[int] = (), *, is_merged: bool = False) -> None:
    """Brings the stored analysis up to date, for the lake and for the imports in `batch`."""
    configuration = Configuration.of(run.snapshot.root)
    discard_stale_analysis(run, configuration)
    checkpoints = Checkpoints(run.staging, "analysis", run.snapshot.analyser)
    shares = resumed(pending_partitions(run, batch, is_merged=is_merged), checkpoints)
    try:
        staged = in_parallel("Extracting keywords", analyse_partition, shares, configuration, checkpoints)
    finally:
        release_shared_analyser()
    run.add(chain.from_iterable(staged))

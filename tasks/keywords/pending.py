"""Finds the texts that have not been analysed, and shares them out without reading them."""

from collections.abc import Callable, Container, Iterator, Sequence
from dataclasses import replace
from functools import partial
from pathlib import Path

import numpy as np
import polars as pl

from ...sql import literal, model, over
from ..lake.checkpoints import Checkpoints
from ..lake.run import Run
from ..lake.views import Database, fetch, stored
from .excerpts import Excerpt, shared_out
from .store import Share, define_batch

_TOUCHED = "from main.stored_records semi join merged_copies using (doc_id)"
_AS_PARQUET = "format parquet, row_group_size 2048"  # small groups, so that part of the file can be read alone


def pending_partitions(run: Run, batch: Sequence[int], *, is_merged: bool = False) -> list[list[Excerpt]]:
    """`batch` names imports that are about to be classified or filtered."""
    prepare = partial(define_batch, import_ids=batch, is_merged=is_merged)
    query = model("pending_texts")
    if is_merged and run.snapshot.paths("texts"):  # unless it has been discarded, the rest of the analysis stands
        touched = over(model("views/documents"), stored_records=_TOUCHED)
        query = over(query, documents=touched, manuals=stored("manual_entries", []))
    with run.connect() as db:
        prepare(db)
        pending = fetch(db, query)
    if pending.is_empty():
        return []
    files = run.snapshot.paths("records")
    copies = _copies(pending, files)
    # An only copy is the document itself, so its text is read from where it lies.
    only = copies.filter(pl.col("text_id").is_unique())
    excerpts = [
        Excerpt(files[file], rows["position"].to_numpy(), rows["text_id"].to_numpy())
        for (file,), rows in only.partition_by("file", as_dict=True).items()
    ]
    if len(rest := pending.join(only, on="text_id", how="anti")):
        needed = copies.join(rest, on="text_id", how="semi")["file"].unique()
        excerpts.append(_assembled(run, prepare, rest, [files[file] for file in needed]))
    return shared_out(excerpts)


def resumed(partitions: list[list[Excerpt]], checkpoints: Checkpoints) -> list[Share]:
    """Takes up each finished analysis whose texts are all pending, in the place that an undisturbed run gives it."""
    shares = [Share([], excerpts) for excerpts in partitions]
    if not (found := list(checkpoints.finished())):
        return shares
    owners = {text_id: share for share in shares for part in share.excerpts for text_id in part.text_ids.tolist()}
    for staged, _ in found:
        text_ids = pl.read_parquet(staged[-1], columns=["text_id"], glob=False)["text_id"].to_list()
        if all(text_id in owners for text_id in text_ids):
            owners[text_ids[0]].finished.extend(staged)
            for text_id in text_ids:
                del owners[text_id]
    return [Share(finished, list(_among(excerpts, owners))) for finished, excerpts in shares]


def _among(excerpts: list[Excerpt], wanted: Container[int]) -> Iterator[Excerpt]:
    for path, positions, text_ids in excerpts:
        if any(is_wanted := [text_id in wanted for text_id in text_ids.tolist()]):
            yield Excerpt(path, positions[is_wanted], text_ids[is_wanted])


def _copies(pending: pl.DataFrame, files: list[Path]) -> pl.DataFrame:
    """(text_id, file, position) for each record of a document whose text is pending, in the order of storage."""
    if not files:
        return pl.DataFrame(schema={"text_id": pl.Int64, "file": pl.Int32, "position": pl.UInt32})
    places = pl.concat(
        pl.scan_parquet(path, glob=False).select(owner="doc_id", file=number).with_row_index("position")
        for number, path in enumerate(files)
    )
    documents = pending.lazy().filter(pl.col("origin").is_in(["documents", "batch"]))
    return places.join(documents, on="owner").select("text_id", "file", "position").sort("file", "position").collect()


def _assembled(run: Run, prepare: Callable[[Database], None], pending: pl.DataFrame, records: list[Path]) -> Excerpt:
    """Writes out the texts of manuals and of documents with several copies. No other file of records is read."""
    names = [path.relative_to(run.snapshot.root).as_posix() for path in records]
    path = run.staging.new_path("pending", ".texts")
    with run.connections.to(replace(run.snapshot, files=run.snapshot.files | {"records": names})) as db:
        prepare(db)
        db.register("pending", pending)
        db.execute(f"copy ({model('pending_text_fields')}) to {literal(str(path))} ({_AS_PARQUET})")
    text_ids = pl.read_parquet(path, columns=["text_id"], glob=False)["text_id"].to_numpy()
    return Excerpt(path, np.arange(len(text_ids)), text_ids)

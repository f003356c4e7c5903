"""Which files each scheme, each filter and the ingest have yet to be given, folder by folder."""

from collections.abc import Iterable, Sequence
from typing import Literal, NamedTuple

from ...sql import model
from ..ingest.imports import Import
from ..knowledge.versions import Version
from ..lake.run import Run
from ..lake.schemes import matching, own_schemes
from ..lake.staging import frame
from ..lake.views import count, fetch
from ..report.batch import Classification
from ..schemes import SCHEMES
from .inbox import File, Folder
from .settings import Inbox

Kind = Literal["classify", "filter", "ingest"]
Outcome = Literal["done", "faulty", "learned"]

_LEARNED = "stored_learned semi join classified using (doc_id) where version = $version"


class Job(NamedTuple):
    kind: Kind
    inbox: Inbox
    subject: str  # the scheme or the filter. Empty for an ingest, and while the lake has no scheme.
    files: Sequence[File]

    @property
    def key(self) -> dict[str, str]:
        reading = repr((sorted(self.inbox.labels.items()), sorted(self.inbox.columns.items())))
        return {"folder": self.inbox.folder, "job": self.kind, "subject": self.subject, "reading": reading}

    def __str__(self) -> str:
        return f"== {self.inbox.folder}, {self.kind} {self.subject}".rstrip()

    def halves(self) -> list["Job"]:
        middle = len(self.files) // 2
        return [self._replace(files=self.files[:middle]), self._replace(files=self.files[middle:])]


def pending_jobs(run: Run, folders: Iterable[Folder], in_use: Sequence[str]) -> list[Job]:
    """In the order in which to do them."""
    with run.connect() as db:
        schemes, filters = [*own_schemes(db), *SCHEMES], fetch(db, "select filter from filters")["filter"].to_list()
        jobs = [
            _without(job, fetch(db, model("nightly/settled"), **job.key)["sha256"])
            for folder in folders
            if folder.files
            for job in _jobs_of(folder, in_use, schemes, filters)
        ]
    return sorted((job for job in jobs if job.files), key=lambda job: job.kind == "ingest")


def _jobs_of(folder: Folder, in_use: Sequence[str], schemes: list[str], filters: list[str]) -> list[Job]:
    """A folder that waits for the lake's first scheme has a job too, whose failure says so."""
    inbox, files = folder.inbox, folder.files
    named = in_use if inbox.schemes is None else _as_the_lake_spells(inbox.schemes, schemes)
    jobs = [Job("classify", inbox, scheme, files) for scheme in named]
    jobs += [Job("filter", inbox, name, files) for name in _as_the_lake_spells(inbox.filters, filters)]
    jobs += [Job("ingest", inbox, "", files)] if inbox.ingest else []
    return jobs or [Job("classify", inbox, "", files)]


def _as_the_lake_spells(names: list[str], choices: list[str]) -> list[str]:
    return list(dict.fromkeys(matching(name, choices) or name for name in names))


def without_founding_files(run: Run, job: Job, version: Version) -> Job:
    """Passes over, for good, what the scheme was first built from. Proposals for that would only repeat its labels."""
    with run.connect() as db:
        digests = [file.sha256 for file in job.files]
        if not job.inbox.ingest or not count(db, "imports where purpose = 'ingest' and sha256 in $all", all=digests):
            return job
        founding = fetch(db, model("nightly/founding_files"), scheme=version.scheme, version=version.version)["sha256"]
    rest = _without(job, founding)
    record_unread(run, _without(job, (file.sha256 for file in rest.files)), "learned")
    return rest


def learned_before(run: Run, version: Version, classification: Classification) -> int:
    """How many of the documents the version had learned from."""
    with run.connect() as db:
        db.register("classified", classification.results.select("doc_id"))
        return count(db, _LEARNED, version=version.version)


def record_read(run: Run, job: Job, imports: Sequence[Import]) -> None:
    rows = [
        {"sha256": file.sha256, "records": read.records, "rejects": len(read.rejects)}
        | {"outcome": "faulty" if _is_faulty(job, read) else "done"}
        for file, read in zip(job.files, imports, strict=True)
    ]
    _record(run, job, rows)


def record_unread(run: Run, job: Job, outcome: Outcome) -> None:
    _record(run, job, [{"sha256": file.sha256, "outcome": outcome, "records": 0, "rejects": 0} for file in job.files])


def _record(run: Run, job: Job, rows: list[dict]) -> None:
    run.write("inbox_jobs", frame("inbox_jobs", [job.key | row | {"run_id": run.id} for row in rows]))


def _is_faulty(job: Job, read: Import) -> bool:
    """Nothing could be read from it, or a table lacks its label column, which is a reject of the file as a whole."""
    lacks_labels = job.kind == "ingest" and job.inbox.labels and read.name in (reject.place for reject in read.rejects)
    return bool(lacks_labels or (read.rejects and not read.records))


def _without(job: Job, digests: Iterable[str]) -> Job:
    passed = set(digests)
    return job._replace(files=[file for file in job.files if file.sha256 not in passed])

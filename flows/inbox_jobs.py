"""The steps of one job of a night. Its results and the record that it is done are committed together."""

from contextlib import AbstractContextManager
from pathlib import Path
from typing import NamedTuple

from ..tasks.console import counted
from ..tasks.errors import BatchError
from ..tasks.filtering.filters import filter_named
from ..tasks.filtering.lists import watch_list
from ..tasks.ingest.columns import chosen_columns
from ..tasks.ingest.imports import Import, Purpose
from ..tasks.ingest.purposes import classify_purpose, filter_purpose, ingest_purpose
from ..tasks.ingest.sheets import Choices
from ..tasks.knowledge.versions import version_to_classify_with
from ..tasks.lake.run import Run, open_run
from ..tasks.nightly.alarms import not_opened
from ..tasks.nightly.jobs import Job, learned_before, record_read, record_unread, without_founding_files
from ..tasks.nightly.night import Night
from ..tasks.nightly.outbox import Outbox
from ..tasks.nightly.schemes import forgotten_among
from ..tasks.report.imports import reject_blocks, summarise_documents
from ..tasks.report.layout import Report
from ..tasks.scoring.proposals import Request
from .classify import classify_imports
from .listing import list_imports
from .stages import analyse, read_what_can_be


class _ChangedError(Exception):
    """A file is no longer what its digest was taken of."""


class JobRunner(NamedTuple):
    root: Path
    outbox: Outbox
    night: Night

    def do(self, job: Job) -> None:
        with self.night.going_on_after(f"{job.inbox.folder}: a job to {job.kind} failed.", job.subject):
            self._in_parts_if_need_be(job)

    def _in_parts_if_need_be(self, job: Job) -> None:
        """No file holds up the others."""
        try:
            {"classify": self._classify, "filter": self._filter, "ingest": self._ingest}[job.kind](job)
        except _ChangedError as changed:
            self.night.alarms.append(not_opened(job.inbox, [file.path for file in changed.args]))
            if rest := [file for file in job.files if file not in changed.args]:
                self._in_parts_if_need_be(job._replace(files=rest))
        except BatchError as error:
            if len(job.files) > 1:
                for half in job.halves():
                    self._in_parts_if_need_be(half)
                return
            with self._run(job) as run:
                record_unread(run, job, "faulty")
                run.commit()
            self.night.tell(f"{job}: {job.files[0].path.name} was refused. {error}")

    def _classify(self, given: Job) -> None:
        request = Request(given.inbox.top, given.inbox.precision)
        with self._run(given) as run:
            version = version_to_classify_with(run.snapshot, given.subject)
            request.check(version)
            job = without_founding_files(run, given, version)
            if passed := len(given.files) - len(job.files):
                self.night.tell(f"{job}: passed over {counted(passed, 'file')} that it was first built from.")
            imports = self._read(run, job, classify_purpose(run, version.scheme, _choices(job))) if job.files else []
            if not any(read.records for read in imports):
                return self._end_with_nothing(run, job, imports)
            out = self.outbox.place_for(job)
            classification = classify_imports(run, version, imports, request, out, self.outbox.language)
            learned = learned_before(run, version, classification)
            run.commit()
        self.night.classified.append(classification)
        caution = f" It had already learned from {counted(learned, 'document')} of them." if learned else ""
        return self.night.tell(f"{job}: {counted(len(job.files), 'file')}.{caution}", classification.report)

    def _filter(self, job: Job) -> None:
        with self._run(job) as run:
            topic = filter_named(run, job.subject).aiming_at(job.inbox.recall)
            imports = self._read(run, job, filter_purpose(_choices(job)))
            if all(read.rejects and not read.records for read in imports):  # a week with no hits still gets its list
                return self._end_with_nothing(run, job, imports)
            out = self.outbox.place_for(job)
            listing = list_imports(run, topic, imports, watch_list, out, self.outbox.language)
            run.commit()
        self.night.listed.append(listing)
        return self.night.tell(f"{job}: {counted(len(job.files), 'file')}.", listing.report)

    def _ingest(self, job: Job) -> None:
        with self._run(job) as run:
            forgotten = forgotten_among(run, job.inbox.labels)
            labels = {scheme: columns for scheme, columns in job.inbox.labels.items() if scheme not in forgotten}
            purpose = ingest_purpose(run, labels, _choices(job))
            imports = self._read(run, job, purpose)
            analyse(run)
            imported = summarise_documents(run, imports, purpose)
            run.commit()
        self.night.ingested.append(imported)
        for scheme in forgotten:
            self.night.tell(f"{job}: {scheme} was forgotten, so its labels stay out until you ingest some yourself.")
        self.night.tell(f"{job}:", imported.report)

    def _run(self, job: Job) -> AbstractContextManager[Run]:
        return open_run(self.root, "filter watch" if job.kind == "filter" else job.kind)

    def _read(self, run: Run, job: Job, purpose: Purpose) -> list[Import]:
        _refuse_if_changed(job)
        digests = {file.path: file.sha256 for file in job.files}
        imports = read_what_can_be(run, digests, purpose._replace(may_be_empty=True, passes_over_forgotten=True))
        _refuse_if_changed(job)
        if rows := sum(read.forgotten for read in imports):
            self.night.tell(f"{job}: passed over {counted(rows, 'row')} of documents that were forgotten.")
        record_read(run, job, imports)
        return imports

    def _end_with_nothing(self, run: Run, job: Job, imports: list[Import]) -> None:
        run.commit()
        if imports:
            self.night.tell(f"{job}:", Report("Its files have no documents.", reject_blocks(imports)))


def _choices(job: Job) -> Choices:
    return chosen_columns(job.inbox.columns, [file.path for file in job.files])


def _refuse_if_changed(job: Job) -> None:
    if changed := [file for file in job.files if not file.is_as_found()]:
        raise _ChangedError(*changed)

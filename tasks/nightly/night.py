"""What a night has done so far, and what has gone wrong."""

import traceback
from collections.abc import Iterator
from contextlib import AbstractContextManager, contextmanager
from dataclasses import dataclass, field
from typing import NamedTuple

from ..console import counted, say
from ..errors import BunruiError, ShareableError
from ..passing_faults import may_pass
from ..report.batch import Classification
from ..report.imports import Imported
from ..report.knowledge import Evaluation
from ..report.layout import Report
from ..report.listings import Listing

_NOT_REBUILT = "A rebuild failed."


class Trouble(NamedTuple):
    headline: str  # only figures and the names of folders, since it goes into the run's state
    detail: str  # which may name a file or quote a document
    subject: str = ""  # a scheme or a filter
    error: Exception | None = None


@dataclass
class Night:
    day: str
    classified: list[Classification] = field(default_factory=list)
    listed: list[Listing] = field(default_factory=list)
    ingested: list[Imported] = field(default_factory=list)
    rebuilt: list[Evaluation] = field(default_factory=list)
    alarms: list[Trouble] = field(default_factory=list)  # the work was done, but someone should look
    failures: list[Trouble] = field(default_factory=list)  # work that is left for the next night
    account: Report = field(default_factory=lambda: Report("", []))  # of each job, in order

    @property
    def report(self) -> Report:
        troubles = {"failure": self.failures, "alarm": self.alarms}
        counts = " and ".join(counted(len(found), kind) for kind, found in troubles.items() if found)
        lines = [f"{kind.upper()}: {one.headline} {one.detail}" for kind, found in troubles.items() for one in found]
        return Report(f"The night of {self.day}: {counts or 'all is well'}", [*lines, *self.account.blocks])

    @property
    def alarm(self) -> str:
        """For the run's state. Empty when all is well."""
        return " ".join(dict.fromkeys(trouble.headline for trouble in self.failures + self.alarms))

    def tell(self, heading: str, report: Report | None = None) -> None:
        self.account.blocks += [heading, *([report.title, *report.blocks] if report else [])]

    @contextmanager
    def going_on_after(self, headline: str, subject: str = "") -> Iterator[None]:
        """Whatever fails within, the rest of the night is still done."""
        try:
            yield
        except Exception as error:
            if not isinstance(error, BunruiError | OSError):
                say(traceback.format_exc())
            self.failures.append(Trouble(headline, f"{subject}: {error}" if subject else str(error), subject, error))

    def rebuilding(self, scheme: str) -> AbstractContextManager[None]:
        """Only a scheme's last try counts, since the night's files may bring what an earlier one lacked."""
        self.failures = [old for old in self.failures if (old.headline, old.subject) != (_NOT_REBUILT, scheme)]
        return self.going_on_after(_NOT_REBUILT, scheme)

    def fail_if_unfinished(self) -> None:
        """From a fault that may pass, if there is one, so that the night is tried again."""
        if self.failures:
            say(f"{self.report}\n")
            passing = next((failure.error for failure in self.failures if may_pass(failure.error)), None)
            raise ShareableError(f"Some of the night's work was not done. {self.alarm}") from passing

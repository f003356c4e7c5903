"""What Prefect may know of a run. It stores and logs parameters and exceptions, and both can quote a document."""

from asyncio import CancelledError
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from typing import Any, Self, TypeVar

from prefect.exceptions import ExternalSignal, PrefectSignal
from prefect.settings import get_current_settings

from ..tasks.errors import ShareableError

R = TypeVar("R")

# Paths are not among them, since a draft's file is often named after its invention.
_SHOWN = {"lake", "kind", "name", "filter_name", "scheme", "method", "effort", "language"}
_STOPS = (KeyboardInterrupt, SystemExit, CancelledError, PrefectSignal, ExternalSignal)


class WithheldError(Exception):
    """Carries an error through Prefect, which sees only its kind."""

    def __init__(self, error: BaseException) -> None:
        super().__init__(_outline(error))
        self.error = error

    def __reduce__(self) -> tuple[type[Self], tuple[BaseException]]:
        return type(self), (self.error,)


def withholding(call: Callable[[], R]) -> R:
    try:
        return call()
    except _STOPS:
        raise
    except BaseException as error:  # a panic in Sudachi or Polars is no Exception
        raise WithheldError(error) from None


@contextmanager
def revealed() -> Iterator[None]:
    """Back on this side of Prefect, the error is itself again."""
    try:
        yield
    except WithheldError as withheld:
        raise withheld.error from withheld.error.__cause__


def shown(parameters: dict[str, Any]) -> dict[str, Any]:
    return {
        name: value if name in _SHOWN or not value or isinstance(value, int | float) else "(withheld)"
        for name, value in parameters.items()
    }


def refuse_debug_mode() -> None:
    settings = get_current_settings()
    if settings.debug_mode and settings.logging.to_api.enabled:
        raise ShareableError("PREFECT_DEBUG_MODE would send results, with their text, to the server's logs. Unset it.")


def _outline(error: BaseException) -> str:
    if isinstance(error, ShareableError):
        return str(error)
    return f"{type(error).__name__}. Its message is withheld, since it may quote a document."

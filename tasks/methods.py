"""The classification methods."""

from .best.method import BEST
from .errors import BunruiError
from .knowledge.contract import Method
from .paper.method import PAPER

METHODS = {"best": BEST, "paper": PAPER}
DEFAULT_METHOD = "best"


def method_named(name: str) -> Method:
    if method := METHODS.get(name):
        return method
    raise BunruiError(f"There is no method called {name!r}. Choose from: {', '.join(METHODS)}.")

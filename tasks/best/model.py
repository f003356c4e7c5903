"""All that the method classifies with."""

from collections.abc import Mapping
from typing import NamedTuple

from .calibration import Calibration
from .experts import Experts
from .matrices import Array
from .space import Space
from .storage import from_arrays


class Model(NamedTuple):
    space: Space
    experts: Experts
    calibration: Calibration

    @classmethod
    def from_arrays(cls, arrays: Mapping[str, Array]) -> "Model":
        return cls(from_arrays(Space, arrays), from_arrays(Experts, arrays), from_arrays(Calibration, arrays))

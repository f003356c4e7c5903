"""All that the method classifies with, as plain arrays that the lake can store."""

from collections.abc import Mapping
from typing import Any, NamedTuple

import numpy as np
from scipy.sparse import csr_array, issparse

from .calibration import Calibration
from .experts import Experts
from .matrices import Array
from .space import Space

_SPARSE_PARTS = ("data", "indices", "indptr", "shape")


class Model(NamedTuple):
    space: Space
    experts: Experts
    calibration: Calibration

    def arrays(self) -> dict[str, Array]:
        arrays: dict[str, Array] = {}
        for group_name, group in self._asdict().items():
            for field, value in group._asdict().items():
                name = f"{group_name}-{field}"
                if issparse(value):
                    arrays |= {f"{name}-{part}": np.asarray(getattr(value, part)) for part in _SPARSE_PARTS}
                else:
                    arrays[name] = value
        return arrays

    @classmethod
    def from_arrays(cls, arrays: Mapping[str, Array]) -> "Model":
        def restored(name: str) -> Any:  # noqa: ANN401 - dense or sparse
            if name in arrays:
                return arrays[name]
            *parts, shape = (arrays[f"{name}-{part}"] for part in _SPARSE_PARTS)
            return csr_array(tuple(parts), shape=tuple(shape))

        groups = zip(cls._fields, (Space, Experts, Calibration), strict=True)
        return cls._make(group._make(restored(f"{name}-{field}") for field in group._fields) for name, group in groups)

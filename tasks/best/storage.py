"""Named tuples of matrices, as plain arrays that can be saved without pickling."""

from collections.abc import Mapping
from typing import Any, NamedTuple, TypeVar

import numpy as np
from scipy.sparse import csr_array, issparse

from .matrices import Array

Group = TypeVar("Group", bound=NamedTuple)

_SPARSE_PARTS = ("data", "indices", "indptr", "shape")


def as_arrays(*groups: NamedTuple) -> dict[str, Array]:
    arrays: dict[str, Array] = {}
    for group in groups:
        for field, value in group._asdict().items():
            name = _name(type(group), field)
            if issparse(value):
                arrays |= {f"{name}-{part}": np.asarray(getattr(value, part)) for part in _SPARSE_PARTS}
            else:
                arrays[name] = value
    return arrays


def from_arrays(kind: type[Group], arrays: Mapping[str, Array]) -> Group:
    def restored(name: str) -> Any:  # noqa: ANN401 - dense or sparse
        if name in arrays:
            return arrays[name]
        *parts, shape = (arrays[f"{name}-{part}"] for part in _SPARSE_PARTS)
        return csr_array(tuple(parts), shape=tuple(shape))

    return kind._make(restored(_name(kind, field)) for field in kind._fields)


def _name(kind: type[NamedTuple], field: str) -> str:
    return f"{kind.__name__.lower()}-{field}"

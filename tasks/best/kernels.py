"""The innermost loops, which Numba compiles on first use and keeps. `matrices` says what each is for.

A sparse matrix comes as its `Rows`. Positions are unsigned, which spares every look-up a test for a negative one.
"""

from collections.abc import Callable
from typing import Any, TypeVar, cast

import numpy as np
from numba import njit, uint32, uint64

Array = np.ndarray
Rows = tuple[Array, Array, Array]  # where each row starts, the columns, the values
Loop = TypeVar("Loop", bound=Callable[..., object])

NO_CUT_OFF = np.iinfo(np.int64).min


def compiled(loop: Loop) -> Loop:
    options: dict[str, Any] = {"nogil": True, "fastmath": {"contract"}, "error_model": "numpy"}
    try:
        return cast(Loop, njit(cache=True, **options)(loop))
    except RuntimeError:  # there is no folder to keep it in, so each process compiles it again
        return cast(Loop, njit(**options)(loop))


@compiled
def multiply(left: Rows, right: Rows, width: int) -> Rows:
    (left_starts, inner, factors), (right_starts, columns, values) = left, right
    room = 0
    for row in range(len(left_starts) - 1):
        summands = 0
        for place in range(left_starts[row], left_starts[row + 1]):
            summands += np.int64(right_starts[inner[place] + 1]) - np.int64(right_starts[inner[place]])
        room += min(summands, width)
    starts = np.zeros(len(left_starts), np.uint32)
    found, totals = np.empty(room + 1, np.uint32), np.empty(room, np.float32)
    sums, last_row = np.zeros(width, np.float32), np.full(width, -1, np.int32)

    kept = uint64(0)
    for row in range(len(left_starts) - 1):
        touched = kept
        for place in range(left_starts[row], left_starts[row + 1]):
            factor = factors[place]
            for other in range(right_starts[inner[place]], right_starts[inner[place] + 1]):
                column = columns[other]
                found[touched] = column  # written over unless it is new, which beats an unpredictable branch
                touched += uint64(last_row[column] != row)
                last_row[column] = row
                sums[column] += factor * values[other]
        for place in range(kept, touched):
            column = found[place]
            found[kept], totals[kept] = column, sums[column]
            kept += uint64(sums[column] != 0)
            sums[column] = 0
        starts[row + 1] = kept
    return starts, found[:kept], totals[:kept]


@compiled
def dense_product(left: Rows, right: Rows, width: int) -> Array:
    (left_starts, inner, factors), (right_starts, columns, values) = left, right
    total = np.zeros((len(left_starts) - 1, width), np.float32)
    for row in range(len(total)):
        sums = total[row]
        for place in range(left_starts[row], left_starts[row + 1]):
            factor = factors[place]
            for other in range(right_starts[inner[place]], right_starts[inner[place] + 1]):
                sums[columns[other]] += factor * values[other]
    return total


@compiled
def add_sparse_product(left: Rows, right: Rows, total: Array) -> None:
    """Like the next, it sums a row apart first. Added one by one, small values would be lost in a large total."""
    (left_starts, inner, factors), (right_starts, columns, values) = left, right
    sums = np.zeros(total.shape[1], np.float32)
    for row in range(len(left_starts) - 1):
        places, totals = range(left_starts[row], left_starts[row + 1]), total[row]
        for place in places:
            for other in range(right_starts[inner[place]], right_starts[inner[place] + 1]):
                sums[columns[other]] += factors[place] * values[other]
        for place in places:
            for other in range(right_starts[inner[place]], right_starts[inner[place] + 1]):
                totals[columns[other]] += sums[columns[other]]
                sums[columns[other]] = 0


@compiled
def add_dense_product(left: Rows, right: Array, total: Array, first_row: int, start: int, stop: int) -> None:
    """For the rows from `first_row` on, and the columns from `start` to `stop`."""
    starts, inner, factors = left
    span, sums = range(uint64(start), uint64(stop)), np.zeros(stop, np.float32)
    for row in range(first_row, len(starts) - 1):
        totals, end = total[row], starts[row + 1]
        odd_ones = end - (end - starts[row]) % uint32(4)
        # Four at a time, so that the sums are loaded and stored a quarter as often.
        for at in range(np.int64(starts[row]), np.int64(odd_ones), 4):
            a, b, c, d = right[inner[at]], right[inner[at + 1]], right[inner[at + 2]], right[inner[at + 3]]
            p, q, r, s = factors[at], factors[at + 1], factors[at + 2], factors[at + 3]
            for column in span:
                sums[column] += p * a[column] + q * b[column] + r * c[column] + s * d[column]
        for at in range(np.int64(odd_ones), np.int64(end)):
            a, p = right[inner[at]], factors[at]
            for column in span:
                sums[column] += p * a[column]
        for column in span:
            totals[column] += sums[column]
            sums[column] = 0


@njit(inline="always")
def _merit(bits: np.int32, column: np.uint32) -> np.int64:
    """A whole number that orders as the float with these bits does, and then prefers the lower column."""
    wide = np.int64(bits)
    return ((wide ^ ((wide >> 31) & 0x7FFFFFFF)) << 32) - np.int64(column)


@compiled
def cut_offs(matrix: Rows, most: int) -> Array:
    starts, columns, bits = matrix[0], matrix[1], matrix[2].view(np.int32)
    lowest = np.full(len(starts) - 1, NO_CUT_OFF)
    heap = np.empty(most, np.int64)  # of the best so far, with the least at its root
    for row in range(len(starts) - 1):
        if starts[row + 1] - starts[row] < most:
            continue
        heap[:] = NO_CUT_OFF
        for place in range(starts[row], starts[row + 1]):
            merit = _merit(bits[place], columns[place])
            if merit > heap[0]:
                parent, child = 0, 1
                while child < most:
                    child += heap[min(child + 1, most - 1)] < heap[child]
                    if merit <= heap[child]:
                        break
                    heap[parent], parent, child = heap[child], child, 2 * child + 1
                heap[parent] = merit
        lowest[row] = heap[0]
    return lowest


@compiled
def reaching(matrix: Rows, lowest: Array) -> tuple[Array, Array]:
    starts, columns, bits = matrix[0], matrix[1], matrix[2].view(np.int32)
    kept_starts, places = np.zeros(len(starts), np.uint32), np.empty(len(columns), np.uint32)
    kept = uint64(0)
    for row in range(len(starts) - 1):
        cut_off = lowest[row]
        for place in range(starts[row], starts[row + 1]):
            places[kept] = place
            kept += uint64(_merit(bits[place], columns[place]) >= cut_off)
        kept_starts[row + 1] = kept
    return kept_starts, places[:kept]


@compiled
def look_up(matrix: Rows, rows: Array, wanted: Array) -> Array:
    starts, columns, values = matrix
    found = np.zeros(len(rows), np.float32)
    for cell in range(len(rows)):
        place = uint64(starts[rows[cell]])
        length = starts[rows[cell] + 1] - place
        while length > 1:
            half = length >> uint64(1)
            place += half * uint64(columns[place + half] <= wanted[cell])
            length -= half
        if length and columns[place] == wanted[cell]:
            found[cell] = values[place]
    return found


@compiled
def pick(matrix: Rows, width: int, rows: Array, wanted: Array) -> Array:
    starts, columns, values = matrix
    found, spread = np.empty(wanted.shape, np.float32), np.zeros(width, np.float32)
    held = range(uint32(0), uint32(0))  # the places of the row that is spread out
    for cell in range(len(rows)):
        if cell == 0 or rows[cell] != rows[cell - 1]:
            for place in held:
                spread[columns[place]] = 0
            held = range(starts[rows[cell]], starts[rows[cell] + 1])
            for place in held:
                spread[columns[place]] = values[place]
        for layer in range(len(wanted)):
            found[layer, cell] = spread[wanted[layer, cell]]
    return found


@compiled
def through_features(text: Rows, projection: Rows, weights: Array, targets: Array, factors: Array) -> Array:
    (text_starts, terms, _), (starts, features, shares) = text, projection
    found = np.empty(len(terms), np.float32)
    mixed, last_row = np.empty(len(weights), np.float32), np.full(len(weights), -1, np.int32)
    for row in range(len(text_starts) - 1):
        for place in range(text_starts[row], text_starts[row + 1]):
            total = np.float32(0)
            for other in range(starts[terms[place]], starts[terms[place] + 1]):
                feature = features[other]
                if last_row[feature] != row:
                    last_row[feature], mixed[feature] = row, 0
                    for layer in range(len(targets)):
                        mixed[feature] += factors[layer, row] * weights[feature, targets[layer, row]]
                total += shares[other] * mixed[feature]
            found[place] = total
    return found


@compiled
def sum_powers(columns: Array, values: Array, width: int) -> Array:
    sums = np.zeros((width, 3))
    for place in range(len(columns)):
        column, value = uint32(columns[place]), values[place]
        sums[column, 0] += 1
        sums[column, 1] += value
        sums[column, 2] += value * value
    return sums

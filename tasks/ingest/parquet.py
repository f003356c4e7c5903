"""The rows of a Parquet file."""

from collections.abc import Iterator, Sequence

import pyarrow as pa
import pyarrow.compute as pc
import pyarrow.parquet as pq

from ..errors import UnreadableError
from .cells import Line, as_cell
from .limits import COLUMNS, WORKBOOK, check_expansion
from .sources import Source

_ROWS_AT_ONCE = 1024
_VALUE_BYTES = 8  # what a value takes in memory, however little it takes in the file


def parquet_lines(source: Source) -> Iterator[Line]:
    return (Line(place, list(map(as_cell, values))) for place, values in parquet_rows(source))


def parquet_rows(source: Source) -> Iterator[tuple[str, Sequence[object]]]:
    """Each after its place, and the columns' names first."""
    WORKBOOK.check(source.size)
    data = pa.py_buffer(source.data())
    try:
        file = pq.ParquetFile(data)
        _refuse_if_it_swells(data, file.metadata)
        yield source.name, file.schema_arrow.names
        number = 0
        for batch in file.iter_batches(_ROWS_AT_ONCE):
            for values in zip(*map(_values, batch.columns), strict=True):
                number += 1
                yield f"{source.name}, row {number}", values
    except (pa.ArrowException, OSError, ValueError, LookupError, OverflowError) as error:
        raise UnreadableError("it is not a Parquet file that can be read: it is damaged or incomplete") from error


def _values(column: pa.Array) -> list[object]:
    try:
        return column.to_pylist()
    except (ValueError, OverflowError):  # Python has no nanoseconds, and no year past 9999
        return column.cast(pa.string()).to_pylist()


def _refuse_if_it_swells(data: pa.Buffer, metadata: pq.FileMetaData) -> None:
    """A few bytes can stand for a long text a billion times, so texts are measured before they are spelled out."""
    COLUMNS.check(metadata.num_columns)
    groups = [metadata.row_group(index) for index in range(metadata.num_row_groups)]
    chunks = [group.column(index) for group in groups for index in range(group.num_columns)]
    values = sum(chunk.num_values for chunk in chunks)
    check_expansion(sum(chunk.total_uncompressed_size for chunk in chunks) + _VALUE_BYTES * values, len(data))
    coded = {chunk.path_in_schema for chunk in chunks if chunk.has_dictionary_page}
    file, total = pq.ParquetFile(data, metadata=metadata, read_dictionary=list(coded)), 0
    for group in range(len(groups)):
        for batch in file.iter_batches(_ROWS_AT_ONCE * 16, row_groups=[group]):
            total += (size := sum(map(_spelled_out_bytes, batch.columns)))
            check_expansion(total, len(data))
            WORKBOOK.check(size)


def _spelled_out_bytes(array: pa.Array) -> int:
    if isinstance(array, pa.DictionaryArray) and not pa.types.is_primitive(array.type.value_type):
        return pc.call_function("binary_length", [array.dictionary]).take(array.indices).sum().as_py() or 0
    if isinstance(array, pa.StructArray):
        return sum(map(_spelled_out_bytes, array.flatten()))
    return _spelled_out_bytes(array.values) if pa.types.is_nested(array.type) else array.nbytes

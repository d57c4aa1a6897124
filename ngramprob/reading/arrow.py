"""Arrow's batches in, from Parquet or a data frame; a record for each row, or counts, out."""

from collections.abc import Callable, Iterable, Iterator, Mapping
from itertools import tee
from typing import Any, NamedTuple

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from ngramprob.core import strings
from ngramprob.core.strings import Strings
from ngramprob.reading.contents import Content, Records
from ngramprob.reading.count_entries import counts_of
from ngramprob.reading.count_tables import count_columns
from ngramprob.reading.fields import NoFieldError, folded, index_of
from ngramprob.reading.file import File
from ngramprob.reading.formats.jsonl import Objects
from ngramprob.reading.keeping import ALL, field_values, note_fields
from ngramprob.reading.row_blocks import BLOCK_ROWS, RowBlock, rows_of
from ngramprob.reading.streams import naming_faults
from ngramprob.reading.tables import Shape

_FRAME = "the data frame"
_RECORDS = 2048  # that are made at a time


class Batches(NamedTuple):
    """A table that is read once."""

    name: str
    """What to call it if it cannot be read."""
    schema: Any
    of: Callable[[list[str], int], Iterable[Any]]
    """Gives the batches of these columns, with at most so many rows."""

    def rows(self, columns: list[str]) -> Iterator[dict[str, Any]]:
        """In Python's values."""
        with naming_faults(self.name):
            for batch in self.of(columns, _RECORDS):
                yield from batch.to_pylist()

    def blocks(self) -> Iterator[RowBlock]:
        """The names, and then every row as text."""
        names, first = self.schema.names, 1
        yield RowBlock.of([(0, names)])
        with naming_faults(self.name):
            for batch in self.of(names, BLOCK_ROWS):
                rows, width = np.arange(len(batch)), len(names)
                by_column = strings.concatenate(list(map(_texts, batch.columns)))
                # Row r's cell in column c is `by_column[r + c * len(rows)]`.
                places = rows[:, None] + len(rows) * np.arange(width)
                cells = strings.take(by_column, places.ravel())
                yield RowBlock(first + rows, rows * width, np.full_like(rows, width), cells)
                first += len(rows)


def _texts(column: Any) -> Strings:
    """Each distinct value of another type is spelled once."""
    if column.type in (pa.string(), pa.large_string(), pa.string_view()):
        texts = column.cast(pa.large_string())
    elif pa.types.is_dictionary(column.type):
        texts = _texts(column.dictionary).take(column.indices)
    elif pa.types.is_primitive(column.type):
        encoded = column.dictionary_encode()
        texts = _spelled(encoded.dictionary).take(encoded.indices)
    else:
        texts = _spelled(column)
    return pc.coalesce(texts, strings.constant(""))


def _spelled(values: Any) -> Strings:
    return strings.from_list(field_values(values.to_pylist()))


def frame_content(file: File, frame: Any) -> Content:
    """Of anything that has the Arrow C stream interface."""
    with naming_faults(_FRAME):
        stream = pa.RecordBatchReader.from_stream(frame)

    def batches(columns: list[str], size: int) -> Iterator[Any]:
        for batch in stream:
            for first in range(0, len(batch), size):
                yield batch.select(columns).slice(first, size)

    return content_of(file, Batches(_FRAME, stream.schema, batches), {})


def content_of(file: File, batches: Batches, constants: Mapping[str, str | None]) -> Content:
    """`constants` are further fields, which are the same in every row."""
    objects = Objects(file, "row")
    names = [name for field in batches.schema for name in _dotted_names(field)]
    fields, label = [*names, *constants], objects.label_field
    text_columns = _columns(names, objects.text_field)
    if not text_columns:
        first_blocks, blocks = tee(batches.blocks())
        if columns := count_columns(Shape.of(rows_of(first_blocks)), file):
            return counts_of(file, file.shown, columns, blocks)
        raise NoFieldError(file.shown, fields, objects.text_field, "--text-field")
    if label and not _columns(fields, label):
        raise NoFieldError(file.shown, fields, label, "--label-field")
    note_fields(fields, file)
    keep = file.job.keep
    kept = names if ALL in keep else [c for field in keep for c in _columns(names, field)]
    wanted = [*text_columns, *_columns(names, label or ""), *kept]
    tops = [top for top in batches.schema.names if _columns(wanted, top)]
    rows = ({**constants, **row} for row in batches.rows(tops))
    return Records(objects.with_labels(enumerate(rows, 1)))


def _dotted_names(field: Any) -> list[str]:
    kind = field.type
    while pa.types.is_list(kind) or pa.types.is_large_list(kind):
        kind = kind.value_type
    if not pa.types.is_struct(kind):
        return [field.name]
    return [f"{field.name}.{name}" for inner in kind for name in _dotted_names(inner)]


def _columns(names: list[str], field: str) -> list[str]:
    """The column of that name, or those nested in it."""
    if (index := index_of(names, field)) is not None:
        return [names[index]]
    return [name for name in names if folded(name).startswith(f"{folded(field)}.")]

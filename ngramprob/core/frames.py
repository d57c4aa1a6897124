"""Rows in; an Arrow table out, whose types follow from the kind of row and not from its values."""

from types import UnionType
from typing import Any, get_args, get_origin, get_type_hints

import numpy as np
import pyarrow as pa

from ngramprob.core.arrays import bounds_of
from ngramprob.core.cells import Cells, join
from ngramprob.core.rows import Rows, Values, held_values
from ngramprob.core.wording import plain

_TYPES = {str: pa.large_string(), int: pa.int64(), float: pa.float64(), bool: pa.bool_()}


def arrow_table(rows: Rows[Any]) -> pa.Table:
    """What is undefined is null."""
    hints, columns = get_type_hints(rows.kind), {}
    for field in rows.fields:
        type_ = _arrow_type(hints.get(field))
        if type_ is None:
            columns[field] = _inferred(rows.column(field))
        else:
            columns[field] = _typed(held_values(rows, field), type_)
    return pa.table(columns)


def _arrow_type(hint: Any) -> pa.DataType | None:
    if get_origin(hint) is UnionType:  # with None
        return _arrow_type(get_args(hint)[0])
    if get_origin(hint) is list:
        return pa.list_(_arrow_type(get_args(hint)[0]))
    return _TYPES.get(hint)


def _typed(values: Values, type_: pa.DataType) -> pa.Array:
    if isinstance(values, Cells):
        cells = join(values)
        buffers = map(pa.py_buffer, (bounds_of(cells.sizes), cells.data))
        return pa.LargeStringArray.from_buffers(len(cells), *buffers)
    if isinstance(values, np.ndarray):
        flat = values if values.ndim == 1 else values.tolist()
        return pa.array(flat, type_, from_pandas=True)
    if type_ == _TYPES[str]:  # Arrow refuses lone surrogates, which every format shows as escapes
        values = [text and text.encode(errors="backslashreplace") for text in values]
    return pa.array(values, type_, from_pandas=True)


def _inferred(values: list[Any]) -> pa.Array:
    """A user's field. Unless all its values are of one type, they become text."""
    try:
        return pa.array(values)
    except pa.ArrowException, OverflowError, UnicodeError:
        return _typed([None if value is None else plain(value) for value in values], _TYPES[str])

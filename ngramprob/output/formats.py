"""Rows in; TSV, CSV or JSON Lines out, a column at a time."""

import json
import math
import re
from collections.abc import Callable, Iterator, Sequence
from json.encoder import encode_basestring
from typing import Any

import numpy as np

from ngramprob.core.arrays import run_heads
from ngramprob.core.cells import Cells, join, number_cells, separated
from ngramprob.core.parallel import map_on_threads
from ngramprob.core.rows import Rows, Values, held_values
from ngramprob.core.wording import plain

# Tokens hold no tab or line end, so TSV gives them exactly as they are, backslashes and all.
_TOKEN_FIELDS = frozenset({"ngram", "word", "context", "tokens"})
_SEPARATORS = {"tsv": "\t", "text": "\t", "csv": ",", "json": ", "}
_FIRST_ROWS = 256
_PIECE_SIZE = 2 << 20  # bytes, about
_FORMULA = re.compile(r"'*[=+\-@\t\r]")


def header(fields: Sequence[str], format_: str) -> bytes:
    names = map(_csv_text if format_ == "csv" else _tsv_text, fields)
    return (_SEPARATORS[format_].join(names) + "\n").encode()


def render(rows: Rows[Any], fields: Sequence[str], format_: str) -> Iterator[memoryview]:
    """Pieces of whole lines, in UTF-8. The format `text` is TSV with nothing escaped."""

    def lines(part: slice) -> memoryview:
        pieces: list[Cells | str] = []
        for field in fields:
            key = f"{encode_basestring(field)}: " if format_ == "json" else ""
            pieces += [key, *_pieces(held_values(rows, field, part), field, format_), separator]
        return join(opening, *pieces[:-1], closing).data.data

    separator = _SEPARATORS[format_]
    opening, closing = ("{", "}\n") if format_ == "json" else ("", "\n")
    # A few rows go alone before each round of pieces. They show how long rows are by now, and a
    # column that has something to work out for all rows does so before several threads ask for it.
    start = 0
    while start < len(rows):
        first_rows = min(_FIRST_ROWS, rows.slab)
        first = lines(slice(start, start + first_rows))
        yield first
        size = min(_PIECE_SIZE * first_rows // len(first) + 1, rows.slab)
        starts = range(start + first_rows, len(rows), size)[:64]
        yield from map_on_threads(lines, (slice(at, at + size) for at in starts))
        start += first_rows + len(starts) * size


def _pieces(values: Values, field: str, format_: str) -> list[Cells | str]:
    """What to join for one column."""
    is_json = format_ == "json"
    if isinstance(values, np.ndarray):
        if values.ndim == 1:
            return [number_cells(values, is_json)]
        columns = [number_cells(column, is_json) for column in values.T]
        return ["[", *separated(columns, ", "), "]"] if is_json else separated(columns, " ")
    try:
        cells = values if isinstance(values, Cells) else Cells.of(values)
    except TypeError:  # not all of them are text
        assert not isinstance(values, Cells)
        cells = Cells.of(list(map(_json if is_json else plain, values)))
        if is_json or not any(isinstance(value, str | list) for value in values):
            return [cells]
    if is_json:
        return ['"', _escaped(cells, _json_text, b'"\\'), '"']
    if format_ == "csv":
        return [_escaped(cells, _csv_text, b'",', b"'=+-@")]
    is_literal = format_ == "text" or field in _TOKEN_FIELDS
    return [cells if is_literal else _escaped(cells, _tsv_text, b"\\")]


def _escaped(
    cells: Cells, escape: Callable[[str], str], specials: bytes, openers: bytes = b""
) -> Cells:
    """Escape the cells that hold a control character or a special one, or start with an opener."""
    cells = join(cells)
    is_special = cells.data < ord(" ")
    for byte in specials:
        is_special |= cells.data == byte
    if openers:
        starts = cells.starts[cells.sizes > 0]
        is_special[starts] |= np.isin(cells.data.take(starts), list(openers))
    rows = cells.starts.searchsorted(np.flatnonzero(is_special), "right") - 1
    rows = rows[run_heads(rows)]
    if len(rows) == 0:
        return cells
    return cells.replaced(rows, Cells.of(list(map(escape, cells[rows].tolist()))))


def _tsv_text(text: str) -> str:
    return text.replace("\\", "\\\\").replace("\t", "\\t").replace("\n", "\\n").replace("\r", "\\r")


def _json_text(text: str) -> str:
    return encode_basestring(text)[1:-1]


def _csv_text(text: str) -> str:
    """Quote as RFC 4180 says, with an apostrophe before what a spreadsheet would evaluate."""
    if text[:1] in "'=+-@\t\r" and _FORMULA.match(text):
        text = f"'{text}"
    if "," in text or '"' in text or "\n" in text or "\r" in text:
        return '"' + text.replace('"', '""') + '"'
    return text


_encode = json.JSONEncoder(ensure_ascii=False).encode


def _json(value: object) -> str:
    if isinstance(value, float):
        return repr(value) if math.isfinite(value) else "null"
    return str(value) if type(value) is int else _encode(value)

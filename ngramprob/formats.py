"""Rows in; TSV, CSV or JSON Lines out, a column at a time."""

import json
import math
import re
from collections.abc import Iterator, Sequence
from json.encoder import encode_basestring
from typing import Any, cast

import numpy as np

from ngramprob.arrays import Array, run_heads, run_lengths, slabs
from ngramprob.rows import SLAB, Rows, Values

# Tokens hold no tab or line end, so TSV gives them exactly as they are, backslashes and all.
_TOKEN_FIELDS = frozenset({"ngram", "word", "context", "tokens"})
_TSV_ESCAPES = {"\\": "\\\\", "\t": "\\t", "\n": "\\n", "\r": "\\r"}
_FORMULA = re.compile(r"'*[=+\-@\t\r]")


def header(fields: Sequence[str], format_: str) -> str:
    return {"tsv": "\t", "csv": ","}[format_].join(fields) + "\n"


def render(rows: Rows[Any], fields: Sequence[str], format_: str) -> Iterator[str]:
    """Pieces of whole lines. The format `text` is TSV with nothing escaped."""
    for part in slabs(len(rows), SLAB):
        columns = [_cells(rows.values(field, part), field, format_) for field in fields]
        if format_ == "json":
            template = "{" + ", ".join(f'"{field}": %s' for field in fields) + "}"
            lines = map(template.__mod__, zip(*columns, strict=True))
        else:
            lines = map(("," if format_ == "csv" else "\t").join, zip(*columns, strict=True))
        yield "\n".join(lines) + "\n"


def _cells(values: Values, field: str, format_: str) -> list[str]:
    if isinstance(values, np.ndarray):
        return _numbers(values, format_ == "json")
    try:
        joined, cells = "".join(values), values
    except TypeError:  # not all of them are text
        cells = list(map(_json if format_ == "json" else plain, values))
        if format_ == "json" or not any(isinstance(value, str | list) for value in values):
            return cells
        joined = "".join(cells)
    if format_ == "json":
        return list(map(encode_basestring, values))
    if format_ == "csv":
        return _csv_text(cells)
    if format_ == "tsv" and field not in _TOKEN_FIELDS:
        for special, escape in _TSV_ESCAPES.items():
            if special in joined:
                cells = [cell.replace(special, escape) for cell in cells]
    return cells


def _numbers(numbers: Array, is_json: bool) -> list[str]:
    """In a ranked listing the numbers come in runs, and each run is formatted once."""
    import orjson  # writes the shortest digits as `repr` does, thirty times as fast

    starts = np.flatnonzero(run_heads(numbers))
    distinct = numbers.take(starts)
    text = orjson.dumps(distinct, option=orjson.OPT_SERIALIZE_NUMPY).decode()
    cells = np.array(text[1:-1].split(","), object)
    if not is_json and ("e" in text or "null" in text):
        odd = ~(np.abs(distinct) < 1e15) | (np.abs(distinct) < 1e-4)
        values, places = np.unique(distinct[odd], return_inverse=True)
        cells[odd] = np.array(list(map(plain, values.tolist())), object)[places]
    return cast(list[str], np.repeat(cells, run_lengths(starts, len(numbers))).tolist())


def plain(value: object) -> str:
    """A value as text, with numbers in full precision but never with an exponent."""
    if isinstance(value, float):
        text = repr(value)
        if "e-" in text:
            digits, _, exponent = text.lstrip("-").partition("e-")
            return f"{'-' * (value < 0)}0.{'0' * (int(exponent) - 1)}{digits.replace('.', '')}"
        if "e" in text:
            return str(int(value))
        return "" if text == "nan" else text
    if isinstance(value, list):
        if value and isinstance(value[0], list):
            return " ".join(",".join(map(plain, item)) for item in value)
        if value and type(value[0]) in (int, str):
            return " ".join(map(str, value))
        return " ".join(plain(item) or "nan" for item in value)
    if isinstance(value, bool):
        return str(value).lower()
    return "" if value is None else str(value)


def number(value: float | None) -> str:
    """A number as a person would write it."""
    if value is None or math.isnan(value):
        return "undefined"
    return f"{int(value):,}" if abs(value) < 1e15 and value == int(value) else f"{value:,.6g}"


_encode = json.JSONEncoder(ensure_ascii=False).encode


def _json(value: object) -> str:
    if isinstance(value, float):
        return repr(value) if math.isfinite(value) else "null"
    return str(value) if type(value) is int else _encode(value)


def _csv_text(cells: list[str]) -> list[str]:
    """Quote as RFC 4180 says, with an apostrophe before what a spreadsheet would evaluate."""
    cells = [
        f"'{cell}" if cell[:1] in "'=+-@\t\r" and _FORMULA.match(cell) else cell for cell in cells
    ]
    return [
        '"' + cell.replace('"', '""') + '"'
        if "," in cell or '"' in cell or "\n" in cell or "\r" in cell
        else cell
        for cell in cells
    ]

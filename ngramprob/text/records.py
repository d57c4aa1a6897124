"""JSON Lines, CSV, TSV or Parquet in; the text and label of each record out."""

import csv
import io
import json
import re
from collections import deque
from collections.abc import Callable, Iterable, Iterator, Sequence
from itertools import chain, islice
from typing import Any, NamedTuple, TypeAlias

from ngramprob.errors import InputError
from ngramprob.settings import Reading

Record: TypeAlias = tuple[int, str, str]  # its line, text and label

_SEPARATORS = ",;\t"
_NO_SEPARATOR = "\x1f"
_TITLE_LINES = 50  # how far down a header is looked for
_COLUMN_NAMES = re.compile(r'"?[^\W\d][\w.-]*"?(?:[,;]"?[^\W\d][\w.-]*"?)+\s*')


class Table(NamedTuple):
    """One source of records: what to call it, what to take from it, and whom to tell of faults."""

    name: str
    reading: Reading
    skipped: Callable[[], None]

    @property
    def text_field(self) -> str:
        return self.reading.text_field or "text"

    def field(self, fields: Sequence[str], wanted: str, flag: str) -> int:
        index = _index_of(fields, wanted)
        if index is None:
            listed = ", ".join(field.strip()[:40] for field in fields[:30] if field.strip())
            raise InputError(
                f"{self.name} has no field {wanted!r}; its fields are: {listed}. "
                f"Choose one with {flag}, or read it all as text with --input-format text."
            )
        return index

    def columns(self, fields: Sequence[str]) -> tuple[int, int | None]:
        """Which of these fields hold the text and the label."""
        label = self.reading.label_field
        text_column = self.field(fields, self.text_field, "--text-field")
        return text_column, self.field(fields, label, "--label-field") if label else None

    def bad(self, line: int, fault: str) -> None:
        if not self.reading.skip_bad:
            raise InputError(
                f"{self.name}, line {line}: {fault}. Mend it, or pass over such records "
                "with --skip-bad."
            )
        self.skipped()


def _index_of(fields: Sequence[str], wanted: str) -> int | None:
    if wanted in fields:
        return fields.index(wanted)
    folded = [field.strip().strip('"\ufeff').casefold() for field in fields]
    return folded.index(wanted.casefold()) if wanted.casefold() in folded else None


def _label(value: object) -> str:
    if value is None or isinstance(value, str):
        return " ".join((value or "").split())
    return json.dumps(value, default=str).strip('"')


def looks_like_json(head: str) -> bool:
    return re.match(r'\s*(?:\[\s*)?\{\s*"[^"\n]*"\s*:', head) is not None


def json_records(lines: Iterable[str], table: Table, first_line: int = 1) -> Iterator[Record]:
    text_field, label_field = table.text_field, table.reading.label_field
    decode = json.JSONDecoder(strict=False).decode
    any_read = first_line > 1
    for number, line in enumerate(lines, first_line):
        if not (line := line.strip().lstrip("\ufeff")):
            continue
        try:
            record = decode(line)
        except (ValueError, RecursionError):
            record = None
        if not isinstance(record, dict):
            hint = "" if any_read else " (`jq -c '.[]'` turns a JSON array into JSON Lines)"
            table.bad(number, f"this is not one JSON object{hint}")
            continue
        text, label = record.get(text_field), record.get(label_field)
        if text is None or (label_field and label is None):
            fields, values = list(record), list(record.values())
            if not any_read and not table.reading.skip_bad and fields:
                table.columns(fields)
            if (column := _index_of(fields, text_field)) is None:
                table.bad(number, f"no field {text_field!r} among: {', '.join(fields[:30])}")
                continue
            text = "" if values[column] is None else values[column]
            if label_field and (column := _index_of(fields, label_field)) is not None:
                label = values[column]
        any_read = True
        if isinstance(text, str):
            yield number, text, _label(label)
        else:
            table.bad(number, f"the field {text_field!r} is not a string")


def _split(line: str, separator: str) -> list[str]:
    return next(csv.reader([line[:100_000]], delimiter=separator, skipinitialspace=True), [])


def _find_header(lines: Sequence[str], text_field: str) -> tuple[int, str] | None:
    """The index of the first line that holds the text field, and the separator that shows it."""
    for index, line in enumerate(lines):
        if text_field.casefold() in line[:100_000].casefold():
            splits = {separator: _split(line, separator) for separator in _SEPARATORS}
            fitting = [
                s for s, fields in splits.items() if _index_of(fields, text_field) is not None
            ]
            if fitting:
                separator = max(fitting, key=lambda s: len(splits[s]))
                return index, separator if len(splits[separator]) > 1 else _NO_SEPARATOR
    return None


def looks_like_table(head: str, reading: Reading, named_as_text: bool) -> bool:
    """Whether text whose name does not say so is a table: a header, and rows of its width."""
    lines = head[:8192].split("\n", 5)[:5]
    fields_named = reading.text_field or reading.label_field
    if found := _find_header(lines, reading.text_field or "text"):
        index, separator = found
        if separator == _NO_SEPARATOR:
            return bool(fields_named)
        if not fields_named and f"{separator} " in lines[index]:  # commas as prose has them
            return False
    elif not named_as_text and (fields_named or _COLUMN_NAMES.fullmatch(lines[0])):
        index, separator = 0, max(_SEPARATORS, key=lines[0].count)
        if f"{separator} " in lines[0]:
            return False
    else:
        return False
    rest = io.StringIO(head[:65536].split("\n", index)[-1])
    widths = [len(row) for row in islice(filter(any, csv.reader(rest, delimiter=separator)), 3)]
    return len(widths) > 1 and widths[0] == widths[1] > 1


def csv_records(lines: Iterable[str], table: Table) -> Iterator[Record]:
    csv.field_size_limit(2**31 - 1)
    lines = iter(lines)
    head = list(islice(lines, _TITLE_LINES))
    if not any(line.strip() for line in head):
        return
    found = _find_header(head, table.text_field)
    if found is None:  # list the fields of the first of the widest rows
        table.columns(max((_split(line, s) for line in head[:5] for s in _SEPARATORS), key=len))
        return
    index, separator = found
    header = _split(head[index], separator)
    text_column, label_column = table.columns(header)
    for number, row in _rows(chain(head[index + 1 :], lines), separator, index + 2):
        if row is None:
            table.bad(number, "a quoted field is not closed properly")
        elif len(row) > len(header) and any(cell.strip() for cell in row[len(header) :]):
            table.bad(number, f"{len(row)} fields under a header of {len(header)}")
        elif len(row) <= text_column:
            if any(cell.strip() for cell in row):
                table.bad(number, f"the row ends before the field {table.text_field!r}")
        elif row != header:
            has_label = label_column is not None and label_column < len(row)
            yield number, row[text_column], _label(row[label_column or 0]) if has_label else ""


def _rows(
    lines: Iterator[str], separator: str, number: int
) -> Iterator[tuple[int, list[str] | None]]:
    """Each row with its first line's number; None for a row whose quoting is broken.

    A broken row costs one line only: those that its open quote swallowed are read again.
    """
    again: deque[str] = deque()
    taken: list[str] = []

    def feed() -> Iterator[str]:
        while line := again.popleft() if again else next(lines, ""):
            taken.append(line)
            yield line.rstrip(" \n") + "\n"

    while True:
        try:
            for row in csv.reader(feed(), delimiter=separator, strict=True, skipinitialspace=True):
                yield number, row
                number += len(taken)
                taken.clear()
            return
        except csv.Error:
            # Many programs write TSV with no quoting at all, so there a quote is only a quote.
            yield number, None if separator in ",;" else taken[0].rstrip("\n").split(separator)
            again.extendleft(reversed(taken[1:]))
            number += 1
            taken.clear()


def parquet_records(source: Any, table: Table) -> Iterator[Record]:
    """`source` is a path or an Arrow buffer. A record's line is its row number."""
    import pyarrow as pa
    import pyarrow.parquet as pq

    try:
        file = pq.ParquetFile(source)
        fields = file.schema_arrow.names
        names = [fields[column] for column in table.columns(fields) if column is not None]
        number = 0
        for batch in file.iter_batches(batch_size=2048, columns=list(dict.fromkeys(names))):
            for text, *label in zip(*(batch[name].to_pylist() for name in names), strict=True):
                number += 1
                if isinstance(text, str):
                    yield number, text, _label(label[0]) if label else ""
                elif text is not None:
                    table.bad(number, f"the field {names[0]!r} is not a string")
    except (pa.ArrowException, OSError, UnicodeError) as error:
        raise InputError(f"Cannot read {table.name} as Parquet: {error}") from None

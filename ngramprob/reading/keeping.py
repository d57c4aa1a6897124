"""Records in; the columns of the fields that are to be kept out."""

import re
from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from datetime import datetime
from itertools import chain
from typing import Any

import numpy as np

from ngramprob.core.errors import require
from ngramprob.reading.fields import dotted_names, folded, label_of, text_field, value_of
from ngramprob.reading.file import File
from ngramprob.reading.limits import MOST_FIELDS

ALL = "*"
_MAY_CHANGE = re.compile(r"[^!-\-/-~]")  # anything but ASCII, and its spaces and periods


class Keeper:
    """Gathers the fields of some records, to give those that are wanted as columns.

    Records with the same names in the same order have one *shape*, and their values stand end to
    end in one list. Holding no record itself saves an eighth of a count that keeps five fields.
    """

    def __init__(self) -> None:
        self._size = 0
        self._shapes: dict[tuple[str, ...], tuple[list[int], list[Any]]] = defaultdict(
            lambda: ([], [])
        )

    def add(self, record: dict[str, Any]) -> None:
        """One more row."""
        rows, values = self._shapes[tuple(record)]
        rows.append(self._size)
        values += record.values()
        self._size += 1

    def fields(self, wanted: Sequence[str], file: File, text: str = "") -> dict[str, list[str]]:
        """The wanted columns. `*` is all but the `text` field."""
        keys = list(dict.fromkeys(chain.from_iterable(self._shapes)))
        columns: dict[str, list[Any]] = {}
        for name in wanted:
            columns.update(
                self._all(keys, folded(text), file) if name == ALL else self._named(keys, name)
            )
        return {name: field_values(values) for name, values in columns.items()}

    def _column(self, key: str) -> list[Any]:
        """None for the records that lack it."""
        column: list[Any] = [None] * self._size
        for names, (rows, values) in self._shapes.items():
            if key in names:
                own = values[names.index(key) :: len(names)]
                if len(rows) == self._size:
                    return own
                for row, value in zip(rows, own, strict=True):
                    column[row] = value
        return column

    def _named(self, keys: list[str], name: str) -> Iterator[tuple[str, list[Any]]]:
        """A column for each spelling of the name."""
        spellings = _spellings(name, keys)
        for key in spellings:
            yield key, self._column(key)
        outer, dot, inner = name.partition(".")
        if dot and not spellings:
            for key in _spellings(outer, keys):
                yield f"{key}.{inner}", [value_of(value, inner) for value in self._column(key)]

    def _all(self, keys: list[str], text: str, file: File) -> Iterator[tuple[str, list[Any]]]:
        """Nested fields get dotted names."""
        _require_few(keys, file)
        for key in keys:
            if folded(key) in ("", text):
                continue
            values = self._column(key)
            if dict in set(map(type, values)):
                names = dict.fromkeys(n for value in values for n in dotted_names({key: value}))
                _require_few(list(names), file)
                for name in names:
                    if folded(name) != text:
                        found = (value_of({key: value}, name) for value in values)
                        yield name, [None if isinstance(value, dict) else value for value in found]
            else:
                yield key, values


def note_fields(names: Iterable[str], file: File) -> None:
    """Have the user told that records have these fields, besides their text and label."""
    seen = file.report.fields
    if len(seen) <= MOST_FIELDS:
        used = ("", folded(text_field(file)), folded(file.reading.label_field or ""))
        seen.update((name, None) for name in names if folded(name) not in used)


def _spellings(name: str, keys: list[str]) -> list[str]:
    return [key for key in keys if folded(key) == folded(name)]


def _require_few(names: list[str], file: File) -> None:
    require(
        len(names) <= MOST_FIELDS,
        f"{file.shown} has more than {MOST_FIELDS} fields. Name those to --keep.",
    )


def field_values(values: Sequence[Any]) -> list[str]:
    """Each in the one spelling that labels have; "" for none."""
    texts = [value if isinstance(value, str) else _as_text(value) for value in values]
    if not _MAY_CHANGE.search("".join(texts)):  # saves a tenth of a count that keeps ids and dates
        return texts
    spellings = {text: label_of(text) for text in set(texts)}
    return list(map(spellings.__getitem__, texts))


def _as_text(value: object) -> str:
    if type(value) is int:
        return str(value)
    if isinstance(value, datetime):
        return iso_date(value)
    return _as_text(value.item()) if isinstance(value, np.generic) else label_of(value)


def iso_date(moment: datetime) -> str:
    """Tables hold a day as its midnight."""
    return moment.isoformat().removesuffix("T00:00:00")

"""JSON: an array of records, an object that holds one such array, or a record. It is streamed."""

import json
import re
from collections.abc import Iterator
from itertools import count
from typing import Any, NoReturn

from ngramprob.core.errors import InputError, require
from ngramprob.reading.contents import Records
from ngramprob.reading.fields import ABSENT, folded, value_of
from ngramprob.reading.file import File
from ngramprob.reading.formats.jsonl import DECODER, TOO_DEEP, Objects, is_too_deep
from ngramprob.reading.keeping import ALL, Keeper
from ngramprob.reading.limits import DEEPEST_JSON
from ngramprob.reading.tables import Table

_START = re.compile(r'\s*(?:(?:\[\s*)?\{\s*"[^"\n]*"\s*:|\[\s*"(?:[^"\\\n]|\\.)*"\s*,\s*")')
_SPACE = re.compile(r"[\s\ufeff]*")
_MARGIN = 32  # characters: a number or an escape that is cut short fails no further from the end
_KEY = "(key)"  # the column of the names under which an object has its records

type Found = Iterator[dict[str, Any]]


def fits(file: File) -> bool:
    return _START.match(file.head) is not None


def read(file: File) -> Iterator[Records]:
    objects = Objects(file, "record")
    found = _Finder(file, objects).records()
    yield Records(objects.with_labels(zip(count(1), found)))


def first_table(file: File) -> Table:
    """All the records, under their fields' names. JSON Lines are values one after another."""
    cursor, keeper = _Cursor(file), Keeper()
    while cursor.peek():
        for record in _flat_records(cursor.value()):
            require(isinstance(record, dict), f"{file.shown} needs an object for each record.")
            keeper.add(record)
    columns = keeper.fields([ALL], file)
    rows = map(list, zip(*columns.values(), strict=True))
    return Table(file, enumerate([list(columns), *rows]))


def _flat_records(value: Any) -> list[Any]:
    """Those of an array, which may be all that an object holds; of pandas's columns; or of an
    object that has each under its name."""
    if not isinstance(value, dict):
        return value if isinstance(value, list) else [value]
    inner = list(value.values())
    if len(inner) == 1 and isinstance(inner[0], list):
        return inner[0]
    if not inner or not all(isinstance(item, dict) for item in inner):
        return [value]
    if inner[0] and all(map(str.isdecimal, inner[0])):
        return list(_rows(value, next(iter(value))))
    return [{_KEY: name, **record} for name, record in value.items()]


def _rows(found: dict[str, Any], wanted: str) -> Found:
    """An object is one record, unless it has numbered rows in each field, as pandas writes it."""
    texts = value_of(found, wanted)
    are_columns = isinstance(texts, dict) and all(isinstance(v, dict) for v in found.values())
    if are_columns and all(map(str.isdecimal, texts)):
        yield from ({name: column.get(row) for name, column in found.items()} for row in texts)
    else:
        yield found


class _Cursor:
    """A place in JSON text, of which only the value at hand is held."""

    def __init__(self, file: File) -> None:
        self._name, self._pieces = file.shown, file.record_text()
        self._text, self._at, self._line = "", 0, 1

    def _read_on(self) -> bool:
        """At least double what is held, and say whether there was more."""
        held, size = [self._text[self._at :]], 0
        for piece in self._pieces:
            held.append(piece)
            size += len(piece)
            if size > len(held[0]):
                break
        if size:
            self._line += self._text.count("\n", 0, self._at)
            self._text, self._at = "".join(held), 0
        return size > 0

    def refuse(self, fault: str, at: int | None = None) -> NoReturn:
        line = self._line + self._text.count("\n", 0, self._at if at is None else at)
        raise InputError(f"{self._name}, line {line}: {fault}.")

    def peek(self) -> str:
        """The next character that is not a space; nothing at the end."""
        while True:
            space: Any = _SPACE.match(self._text, self._at)
            self._at = space.end()
            if self._at < len(self._text) or not self._read_on():
                return self._text[self._at : self._at + 1]

    def take(self, expected: str) -> str:
        found = self.peek()
        if not found or found not in expected:
            self.refuse(f"this is not valid JSON (expected {' or '.join(expected)})")
        self._at += 1
        return found

    def value(self) -> Any:
        self.peek()
        while True:
            try:
                value, stop = DECODER.raw_decode(self._text, self._at)
            except json.JSONDecodeError as error:
                is_cut = error.pos + _MARGIN > len(self._text) or "Unterminated" in error.msg
                if not (is_cut and self._read_on()):
                    self.refuse(f"this is not valid JSON ({error.msg.lower()})", error.pos)
            except ValueError:
                self.refuse("a number here is too long")
            except RecursionError:
                self.refuse(TOO_DEEP)
            else:
                if stop + _MARGIN < len(self._text) or not self._read_on():
                    break
        if isinstance(value, dict | list) and is_too_deep(value, self._text[self._at : stop]):
            self.refuse(TOO_DEEP)
        self._at = stop
        return value

    def each(self, opening: str, closing: str) -> Iterator[None]:
        """Stop before each item of an array or an object, which the caller then takes."""
        self.take(opening)
        if self.peek() == closing:
            self.take(closing)
            return
        yield
        while self.take("," + closing) == ",":
            yield


class _Finder:
    """Finds the records in a file, and refuses if two places could hold them."""

    def __init__(self, file: File, objects: Objects) -> None:
        self._file, self._objects, self._cursor = file, objects, _Cursor(file)
        self._wanted = objects.text_field
        self._array: str | None = None  # the name of the one that has given records
        self._has_own_text = False

    def records(self) -> Found:
        while start := self._cursor.peek():  # `jq` and `cat` put values one after another
            if start == "[":
                yield from self._top_array()
            elif start == "{":
                yield from self._top_object()
            else:
                self._cursor.refuse("this is no JSON array or object (see --input-format)")

    def _top_array(self) -> Found:
        for _ in self._cursor.each("[", "]"):
            item = self._cursor.value()
            yield item if isinstance(item, dict) else {self._wanted: item}

    def _top_object(self) -> Found:
        self._array, self._has_own_text = None, False
        rest: dict[str, Any] = {}
        yield from self._object(rest, "", 1)
        if self._array is None:
            yield from _rows(rest, self._wanted)
        elif self._has_own_text:
            self._refuse_both(self._wanted)

    def _object(self, rest: dict[str, Any], prefix: str, depth: int) -> Found:
        """The records within an object. `rest` gets its other fields, and an example of each."""
        cursor = self._cursor
        if depth > DEEPEST_JSON:
            cursor.refuse(TOO_DEEP)
        for _ in cursor.each("{", "}"):
            key = str(cursor.value())
            cursor.take(":")
            name = prefix + key
            if folded(name) == folded(self._wanted):
                rest[key], self._has_own_text = cursor.value(), True
            elif cursor.peek() == "{":
                yield from self._object(rest.setdefault(key, {}), f"{name}.", depth + 1)
            elif cursor.peek() == "[" and name != self._objects.label_field:
                yield from self._inner_array(rest.setdefault(key, []), name)
            else:
                rest[key] = cursor.value()

    def _inner_array(self, example: list[Any], name: str) -> Found:
        """Its items, if any has the text field. That may be named with the array's name first."""
        field, lacking = self._wanted.removeprefix(f"{name}."), 0
        for _ in self._cursor.each("[", "]"):
            item = self._cursor.value()
            has_text = isinstance(item, dict) and value_of(item, field) is not ABSENT
            if has_text and self._array not in (None, name):
                self._refuse_both(f"{name}.{field}")
            if has_text and self._array is None and not self._has_own_text:
                self._array, self._objects.text_field, self._objects.any_read = name, field, True
                self._file.details += f", in the array {name}"
                yield from [{}] * lacking
            if self._array == name:
                yield item if isinstance(item, dict) else {}
            else:
                lacking += 1
                example[:] = example or [item]

    def _refuse_both(self, other: str) -> NoReturn:
        first = f"{self._array}.{self._objects.text_field}"
        raise InputError(
            f"{self._file.shown} has texts in both {first} and {other}. Choose, as in "
            f"--text-field {first}."
        )

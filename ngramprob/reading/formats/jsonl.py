"""JSON Lines: a document for each line's object."""

import json
import re
from collections.abc import Iterable, Iterator
from typing import Any

from ngramprob.reading.contents import Record, Records
from ngramprob.reading.decoding import each_line
from ngramprob.reading.fields import (
    ABSENT,
    NoFieldError,
    describe_fields,
    dotted_names,
    label_of,
    text_field,
    text_of,
    value_of,
)
from ngramprob.reading.file import File
from ngramprob.reading.keeping import note_fields
from ngramprob.reading.limits import DEEPEST_JSON, MOST_FIELDS

DECODER = json.JSONDecoder(strict=False)
TOO_DEEP = f"this is nested more than {DEEPEST_JSON} deep"
_LONGEST_FIRST_LINE = 16 << 20  # past this, a `.json` file is read as one JSON value
_OBJECT_START = re.compile(r'\s*\{\s*"[^"\n]*"\s*:')


def fits(file: File) -> bool:
    """An object on the first line that is a record, or has another under it."""
    is_named = file.suffix in (".jsonl", ".ndjson")
    lines = file.head_lines[:2] if is_named or "{" in file.head else []
    if not lines or lines[0].lstrip().startswith("[") or lines[0].strip() == "{":
        return False
    if is_named:
        return True
    starts = [_OBJECT_START.match(line) is not None for line in lines]
    if not starts[0]:
        # Where records are expected, the first may be broken, as at the start of a cut-up file.
        return bool(file.reading.text_field or file.reading.skip_bad) and starts[-1]
    if len(lines) == 1:
        lines = file.beginning(_LONGEST_FIRST_LINE).strip().split("\n", 1)
    first = _parsed(lines[0])
    if len(lines) == 1:
        text = value_of(first, text_field(file))
        return first is not None and text is not ABSENT and not isinstance(text, dict)
    return first is not None or lines[1].startswith("{")


def read(file: File) -> Iterator[Records]:
    yield Records(Lines(file).records(each_line(file.record_text()), 1))


def _parsed(line: str) -> Any:
    try:
        return DECODER.decode(line)
    except ValueError, RecursionError:
        return None


def is_too_deep(value: Any, source: str) -> bool:
    if source.count("[") + source.count("{") <= DEEPEST_JSON:
        return False
    level = [value]
    for _ in range(DEEPEST_JSON):
        inner = (v for item in level for v in (item.values() if isinstance(item, dict) else item))
        level = [item for item in inner if isinstance(item, dict | list)]
    return bool(level)


class Objects:
    """Makes records of one file's JSON objects."""

    def __init__(self, file: File, unit: str) -> None:
        self.file, self._unit, self.any_read = file, unit, False
        self.text_field, self.label_field = text_field(file), file.reading.label_field
        self._names, self._keeps_any = set[str](), bool(file.job.keep)
        describe_fields(file)

    def record(self, number: int, found: dict[str, Any]) -> Record | None:
        """None for a bad one."""
        file, value = self.file, value_of(found, self.text_field)
        if value is ABSENT:
            fields = dotted_names(found)
            if not self.any_read and not file.reading.skip_bad and fields:
                raise NoFieldError(file.shown, fields, self.text_field, "--text-field")
            fault = f"no field {self.text_field!r}"
            if fields:
                fault += f" among: {', '.join(fields[:30])}"
            file.bad(number, fault, self._unit)
            return None
        self.any_read = True
        if (text := text_of(value)) is None:
            fault = f"the field {self.text_field!r} is not a string"
            if isinstance(value, dict):
                fault += f" but has the fields {', '.join(dotted_names(value)[:5])}"
            file.bad(number, fault, self._unit)
            return None
        label = label_of(value_of(found, self.label_field)) if self.label_field else ""
        if not self._names.issuperset(found) and len(self._names) <= MOST_FIELDS:
            self._names.update(found)
            note_fields(found, file)
        return (
            Record(number, text, label, found) if self._keeps_any else Record(number, text, label)
        )

    def with_labels(self, found: Iterable[tuple[int, dict[str, Any]]]) -> Iterator[Record]:
        """The records. Any may lack the label's field, but not all."""
        fields, has_label = None, not self.label_field
        for number, item in found:
            if not has_label:
                fields = fields or dotted_names(item)
                has_label = value_of(item, self.label_field or "") is not ABSENT
            if record := self.record(number, item):
                yield record
        if fields and not has_label:
            raise NoFieldError(self.file.shown, fields, self.label_field or "", "--label-field")


class Lines:
    """Makes records of one file's lines, which may come in several batches."""

    def __init__(self, file: File) -> None:
        self._file, self._objects = file, Objects(file, "line")

    def records(self, lines: Iterable[str], first: int) -> Iterator[Record]:
        """`first` is the number of the first of these lines."""
        return self._objects.with_labels(self._parse(lines, first))

    def _parse(self, lines: Iterable[str], first: int) -> Iterator[tuple[int, dict[str, Any]]]:
        for number, line in enumerate(lines, first):
            line = line.strip().lstrip("\ufeff")
            if not line:
                continue
            try:
                found = DECODER.decode(line)
                is_deep = isinstance(found, dict) and is_too_deep(found, line)
            except RecursionError:
                found, is_deep = None, True
            except ValueError:
                found, is_deep = None, False
            if is_deep:
                self._file.bad(number, TOO_DEEP)
            elif isinstance(found, dict):
                yield number, found
            elif self._objects.any_read:
                self._file.bad(number, "this is not one JSON object")
            else:
                self._file.bad(number, "this is not one JSON object (see --input-format)")

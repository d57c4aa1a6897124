"""Finding a record's fields by name, and making a text and a label of their values."""

import json
import math
import re
import unicodedata
from collections.abc import Iterable, Iterator, Sequence
from typing import Any

from ngramprob.core.errors import InputError
from ngramprob.core.escaping import shortened
from ngramprob.reading.contents import Record
from ngramprob.reading.file import File
from ngramprob.reading.limits import LONGEST_RUN, refusing_long_runs

ABSENT = object()
_WHOLE_NUMBER = re.compile(r"(-?\d+)\.0+")


class NoFieldError(InputError):
    def __init__(self, name: str, fields: Iterable[str], wanted: str, flag: str, hint: str = ""):
        names = [shortened(" ".join(field.split()), 40) for field in fields if field.strip()]
        super().__init__(
            f"{name} has no field {wanted!r}; its fields are: {', '.join(names[:60])}. Choose "
            f"one with {flag}{hint}, or read it all as text with --input-format text."
        )


def text_field(file: File) -> str:
    return file.reading.text_field or "text"


def describe_fields(file: File) -> None:
    """Have the user told which fields were read."""
    label = file.reading.label_field
    file.details = f"field {text_field(file)}" + (f", labelled by {label}" if label else "")


def single_spaced(text: str) -> str:
    """Composed too: as a person would type it."""
    return unicodedata.normalize("NFC", " ".join(text.split()))


def folded(name: str) -> str:
    return single_spaced(name).strip('"\ufeff').casefold()


def index_of(fields: Sequence[str], wanted: str) -> int | None:
    """Where a field is: as it is spelled, or else in any letter case."""
    if wanted in fields:
        return fields.index(wanted)
    names = [folded(field) for field in fields]
    return names.index(folded(wanted)) if folded(wanted) in names else None


def value_of(record: Any, name: str) -> Any:
    """A field's value, or ABSENT. `a.b` is the field `b` of `a`, or of each item of `a`."""
    if isinstance(record, list):
        values = [value_of(item, name) for item in record]
        return [value for value in values if value is not ABSENT] or (ABSENT if record else None)
    if not isinstance(record, dict):
        return None if record is None else ABSENT
    if name in record:
        return record[name]
    first, dot, rest = name.partition(".")
    if dot and first in record:
        return value_of(record[first], rest)
    keys = list(record)
    if (index := index_of(keys, name)) is not None:
        return record[keys[index]]
    if dot and (index := index_of(keys, first)) is not None:
        return value_of(record[keys[index]], rest)
    return ABSENT


def dotted_names(record: Any, prefix: str = "") -> list[str]:
    """The names by which `value_of` reaches a record's values."""
    if isinstance(record, list) and record and isinstance(record[0], dict):
        return dotted_names(record[0], prefix)
    if not isinstance(record, dict):
        return [prefix.removesuffix(".")]
    return [
        name for key, value in record.items() for name in dotted_names(value, f"{prefix}{key}.")
    ]


def text_of(value: Any) -> str | None:
    """A string, no value, or a list of parts as a text; None for anything else."""
    if isinstance(value, str):
        return value
    if isinstance(value, bytes):  # as some programs write Parquet's strings
        return value.decode(errors="surrogateescape")
    if value is None or (isinstance(value, float) and math.isnan(value)):
        return ""
    if not isinstance(value, list):
        return None
    found = [text_of(part.get("text") if isinstance(part, dict) else part) for part in value]
    if None in found:
        return None
    parts = [part for part in found if part]
    is_mixed = {str, dict} <= set(map(type, value))
    if is_mixed or (any(part != part.strip() for part in parts) and dict in map(type, value)):
        return "".join(parts)  # runs of formatted text, which bring their own spaces
    return ("\n" if any(" " in part for part in parts) else " ").join(parts)  # lines, or words


def label_of(value: object) -> str:
    """One spelling for each label: composed, with single spaces, and `1` for `1.0`."""
    if value is None or value is ABSENT or (isinstance(value, float) and math.isnan(value)):
        return ""
    if isinstance(value, bytes):
        value = value.decode(errors="backslashreplace")
    if not isinstance(value, str):
        value = json.dumps(value, default=str, ensure_ascii=False).strip('"')
    label = single_spaced(value)
    number = _WHOLE_NUMBER.fullmatch(label)
    return number[1] if number else label


def usable(records: Iterable[Record], file: File) -> Iterator[Record]:
    """The records whose text can be tokenized. The others are bad records."""
    for record in records:
        number, text, label, _ = record
        try:
            text.encode(), label.encode()
            if len(text) > LONGEST_RUN:
                list(refusing_long_runs([text.encode()], file.job.settings, file.shown))
        except UnicodeEncodeError:
            file.bad(number, "the text is not valid Unicode")
        except InputError:
            file.bad(number, "the text has more than 1 MB without any whitespace")
        else:
            yield record

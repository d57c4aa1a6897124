"""What a user can choose about reading files. Imports nothing heavy."""

import codecs
import re
from collections.abc import Iterable
from dataclasses import dataclass
from typing import Protocol, runtime_checkable

from ngramprob.core.errors import InputError, require, require_choice
from ngramprob.core.settings import WORD
from ngramprob.reading.registry import FORMATS

INPUT_FORMATS = ("auto", *FORMATS)
_NAME = re.compile(r"[^\W\d]\w*")


@runtime_checkable
class Frame(Protocol):
    """A data frame of pandas or Polars, an Arrow table, or whatever else streams as one."""

    def __arrow_c_stream__(self, requested_schema: object = None) -> object: ...


def as_names(names: Iterable[str]) -> tuple[str, ...]:
    """One string stands for the names between its commas."""
    parts = names.split(",") if isinstance(names, str) else names
    return tuple(filter(None, map(str.strip, parts)))


@dataclass(frozen=True)
class Reading:
    """How files become documents."""

    encoding: str = "utf-8"
    """The encoding of files that have no byte-order mark, and declare no other."""
    input_format: str = "auto"
    text_field: str | None = None
    """The field of each record that holds its text; `text` if not given. A dotted name
    reaches into nested fields, and a number is a column of a table that has no header."""
    label_field: str | None = None
    skip_bad: bool = False
    columns: tuple[str, ...] = ()
    """The columns of vertical files; `word`, `pos` and `lemma` if not given. `_` skips one."""
    unit: str = WORD
    """The layer of annotated files whose values are the tokens. A model sets its own."""

    def __post_init__(self) -> None:
        require_choice("input format", self.input_format, INPUT_FORMATS)
        columns = tuple(map(str.lower, as_names(self.columns)))
        object.__setattr__(self, "columns", columns)
        named = [name for name in columns if name != "_"]
        require(
            not columns
            or (
                WORD in named and len(set(named)) == len(named) and all(map(_NAME.fullmatch, named))
            ),
            "--columns takes different names, of which one is word, as in word,pos,lemma. "
            "_ skips a column.",
        )
        try:
            codecs.decode(b"", self.encoding).encode()
        except LookupError, AttributeError, TypeError, ValueError:
            raise InputError(
                f"Unknown encoding {self.encoding!r}. Try a name such as cp1252 or utf-16-le."
            ) from None

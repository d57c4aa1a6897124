"""What a format makes of a file."""

from collections.abc import Iterable
from typing import TYPE_CHECKING, Any, NamedTuple

from ngramprob.core.arrays import Array
from ngramprob.reading.passages import Passage

if TYPE_CHECKING:
    from ngramprob.core.strings import Strings


class Document(NamedTuple):
    """A text of any length, in pieces of UTF-8."""

    pieces: Iterable[bytes]

    @classmethod
    def of(cls, pieces: Iterable[str]) -> Document:
        return cls(piece.encode(errors="replace") for piece in pieces)


class Record(NamedTuple):
    number: int
    """Its line, or else its row or its place in an array."""
    text: str
    label: str = ""
    fields: dict[str, Any] = {}  # noqa: RUF012
    """All that it holds, as the format gives it, if any is to be kept."""


class Records(NamedTuple):
    """Short documents, each with its fields."""

    records: Iterable[Record]


class Entries(NamedTuple):
    """Some n-grams as written, with their counts."""

    ngrams: Strings
    counts: Array


class CountTable(NamedTuple):
    """An n-gram that is listed again adds up."""

    entries: Iterable[Entries]
    header: list[str]
    is_declared: bool
    """Its header calls a column the count."""


type Content = Document | Records | CountTable | Passage
"""A format with tokens of its own makes passages itself."""

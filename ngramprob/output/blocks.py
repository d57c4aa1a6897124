"""The pieces that a view is made of. A terminal and a page each know how to draw them all.

Their text is as the user wrote it: whoever draws it makes it safe.
"""

import math
from collections.abc import Iterable, Sequence
from typing import Any, NamedTuple

from ngramprob.core.escaping import visible
from ngramprob.core.wording import number


class Caption(NamedTuple):
    text: str


class Line(NamedTuple):
    text: str
    is_strong: bool = False


class Table(NamedTuple):
    headings: Sequence[str]
    columns: Sequence[Sequence[Any]]
    shares: Sequence[float] | None = None
    """The length of each row's bar, from 0 to 1."""


class Pairs(NamedTuple):
    items: dict[str, Any]


class More(NamedTuple):
    """Says that a table is only the head of a longer one."""

    shown: int
    total: int
    things: str = "rows"

    def __str__(self) -> str:
        return f"{self.shown:,} of {self.total:,} {self.things}"


class Equation(NamedTuple):
    sides: list[str]


class Matrix(NamedTuple):
    """A square table. Each row may have one more value, with what is left for all other words."""

    corner: str
    labels: Sequence[str]
    values: Sequence[Sequence[float | None]]
    highest: float

    @property
    def headings(self) -> list[str]:
        others = ["(others)"] if len(self.values[0]) > len(self.labels) else []
        return [self.corner, *self.labels, *others]

    def colours(self, value: float) -> tuple[str, str]:
        """Ink and ground. A cell is shaded by the square root of its share of the highest."""
        depth = math.sqrt(min(value / self.highest, 1))
        red, green, blue = map(round, (235 - 215 * depth, 245 - 155 * depth, 255 - 85 * depth))
        return "white" if depth > 0.55 else "black", f"rgb({red},{green},{blue})"


class Lines(NamedTuple):
    """A concordance. The contexts come with the spaces that part them from their match."""

    places: list[str]
    lefts: list[str]
    matches: list[str]
    rights: list[str]
    is_whole: bool
    """Whether all of the context is to be shown, and not only what fits."""


type Block = Caption | Line | Table | Pairs | More | Equation | Matrix | Lines


def show(value: object) -> str:
    """A value as a person reads it, on one line."""
    if isinstance(value, bool):
        return "yes" if value else "no"
    if isinstance(value, int | float):
        return number(value)
    if isinstance(value, list):
        gap = " " if all(isinstance(item, str) for item in value) else "  "
        return gap.join(map(show, value))
    return "–" if value is None else visible(str(value)).replace("\n", "\\n").replace("\t", " ")


def are_numbers(values: Iterable[object]) -> bool:
    return all(isinstance(value, int | float | None) for value in values)

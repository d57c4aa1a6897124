"""Many rows of a table at once, whose columns are taken with no Python call for each row."""

from collections.abc import Iterable, Iterator, Sequence
from itertools import islice
from typing import NamedTuple

import numpy as np

from ngramprob.core import strings
from ngramprob.core.arrays import Array, bounds_of, ranges
from ngramprob.core.strings import Strings
from ngramprob.reading.tables import Row

BLOCK_ROWS = 1 << 16


class RowBlock(NamedTuple):
    """Row i has the `widths[i]` cells from `firsts[i]` on, and `numbers[i]` is its line."""

    numbers: Array
    firsts: Array
    widths: Array
    cells: Strings

    @classmethod
    def of(cls, rows: Sequence[Row]) -> RowBlock:
        """A line end within a cell becomes a space."""
        numbers = np.array([number for number, _ in rows], np.int64)
        widths = np.array([len(cells) for _, cells in rows], np.int64)
        cells = [cell.replace("\n", " ") for _, cells in rows for cell in cells]
        return cls(numbers, bounds_of(widths)[:-1], widths, strings.from_list(cells))

    def only(self, rows: Array) -> RowBlock:
        """Some rows, by a mask or by their indices."""
        return RowBlock(self.numbers[rows], self.firsts[rows], self.widths[rows], self.cells)

    def merged(self, other: RowBlock) -> RowBlock:
        """The rows of both, in the order of their lines."""
        both = RowBlock(
            np.append(self.numbers, other.numbers),
            np.append(self.firsts, other.firsts + len(self.cells)),
            np.append(self.widths, other.widths),
            strings.concatenate([self.cells, other.cells]),
        )
        return both.only(np.argsort(both.numbers, kind="stable"))

    def row(self, index: int) -> list[str]:
        """Its cells."""
        return list(self.cells.slice(self.firsts[index], self.widths[index]).to_pylist())

    def column(self, index: int) -> Strings:
        """With "" for the rows that end before it."""
        padded = strings.concatenate([self.cells, strings.from_list([""])])
        places = np.where(self.widths > index, self.firsts + index, len(self.cells))
        return strings.take(padded, places)

    def after_first(self) -> tuple[Strings, Array]:
        """All cells but each row's first, and how many each row has."""
        sizes = np.maximum(self.widths - 1, 0)
        return strings.take(self.cells, ranges(self.firsts + 1, sizes)), sizes


def blocks_of(rows: Iterable[Row]) -> Iterator[RowBlock]:
    rows = iter(rows)
    while some := list(islice(rows, BLOCK_ROWS)):
        yield RowBlock.of(some)


def rows_of(blocks: Iterable[RowBlock]) -> Iterator[Row]:
    for block in blocks:
        for index, number in enumerate(block.numbers.tolist()):
            yield number, block.row(index)

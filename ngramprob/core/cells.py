"""`Cells`: a column of texts that is cut, picked and joined without a Python string for each.

Arrow can do this too, but importing it takes longer than most queries do.
"""

from collections.abc import Sequence
from itertools import pairwise

import numpy as np

from ngramprob.core.arrays import (
    Array,
    bounds_of,
    owners_of,
    run_heads,
    run_lengths,
    slabs,
    sort_with_origins,
    windows_of,
)
from ngramprob.core.wording import plain


class Cells:
    """Cell i is the UTF-8 in `data[starts[i] : starts[i] + sizes[i]]`."""

    def __init__(self, data: Array, starts: Array, sizes: Array) -> None:
        self.data, self.starts, self.sizes = data, starts, sizes

    @classmethod
    def ended_at(cls, data: Array, ends: Array) -> Cells:
        """The cells of a text in which one byte follows each."""
        starts = np.concatenate([[0], ends + 1])[:-1]
        return cls(data, starts, ends - starts)

    @classmethod
    def of(cls, texts: Sequence[str], errors: str = "backslashreplace") -> Cells:
        data = np.frombuffer("\n".join([*texts, ""]).encode(errors=errors), np.uint8)
        ends = np.flatnonzero(data == ord("\n"))
        if len(ends) > len(texts):
            ends = ends[np.cumsum([text.count("\n") + 1 for text in texts]) - 1]
        return cls.ended_at(data, ends)

    @classmethod
    def of_numbers(cls, numbers: Array) -> Cells:
        """As JSON has them: the shortest digits that give each back, and null if not finite."""
        import orjson

        listed = orjson.dumps(numbers, option=orjson.OPT_SERIALIZE_NUMPY)
        data = np.frombuffer(listed, np.uint8)[1:]
        ends = np.append(np.flatnonzero(data == ord(",")), len(data) - 1)
        return cls.ended_at(data, ends[: len(numbers)])

    def __len__(self) -> int:
        return len(self.starts)

    def __getitem__(self, rows: slice | Array) -> Cells:
        return Cells(self.data, self.starts[rows], self.sizes[rows])

    def tolist(self, errors: str = "strict") -> list[str]:
        # One call decodes them all, unless a cell has several lines: 16% of `top --no-punctuation`.
        if len(self) > 200:
            lines = str(join(self, "\n").data.data, "utf-8", errors).split("\n")[:-1]
            if len(lines) == len(self):
                return lines
        data, spans = self.data.data, zip(self.starts.tolist(), self.sizes.tolist(), strict=True)
        return [str(data[start : start + size], "utf-8", errors) for start, size in spans]

    def replaced(self, rows: Array, others: Cells) -> Cells:
        starts, sizes = self.starts.copy(), self.sizes.copy()
        starts[rows], sizes[rows] = others.starts + len(self.data), others.sizes
        return Cells(np.concatenate([self.data, others.data]), starts, sizes)

    def stripped(self) -> Cells:
        """Without spaces at either end."""
        starts, stops = self.starts.copy(), self.starts + self.sizes
        for edges, inside, step in ((starts, 0, 1), (stops, -1, -1)):
            rows = np.flatnonzero(starts < stops)
            while len(rows):
                rows = rows[self.data.take(edges[rows] + inside) == ord(" ")]
                edges[rows] += step
                rows = rows[starts[rows] < stops[rows]]
        return Cells(self.data, starts, stops - starts)

    def merged(self, bounds: Array) -> Cells:
        """One cell for each run of cells between two bounds."""
        edges = bounds_of(self.sizes).take(bounds)
        return Cells(join(self).data, edges[:-1], np.diff(edges))


def number_cells(numbers: Array, is_json: bool = False) -> Cells:
    """A ranked listing's numbers come in runs. Formatting each run once saves 14% of `top`."""
    starts = np.flatnonzero(run_heads(numbers))
    distinct = numbers.take(starts)
    cells = Cells.of_numbers(distinct)
    if not is_json and distinct.dtype.kind == "f":
        odd = np.flatnonzero(~(np.abs(distinct) < 1e15) | (np.abs(distinct) < 1e-4))
        if len(odd):  # written with an exponent, or as null
            values, places = np.unique(distinct[odd], return_inverse=True)
            cells = cells.replaced(odd, Cells.of(list(map(plain, values.tolist())))[places])
    return cells[owners_of(run_lengths(starts, len(numbers)))]


def join(*parts: Cells | str) -> Cells:
    """Concatenate row by row. The result's cells lie end to end, and are all of its data."""
    sizes = np.asarray(sum(p.sizes if isinstance(p, Cells) else len(p.encode()) for p in parts))
    bounds = bounds_of(sizes)
    data, places = np.empty(bounds[-1], np.uint8), bounds[:-1].copy()
    for part in parts if len(data) else ():
        if isinstance(part, Cells):
            for rows in slabs(len(part), 1 << 16):
                _copy(part[rows], data, places[rows])
            places += part.sizes
        elif text := part.encode():
            windows_of(data, len(text))[places] = np.void(text)
            places += len(text)
    return Cells(data, bounds[:-1], sizes)


def separated(columns: Sequence[Cells], separator: str) -> list[Cells | str]:
    """What to `join` for some columns with a separator between them."""
    return [part for column in columns for part in (separator, column)][1:]


def _copy(cells: Cells, target: Array, places: Array) -> None:
    """All cells of one size move in one step, each as a single item: 34% of a long concordance."""
    starts, sizes = cells.starts, cells.sizes
    if sizes.min() < sizes.max():
        sizes, origins = sort_with_origins(sizes)
        starts, places = starts.take(origins), places.take(origins)
    for first, stop in pairwise([*np.flatnonzero(run_heads(sizes)).tolist(), len(sizes)]):
        if size := int(sizes[first]):
            items = windows_of(cells.data, size)[starts[first:stop]]
            windows_of(target, size)[places[first:stop]] = items

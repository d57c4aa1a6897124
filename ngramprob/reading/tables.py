"""The one table reader: rows of cells in; the header, and the records or counts under it, out."""

from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from itertools import chain, islice
from typing import NamedTuple

from ngramprob.reading.contents import Record, Records
from ngramprob.reading.fields import (
    NoFieldError,
    describe_fields,
    folded,
    index_of,
    label_of,
    single_spaced,
    text_field,
)
from ngramprob.reading.file import File
from ngramprob.reading.keeping import note_fields

type Row = tuple[int, list[str]]  # its line and its cells

HEAD_ROWS = 1000  # how many rows show a table's shape


def width_of(cells: Sequence[str]) -> int:
    """Spreadsheets pad every row, so a row is as wide as its last filled cell."""
    width = len(cells)
    while width and not cells[width - 1].strip():
        width -= 1
    return width


def field_names(header: Sequence[str]) -> list[str]:
    """A name that is repeated gets a number: `note`, `note_2`."""
    times, names = Counter[str](), []
    for name in map(single_spaced, header):
        times[folded(name)] += 1
        names.append(f"{name}_{times[folded(name)]}" if name and times[folded(name)] > 1 else name)
    return names


class Shape(NamedTuple):
    """What the first rows of a table have in common."""

    head: list[Row]
    """Those rows, less the empty ones."""
    width: int
    """The commonest."""
    top: int
    """The first of them that is so wide. Titles stand above it."""

    @classmethod
    def of(cls, rows: Iterable[Row]) -> Shape:
        """Takes the first rows off `rows`."""
        head = list(islice((row for row in rows if width_of(row[1])), HEAD_ROWS))
        widths = [width_of(cells) for _, cells in head]
        tally = Counter(widths)
        width = max(tally, key=lambda width: (tally[width], width), default=0)
        return cls(head, width, next((i for i, w in enumerate(widths) if w >= width), 0))

    def header(self, wanted: str) -> int | None:
        """Which row is a header with this field. No row under the top one can be."""
        for index in reversed(range(min(self.top + 1, len(self.head)))):
            if index_of(self.head[index][1], wanted) is not None:
                return index
        return None

    def is_position(self, field: str) -> bool:
        """Whether a field is a column's number. Under pandas's header `0,1,2` it is a name."""
        cells = self.head[self.top][1]
        names = [cell for cell in cells if cell]
        is_numbered = len(names) > 1 and names == [str(number) for number in range(len(names))]
        return field.isdecimal() and 1 <= int(field) <= len(cells) and not is_numbered

    def has_field(self, field: str) -> bool:
        """By its number, or by its name in a header."""
        return self.is_position(field) or self.header(field) is not None


class Table:
    def __init__(self, file: File, rows: Iterable[Row], sheet: str = "") -> None:
        self.file, self._rest = file, iter(rows)
        self.name = f"{file.shown} (sheet {sheet})" if sheet else file.shown
        self.shape = Shape.of(self._rest)

    def rows(self, first: int) -> Iterator[Row]:
        """All the rows from this one of the head on."""
        return chain(self.shape.head[first:], self._rest)

    def records(self) -> Records:
        """The text and label of each row, or NoFieldError at once."""
        wanted, label = text_field(self.file), self.file.reading.label_field
        shape = self.shape
        if shape.is_position(wanted):
            first, header = 0, []
        elif (index := shape.header(wanted)) is not None:
            first, header = index + 1, shape.head[index][1]
        else:
            hint = f" (if that row is no header, by number: --text-field {self._wordiest() + 1})"
            raise NoFieldError(self.name, shape.head[shape.top][1], wanted, "--text-field", hint)
        text_column = self._column(header, wanted, "--text-field")
        label_column = self._column(header, label, "--label-field") if label else None
        describe_fields(self.file)
        if not header:
            self.file.details += "; no header"
        return Records(self._records(first, header, text_column, label_column))

    def _column(self, header: list[str], field: str, flag: str) -> int:
        if (index := index_of(header, field)) is not None:
            return index
        if self.shape.is_position(field):
            return int(field) - 1
        raise NoFieldError(self.name, header or self.shape.head[0][1], field, flag)

    def _wordiest(self) -> int:
        sizes = Counter[int]()
        for _, cells in self.shape.head:
            sizes.update({column: len(cell) for column, cell in enumerate(cells)})
        return sizes.most_common(1)[0][0]

    def _records(
        self, first: int, header: list[str], text_column: int, label_column: int | None
    ) -> Iterator[Record]:
        width = len(header or self.shape.head[self.shape.top][1])
        names = [folded(name) for name in header]
        fields = field_names(header) or [str(column + 1) for column in range(width)]
        note_fields(fields, self.file)
        keeps_any = bool(self.file.job.keep)
        for number, cells in self.rows(first):
            if len(cells) > width and width_of(cells) > width:
                above = "under a header" if header else "among rows"
                self.file.bad(number, f"{len(cells)} fields {above} of {width}")
            elif len(cells) <= text_column:
                if width_of(cells):
                    self.file.bad(number, f"the row ends before field {text_field(self.file)!r}")
            # Files that were joined repeat their header, perhaps after a byte-order mark.
            elif len(cells[text_column]) > 80 or not _is_repeated(cells, names, text_column):
                label = ""
                if label_column is not None and label_column < len(cells):
                    label = label_of(cells[label_column])
                values = dict(zip(fields, cells, strict=False)) if keeps_any else {}
                yield Record(number, cells[text_column], label, values)


def _is_repeated(cells: list[str], names: list[str], column: int) -> bool:
    return bool(names) and folded(cells[column]) == names[column] and [*map(folded, cells)] == names

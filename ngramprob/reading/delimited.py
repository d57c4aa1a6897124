"""Text in; the rows of cells that its commas, semicolons or tabs make out."""

import io
import re
from collections import deque
from collections.abc import Iterable, Iterator
from functools import cache
from importlib.util import find_spec, module_from_spec
from typing import Any, NamedTuple

from ngramprob.reading.decoding import each_line
from ngramprob.reading.fields import index_of, text_field
from ngramprob.reading.file import File
from ngramprob.reading.tables import Row, Shape, Table

SEPARATORS = "\t,;"
ONE_COLUMN = "\x1f"
_QUOTING_SHOWN = 16 << 20  # bytes in which a TSV file shows that it quotes nothing
_PROPERLY_QUOTED = re.compile(r'[^"]*+|\s*"(?:[^"]|"")*+"\s*')
NOT_CLOSED = "a quoted field is not closed properly"


@cache
def _csv() -> Any:
    """A copy of the csv module's engine, whose limit on a field's size is ours alone to lift."""
    spec: Any = find_spec("_csv")
    engine = module_from_spec(spec)
    spec.loader.exec_module(engine)
    engine.field_size_limit(2**31 - 1)
    return engine


class Layout(NamedTuple):
    """The head of a file, as one separator splits it."""

    separator: str
    shape: Shape

    @property
    def regularity(self) -> float:
        """The share of the rows that have as many cells as the top row."""
        head, _, top = self.shape
        sizes = [len(cells) for _, cells in head[top:]]
        return sizes.count(sizes[0]) / len(head)


def layout_of(file: File) -> Layout:
    """The separator that gives a header with the text field, or else the most regular table."""
    wanted = text_field(file)

    def merit(layout: Layout) -> tuple[bool, bool, float, bool, int]:
        head, width, _ = layout.shape
        header = layout.shape.header(wanted)
        is_named = header is not None and len(head[header][1]) > 1
        return is_named, width > 1, round(layout.regularity, 1), layout.separator == "\t", width

    present = [separator for separator in SEPARATORS if separator in file.head]
    layouts = [_layout(file, separator) for separator in present or ONE_COLUMN]
    best = max((layout for layout in layouts if layout.shape.head), key=merit, default=layouts[0])
    header = best.shape.header(wanted)
    is_alone = header is not None and len(best.shape.head[header][1]) == 1
    if is_alone and not _has_row_names(best, wanted):
        return _layout(file, ONE_COLUMN)
    return best


def _layout(file: File, separator: str) -> Layout:
    rows = quoted_rows(io.StringIO(file.head), separator)
    return Layout(separator, Shape.of((n, cells) for n, cells in rows if cells is not None))


def _has_row_names(layout: Layout, wanted: str) -> bool:
    """R writes a name before each row of a TSV file, and nothing above those names."""
    head, width, _ = layout.shape
    if layout.separator != "\t" or index_of(head[0][1], wanted) is None:
        return False
    names = {cells[0] for _, cells in head[1:] if len(cells) == len(head[0][1]) + 1}
    return len(names) == len(head) - 1 > 0 and width > len(head[0][1])


def table_of(file: File, layout: Layout) -> Table:
    return Table(file, _rows(file, layout))


def _rows(file: File, layout: Layout) -> Iterator[Row]:
    separator, wanted = layout.separator, text_field(file)
    keeps_quotes = keeps_its_quotes(file, layout)
    above_names = layout.shape.head[0][0] if _has_row_names(layout, wanted) else None
    title = _title_like_header(file, layout)
    for number, cells in quoted_rows(each_line(file.record_text()), separator, keeps_quotes):
        if cells is None:
            file.bad(number, NOT_CLOSED)
        elif number == above_names:
            yield number, ["", *cells]
        elif number != title:
            yield number, cells


def keeps_its_quotes(file: File, layout: Layout) -> bool:
    return layout.separator == "\t" and _quotes_nothing(file.beginning(_QUOTING_SHOWN), layout)


def _title_like_header(file: File, layout: Layout) -> int | None:
    """The line of a title such as `Text, audio and video`, whose commas make it a wide row."""
    head, _, top = layout.shape
    if len(head) < top + 2 or index_of(head[top + 1][1], text_field(file)) is None:
        return None
    lines, spaced = file.head.split("\n"), f"{layout.separator} "
    title, header = head[top][0], head[top + 1][0]
    return title if spaced in lines[title - 1] and spaced not in lines[header - 1] else None


def _quotes_nothing(text: str, layout: Layout) -> bool:
    """Many programs write TSV with no quoting at all. A stray quote among whole rows shows that."""
    if '"' not in text:
        return False
    tabs = len(layout.shape.head[layout.shape.top][1]) - 1
    lines = [line for line in text.split("\n")[:-1] if line]
    for index, line in enumerate(lines):
        if '"' not in line or all(map(_PROPERLY_QUOTED.fullmatch, line.split("\t"))):
            continue
        if all(near.count("\t") == tabs for near in lines[max(index - 1, 0) : index + 2]):
            return True
    return False


def quoted_rows(
    lines: Iterable[str], separator: str, keeps_quotes: bool = False
) -> Iterator[tuple[int, list[str] | None]]:
    """Each row with its first line's number; None for a row whose quoting is broken.

    A broken row costs one line only: those that its open quote swallowed are read again.
    """
    engine, lines, number = _csv(), iter(lines), 1
    again: deque[str] = deque()
    taken: list[str] = []

    def feed() -> Iterator[str]:
        while line := again.popleft() if again else next(lines, ""):
            taken.append(line)
            yield line.rstrip(" \n") + "\n"

    while True:
        try:
            for cells in engine.reader(
                feed(), delimiter=separator, strict=True, skipinitialspace=True
            ):
                if len(taken) > 1 and separator == "\t" and _are_rows(taken, len(cells)):
                    break
                is_literal = keeps_quotes and len(taken) == 1
                yield number, taken[0].rstrip("\n").split("\t") if is_literal else cells
                number += len(taken)
                taken.clear()
            else:
                return
        except engine.Error:
            pass
        # Without commas or semicolons to protect, a quote may be only a quote.
        yield number, None if separator in ",;" else taken[0].rstrip("\n").split(separator)
        again.extendleft(reversed(taken[1:]))
        number += 1
        taken.clear()


def _are_rows(lines: list[str], width: int) -> bool:
    """Whether the lines between two quotes are mostly rows like the first, not one cell's text."""
    tabs = lines[0].count("\t")
    filled = [line for line in lines if line.strip()]
    alike = sum(line.count("\t") == tabs and not line.startswith("\t") for line in filled)
    return tabs + 1 >= width and tabs > 0 and 2 * alike > len(filled) > 1

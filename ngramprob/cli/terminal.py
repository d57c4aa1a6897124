"""Tables, bars and progress for a person at a terminal. Users' text reaches rich only as `Text`."""

import math
import sys
import time
from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager
from functools import cache
from itertools import accumulate
from typing import Any

from rich.cells import cell_len
from rich.console import Console
from rich.table import Table
from rich.text import Text

from ngramprob.core.arrays import slabs
from ngramprob.core.escaping import visible
from ngramprob.core.settings import Progress
from ngramprob.output import blocks
from ngramprob.output.blocks import show

_PAGE = 500  # rows laid out at a time, so that a long table starts at once
_BAR = 24
_LEAST_TEXT = 16  # columns to which a text column may be squeezed


@cache
def _console() -> Console:
    width = None if sys.stdout.isatty() else 120
    return Console(markup=False, emoji=False, highlight=False, width=width)


def draw(view: Iterable[blocks.Block]) -> None:
    for block in view:
        match block:
            case blocks.Caption(text):
                caption(text)
            case blocks.Line(text, is_strong):
                line(text, "bold" if is_strong else "")
            case blocks.Table(headings, columns, shares):
                grid(headings, columns, shares)
            case blocks.Pairs(items):
                pairs(items)
            case blocks.More():
                caption(f"{block}; -k 0 shows all.")
            case blocks.Equation():
                _equation(block)
            case blocks.Matrix():
                _matrix(block)
            case blocks.Lines():
                _concordance(block)


def line(text: str, style: str = "") -> None:
    _console().print(Text(visible(text), style), soft_wrap=not _console().is_terminal)


def caption(text: str) -> None:
    if text:
        line(text, "dim")


def _bar(share: float, width: int) -> str:
    eighths = round(min(max(share, 0), 1) * width * 8) if math.isfinite(share) else 0
    return "█" * (eighths // 8) + " ▏▎▍▌▋▊▉"[eighths % 8].strip()


def _widths(columns: list[list[str]], is_number: list[bool], room: int) -> list[int]:
    """Numbers get all the room they need. Text gives way, the widest first."""
    widths = [max(map(cell_len, cells)) for cells in columns]
    texts = [width for width, numeric in zip(widths, is_number, strict=True) if not numeric]
    spare = room - (sum(widths) - sum(texts)) - 2 * (len(widths) - 1)
    caps = range(min(max(texts, default=0), room), _LEAST_TEXT - 1, -1)
    cap = next((c for c in caps if sum(min(width, c) for width in texts) <= spare), _LEAST_TEXT)
    return [
        width if numeric else min(width, cap)
        for width, numeric in zip(widths, is_number, strict=True)
    ]


def _print(grid: Table, widths: list[int]) -> None:
    """A table that cannot fit is printed wider than the screen, and never with numbers cut."""
    console, needed = _console(), sum(widths) + 2 * (len(widths) - 1)
    options = console.options.update_width(max(console.width, needed))
    for segments in console.render_lines(grid, options, pad=False):
        text = Text.assemble(*((segment.text, segment.style or "") for segment in segments))
        text.rstrip()
        console.print(text, soft_wrap=True)


def grid(
    headings: Sequence[str] | None,
    columns: Sequence[Sequence[Any]],
    shares: Sequence[float] | None = None,
    styles: Sequence[Sequence[str]] | None = None,
) -> None:
    """Columns of values, with bars for `shares` where there is room."""
    is_number = list(map(blocks.are_numbers, columns))
    cells = [list(map(show, values)) for values in columns]
    names = [visible(name) for name in headings] if headings else [""] * len(cells)
    widths = _widths(
        [[name, *own] for name, own in zip(names, cells, strict=True)], is_number, _console().width
    )
    fitting = sum(total - 2 <= _console().width for total in accumulate(w + 2 for w in widths))
    if fitting < len(columns) > 2:  # too wide: print it in blocks, each with the first column
        for some in (slice(1, max(fitting, 2)), slice(max(fitting, 2), None)):
            grid(
                headings and [headings[0], *headings[some]],
                [columns[0], *columns[some]],
                styles=styles and [styles[0], *styles[some]],
            )
            if some.stop:
                line("")
        return
    room = min(_console().width - sum(widths) - 2 * len(widths), _BAR) if shares else 0
    for page in slabs(max(len(cells[0]), 1), _PAGE):
        table = Table(
            box=None,
            pad_edge=False,
            show_header=bool(headings) and not page.start,
            header_style="bold",
        )
        for name, width, numeric in zip(names, widths, is_number, strict=True):
            table.add_column(
                Text(name), width=width, justify="right" if numeric else "left", overflow="fold"
            )
        if room >= 4:
            table.add_column(width=room, style="cyan")
        for row in range(len(cells[0]))[page]:
            texts = [
                Text(own[row], styles[i][row] if styles else "") for i, own in enumerate(cells)
            ]
            table.add_row(
                *texts, *([Text(_bar(shares[row], room))] if shares and room >= 4 else [])
            )
        _print(table, [*widths, room] if room >= 4 else widths)


def _equation(equation: blocks.Equation) -> None:
    """It is broken at its equals signs if it is long."""
    sides = list(map(visible, equation.sides))
    joint = " = " if cell_len(" = ".join(sides)) <= _console().width else "\n    = "
    _console().print(Text.assemble(joint.join(sides[:-1]), joint, (sides[-1], "bold")))


def pairs(items: dict[str, Any]) -> None:
    values = [show(value) for value in items.values()]
    grid(None, [list(items), values], styles=[["dim"] * len(values), [""] * len(values)])


def _matrix(matrix: blocks.Matrix) -> None:
    def style(value: float | None) -> str:
        return "{} on {}".format(*matrix.colours(value)) if value else "dim"

    size, columns = len(matrix.labels), list(zip(*matrix.values, strict=True))
    styles = [["bold"] * size, *(list(map(style, own)) for own in columns[:size])]
    styles += [["dim"] * size for _ in columns[size:]]
    grid(matrix.headings, [matrix.labels, *columns], styles=styles)


def _concordance(lines: blocks.Lines) -> None:
    """Matches in one column, with as much of their context as fits, or all of it."""
    places, lefts, matches, rights = (list(map(show, values)) for values in lines[:4])
    place_width, match_width = (max(map(cell_len, own), default=0) for own in (places, matches))
    room = _console().width - place_width - 2
    side = max((room - min(match_width, room // 2)) // 2, 5)
    side = min(side, max(map(cell_len, lefts + rights), default=0))
    for place, left, match, right in zip(places, lefts, matches, rights, strict=True):
        if lines.is_whole:
            left = left.lstrip()
        else:
            left, right = (
                _fitted(left[::-1], side)[::-1],
                _fitted(right, room - side - cell_len(match)),
            )
            left = " " * (side - cell_len(left)) + left
        text = Text.assemble(left, (match, "bold cyan"), right.rstrip())
        for piece in text.wrap(_console(), max(room, 10)) if lines.is_whole else [text]:
            padding = " " * (place_width - cell_len(place))
            _console().print(Text.assemble(padding, (place, "dim"), "  ", piece), soft_wrap=True)
            place = ""


def _fitted(text: str, width: int) -> str:
    """The beginning that fits: whole words, unless not even one does."""
    size = sum(total <= width for total in accumulate(map(cell_len, text)))
    words = text[: size + 1].rpartition(" ")[0]
    return text[:size] if size == len(text) or not words.strip() else words


@contextmanager
def progress() -> Iterator[Progress]:
    """A bar on standard error, which appears once the work has taken half a second."""
    from rich import progress as bars

    display = bars.Progress(
        bars.TextColumn("{task.description:<8}"),
        bars.BarColumn(bar_width=30),
        bars.TaskProgressColumn(),
        bars.TextColumn("{task.fields[rate]}"),
        bars.TimeRemainingColumn(),
        console=Console(stderr=True),
        transient=True,
        redirect_stdout=False,
    )
    began = time.monotonic()
    stages: dict[str, tuple[bars.TaskID, float]] = {}

    def update(stage: str, done: int, total: int | None) -> None:
        now = time.monotonic()
        if stage not in stages:
            for task, _ in stages.values():
                display.update(task, visible=False)
            stages[stage] = display.add_task(stage, total=total, rate=""), now if stages else began
        task, since = stages[stage]
        unit = "MB/s" if stage == "reading" else "M tokens/s"
        rate = f"{done / 1e6 / (now - since):.1f} {unit}" if now - since > 0.05 else ""
        display.update(task, completed=done, rate=rate)
        if now - began > 0.5:
            display.start()

    try:
        yield update
    finally:
        if display.live.is_started:
            display.stop()

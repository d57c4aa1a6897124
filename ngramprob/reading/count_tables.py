"""A table's first rows in; whether it lists n-grams with their counts, and where, out."""

import re
from collections.abc import Callable, Sequence
from itertools import pairwise
from statistics import median
from typing import NamedTuple

from ngramprob.reading.fields import folded, text_field
from ngramprob.reading.file import File
from ngramprob.reading.tables import Shape, width_of

# Best first: a list with both `word` and `lemma` counts words.
_WORD_NAMES = ("ngram", "n-gram", "word", "type", "token", "term", "item", "feature", "lemma")
_COUNT_NAME = re.compile(r"(?:raw |absolute )?(?:counts?|freq\.?|frequency)|occurrences|freqcount")
_NO_COUNT_NAME = re.compile(r"rank|id|year|order|range|label|rating|score|stars|class")
_COUNT = re.compile(r"(\d{1,18})(?:\.0{1,2})?|[1-9]\d{0,2}(?:[,.' \xa0\u202f]\d{3}){1,5}")
_NUMBER = re.compile(r"[-+]?\.?\d[\d,.' \xa0\u202f]*(?:[eE][-+]?\d+)?%?")
_NO_VALUE = re.compile(r"\W*(?:n/?a|nan|null|none)?\W*", re.IGNORECASE)
YEAR_CELL = re.compile(r"\d{4},(?P<count>\d{1,15}),\d+")  # Google Books: `year,count,volumes`
_MARKS = (":", "=", " -", " –", " ->", " |")
_MOST_WORDS = 6  # in a typical entry


class Columns(NamedTuple):
    line: int
    """That of the first entry."""
    header: list[str]
    word: int
    counts: list[int]
    """All that could be the count. None can where each year has a cell of its own."""
    has_years: bool = False
    mark: str = ""
    """What follows every entry and is no part of it, as in `the: 400`."""

    @property
    def is_declared(self) -> bool:
        """The header calls a column the count."""
        return any(_COUNT_NAME.fullmatch(folded(name)) for name in self.header)

    def name(self, column: int) -> str:
        """What to call a column in a message."""
        return self.header[column].strip() if self.header[column:] else f"column {column + 1}"


def count_columns(shape: Shape, file: File) -> Columns | None:
    """None unless this is a table of counts. One that has the text field is not."""
    wanted, told = text_field(file), file.reading.input_format
    if not shape.head or told == "csv":
        return None
    if told != "counts" and shape.has_field(wanted):
        return None
    lines = [line for line, _ in shape.head]
    rows = [[cell.strip() for cell in cells[: width_of(cells)]] for _, cells in shape.head]
    if all(row[1:] and all(map(YEAR_CELL.fullmatch, row[1:])) for row in rows):
        return Columns(lines[0], [], 0, [], has_years=True)
    top, width = shape.top, shape.width
    has_header = not any(map(_NUMBER.fullmatch, rows[top]))
    header = rows[top] if has_header else []
    data = [row for row in rows[top + has_header :] if len(row) >= width]
    if width < 2 or not data or len(data) < 0.9 * (len(rows) - top - has_header) - 1:
        return None
    cells = list(zip(*data, strict=False))
    names = [folded(name) for name in header[: len(cells)]]
    whole = [i for i, column in enumerate(cells) if _are_counts(column)]
    counts = [i for i, name in enumerate(names) if _COUNT_NAME.fullmatch(name) and i in whole]
    words = [names.index(name) for name in _WORD_NAMES if name in names]
    if words and counts:
        return Columns(lines[top + 1], header, words[0], counts)
    if len(data) < 2 and told != "counts":
        return None
    textual = [i for i, column in enumerate(cells) if not _mostly(_NUMBER.fullmatch, column)]
    if not 1 <= len(textual) <= 2 or not _are_entries([cells[i] for i in textual]):
        return None  # a list has the word, and perhaps its tag
    word = (words or textual)[0]
    if _has_years(cells, word):
        return Columns(lines[top + has_header], header, word, [2], has_years=True)
    is_repetitive = 2 * len({tuple(row[i] for i in textual) for row in data}) <= len(data)
    counts = counts or [
        i
        for i in whole
        if not _is_serial(cells[i]) and not (names[i:] and _NO_COUNT_NAME.fullmatch(names[i]))
    ]
    if not counts or (is_repetitive and told != "counts"):
        return None
    if has_header and _NO_VALUE.fullmatch(header[counts[0]]):  # an entry that lacks its count
        return Columns(lines[top], [], word, counts)
    while top and not has_header and not _is_title(rows[top - 1], counts[0]):
        top -= 1
    marks = [mark for mark in _MARKS if all(cell.endswith(mark) for cell in cells[word])]
    return Columns(lines[top + has_header], header, word, counts, mark=marks[0] if marks else "")


def _is_title(row: list[str], count: int) -> bool:
    """A lone word is an entry that lacks its count, and a short row with a count is an entry."""
    has_count = count < len(row) and count_of(row[count]) is not None
    return row[0].startswith("#") or (" " in " ".join(row) and not has_count)


def _mostly(test: Callable[[str], object], cells: Sequence[str]) -> bool:
    return 3 * sum(map(bool, map(test, cells))) >= 2 * len(cells)


def _are_counts(cells: Sequence[str]) -> bool:
    """Whole numbers that are seldom 0. If all are like 12.345, they are rates."""
    is_rate = all(re.fullmatch(r"\d+\.\d{3}", cell) for cell in cells)
    return _mostly(_COUNT.fullmatch, cells) and 4 * cells.count("0") <= len(cells) and not is_rate


def _are_entries(columns: list[Sequence[str]]) -> bool:
    """Short phrases, and not sentences."""
    return all(
        median(cell.count(" ") + 1 for cell in cells) <= _MOST_WORDS
        and not _mostly(re.compile(r" \S*\w[.!?]$").search, cells)
        for cells in columns
    )


def _has_years(cells: list[tuple[str, ...]], word: int) -> bool:
    """Google Books has a row for each word and year: the count, then perhaps pages and volumes."""
    if word != 0 or len(cells) < 3 or not _are_counts(cells[2]):
        return False
    are_years = all(re.fullmatch(r"1[4-9]\d\d|20\d\d", cell) for cell in cells[1])
    return are_years and len(set(cells[0])) < len(cells[0])


def _is_serial(cells: Sequence[str]) -> bool:
    """Ranks and row numbers, which may tie; or page numbers, which rise for long."""
    numbers = [count_of(cell) or 0 for cell in cells]
    steps = list(enumerate(pairwise(numbers), 1))
    if not steps or numbers[0] == numbers[-1]:
        return False
    are_ranks = all(b in (a, a + 1, numbers[0] + i) for i, (a, b) in steps) and numbers[1] != 1
    are_from_zero = numbers == list(range(len(numbers)))
    return are_ranks or are_from_zero or (len(steps) >= 9 and all(a < b for _, (a, b) in steps))


def count_of(cell: str) -> int | None:
    found = _COUNT.fullmatch(cell.strip())
    return int(found[1] or re.sub(r"\D", "", cell)) if found else None

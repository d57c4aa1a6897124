"""Word-frequency lists and tables of n-gram counts, as CSV, TSV or with spaces between."""

import re
from collections import Counter
from collections.abc import Iterable, Iterator
from itertools import filterfalse, islice

from ngramprob.core.errors import InputError
from ngramprob.reading.contents import CountTable
from ngramprob.reading.count_tables import Columns, count_columns, count_of
from ngramprob.reading.delimited import Layout, layout_of
from ngramprob.reading.file import File
from ngramprob.reading.tables import Row, Shape

# Numbers stand before or after the words: `120 the red door`, `the red door 120 0.4`.
_NUMBER = re.compile(r"\d[\d,.]*")
_MANY_ROWS = 20
_HIGH_COUNT = 100


def fits(file: File) -> bool:
    # Prose fails this first look. Without it, many small files took a third longer to count.
    if not any(map(_may_be_entry, file.last_lines[-2:])):
        return False
    others = filterfalse(_may_be_entry, file.head_lines)
    has_too_many = any(islice(others, len(file.head_lines) // 3, None))
    found = None if has_too_many else _found(file)
    if found is None:
        return False
    layout, columns = found
    return layout is not None or _are_ngrams(_spaced_shape(file), columns)


def _are_ngrams(shape: Shape, columns: Columns) -> bool:
    """Where only spaces part the columns, headlines and recipes have their numbers too.

    But n-grams are of one length, or else each extends another. A handful of them would not be
    listed unless they began alike. And numbers that are high and only rise are years or names.
    """
    listing = [cells for line, cells in shape.head if line >= columns.line]
    rows = [cells for cells in listing if len(cells) == shape.width]
    if not rows or not columns.counts:
        return bool(rows)
    entries = [tuple(cells[columns.word].removesuffix(columns.mark).split()) for cells in rows]
    [(length, _)] = Counter(map(len, entries)).most_common(1)
    listed, firsts = {(), *entries}, Counter(entry[:1] for entry in entries)
    regular = sum(len(entry) == length or entry[:-1] in listed for entry in entries)
    begin_alike = all(len(entry) == 1 or firsts[entry[:1]] > 1 for entry in entries)
    numbers = [count_of(cells[columns.counts[0]]) or 0 for cells in rows]
    only_rise = numbers == sorted(numbers) and _HIGH_COUNT < numbers[0] < numbers[-1]
    is_regular = regular >= 0.9 * len(listing)
    is_dated = only_rise and length > 1
    return is_regular and (len(rows) >= _MANY_ROWS or begin_alike) and not is_dated


def _may_be_entry(line: str) -> bool:
    line = line.strip(' ",;')
    return line[:1].isdecimal() or line[-1:].isdecimal() or "\t" in line or " " not in line


def _found(file: File) -> tuple[Layout | None, Columns] | None:
    """The layout, or None where spaces part the columns; and which columns are which."""
    layout = layout_of(file)
    if columns := count_columns(layout.shape, file):
        return layout, columns
    if "\t" in file.head and layout.shape.width > 1:
        return None
    shape = _spaced_shape(file)
    columns = count_columns(shape, file)
    has_prose_above = any(not cells[0].startswith("#") for _, cells in shape.head[: shape.top])
    return (None, columns) if columns and not has_prose_above else None


def _spaced_shape(file: File) -> Shape:
    return Shape.of(_spaced_rows(enumerate(file.head.split("\n"), 1), file))


def _spaced_rows(lines: Iterable[tuple[int, str]], file: File) -> Iterator[Row]:
    """A word may be a number too, so only as many go to each side as most lines have there."""
    edges = [_numbers_at_edges(line.split()) for line in file.head_lines] or [(0, 0)]
    before, after = max(set(edges), key=edges.count)
    for number, line in lines:
        words = line.split()
        stop = len(words) - after
        is_header = len(words) == before + after + 1
        if is_header or (stop > before and _numbers_at_edges(words) != (0, 0)):
            yield number, [*words[:before], " ".join(words[before:stop]), *words[stop:]]
        else:
            yield number, [line.strip()]


def _numbers_at_edges(words: list[str]) -> tuple[int, int]:
    are_numbers = [_NUMBER.fullmatch(word) is not None for word in words[:20]]
    if all(are_numbers) or len(words) > 20:
        return 0, 0
    return are_numbers.index(False), are_numbers[::-1].index(False)


def read(file: File) -> Iterator[CountTable]:
    # These need Arrow, and every text is put to `fits`.
    from ngramprob.reading.count_entries import counts_of, unguarded
    from ngramprob.reading.delimited_blocks import delimited_blocks
    from ngramprob.reading.row_blocks import blocks_of

    found = _found(file)
    if found is None:
        raise InputError(
            f"{file.shown} is no table of counts: each line needs words and a whole number. "
            "If it is a text, give --input-format text."
        )
    layout, columns = found
    blocks = (
        delimited_blocks(file, layout)
        if layout
        else blocks_of(_spaced_rows(file.numbered_lines(), file))
    )
    table = counts_of(file, file.shown, columns, blocks)
    if layout and layout.separator == "," and table.header[:2] == ["ngram", "count"]:
        table = table._replace(entries=map(unguarded, table.entries))
    yield table

"""A long CSV or TSV file of short cells in; its rows out, block by block."""

import re
from collections.abc import Iterable, Iterator

import numpy as np
import pyarrow.compute as pc

from ngramprob.core import strings
from ngramprob.core.arrays import Array
from ngramprob.core.strings import Strings
from ngramprob.reading.decoding import whole_lines
from ngramprob.reading.delimited import NOT_CLOSED, Layout, keeps_its_quotes, quoted_rows
from ngramprob.reading.file import File
from ngramprob.reading.row_blocks import RowBlock

_UNDECODED_LINE = re.compile(r"^.*[\ud800-\udfff].*", re.MULTILINE)


def delimited_blocks(file: File, layout: Layout) -> Iterator[RowBlock]:
    """Only a line that has quotes needs to be parsed."""
    separator, first = layout.separator, 1
    keeps_quotes = keeps_its_quotes(file, layout)
    texts = whole_lines(file.record_text())
    for text in texts if keeps_quotes else _with_quotes_closed(texts):
        lines = strings.from_lines(_encoded(text.removesuffix("\n") + "\n"))
        split = pc.split_pattern(lines, separator)
        bounds = strings.to_numpy(split.offsets).astype(np.int64)
        numbers = np.arange(first, first + len(lines))
        block = RowBlock(numbers, bounds[:-1], np.diff(bounds), split.values)
        if '"' in text and not keeps_quotes:
            has_quotes = pc.match_substring(lines, '"')
            is_quoted = strings.to_numpy(has_quotes)
            quoted = _parsed(file, lines.filter(has_quotes), numbers[is_quoted], separator)
            block = block.only(~is_quoted).merged(quoted)
        yield block
        first += len(lines)


def _with_quotes_closed(texts: Iterable[str]) -> Iterator[str]:
    """Regrouped, so that a quoted line end does not part two of them."""
    held, quotes = [], 0
    for text in texts:
        held.append(text)
        quotes += text.count('"')
        if quotes % 2 == 0:
            yield "".join(held)
            held = []
    if held:
        yield "".join(held)


def _encoded(text: str) -> bytes:
    """A line that --skip-bad has let pass undecoded becomes a lone `?`, which is a bad row."""
    try:
        return text.encode()
    except UnicodeEncodeError:
        return _UNDECODED_LINE.sub("?", text).encode()


def _parsed(file: File, lines: Strings, numbers: Array, separator: str) -> RowBlock:
    rows, lines_of = [], numbers.tolist()
    for place, cells in quoted_rows(lines.to_pylist(), separator):
        # A cell with both a line end and a separator is the rows between two stray quotes.
        if cells is None or any("\n" in cell and separator in cell for cell in cells):
            file.bad(lines_of[place - 1], NOT_CLOSED)
        else:
            rows.append((lines_of[place - 1], cells))
    return RowBlock.of(rows)

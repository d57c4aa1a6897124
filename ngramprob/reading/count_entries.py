"""The rows of a table of counts in, block by block; its n-grams and their counts out."""

import re
from collections.abc import Iterable, Iterator

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from ngramprob.core import strings
from ngramprob.core.arrays import Array, owners_of
from ngramprob.core.errors import InputError
from ngramprob.core.strings import Strings
from ngramprob.reading.contents import CountTable, Entries
from ngramprob.reading.count_tables import YEAR_CELL, Columns, count_of
from ngramprob.reading.file import File
from ngramprob.reading.row_blocks import RowBlock

_NO_COUNT = -1
# Google Books has tagged entries that repeat the plain ones' counts.
_GOOGLE_TAG = r"_(?:NOUN|VERB|ADJ|ADV|PRON|DET|ADP|NUM|CONJ|PRT|X|\.|START|END)_?( |$)"
_TOTAL = re.compile(r"\s*(?:(?:grand )?totals?|sum):?\s*", re.IGNORECASE)


def counts_of(file: File, name: str, columns: Columns, blocks: Iterable[RowBlock]) -> CountTable:
    """`name` is the table's, and the blocks have all its rows."""
    return CountTable(_entries(file, name, columns, blocks), columns.header, columns.is_declared)


def _entries(
    file: File, name: str, columns: Columns, blocks: Iterable[RowBlock]
) -> Iterator[Entries]:
    if len(columns.counts) > 1:
        raise InputError(
            f"In {name}, {' or '.join(map(columns.name, columns.counts))} could be the "
            "count. Give the list a header that calls one column `word`, and only one `count`."
        )
    counted = columns.name(columns.counts[0]) if columns.counts else "the other columns"
    file.details = f"words in {columns.name(columns.word)}, counts in {counted}"
    if columns.has_years:
        file.details += ", summed over the years"
    total = 0
    for block in blocks:
        block, counts = _counted_rows(file, columns, block.only(block.numbers >= columns.line))
        ngrams = pc.utf8_trim_whitespace(block.column(columns.word))
        if columns.mark:
            ngrams = pc.replace_substring_regex(ngrams, rf"\s*\Q{columns.mark}\E$", "")
        if columns.has_years:
            counts[strings.to_numpy(pc.match_substring_regex(ngrams, _GOOGLE_TAG))] = 0
        above = total + np.cumsum(counts) - counts  # for each row, the sum of all before it
        for row in np.flatnonzero((counts == above) & (counts > 0)).tolist():
            if any(map(_TOTAL.fullmatch, block.row(row))):  # a spreadsheet's last row
                counts[row] = 0
        yield Entries(ngrams, counts)
        total += int(counts.sum())


def _counted_rows(file: File, columns: Columns, block: RowBlock) -> tuple[RowBlock, Array]:
    """The rows that have a word and a count. Others are blank, repeat the header, or are bad."""
    counts = _counts(block.column(columns.counts[0])) if columns.counts else _over_years(block)
    is_counted = (counts != _NO_COUNT) & (block.widths > columns.word)
    for row in np.flatnonzero(~is_counted).tolist():
        cells = [cell.strip() for cell in block.row(row)]
        if any(cells) and cells != columns.header:
            file.bad(int(block.numbers[row]), "expected a word and its count, a whole number")
    return block.only(is_counted), counts[is_counted]


def _counts(cells: Strings) -> Array:
    """Few counts are distinct, and each is read once."""
    distinct, indices = strings.intern(cells)
    counts = map(count_of, distinct.to_pylist())
    return np.array([_NO_COUNT if n is None else n for n in counts], np.int64).take(indices)


def _over_years(block: RowBlock) -> Array:
    """The sum of each row, where every filled cell after the word is `year,count,volumes`.

    `cells` are those after the words, end to end, and `rows` has the row of each.
    """
    cells, sizes = block.after_first()
    cells, rows = pc.utf8_trim_whitespace(cells), owners_of(sizes)
    found = pc.extract_regex(cells, f"^{YEAR_CELL.pattern}$")
    is_year = strings.to_numpy(found.is_valid())
    sums = np.zeros(len(sizes), np.int64)
    np.add.at(sums, rows[is_year], strings.to_numpy(found.drop_null().field(0).cast(pa.int64())))
    has_years, has_others = (
        np.bincount(rows[is_such], minlength=len(sizes)) > 0
        for is_such in (is_year, ~is_year & (strings.lengths(cells) > 0))
    )
    return np.where(has_years & ~has_others, sums, _NO_COUNT)


def unguarded(entries: Entries) -> Entries:
    """Without the apostrophe that our own CSV has before what a spreadsheet would evaluate."""
    ngrams = pc.replace_substring_regex(entries.ngrams, r"^'('*[=+\-@])", r"\1")
    return entries._replace(ngrams=ngrams)

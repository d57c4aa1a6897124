"""Rows in; an Excel workbook out, with numbers as numbers and text that is never a formula."""

import io
import tempfile
from collections.abc import Iterator, Mapping, Sequence
from importlib.util import find_spec
from typing import Any

from ngramprob.core.arrays import slabs
from ngramprob.core.errors import require
from ngramprob.core.files import write_errors
from ngramprob.core.rows import Rows
from ngramprob.core.shell import how_to_install
from ngramprob.core.version import __version__
from ngramprob.core.wording import plain

MOST_ROWS = 2**20 - 1  # under the header
_MOST_CHARACTERS = 32_767
_EXACT = 10**15  # a spreadsheet keeps 15 digits


class Workbook:
    """Takes listings with the same columns, and puts them one under another."""

    def __init__(self) -> None:
        require(
            find_spec("xlsxwriter"), f"Workbooks need XlsxWriter. {how_to_install('documents')}"
        )
        self._listings: list[Rows[Any]] = []
        self._length = 0

    def add(self, rows: Rows[Any]) -> None:
        self._listings.append(rows)
        self._length += len(rows)
        require(
            self._length <= MOST_ROWS,
            f"A sheet holds {MOST_ROWS:,} rows, and this has more. "
            "Ask for fewer with -k, or use --format csv.",
        )

    def finished(self, origin: Mapping[str, str | None]) -> bytes:
        """The file. Its second sheet has what is known of the rows' `origin`."""
        import xlsxwriter

        file, record = io.BytesIO(), {**origin, "version": f"ngramprob {__version__}"}
        with write_errors("the workbook's scratch files"), tempfile.TemporaryDirectory() as folder:
            options = {"constant_memory": True, "tmpdir": folder, "use_zip64": True}
            with xlsxwriter.Workbook(file, options) as book:
                self._fill(book.add_worksheet("Rows"), book.add_format({"bold": True}))
                sheet = book.add_worksheet("Command")
                sheet.set_column(0, 0, 12)
                for row, name in enumerate(filter(record.get, record)):
                    _write_row(sheet, row, [name, plain(record[name])[: _MOST_CHARACTERS // 2]])
        return file.getvalue()

    def _fill(self, sheet: Any, bold: Any) -> None:
        if not self._listings:
            return
        first = self._listings[0]
        for column, field in enumerate(first.fields):
            texts = [text for text in first.column(field, slice(100)) if isinstance(text, str)]
            width = max(map(len, texts), default=8)
            sheet.set_column(column, column, min(max(width, len(field) + 2) + 2, 60))
        sheet.set_row(0, None, bold)
        sheet.freeze_panes(1, 0)
        sheet.autofilter(0, 0, self._length, len(first.fields) - 1)
        _write_row(sheet, 0, first.fields)
        for row, cells in enumerate(self._cells(), 1):
            _write_row(sheet, row, cells)

    def _cells(self) -> Iterator[Sequence[object]]:
        for rows in self._listings:
            for part in slabs(len(rows), rows.slab):
                yield from zip(*(rows.column(field, part) for field in rows.fields), strict=True)


def _write_row(sheet: Any, row: int, cells: Sequence[object]) -> None:
    for column, value in enumerate(cells):
        if isinstance(value, bool):
            sheet.write_boolean(row, column, value)
        elif isinstance(value, int | float) and _is_held(value):
            sheet.write_number(row, column, value)
        elif text := plain(value):
            _write_text(sheet, row, column, text.encode(errors="backslashreplace").decode())


def _is_held(number: float) -> bool:
    """A sheet has no infinity, and would change the last digits of a long identifier."""
    return abs(number) < (_EXACT if isinstance(number, int) else 1e308)


def _write_text(sheet: Any, row: int, column: int, text: str) -> None:
    require(
        len(text) <= _MOST_CHARACTERS,
        f"A cell holds {_MOST_CHARACTERS:,} characters, and one in row {row:,} has {len(text):,}. "
        "Leave its column out with --fields, or use --format csv.",
    )
    if text.startswith("<r>") and text.endswith("</r>"):  # XlsxWriter would take it for its own XML
        sheet.write_rich_string(row, column, text[0], text[1], text[2:])
    else:
        sheet.write_string(row, column, text)

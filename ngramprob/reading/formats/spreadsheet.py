"""Excel and OpenDocument workbooks: every sheet that has the text field is a table."""

import re
from collections.abc import Iterator
from contextlib import nullcontext
from datetime import datetime
from itertools import chain, pairwise
from typing import Any

from ngramprob.core.errors import require
from ngramprob.core.wording import some_of
from ngramprob.reading.contents import Content
from ngramprob.reading.count_entries import counts_of
from ngramprob.reading.count_tables import count_columns
from ngramprob.reading.fields import NoFieldError, text_field
from ngramprob.reading.file import File, NotTextError
from ngramprob.reading.formats.odt import media_type
from ngramprob.reading.keeping import iso_date
from ngramprob.reading.row_blocks import blocks_of
from ngramprob.reading.streams import naming_faults
from ngramprob.reading.tables import Row, Table

_MOST_CELLS = 100_000_000  # empty ones too: the library holds a sheet as a rectangle
_EXTENT = re.compile(rb'<(?:\w+:)?dimension ref="([A-Z]+)(\d+):([A-Z]+)(\d+)"')
# A formula with no value beside it. One whose value is the empty string is marked as a string.
_UNCALCULATED = re.compile(rb'<c(?![^<>]*t="str")[^<>]*><f[^<]*</f>(?:<v ?/>|<v></v>)?</c>')


def fits(file: File) -> bool:
    if not file.start.startswith(b"PK"):
        return file.suffix == ".xls" or "Workbook".encode("utf-16-le") in file.start
    is_excel = any(name.startswith("xl/workbook.") for name in file.zip.namelist())
    return is_excel or "opendocument.spreadsheet" in media_type(file)


def read(file: File) -> Iterator[Content]:
    wanted, others, any_read = text_field(file), {}, False
    for sheet, table in _tables(file):
        if table.shape.has_field(wanted):
            any_read = True
            yield table.records()
        else:
            others[sheet] = table
    if not any_read and others:
        yield _without_text(file, others.pop(next(iter(others))))
    if others:
        file.report.remarks.append(f"Left out of {file.shown}: the sheet {some_of([*others])}.")


def first_table(file: File) -> Table | None:
    """A cell that is merged over several rows gives its value to each."""
    is_excel = not file.start.startswith(b"PK") or bool(_xlsx_sheets(file))
    return next((table for _, table in _tables(file, unmerge=is_excel)), None)


def _without_text(file: File, table: Table) -> Content:
    if columns := count_columns(table.shape, file):
        return counts_of(file, table.name, columns, blocks_of(table.rows(0)))
    try:
        return table.records()
    except NoFieldError:
        if file.in_folder:
            what = f"a spreadsheet with no field {text_field(file)!r}"
            raise NotTextError(file.shown, what) from None
        raise


def _tables(file: File, unmerge: bool = False) -> Iterator[tuple[str, Table]]:
    calamine = file.library("python_calamine", "a spreadsheet")
    _refuse_vast_sheets(file)
    if any(_has_uncalculated_cells(file, sheet) for sheet in _xlsx_sheets(file)):
        file.report.remarks.append(
            f"{file.shown} has formulas that were never calculated, and are read as empty. "
            "Open it in a spreadsheet program, and save it."
        )
    source = file.seekable()
    # Given a path, the library would go by its suffix.
    with (
        naming_faults(f"{file.shown} as a spreadsheet"),
        open(source, "rb") if isinstance(source, str) else nullcontext(source) as opened,
    ):
        workbook = calamine.CalamineWorkbook.from_filelike(opened)
    for name in workbook.sheet_names:
        table = Table(file, _rows(file, workbook, name, unmerge), name)
        if table.shape.head:
            yield name, table


def _xlsx_sheets(file: File) -> list[str]:
    names = file.zip.namelist() if file.start.startswith(b"PK") else []
    return [name for name in names if name.startswith("xl/worksheets/")]


def _has_uncalculated_cells(file: File, sheet: str) -> bool:
    pairs = map(b"".join, pairwise(chain([b""], file.unzipped(sheet))))  # a cell may span two
    return any(b"</f>" in pair and _UNCALCULATED.search(pair) for pair in pairs)


def _refuse_vast_sheets(file: File) -> None:
    for name in _xlsx_sheets(file):
        if extent := _EXTENT.search(next(file.unzipped(name), b"")):
            width = _column_number(extent[3]) - _column_number(extent[1]) + 1
            require(
                width * (int(extent[4]) - int(extent[2]) + 1) <= _MOST_CELLS,
                f"{file.shown} has a sheet of over {_MOST_CELLS:,} cells, out to "
                f"{extent[3].decode()}{int(extent[4])}. Delete stray cells, or save it as CSV.",
            )


def _column_number(letters: bytes) -> int:
    return sum((letter - ord("A") + 1) * 26**place for place, letter in enumerate(letters[::-1]))


def _rows(file: File, workbook: Any, name: str, unmerge: bool) -> Iterator[Row]:
    with naming_faults(f"{file.shown} as a spreadsheet"):
        sheet = workbook.get_sheet_by_name(name, load_merged_cells=unmerge)
        if sheet.start is None:
            return
        (top, left), rows = sheet.start, sheet.to_python()
        for (first, column), (last, _) in sheet.merged_cell_ranges if unmerge else ():
            if first >= top and 0 <= column - left < len(rows[0]):
                for cells in rows[first - top + 1 : last - top + 1]:
                    cells[column - left] = rows[first - top][column - left]
        for number, cells in enumerate(rows, top + 1):
            yield number, [""] * left + [_as_text(cell) for cell in cells]


def _as_text(cell: object) -> str:
    if isinstance(cell, datetime):
        return iso_date(cell)
    if isinstance(cell, bool):
        return str(cell).lower()
    return str(int(cell) if isinstance(cell, float) and cell.is_integer() else cell)

"""A table with a column that names files in; the fields of each source out."""

import os
import posixpath
import re
import unicodedata
from collections import Counter
from collections.abc import Iterator, Sequence
from contextlib import closing
from typing import NamedTuple

from ngramprob.core.errors import InputError, require
from ngramprob.core.files import Path
from ngramprob.core.settings import Settings
from ngramprob.core.wording import counted, some_of
from ngramprob.reading.delimited import layout_of, table_of
from ngramprob.reading.file import File, Job
from ngramprob.reading.formats import json
from ngramprob.reading.keeping import field_values
from ngramprob.reading.options import Reading
from ngramprob.reading.recognition import format_of, module_of
from ngramprob.reading.registry import Format
from ngramprob.reading.report import Report
from ngramprob.reading.sources import (
    COMPRESSION_SUFFIXES,
    Source,
    display_name,
    find_sources,
    is_same_file,
    stem_of,
)
from ngramprob.reading.streams import stored_bytes
from ngramprob.reading.tables import HEAD_ROWS, Row, Table, field_names, width_of

_BINARY_TABLES = ("spreadsheet", "parquet")
_JSON = ("json", "jsonl")
_TEXT_TABLES = ("csv", "text", "counts", "vertical", "tagged")  # a table may look like any of them
# 31.03.2024, 3/31/24, 2024/03/31, 31-Mar-24; 1,5 and 1.200,50 and 1,200.50
_LOCAL_FORM = re.compile(
    r"\d\d?([-./ ])(?:\d\d?|[^\W\d]{3,9})\1(?:\d\d){1,2}(?: \d\d?:.*)?|\d{4}([./])\d\d?\2\d\d?"
    r"|-?\d[\d. ]*,\d[\d.,]*"
)


class Metadata(NamedTuple):
    """Only the files' names show where the header is, and which column has them."""

    source: Source
    rows: list[Row]
    """All that are not empty, with any titles."""
    unit: str
    """What their numbers count."""

    @property
    def name(self) -> str:
        return display_name(self.source.name)

    def is_table(self, source: Source) -> bool:
        """The table may lie among the files that it describes."""
        return source.size == self.source.size and is_same_file(source.path, self.source.path)

    def fields_of(self, sources: Sequence[str], report: Report) -> dict[str, list[str]]:
        """Each column's value for each source. `report` is told of what has no partner."""
        key, files, fitting = self._file_column(sources)
        first = next(row for row in range(1, len(files)) if fitting[files[row]])
        top = _header_among(self.rows[:HEAD_ROWS], first, key)
        names = field_names(self.rows[top][1])
        rows = self._rows_of(files, fitting, top, len(names))
        require(
            rows.keys() >= set(fitting[files[top]]),
            f"{self._place(top)}: this is the row of {files[top]}. Put a header above it.",
        )
        *titles, header = (sum(map(bool, map(str.strip, row))) for _, row in self.rows[: top + 1])
        if max(titles, default=0) >= header:
            report.remarks.append(f"Took the header from {self._place(top)}.")
        if key:
            report.remarks.append(f"Took the files' names from column {key + 1} of {self.name}.")
        self._note_unpaired(sources, rows, files, top, report)
        paired = [self.rows[rows[source]][1] if source in rows else [] for source in sources]
        columns = {}
        for index, name in enumerate(names):
            if index == key:
                continue
            values = field_values([_cell(row, index) for row in paired])
            if name:
                columns[name] = values
            elif any(values):
                report.remarks.append(
                    f"Left out column {index + 1} of {self.name}, which has no header."
                )
        require(columns, f"{self.name} has only one column, so it gives the files no fields.")
        self._note_local_forms(columns, report)
        return columns

    def _place(self, row: int) -> str:
        return f"{self.name}, {self.unit} {self.rows[row][0]}"

    def _file_column(self, sources: Sequence[str]) -> tuple[int, list[str], dict[str, list[str]]]:
        """The first column that names any file; its cells; and the sources that each could mean."""
        for column in range(max(width_of(cells) for _, cells in self.rows)):
            files = [_plain(_cell(cells, column)) for _, cells in self.rows]
            fitting: dict[str, list[str]] = {name: [] for name in files}
            for source in sources:
                for name in fitting.keys() & set(_names_for(source)):
                    fitting[name].append(source)
            if any(fitting[name] for name in files[1:]):
                return column, files, fitting
        last = [cell for cell in self.rows[-1][1] if cell.strip()]
        raise InputError(
            f"{self.name} names none of the files. Its last row has {some_of(last)}, "
            f"and the files are {some_of(sources)}."
        )

    def _rows_of(
        self, files: list[str], fitting: dict[str, list[str]], top: int, width: int
    ) -> dict[str, int]:
        """The row of each source that has one, under a header of this width."""
        rows: dict[str, int] = {}
        for row in range(top + 1, len(files)):
            name, (line, cells) = files[row], self.rows[row]
            found = [source for source in fitting[name] if _plain(source) == name] or fitting[name]
            if not name:
                fault = "this row names no file."
            elif width_of(cells) > width:
                fault = f"{width_of(cells)} fields under a header of {width}."
            elif len(found) > 1:
                fault = (
                    f"{name} could be any of {some_of(found)}. Write it with its folder and suffix."
                )
            elif found and (earlier := rows.setdefault(found[0], row)) != row:
                raise InputError(
                    f"{self.name}, {self.unit}s {self.rows[earlier][0]} and {line}: "
                    f"both name {found[0]}. Keep one of them."
                )
            else:
                continue
            raise InputError(f"{self._place(row)}: {fault}")
        return rows

    def _note_unpaired(
        self,
        sources: Sequence[str],
        rows: dict[str, int],
        files: list[str],
        top: int,
        report: Report,
    ) -> None:
        if unnamed := [source for source in sources if source not in rows]:
            report.remarks.append(
                f"{self.name} has no row for {counted(len(unnamed), 'file')}: {some_of(unnamed)}."
            )
        used = set(rows.values())
        if unused := [name for row, name in enumerate(files) if row > top and row not in used]:
            report.remarks.append(
                f"Found no file for {counted(len(unused), 'row')} of {self.name}: "
                f"{some_of(unused)}."
            )

    def _note_local_forms(self, columns: dict[str, list[str]], report: Report) -> None:
        """01/02/2024 and 1,200 each have two readings, so they stay text."""
        examples = [
            f"{name} ({example})"
            for name, values in columns.items()
            if (example := next(filter(_LOCAL_FORM.fullmatch, dict.fromkeys(values)), None))
        ]
        if examples:
            report.remarks.append(
                f"In {self.name}, these are text, and sort as text: {some_of(examples)}. "
                "For ranges and trends write 2024-03-31 and 1200.5, "
                "or give a workbook with date and number cells."
            )


def _cell(cells: list[str], column: int) -> str:
    return cells[column] if column < len(cells) else ""


def _header_among(rows: list[Row], first: int, key: int) -> int:
    """Of the rows above the `first` that names a file, the one that has most names for fields.

    A title has few cells, and the row of a file that is missing has values that others have too.
    """
    times = Counter(cell for _, cells in rows for cell in enumerate(cells))
    names = [
        sum(times[i, cell] == 1 for i, cell in enumerate(cells) if i != key and cell.strip())
        for _, cells in rows[:first]
    ]
    return names.index(max(names))


def _plain(path: str) -> str:
    path = unicodedata.normalize("NFC", path.strip()).replace("\\", "/")
    return posixpath.normpath(path) if path else ""


def _names_for(source: str) -> Iterator[str]:
    """With any number of the folders above it, and with or without its suffixes."""
    for path in map(_plain, (source, os.path.abspath(source))):
        *folders, name = path.split("/")
        unpacked, suffix = posixpath.splitext(name)
        for form in (name, stem_of(name), unpacked if suffix in COMPRESSION_SUFFIXES else name):
            yield from ("/".join([*folders[first:], form]) for first in range(len(folders) + 1))


def read_metadata(path: Path, encoding: str) -> Metadata:
    require(not os.path.isdir(path), f"{path} is a folder. Give --metadata a table.")
    job = Job(Settings(), Reading(encoding), Report())
    (source,) = find_sources(path, job.report)
    with closing(File(job, source, source.name, stored_bytes(source.path), None)) as file:
        format_ = format_of(file)
        table = _table(file, format_)
        rows = [row for row in table.rows(0) if width_of(row[1])] if table else []
        name = table.name if table else file.shown
        require(len(rows) > 1, f"{name} needs a header, and under it a row for each file.")
        return Metadata(source, rows, "record" if format_.name in _JSON else "line")


def _table(file: File, format_: Format) -> Table | None:
    if format_.name in _JSON:
        return json.first_table(file)
    if format_.name in _BINARY_TABLES:
        table: Table | None = module_of(format_).first_table(file)
        return table
    require(
        format_.name in _TEXT_TABLES,
        f"{file.shown} is {format_.title}. --metadata takes a table or JSON.",
    )
    layout = layout_of(file)
    return table_of(file, layout) if layout.shape.head else None

"""A table whose first column names files in; the fields of each source out."""

import os
import posixpath
import unicodedata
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
from ngramprob.reading.tables import Table, field_names, width_of

_BINARY_TABLES = ("spreadsheet", "parquet")
_JSON = ("json", "jsonl")
_TEXT_TABLES = ("csv", "text", "counts", "vertical", "tagged")  # a table may look like any of them


class Metadata(NamedTuple):
    source: Source
    files: dict[str, int]
    """Each row's name for its file, with the row's number."""
    columns: dict[str, list[str]]
    unit: str
    """What those numbers count."""

    @property
    def name(self) -> str:
        return display_name(self.source.name)

    def is_table(self, source: Source) -> bool:
        """The table may lie among the files that it describes."""
        return source.size == self.source.size and is_same_file(source.path, self.source.path)

    def fields_of(self, sources: Sequence[str], report: Report) -> dict[str, list[str]]:
        """Each column's value for each source. `report` is told of what has no partner."""
        rows = self._rows_of(sources)
        require(
            rows,
            f"The first column of {self.name} names none of the files. It has "
            f"{some_of(list(self.files))}, and the files are {some_of(sources)}.",
        )
        if unnamed := [source for source in sources if source not in rows]:
            report.remarks.append(
                f"{self.name} has no row for {counted(len(unnamed), 'file')}: {some_of(unnamed)}."
            )
        used = set(rows.values())
        if unused := [name for row, name in enumerate(self.files) if row not in used]:
            report.remarks.append(
                f"Found no file for {counted(len(unused), 'row')} of {self.name}: "
                f"{some_of(unused)}."
            )
        return {
            name: [values[rows[source]] if source in rows else "" for source in sources]
            for name, values in self.columns.items()
        }

    def _rows_of(self, sources: Sequence[str]) -> dict[str, int]:
        fitting: dict[str, list[str]] = {name: [] for name in self.files}
        for source in sources:
            for name in fitting.keys() & set(_names_for(source)):
                fitting[name].append(source)
        rows: dict[str, int] = {}
        for row, (name, line) in enumerate(self.files.items()):
            found = [source for source in fitting[name] if _plain(source) == name] or fitting[name]
            require(
                len(found) < 2,
                f"{self.name}, {self.unit} {line}: {name} could be any of {some_of(found)}. "
                "Write it with its folder and suffix.",
            )
            if found and (earlier := rows.setdefault(found[0], row)) != row:
                first = list(self.files.values())[earlier]
                raise _repeated(f"{self.name}, {self.unit}", first, line, found[0])
        return rows


def _repeated(place: str, first: int, second: int, file: str) -> InputError:
    return InputError(f"{place}s {first} and {second}: both name {file}. Keep one of them.")


def _plain(path: str) -> str:
    return posixpath.normpath(unicodedata.normalize("NFC", path.strip()).replace("\\", "/"))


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
        if table is None or len(table.shape.head) < table.shape.top + 2:
            raise InputError(f"{file.shown} needs a header, and under it a row for each file.")
        return _metadata(table, "record" if format_.name in _JSON else "line")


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


def _metadata(table: Table, unit: str) -> Metadata:
    shown, top = table.file.shown, table.shape.top
    names = field_names(table.shape.head[top][1])
    require(any(names[1:]), f"{shown} has only one column, so it gives the files no fields.")
    files: dict[str, int] = {}
    rows = []
    for line, cells in table.rows(top + 1):
        if width := width_of(cells):
            require(cells[0].strip(), f"{shown}, {unit} {line}: the first column names no file.")
            require(
                width <= len(names),
                f"{shown}, line {line}: {width} fields under a header of {len(names)}.",
            )
            if (earlier := files.setdefault(_plain(cells[0]), line)) != line:
                raise _repeated(f"{shown}, {unit}", earlier, line, cells[0])
            rows.append(cells + [""] * (len(names) - len(cells)))
    columns = {
        name: field_values([cells[index] for cells in rows])
        for index, name in enumerate(names)
        if index and name
    }
    return Metadata(table.file.source, files, columns, unit)

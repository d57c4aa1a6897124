"""Parquet: a document for each row. A data set's folders, as in `year=2020`, are columns too."""

import os
from collections.abc import Iterator
from contextlib import contextmanager
from urllib.parse import unquote

import pyarrow.parquet as pq

from ngramprob.reading.arrow import Batches, content_of
from ngramprob.reading.contents import Content
from ngramprob.reading.file import File
from ngramprob.reading.row_blocks import rows_of
from ngramprob.reading.streams import naming_faults
from ngramprob.reading.tables import Table

_NO_PARTITION = "__HIVE_DEFAULT_PARTITION__"


def read(file: File) -> Iterator[Content]:
    with _opened(file) as batches:
        yield content_of(file, batches, _partitions(file.name))


def first_table(file: File) -> Table:
    with _opened(file) as batches:
        return Table(file, list(rows_of(batches.blocks())))


@contextmanager
def _opened(file: File) -> Iterator[Batches]:
    name = f"{file.shown} as Parquet"
    with naming_faults(name):
        parquet = pq.ParquetFile(file.seekable())
    with parquet:
        yield Batches(
            name,
            parquet.schema_arrow,
            lambda columns, size: parquet.iter_batches(size, columns=columns, use_threads=False),
        )


def _partitions(name: str) -> dict[str, str | None]:
    folders = os.path.dirname(os.path.abspath(name)).split(os.sep)
    pairs = [folder.split("=", 1) for folder in folders if "=" in folder]
    return {
        unquote(key): None if value == _NO_PARTITION else unquote(value) for key, value in pairs
    }

"""Writing a model for other programs, as ARPA or as count tables."""

import sys
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from typing import Any, BinaryIO

import numpy as np
from xopen import xopen

from ngramprob.analysis.results import Ngram
from ngramprob.core.arrays import bounds_of, slabs
from ngramprob.core.cells import Cells, join
from ngramprob.core.errors import InputError, require, require_choice
from ngramprob.core.files import Path, refuse_overwrite, replacing
from ngramprob.core.rows import Rows, held_values
from ngramprob.core.settings import EXPORT_KINDS
from ngramprob.corpus.counts import Counts
from ngramprob.lm.arpa.signature import first_bytes, is_arpa
from ngramprob.lm.backoff import Backoff
from ngramprob.lm.cutoffs import Pruned
from ngramprob.output import formats
from ngramprob.reading.sources import COMPRESSION_SUFFIXES, suffix_of
from ngramprob.store.container import is_model
from ngramprob.store.schema import Manifest, Name

_COLUMNS = ("ngram", "count", "probability", "order")
_ALIASES = {".ngp": "model", ".lm": "arpa"}
_SLAB = 1 << 18


def kind_named(output: Path) -> str:
    suffix = suffix_of(str(output))
    return _ALIASES.get(suffix, suffix[1:])


def export_kind(output: Path, kind: str | None, sources: Sequence[Path]) -> str:
    """What to write, as told or as the name says. Raises unless it may be written there."""
    name = str(output)
    if kind:
        require_choice("kind of export", kind, EXPORT_KINDS)
    kind = kind or kind_named(output)
    if kind not in EXPORT_KINDS:
        raise InputError(
            f"The name {name} does not say what to export. End it in .arpa, .tsv, .csv, .parquet "
            "or .ngp, or give --to."
        )
    require(
        kind not in ("model", "parquet") or not name.endswith((*COMPRESSION_SUFFIXES, "-")),
        f"A {kind} file can be neither compressed nor piped. Give -o a plain file name.",
    )
    require(
        not name.startswith("/dev/") or name.startswith("/dev/shm/"),
        "To write to a pipe, give -o - and --to.",
    )
    what = "a model without its text" if kind == "model" else f"an exported {kind} file"
    refuse_overwrite(output, what, _recogniser(kind), sources)
    return kind


def export_arpa(model: Backoff | Pruned, manifest: Manifest, output: Path) -> None:
    from ngramprob.lm.arpa.settings_line import settings_line
    from ngramprob.lm.arpa.writer import arpa_bytes

    with _opened(str(output)) as file:
        file.write(settings_line(manifest))
        for piece in arpa_bytes(model):
            file.write(memoryview(piece))


def export_counts(tables: Counts, orders: Sequence[int], output: Path, kind: str) -> None:
    with _opened(str(output)) as file:
        if kind == "parquet":
            _write_parquet(tables, orders, file)
            return
        file.write(formats.header(_COLUMNS, kind))
        for rows in _count_rows(tables, orders):
            file.writelines(formats.render(rows, _COLUMNS, kind))


def _recogniser(kind: str) -> Callable[[Path], bool]:
    if kind in ("tsv", "csv"):
        return lambda path: first_bytes(path).startswith(formats.header(_COLUMNS, kind))
    return {"model": _is_bare_model, "arpa": is_arpa, "parquet": _is_count_parquet}[kind]


def _is_bare_model(path: Path) -> bool:
    """A model that holds its text is not an earlier export, and replacing it would lose that."""
    return is_model(path) and f'"{Name.STREAM}":'.encode() not in first_bytes(path)


def _is_count_parquet(path: Path) -> bool:
    import pyarrow.parquet as pq

    try:
        return tuple(pq.read_schema(path).names) == _COLUMNS
    except OSError, ValueError:
        return False


@contextmanager
def _opened(name: str) -> Iterator[BinaryIO]:
    if name == "-":
        yield sys.stdout.buffer
        return
    compression: Any = name.rpartition(".")[2] if name.endswith(COMPRESSION_SUFFIXES) else None
    with replacing(name) as file:
        if compression is None:
            yield file
        else:
            with xopen(file, "wb", threads=0, format=compression) as compressed:
                yield compressed


def _count_rows(tables: Counts, orders: Sequence[int]) -> Iterator[Rows[Ngram]]:
    """Every n-gram, markers included, by order and then by token."""
    for k in orders:
        for part in slabs(tables.trie.sizes[k], _SLAB):
            nodes = np.flatnonzero(tables.of(k)[part]) + part.start
            counts = tables.of(k)[nodes].astype(np.int64)
            ngrams = tables.vocabulary.phrases(tables.trie.ngrams(k, nodes))
            values = (ngrams, counts, counts / tables.tokens, np.full(len(nodes), k))
            yield Rows(Ngram, len(nodes), dict(zip(_COLUMNS, values, strict=True)))


def _write_parquet(tables: Counts, orders: Sequence[int], file: BinaryIO) -> None:
    import pyarrow as pa
    import pyarrow.parquet as pq

    from ngramprob.core import strings

    def arrow(values: Any) -> Any:
        if isinstance(values, Cells):
            return strings.cut(join(values).data, bounds_of(values.sizes))
        return strings.to_arrow(values)

    types = (pa.string(), pa.int64(), pa.float64(), pa.int8())
    schema = pa.schema(zip(_COLUMNS, types, strict=True))
    with pq.ParquetWriter(file, schema, use_dictionary=list(_COLUMNS[1:])) as writer:
        for rows in _count_rows(tables, orders):
            columns = [arrow(held_values(rows, name)) for name in _COLUMNS]
            writer.write_table(pa.table(columns, schema=schema))

"""The documents of a corpus: where each lies in the stream and the text, and what it is called."""

import os
import unicodedata
from collections import Counter
from collections.abc import Callable, Iterable
from functools import cached_property

import numpy as np

from ngramprob.core.arrays import Array, factorize
from ngramprob.core.cells import Cells
from ngramprob.core.errors import InputError
from ngramprob.core.rows import Column
from ngramprob.core.settings import as_words
from ngramprob.corpus.fields import Field, near, sorted_names
from ngramprob.corpus.vocabulary import StringTable
from ngramprob.reading.registry import KNOWN_SUFFIXES
from ngramprob.reading.sources import stem_of, suffix_of
from ngramprob.store.schema import DocumentArrays, TextArrays


class Documents:
    def __init__(self, arrays: TextArrays, label_by: str | None) -> None:
        self.columns = arrays.documents
        self.sources = StringTable(*arrays.sources)
        self.given_labels = StringTable(*arrays.labels)
        self._label_by, self._fields = label_by, arrays.fields
        self._decoded: dict[str, Field] = {}

    def __len__(self) -> int:
        return len(self.columns.starts)

    @cached_property
    def starts(self) -> Array:
        return self.columns.starts.astype(np.int64)

    def holding(self, positions: Array) -> Array:
        """The document of each stream position."""
        return np.asarray(self.starts.searchsorted(positions, "right") - 1)

    def tally(self, positions: Array) -> Array:
        """How many of some sorted positions each document has."""
        return np.diff(positions.searchsorted(self.starts), append=len(positions))

    @property
    def field_names(self) -> list[str]:
        """Those that were stored. Every document also has a `source` and a `label`."""
        return list(self._fields)

    def field(self, name: str) -> Field:
        """By its name in any letter case."""
        known = [*self.field_names, "source", "label"]
        alike = [name] if name in known else [k for k in known if k.casefold() == name.casefold()]
        if not alike:
            hint = "" if self.field_names else " To store others, count with --keep or --metadata."
            raise InputError(f"There is no field {name!r}. {near(name, known)}{hint}")
        if alike[0] not in self._decoded:
            self._decoded[alike[0]] = self._field(alike[0])
        return self._decoded[alike[0]]

    def field_columns(
        self, names: Iterable[str], documents: Callable[[slice], Array], taken: Iterable[str]
    ) -> dict[str, Column]:
        """Columns of some rows' documents. One whose name is `taken` gets `document_` before it."""

        def column(field: Field) -> Column:
            return lambda part: field.cells(documents(part))

        chosen, own = [self.field(name) for name in as_words(names, ",")], {*taken, "fields"}
        return {f"document_{f.name}" if f.name in own else f.name: column(f) for f in chosen}

    def _field(self, name: str) -> Field:
        if name in self._fields:
            values, codes = self._fields[name]
            return Field(name, StringTable(*values).all(), codes)
        if name == "source":
            return Field(name, self.sources.all(), self.columns.sources)
        return Field(name, *self.labels)

    def source_names(self, documents: Array) -> Cells:
        return self.sources.cells(self.columns.sources[documents])

    def names(self, documents: Array) -> list[str]:
        """A document's source, and its line where that source holds several."""
        sources, lines = self.columns.sources, self.columns.lines[documents].tolist()
        shared = (np.bincount(sources)[sources[documents]] > 1).tolist()
        return [
            f"{name}:{line}" if is_shared else name
            for name, line, is_shared in zip(
                self.source_names(documents).tolist(), lines, shared, strict=True
            )
        ]

    @cached_property
    def label_by(self) -> str:
        """As given, or else by folder if there are several."""
        if self._label_by:
            return self._label_by
        folders = map(os.path.dirname, self.sources.all())
        first = next(folders)
        return "folder" if any(folder != first for folder in folders) else "file"

    @cached_property
    def labels(self) -> tuple[list[str], Array]:
        """The labels in sorted order, and each document's index among them.

        They are derived here and not stored, so that merged shards equal a joint count.
        """
        given = self.columns.labels.astype(np.int64)
        names = default_labels(self.sources.all(), self.label_by)
        names += self.given_labels.all()
        indices = np.where(given > 0, len(self.sources) + given - 1, self.columns.sources)
        return sorted_names(names, indices)


class SomeDocuments(Documents):
    """Those at the indices `origins` of a model's own. They keep their names and labels."""

    def __init__(self, stored: Documents, origins: Array, starts: Array) -> None:
        self._stored, self._origins = stored, origins
        columns = DocumentArrays._make(column[origins] for column in stored.columns)
        in_use, sources = factorize(columns.sources)
        self.columns = columns._replace(starts=starts, sources=sources)
        self.sources, self.given_labels = stored.sources.only(in_use), stored.given_labels
        self._fields, self._decoded = stored._fields, {}

    def names(self, documents: Array) -> list[str]:
        return self._stored.names(self._origins[documents])

    @cached_property
    def label_by(self) -> str:
        return self._stored.label_by

    @cached_property
    def labels(self) -> tuple[list[str], Array]:
        names, indices = self._stored.labels
        return sorted_names(names, indices[self._origins])

    def _field(self, name: str) -> Field:
        return self._stored.field(name).only(self._origins)


def default_labels(sources: list[str], label_by: str) -> list[str]:
    """Each source's folder, or its stem. A suffix that is no format's stays where it tells files
    apart, as in `reviews.pos` and `reviews.neg`."""
    if label_by == "folder":
        names = [os.path.basename(os.path.dirname(source)) or os.curdir for source in sources]
    else:
        stems, kinds = [stem_of(source) for source in sources], list(map(_kind, sources))
        shared = Counter(stem for stem, _ in set(zip(stems, kinds, strict=True)))
        names = [s + kind if shared[s] > 1 else s for s, kind in zip(stems, kinds, strict=True)]
    return [unicodedata.normalize("NFC", name) for name in names]


def _kind(source: str) -> str:
    suffix = suffix_of(source)
    return "" if suffix in KNOWN_SUFFIXES else suffix

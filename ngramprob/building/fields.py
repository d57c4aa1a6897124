"""The fields of some documents at a time in; a coded column for each field out."""

from collections.abc import Iterator, Sequence

import numpy as np
import pyarrow.compute as pc

from ngramprob.core import strings
from ngramprob.core.arrays import Array, narrow
from ngramprob.core.errors import require
from ngramprob.core.strings import Strings
from ngramprob.reading.fields import folded, label_of
from ngramprob.reading.limits import MOST_FIELDS
from ngramprob.store.schema import Coded, StringArrays


def as_strings(values: Sequence[str]) -> Strings:
    return strings.from_lines("\n".join([*values, ""]).encode(errors="replace"))


class FieldsBuilder:
    """Names that differ only in case are one field, spelled as it first was."""

    def __init__(self) -> None:
        self._names: dict[str, str] = {}
        self._pieces: dict[str, list[tuple[int, Strings]]] = {}

    def __contains__(self, name: str) -> bool:
        return folded(label_of(name)) in self._names

    def add(self, name: str, first: int, values: Strings) -> None:
        """Values for the documents from `first` on. Any but "" replaces an earlier one."""
        if len(strings.uncut(values)[0]):
            name = label_of(name).lstrip("\ufeff").encode(errors="replace").decode()
            self._names.setdefault(folded(name), name)
            self._pieces.setdefault(folded(name), []).append((first, values))
            require(len(self._names) <= MOST_FIELDS, f"A model holds up to {MOST_FIELDS} fields.")

    def columns(self, documents: int) -> Iterator[tuple[str, Coded]]:
        """In the order of their names, so that merged shards equal a joint count."""
        for key in sorted(self._names):
            yield self._names[key], _coded(self._pieces.pop(key), documents)


def _coded(pieces: list[tuple[int, Strings]], documents: int) -> Coded:
    values = strings.concatenate([strings.from_list([""]), *(values for _, values in pieces)])
    choices, offset = np.zeros(documents, np.int64), 1  # each document's index in `values`
    for first, piece in pieces:
        filled = np.flatnonzero(strings.lengths(piece))
        choices[first + filled] = offset + filled
        offset += len(piece)
    distinct, indices = strings.intern(strings.take(values, choices))
    ranked: Array = strings.to_numpy(pc.sort_indices(distinct)).astype(np.int64)
    ranks = np.empty_like(ranked)
    ranks[ranked] = np.arange(len(ranked))
    return Coded(
        StringArrays(*strings.uncut(strings.take(distinct, ranked))), narrow(ranks[indices])
    )

"""Blocks in; the same blocks out, once all of their documents' words are known.

Whether a word broken at a line end loses its hyphen can depend on any block of its document. So a
block with such a word waits for the document's end, and so do the blocks after it.
"""

import pickle
from collections.abc import Iterable, Iterator
from typing import IO, TYPE_CHECKING, Any, NamedTuple, Protocol

import numpy as np

from ngramprob.core.arrays import Array

if TYPE_CHECKING:
    from ngramprob.core.strings import Strings


class Part(NamedTuple):
    """What a block holds of a document that reaches beyond it."""

    words: Strings
    """The distinct words of this part."""
    places: Array
    """Where the block's ids have a broken word that this part has nowhere whole."""
    closed: Strings
    """Each of those without its hyphen."""
    closed_ids: Array


class LooseEnds(NamedTuple):
    first: Part
    """Of the document that began before the block."""
    last: Part | None
    """Of the document that goes on after it, unless that is the same one."""


class Change(NamedTuple):
    """What is to be done to a block's ids: `ids[places] = new_ids`."""

    places: Array
    new_ids: Array


class Queue(Protocol):
    """Where blocks wait. A list will do."""

    def append(self, item: Any, /) -> None: ...
    def __iter__(self) -> Iterator[Any]: ...
    def clear(self) -> None: ...


class FileQueue:
    """A queue that is pickled into a file of this process's own."""

    def __init__(self, file: IO[bytes]) -> None:
        self._file, self._size = file, 0

    def append(self, item: object) -> None:
        pickle.dump(item, self._file, pickle.HIGHEST_PROTOCOL)
        self._size += 1

    def __iter__(self) -> Iterator[Any]:
        self._file.seek(0)
        return (pickle.load(self._file) for _ in range(self._size))

    def clear(self) -> None:
        self._file.seek(0)
        self._size = 0


def mend[Item](
    blocks: Iterable[tuple[Item, LooseEnds | None]], waiting: Queue
) -> Iterator[tuple[Item, list[Change]]]:
    """Give each block with the changes to its ids."""
    document = _Document()
    for block, ends in blocks:
        if ends is None:
            yield block, []
            continue
        part, changes = ends.first, []
        document.add(part)
        if ends.last is not None:
            found = document.found()
            for earlier, earlier_changes, earlier_part in waiting:
                yield earlier, earlier_changes + _changes(earlier_part, found)
            waiting.clear()
            changes, part, document = _changes(part, found), ends.last, _Document()
            document.add(part)
        if document.has_doubts:
            waiting.append((block, changes, part._replace(words=None)))
        else:
            yield block, changes


def _changes(part: Part, found: set[str]) -> list[Change]:
    if not found:
        return []
    is_found = np.array([word in found for word in part.closed.to_pylist()], bool)
    return [Change(part.places[is_found], part.closed_ids[is_found])]


class _Document:
    """The words of a document so far, and the broken ones that are in doubt."""

    def __init__(self) -> None:
        self._words: list[Strings] = []
        self._doubts: list[Strings] = []

    @property
    def has_doubts(self) -> bool:
        return bool(self._doubts)

    def add(self, part: Part) -> None:
        from ngramprob.core import strings

        self._words.append(part.words)
        if len(part.closed):
            self._doubts.append(part.closed)
        # Repeats are dropped whenever they might be most of what is held.
        if sum(map(len, self._words)) > max(3 * len(self._words[0]), 1 << 20):
            self._words = [strings.concatenate(self._words).unique()]

    def found(self) -> set[str]:
        """The words in doubt that the document has, in some letter case."""
        if not self._doubts:
            return set()
        import pyarrow.compute as pc

        from ngramprob.core import strings

        doubts = strings.concatenate(self._doubts).unique()
        wanted, words = pc.utf8_lower(doubts), pc.utf8_lower(strings.concatenate(self._words))
        present = words.filter(pc.is_in(words, wanted))
        return set(doubts.filter(pc.is_in(wanted, present)).to_pylist())

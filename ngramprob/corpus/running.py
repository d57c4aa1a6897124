"""A Text in; its tokens out as they are compared for overlap: codes, with no sentence markers.

Tokens that count as equal have one *code*. A BREAK stands before each document and after the last.
A *place* is an index into these codes, as a *position* is into the stream.
"""

from collections.abc import Iterator
from functools import cached_property
from typing import NamedTuple

import numpy as np

from ngramprob.core.arrays import Array, slabs, sort_with_origins
from ngramprob.core.paging import release
from ngramprob.corpus.stop_words import Hiding
from ngramprob.corpus.text import Text
from ngramprob.corpus.vocabulary import MISSING, Vocabulary, lowercase_all

BREAK = 0  # equals nothing, not even itself
_SKIPPED = -1
_SLAB = 1 << 20


class Likeness(NamedTuple):
    """What two runs of tokens may differ in."""

    ignore_case: bool = False
    punctuation: bool = True
    """Whether it is compared. If not, the words to either side of it are neighbours."""


class Running:
    def __init__(self, text: Text, codes: Array) -> None:
        """`codes` has one for each id of the text's vocabulary."""
        self.text, self.codes = text, codes
        self._breaks = np.append(text.documents.starts, len(text.stream.ids) - 1)
        self._breaks.sort()  # empty documents at the end start after the last marker

    def _coded(self) -> Iterator[tuple[int, Array]]:
        """The stream slab by slab: its first position, and a code or _SKIPPED for each one."""
        ids = self.text.stream.ids
        for part in slabs(len(ids), _SLAB):
            codes = self.codes.take(ids[part])
            breaks = self._breaks[slice(*self._breaks.searchsorted([part.start, part.stop]))]
            codes[breaks - part.start] = BREAK
            release(ids)
            yield part.start, codes

    def parts(self) -> Iterator[Array]:
        """The codes, end to end."""
        return (codes[codes != _SKIPPED] for _, codes in self._coded())

    def blocks(self, n: int) -> Iterator[tuple[int, Array]]:
        """Blocks and their first places. Every window of n codes lies whole in exactly one."""
        first, carried = 0, self.codes[:0]
        for part in self.parts():
            block = np.concatenate([carried, part])
            yield first, block
            windows = max(len(block) - n + 1, 0)
            first, carried = first + windows, block[windows:]

    def positions(self, places: Array) -> Array:
        """Where some places are in the stream."""
        ordered, origins = sort_with_origins(places)
        positions, first = np.empty(len(places), np.int64), 0
        for start, codes in self._coded():
            kept = np.flatnonzero(codes != _SKIPPED)
            here = slice(*ordered.searchsorted([first, first + len(kept)]))
            positions[origins[here]] = start + kept[ordered[here] - first]
            first += len(kept)
            if here.stop == len(places):
                break
        return positions

    def places(self, positions: Array) -> Array:
        """For each of some sorted positions, the first place that lies at it or after it."""
        places = np.zeros(len(positions), np.int64)
        first = 0
        for start, codes in self._coded():
            kept = start + np.flatnonzero(codes != _SKIPPED)
            here = slice(*positions.searchsorted([start, start + len(codes)]))
            places[here] = first + kept.searchsorted(positions[here])
            first += len(kept)
        places[positions >= len(self.text.stream.ids)] = first
        return places

    @cached_property
    def sizes(self) -> Array:
        """How many of each document's tokens are compared."""
        is_compared = self.codes.take(self.text.stream.ids) != _SKIPPED
        return self.text.documents.tally(np.flatnonzero(is_compared))


def running(text: Text, likeness: Likeness) -> Running:
    vocabulary = text.vocabulary
    codes = np.arange(1, len(vocabulary) + 1, dtype=np.min_scalar_type(-len(vocabulary) - 1))
    if likeness.ignore_case:
        forms = lowercase_all(vocabulary.all())
        code_of = dict(zip(forms, codes.tolist(), strict=True))
        codes[:] = list(map(code_of.__getitem__, forms))
    return Running(text, _skipping(codes, vocabulary, likeness))


def running_beside(text: Text, corpus: Running, likeness: Likeness) -> Running:
    """Another text in the codes of a corpus. A word that the corpus lacks is a BREAK."""
    known, words = corpus.text.vocabulary, text.vocabulary.all()
    if corpus.text.manifest.fixed_vocabulary:  # as counting it would have done
        ids = np.array(known.ids_of_all(words))
        return Running(text, corpus.codes.take(np.where(ids == MISSING, known.unk, ids)))
    if likeness.ignore_case:
        id_of = {form: id_ for id_, form in enumerate(lowercase_all(known.all()))}
        ids = np.array([id_of.get(form, MISSING) for form in lowercase_all(words)])
    else:
        ids = np.array(known.ids_of_all(words))
    codes = corpus.codes.take(ids)
    codes[ids == MISSING] = BREAK
    return Running(text, _skipping(codes, text.vocabulary, likeness))


def _skipping(codes: Array, vocabulary: Vocabulary, likeness: Likeness) -> Array:
    codes[~Hiding(not likeness.punctuation, frozenset()).shown(vocabulary)] = _SKIPPED
    return codes

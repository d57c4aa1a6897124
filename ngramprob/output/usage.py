"""Many phrases in; what follows each, and a sample of its lines, out of one pass over the text.

The answers are those of `next` and of `kwic --sample`, which would take a pass for each phrase.
"""

from collections.abc import Iterator, Sequence
from itertools import pairwise
from typing import NamedTuple

import numpy as np

from ngramprob.analysis.concordance import Concordance, Context, concordance, sampled
from ngramprob.analysis.probability import likeliest_counted
from ngramprob.analysis.results import Neighbour
from ngramprob.core.arrays import Array, bounds_of, slabs, sort_with_origins, tally
from ngramprob.core.parallel import map_on_threads
from ngramprob.core.rows import Column, Rows, answering
from ngramprob.corpus.matching import Spans
from ngramprob.corpus.stream import Phrases, Stream
from ngramprob.corpus.text import Text

_SLAB = 1 << 21
_CONTEXT = Context(50, is_spaced=True)


class Usage(NamedTuple):
    following: Rows[Neighbour]
    lines: Rows[Concordance]


class _Found(NamedTuple):
    """Of one phrase, in some of the text."""

    words: Array
    """The ids that follow it."""
    counts: Array
    sample: Array
    """Some of its positions."""


def usages(text: Text, phrases: Sequence[str], limit: int, seed: int) -> Iterator[Usage]:
    """The phrases occur, and have spaces between their tokens. `limit` is for both listings."""
    if not phrases:
        return
    ids = [text.vocabulary.ids_of_all(phrase.split(" ")) for phrase in phrases]
    found = _found(text.stream, ids, limit, seed)
    sizes = np.array([len(own.sample) for own in found])
    starts = np.concatenate([own.sample for own in found])
    spans = Spans(starts, starts + np.repeat(list(map(len, ids)), sizes))
    lines = concordance(text, spans, _CONTEXT, (), len(starts))
    columns = {field: lines.column(field) for field in lines.fields}
    for phrase, own, (first, stop) in zip(phrases, found, pairwise(bounds_of(sizes)), strict=True):
        some: dict[str, Column] = {field: cells[first:stop] for field, cells in columns.items()}
        rows = Rows(Concordance, len(own.sample), some, int(own.counts.sum()))
        rows = answering(rows, context=_CONTEXT, sources=len(text.documents.sources))
        yield Usage(_following(text, phrase, own, limit), rows)


def _following(text: Text, phrase: str, found: _Found, limit: int) -> Rows[Neighbour]:
    words, estimates, possible = likeliest_counted(found.words, found.counts, limit)
    columns: dict[str, Column] = {
        "word": [text.vocabulary[word] for word in words.tolist()],
        "count": estimates.counts,
        "total": estimates.totals,
        "probability": estimates.probabilities,
        "context": [phrase] * len(words),
    }
    return Rows(Neighbour, len(words), columns, possible)


def _found(stream: Stream, phrases: list[list[int]], size: int, seed: int) -> list[_Found]:
    """Slab by slab, so that the memory does not grow with the text.

    A position's chance depends on it alone, so the sample of the slabs' samples is the whole's.
    """
    wanted, longest = Phrases.of(phrases), max(map(len, phrases))

    def within(part: slice) -> list[_Found]:
        piece = Stream(stream.ids[part.start : part.stop + longest], stream.vocabulary)
        matches = piece.match(wanted)
        is_own = matches.positions < part.stop - part.start
        kinds, origins = sort_with_origins(matches.found[is_own])
        positions = matches.positions[is_own].take(origins) + part.start
        found = []
        for ids, kind in zip(phrases, matches.kinds, strict=True):
            own = positions[slice(*kinds.searchsorted([kind, kind + 1]))]
            found.append(_Found(*tally(stream.at(own + len(ids))), own[sampled(own, size, seed)]))
        return found

    def together(*parts: _Found) -> _Found:
        words, counts, sample = map(np.concatenate, zip(*parts, strict=True))
        distinct, places = np.unique(words, return_inverse=True)
        sums = np.bincount(places, counts).astype(np.int64)
        return _Found(distinct, sums, sample[sampled(sample, size, seed)])

    pieces = map_on_threads(within, slabs(len(stream.ids), _SLAB))
    found = next(pieces)
    for piece in pieces:
        found = list(map(together, found, piece, strict=True))
    return found

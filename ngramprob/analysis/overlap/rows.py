"""The rows that `overlap` answers with, and where their passages stand as they were written."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple

import numpy as np

from ngramprob.analysis.overlap.pairs import Parting, Sums
from ngramprob.analysis.overlap.repeats import Repeated
from ngramprob.analysis.overlap.shared import Stretches
from ngramprob.analysis.parts import Division
from ngramprob.core.arrays import Array, best_first, ratio, run_heads, slabs, sort_with_origins
from ngramprob.core.cells import Cells
from ngramprob.core.paging import release
from ngramprob.core.rows import SLAB, Answer, Column, Rows
from ngramprob.corpus.excerpts import Excerpts
from ngramprob.corpus.running import Running

_SLAB_TOKENS = 1 << 22
_LEAST_ROWS = 16


@dataclass(frozen=True)
class Overlap(Answer):
    """How much of one document the corpus has."""

    source: str
    line: int
    tokens: int
    covered: int
    """The tokens that lie in a run of at least n that the corpus has too."""
    share: float | None
    longest: int
    """The tokens of the longest such run; 0 if there is none."""
    match_source: str | None
    match_line: int | None
    fields: dict[str, str | float | None] | None = None
    """The document's fields that were asked for. Each is a column of its own."""


@dataclass(frozen=True)
class SharedPassage(Answer):
    tokens: int
    count: int
    """How often the corpus has it."""
    source: str
    line: int
    match_source: str
    match_line: int
    text: str
    """As it is written at `source`."""
    fields: dict[str, str | float | None] | None = None
    """Those that were asked for, of the document at `source`. Each is a column of its own."""


@dataclass(frozen=True)
class SharingPair(Answer):
    """Two documents, or two groups of them."""

    tokens: int
    """Those of `source` that lie in a passage that `match_source` has too."""
    count: int
    """How many passages both have."""
    source: str
    match_source: str


class _Places:
    """Some places of a text, of which nothing is looked up until it is wanted."""

    def __init__(self, running: Running, places: Array) -> None:
        self._running, self._places, self._stored = running, places, running.text.stored
        self.excerpts = Excerpts(self._stored)

    @cached_property
    def positions(self) -> Array:
        """In the stored text."""
        return self._running.text.in_stored(self._running.positions(self._places))

    @cached_property
    def documents(self) -> Array:
        return self._stored.documents.holding(self.positions)

    @cached_property
    def lines(self) -> Array:
        return self.excerpts.lines(self.excerpts.chunk_starts(self.positions), self.documents)

    @cached_property
    def spans(self) -> Array:
        """The first byte of each token, and under those the byte after each."""
        spans = np.empty((2, len(self._places)), np.int64)
        for part in slabs(len(self._places), SLAB):
            spans[:, part] = self.excerpts.spans(self.positions[part])
            release(self._stored.written)
            release(self._stored.offsets.places)
        return spans

    def sources(self, part: slice) -> Cells:
        return self._stored.documents.source_names(self.documents[part])


def document_rows(
    other: Running, corpus: Running, found: Stretches, fields: Sequence[str]
) -> Rows[Overlap]:
    documents, tokens = other.text.documents, other.sizes
    owners, stops = documents.holding(other.positions(found.starts)), found.starts + found.sizes
    # No stretch holds another, so each adds what lies past the one before it.
    added = stops - np.maximum(found.starts, np.append(0, stops)[:-1])
    covered = np.bincount(owners, added, len(documents)).astype(np.int64)
    ranking = np.lexsort((-found.sizes, owners))
    best = ranking[run_heads(owners[ranking])]
    longest = np.zeros(len(documents), np.int64)
    longest[owners[best]] = found.sizes[best]

    matches = _Places(corpus, found.matches[best])
    sources, lines = np.full((2, len(documents)), None)
    sources[owners[best]], lines[owners[best]] = (
        matches.sources(slice(None)).tolist(),
        matches.lines,
    )
    everyone = np.arange(len(documents))
    columns: dict[str, Column] = {
        "source": documents.source_names(everyone),
        "line": np.maximum(documents.columns.lines, 1).astype(np.int64),
        "tokens": tokens,
        "covered": covered,
        "share": ratio(covered, tokens),
        "longest": longest,
        "match_source": sources.tolist(),
        "match_line": lines.tolist(),
    }
    columns |= documents.field_columns(fields, lambda part: everyone[part], columns)
    return Rows(Overlap, len(documents), columns)


class Listing(NamedTuple):
    """Passages in any order, each with its first place and that of its match."""

    tokens: Array
    counts: Array
    starts: Array
    matches: Array

    @classmethod
    def of_shared(cls, found: Stretches) -> Listing:
        kinds, origins = sort_with_origins(found.kinds)
        columns = found.sizes, found.counts, found.starts, found.matches
        return cls._make(column[origins[run_heads(kinds)]] for column in columns)

    @classmethod
    def of_repeated(cls, partitions: Iterable[Repeated], parting: Parting | None) -> Listing:
        """With a parting, a match lies in another part, and passages without one are left out."""

        def listed(passages: Repeated) -> Array:
            groups = passages.starts
            matches = parting.elsewhere(passages) if parting else groups.seconds
            columns = np.array([passages.tokens, groups.sizes, groups.firsts, matches])
            return np.asarray(columns[:, matches >= 0])

        return cls._make(np.hstack(list(map(listed, partitions))))


def passage_rows(
    listing: Listing, own: Running, corpus: Running, fields: Sequence[str], limit: int | None
) -> Rows[SharedPassage]:
    """The longest first. `own` is the text in which they start, which may be the corpus."""
    ranking = np.lexsort((listing.starts, -listing.tokens))[: limit or None]
    tokens, counts, starts, matches = (column[ranking] for column in listing)
    firsts, lasts = _Places(own, starts), _Places(own, starts + tokens - 1)
    seconds, excerpts = _Places(corpus, matches), firsts.excerpts

    def text(part: slice) -> Cells:
        cells = excerpts.between(firsts.spans[0, part], lasts.spans[1, part])
        release(own.text.stored.written)
        return cells

    columns: dict[str, Column] = {
        "tokens": tokens,
        "count": counts,
        "source": firsts.sources,
        "line": lambda part: firsts.lines[part],
        "match_source": seconds.sources,
        "match_line": lambda part: seconds.lines[part],
        "text": text,
    }
    documents = own.text.stored.documents
    columns |= documents.field_columns(fields, lambda part: firsts.documents[part], columns)
    fitting = int(np.count_nonzero(np.cumsum(tokens) <= _SLAB_TOKENS))
    slab = min(max(fitting, _LEAST_ROWS), SLAB)
    return Rows(SharedPassage, len(tokens), columns, len(listing.tokens), slab)


def pair_rows(sums: Sums, division: Division, limit: int | None) -> Rows[SharingPair]:
    """Those that share the most first."""
    best = best_first(sums.tokens, limit)
    columns: dict[str, Column] = {
        "tokens": sums.tokens[best],
        "count": sums.passages[best],
        "source": lambda part: division.names(sums.parts[best[part]]),
        "match_source": lambda part: division.names(sums.partners[best[part]]),
    }
    return Rows(SharingPair, len(best), columns, len(sums.tokens))

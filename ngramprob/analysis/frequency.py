"""The most frequent n-grams, from the tables or the text, and the most frequent matches."""

from collections.abc import Callable
from functools import cache
from typing import NamedTuple

import numpy as np

from ngramprob.analysis.parts import (
    Division,
    best_within,
    documents_with,
    documents_with_ngrams,
    undivided,
)
from ngramprob.analysis.results import Ngram
from ngramprob.core.arrays import Array, best_first, bounds_of, ranges, tally
from ngramprob.core.cells import Cells
from ngramprob.core.rows import Column, Rows
from ngramprob.corpus.counts import Counts
from ngramprob.corpus.matching import Spans
from ngramprob.corpus.text import Text
from ngramprob.corpus.vocabulary import Vocabulary


class Found(NamedTuple):
    """The distinct phrases of each part, sorted by part and then by token."""

    parts: Array
    counts: Array
    phrases: Callable[[Array], Cells]
    """The words of some of them."""
    documents: Callable[[Array, Division | None], Array]
    """In how many documents some of them stand: within their part, or else in all."""


def in_tables(tables: Counts, text: Text | None, n: int, shown: Array, min_count: int) -> Found:
    """The text, if it is given, tells how many documents have each n-gram."""
    nodes, counts = tables.made_of(n, shown, min_count)

    def ngrams(chosen: Array) -> Array:
        return tables.trie.ngrams(n, nodes[chosen])

    return _of_ngrams(tables.vocabulary, text, np.broadcast_to(0, len(nodes)), counts, ngrams)


def in_windows(text: Text, n: int, shown: Array, division: Division | None) -> Found:
    positions = text.stream.windows(n, shown)
    groups = text.stream.group(positions, n, division.holding(positions) if division else None)
    return _of_ngrams(text.vocabulary, text, groups.parts, groups.counts, groups.ngrams.__getitem__)


def _of_ngrams(
    vocabulary: Vocabulary,
    text: Text | None,
    parts: Array,
    counts: Array,
    ngrams: Callable[[Array], Array],
) -> Found:
    def documents(chosen: Array, division: Division | None) -> Array:
        if text is None:
            return np.full(len(chosen), np.nan)
        return documents_with_ngrams(text, ngrams(chosen), *_scope(text, division, parts[chosen]))

    return Found(parts, counts, lambda chosen: vocabulary.phrases(ngrams(chosen)), documents)


def in_spans(text: Text, spans: Spans, shown: Array, division: Division | None) -> Found:
    """Those of some matches that have only shown words."""
    stream, (starts, stops) = text.stream, spans
    if not shown.all():
        starts, stops = spans.only(_are_shown(text, spans, shown))
    kinds, size = stream.kinds_of(starts, stops), max(len(starts), 1)
    examples = np.empty(size, np.int64)  # a match of each kind
    examples[kinds] = np.arange(len(kinds))
    cells, counts = tally(division.holding(starts) * size + kinds if division else kinds)
    parts, row_kinds = np.divmod(cells, size)

    def phrases(chosen: Array) -> Cells:
        matches = examples[row_kinds[chosen]]
        return stream.phrases(starts[matches], stops[matches])

    def documents(chosen: Array, division: Division | None) -> Array:
        is_wanted = np.zeros(size, bool)
        is_wanted[row_kinds[chosen]] = True
        matches, (own, owners) = is_wanted[kinds], _scope(text, division, parts[chosen])
        return documents_with(
            text, kinds[matches], starts[matches], owners, (row_kinds[chosen], own)
        )

    return Found(parts, counts, phrases, documents)


def _are_shown(text: Text, spans: Spans, shown: Array) -> Array:
    """Whether each match has only shown words: over it, the running count of others stays level."""
    starts, stops = spans
    hidden_before = bounds_of(~shown.take(text.stream.ids.take(ranges(starts, stops - starts))))
    return np.logical_not(np.diff(hidden_before[bounds_of(stops - starts)]))


def shown_by_own(text: Text, spans: Spans, masks: list[Array], own: Array) -> Spans:
    """The matches that have only shown words, where match i goes by `masks[own[i]]`."""
    are_shown = np.stack([_are_shown(text, spans, mask) for mask in masks])
    return spans.only(are_shown[own, np.arange(len(own))])


def _scope(text: Text, division: Division | None, parts: Array) -> tuple[Array, Array]:
    """Some rows' parts and each document's, where no division makes them all one."""
    return (parts, division.owners) if division else (np.zeros_like(parts), undivided(text).owners)


def around(text: Text, spans: Spans, n: int) -> Spans:
    """Each n-gram that holds one of some matches, and lies within its sentence."""
    starts, stops = spans
    edges = np.append(text.sentence_starts, len(text.stream.ids))
    following = edges.searchsorted(starts, "right")
    firsts = np.maximum(stops - n, edges[following - 1])
    lasts = np.minimum(starts, edges[following] - n)
    windows, _ = tally(ranges(firsts, np.maximum(lasts - firsts + 1, 0)))
    return Spans(windows, windows + n)


def ranked(
    found: Found,
    tokens: int,
    division: Division | None,
    min_count: int,
    min_documents: int,
    limit: int | None,
) -> Rows[Ngram]:
    eligible = np.flatnonzero(found.counts >= min_count)
    if min_documents > 1:
        # Where each part is one document, the documents that count are the whole text's.
        scope = division if division and len(division.sizes) < len(division.owners) else None
        if scope is division:
            eligible = eligible[found.counts[eligible] >= min_documents]
        eligible = eligible[found.documents(eligible, scope) >= min_documents]
    if division:
        best = eligible[best_within(found.parts[eligible], found.counts[eligible], limit)]
    else:
        best = eligible[best_first(found.counts[eligible], limit)]
    parts, counts = found.parts[best], found.counts[best]
    documents = cache(lambda: found.documents(best, division))
    sizes = division.sizes[parts] if division else tokens
    columns: dict[str, Column] = {
        "ngram": lambda some: found.phrases(best[some]),
        "count": counts,
        "probability": counts / sizes,
        "documents": lambda some: documents()[some],
    }
    if division:
        columns["source"] = lambda some: division.names(parts[some])
        columns["per_million"] = counts * 1e6 / sizes
    return Rows(Ngram, len(best), columns, len(eligible))

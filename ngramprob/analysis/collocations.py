"""The most associated n-grams of a corpus, and the collocates of one phrase."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import partial
from typing import NamedTuple

import numpy as np

from ngramprob.analysis.association import Contingency, log_dice
from ngramprob.analysis.parts import documents_with, documents_with_ngrams, undivided
from ngramprob.core.arrays import Array, best_first, factorize, locate, slabs
from ngramprob.core.cells import Cells
from ngramprob.core.errors import require, require_choice
from ngramprob.core.parallel import map_on_threads
from ngramprob.core.rows import Answer, Column, Rows
from ngramprob.core.settings import MEASURES, SIDES
from ngramprob.corpus.counts import Counts
from ngramprob.corpus.matching import Pattern, Spans
from ngramprob.corpus.stream import Stream
from ngramprob.corpus.text import Text
from ngramprob.corpus.trie import pack_keys


@dataclass(frozen=True)
class Collocation(Answer):
    ngram: str
    """The n-gram, or the collocate."""
    count: int
    logdice: float
    pmi: float
    t: float
    chi2: float
    g2: float
    expected: float
    word_counts: list[int]
    """How often each of the words occurs in all."""
    left: int | None = None
    """How many of a collocate's tokens lie in a window before the word."""
    right: int | None = None
    source: str | None = None
    per_million: float | None = None
    documents: int | None = None
    """How many of the group's documents have the n-gram, or have the collocate in a window."""


class Reach(NamedTuple):
    """Where a word's collocates are looked for."""

    window: int
    side: str
    pattern: Pattern | None
    """Of one token. Only the tokens that match it count as collocates."""


def associated_ngrams(
    tables: Counts,
    n: int,
    shown: Array,
    min_count: int,
    by: str,
    limit: int | None,
    group: Text | None = None,
) -> Rows[Collocation]:
    """`group` is the text of the tables, if the rows are to be those of a group."""
    trie = tables.trie
    nodes = np.flatnonzero(tables.of(n) >= max(min_count, 1))
    ngrams = trie.ngrams(n, nodes)
    kept = shown[ngrams].all(1)
    nodes, ngrams = nodes[kept], ngrams[kept]
    word_counts = list(tables.of(1)[ngrams.T])
    margins: dict[tuple[int, ...], Array | int] = {(0,) * n: tables.tokens}
    margins |= {
        tuple(row): counts
        for row, counts in zip(np.eye(n, dtype=int).tolist(), word_counts, strict=True)
    }
    margins[(1,) * n] = tables.of(n)[nodes]
    if n == 3:
        margins[1, 1, 0] = tables.of(2)[trie.parents(3, nodes)]
        margins[0, 1, 1] = tables.of(2)[trie.walk(ngrams[:, 1:])]
        margins[1, 0, 1] = _gapped_counts(tables, ngrams)
    rows, best = _ranked(
        margins, word_counts, lambda rows: tables.vocabulary.phrases(ngrams[rows]), by, limit, {}
    )
    if group is None:
        return rows
    parts, owners = np.zeros_like(best), undivided(group).owners
    return _of_group(rows, group, documents_with_ngrams(group, ngrams[best], parts, owners))


def _gapped_counts(tables: Counts, trigrams: Array) -> Array:
    """How often each trigram's first and last words stand with any one token between them."""
    trie = tables.trie
    wanted, places = factorize(pack_keys(trigrams[:, 0], trigrams[:, 2], trie.bits))

    def count(part: slice) -> Array:
        some = trie.ngrams(3, np.arange(part.start, part.stop))
        found = locate(wanted, pack_keys(some[:, 0], some[:, 2], trie.bits))
        return np.bincount(found + 1, tables.of(3)[part], len(wanted) + 1)[1:]

    totals = sum(map_on_threads(count, slabs(trie.sizes[3], 1 << 18)), np.zeros(len(wanted)))
    return totals[places]


def collocates(
    text: Text,
    totals: Array,
    spans: Spans,
    reach: Reach,
    shown: Array,
    min_count: int,
    by: str,
    limit: int | None,
    is_group: bool = False,
) -> Rows[Collocation]:
    """The words within a window of a phrase, counted as Evert's (2008) surface co-occurrence.

    A token in the windows of two occurrences counts once. The table then sorts all N tokens by
    whether they are in a window and whether they are the collocate, so no cell can be negative.
    `totals` has the count of each id.
    """
    window, side, pattern = reach
    require(1 <= window <= 100, "The window can be 1 to 100 tokens.")
    require_choice("side", side, SIDES)
    stream, size = text.stream, len(text.vocabulary)
    before = _in_windows(stream, spans.starts, -1, 0 if side == "right" else window)
    after = _in_windows(stream, spans.stops - 1, 1, 0 if side == "left" else window)
    near = np.flatnonzero(before | after)
    in_windows = len(near)
    if pattern:
        near = near[pattern.accepts(text.layers, near)]
        totals = np.bincount(stream.ids[pattern.find(text.layers).starts], minlength=size)
    ids = stream.ids[near]
    counts = np.bincount(ids, minlength=size)
    words = np.flatnonzero(shown & (counts >= max(min_count, 1)))
    margins: dict[tuple[int, ...], Array | int] = {
        (1, 1): counts[words],
        (1, 0): in_windows,
        (0, 1): totals[words],
        (0, 0): text.tokens,
    }
    word_counts = [np.full(len(words), len(spans.starts)), totals[words]]
    sides = {
        name: np.bincount(ids[is_there[near]], minlength=size)[words]
        for name, is_there in (("left", before), ("right", after))
    }
    rows, best = _ranked(
        margins, word_counts, lambda rows: text.vocabulary.cells(words[rows]), by, limit, sides
    )
    if not is_group:
        return rows
    owners, wanted = undivided(text).owners, (words[best], np.zeros_like(best))
    return _of_group(rows, text, documents_with(text, ids.astype(np.int64), near, owners, wanted))


def _of_group(rows: Rows[Collocation], text: Text, documents: Array) -> Rows[Collocation]:
    return rows.with_columns(
        source=[text.title] * len(rows),
        per_million=np.array(rows.column("count")) * 1e6 / text.tokens,
        documents=documents,
    )


def _in_windows(stream: Stream, edges: Array, step: int, window: int) -> Array:
    """A mask of the positions up to `window` steps from some edges, within their sentences."""
    is_near, is_word = np.zeros(len(stream.ids), bool), stream.vocabulary.non_markers()
    reached = edges
    for _ in range(window):
        reached = reached + step
        reached = reached[is_word.take(stream.at(reached))]
        is_near[reached] = True
    return is_near


def _ranked(
    margins: dict[tuple[int, ...], Array | int],
    word_counts: list[Array],
    names: Callable[[Array], Cells],
    by: str,
    limit: int | None,
    sides: dict[str, Array],
) -> tuple[Rows[Collocation], Array]:
    """The best rows, and the index of each in the margins."""
    require_choice("measure", by, MEASURES)
    counts = np.asarray(margins[max(margins)])

    def measure(name: str, rows: Array | slice, signed: bool = False) -> Array:
        if name == "count":
            return counts[rows]
        if name == "logdice":
            return log_dice(counts[rows].astype(float), [some[rows] for some in word_counts])
        table = Contingency({k: v if isinstance(v, int) else v[rows] for k, v in margins.items()})
        values: Array = table.expected_count if name == "expected" else getattr(table, name)()
        # χ² and G² are large for words that avoid each other too; those rank last.
        return np.copysign(values, table.count - table.expected_count) if signed else values

    scores = map_on_threads(partial(measure, by, signed=True), slabs(len(counts), 1 << 15))
    best = best_first(np.concatenate([counts[:0], *scores]), limit)

    def column(name: str) -> Column:
        return lambda part: measure(name, best[part])

    columns: dict[str, Column] = {"ngram": lambda part: names(best[part])}
    columns |= {
        name: column(name) for name in ("count", "logdice", "pmi", "t", "chi2", "g2", "expected")
    }
    columns["word_counts"] = lambda part: np.transpose([c[best[part]] for c in word_counts])
    columns |= {name: values[best] for name, values in sides.items()}
    return Rows(Collocation, len(best), columns, len(counts)), best

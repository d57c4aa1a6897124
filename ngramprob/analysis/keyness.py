"""The n-grams that are typical of one body of text against another."""

from dataclasses import dataclass
from functools import cache
from typing import NamedTuple

import numpy as np

from ngramprob.analysis.association import g2_terms, p_value
from ngramprob.analysis.parts import documents_with_ngrams, undivided
from ngramprob.building.words import sort_words
from ngramprob.core import strings
from ngramprob.core.arrays import Array, best_first, factorize, pick
from ngramprob.core.errors import require
from ngramprob.core.rows import Answer, Column, Rows
from ngramprob.core.settings import lowercase
from ngramprob.corpus.counts import Counts
from ngramprob.corpus.stop_words import Hiding
from ngramprob.corpus.text import Text
from ngramprob.corpus.trie import pack_keys, word_bits
from ngramprob.corpus.vocabulary import MISSING, Vocabulary


@dataclass(frozen=True)
class Keyword(Answer):
    ngram: str
    count: int
    reference_count: int
    g2: float
    log_ratio: float
    per_million: float
    reference_per_million: float
    p_value: float
    documents: int | None
    """How many have it; None for a side without its text."""
    reference_documents: int | None


class Frequencies(NamedTuple):
    """Distinct n-grams as rows of ids, their counts, and the tokens of the text they came from."""

    vocabulary: Vocabulary
    ngrams: Array
    counts: Array
    tokens: int
    text: Text | None = None
    """With the same vocabulary. It tells how many documents have an n-gram."""


def table_frequencies(tables: Counts, text: Text | None, n: int) -> Frequencies:
    nodes, counts = tables.made_of(n, tables.vocabulary.non_markers())
    return Frequencies(tables.vocabulary, tables.trie.ngrams(n, nodes), counts, tables.tokens, text)


def text_frequencies(text: Text, n: int) -> Frequencies:
    groups = text.stream.group(text.stream.windows(n, text.vocabulary.non_markers()), n)
    return Frequencies(text.vocabulary, groups.ngrams, groups.counts, text.tokens, text)


def folded(frequencies: Frequencies) -> Frequencies:
    """The same in lower case, with the n-grams that become equal added up."""
    vocabulary, ngrams, counts, tokens, text = frequencies
    words, numbers = strings.intern(strings.transform(vocabulary.strings, lowercase))
    vocabulary, ids = sort_words(words, np.arange(len(words)))
    distinct, rows = _distinct(ids[numbers][ngrams], vocabulary)
    sums = np.zeros(len(distinct), np.int64)
    np.add.at(sums, rows, counts)
    return Frequencies(vocabulary, distinct, sums, tokens, text and text.folded())


def _distinct(ngrams: Array, vocabulary: Vocabulary) -> tuple[Array, Array]:
    """The distinct n-grams in token order, and each given one's row among them."""
    rows = np.zeros(len(ngrams), np.int64)
    for column in ngrams.T:
        keys, rows = factorize(pack_keys(rows, column, word_bits(len(vocabulary))))
    distinct = np.empty((len(keys), ngrams.shape[1]), np.int64)
    distinct[rows] = ngrams
    return distinct, rows


def _side_by_side(ours: Frequencies, theirs: Frequencies) -> tuple[Vocabulary, Array, Array]:
    """A joint vocabulary, the n-grams of either in token order, and for each side a row that says
    where among its own each of them is, or has MISSING."""
    vocabulary, ngrams = ours.vocabulary, np.concatenate([ours.ngrams, theirs.ngrams])
    if theirs.vocabulary is not vocabulary:
        both = strings.concatenate([vocabulary.strings, theirs.vocabulary.strings])
        words, numbers = strings.intern(both)
        ngrams[len(ours.ngrams) :] += len(vocabulary)
        vocabulary, ids = sort_words(words, np.arange(len(words)))
        ngrams = ids[numbers][ngrams]
    distinct, rows = _distinct(ngrams, vocabulary)
    origins = np.full((2, len(distinct)), MISSING)
    origins[0, rows[: len(ours.counts)]] = np.arange(len(ours.counts))
    origins[1, rows[len(ours.counts) :]] = np.arange(len(theirs.counts))
    return vocabulary, distinct, origins


def _documents(side: Frequencies, origins: Array) -> Array:
    """How many of a side's documents have each of some n-grams."""
    if side.text is None:
        return np.full(len(origins), np.nan)
    counts, has = np.zeros(len(origins), np.int64), origins != MISSING
    owners, ngrams = undivided(side.text).owners, side.ngrams[origins[has]]
    counts[has] = documents_with_ngrams(side.text, ngrams, np.zeros(len(ngrams), np.int64), owners)
    return counts


def two_term_g2(counts: Array, sizes: Array) -> Array:
    """Rayson and Garside's (2000) log-likelihood, from the n-gram's own two cells."""
    expected = counts.sum(0) * (sizes / sizes.sum())
    return np.asarray(np.maximum(g2_terms(counts, expected).sum(0), 0))


def log_ratio(counts: Array, sizes: Array) -> Array:
    """Hardie's (2014) binary logarithm of the ratio of rates. A count of 0 stands as 0.5."""
    ours, theirs = np.maximum(counts, 0.5) / sizes
    return np.asarray(np.log2(ours / theirs))


def keywords(
    ours: Frequencies,
    theirs: Frequencies,
    negative: bool,
    min_count: int,
    min_documents: int,
    hiding: Hiding,
    limit: int | None,
) -> Rows[Keyword]:
    vocabulary, ngrams, origins = _side_by_side(ours, theirs)
    sides = ours, theirs
    counts = np.array(
        [pick(side.counts, own) for side, own in zip(sides, origins, strict=True)], np.int64
    )
    sizes = np.array([[ours.tokens], [theirs.tokens]], float)
    more, less = (1, 0) if negative else (0, 1)
    is_key = (counts[more] / sizes[more] > counts[less] / sizes[less]) & (counts[more] >= min_count)
    rows = np.flatnonzero(is_key & hiding.shown(vocabulary)[ngrams].all(1))
    if min_documents > 1:
        require(
            sides[more].text, "--min-documents needs that side's text, and not only its counts."
        )
        rows = rows[counts[more, rows] >= min_documents]
        rows = rows[_documents(sides[more], origins[more, rows]) >= min_documents]
    g2 = two_term_g2(counts[:, rows], sizes)
    best = best_first(g2, limit)
    counts = counts[:, rows[best]]
    documents = cache(lambda side: _documents(sides[side], origins[side, rows[best]]))
    columns: dict[str, Column] = {
        "ngram": lambda part: vocabulary.phrases(ngrams[rows[best[part]]]),
        "count": counts[0],
        "reference_count": counts[1],
        "g2": g2[best],
        "log_ratio": log_ratio(counts, sizes),
        "per_million": counts[0] * 1e6 / ours.tokens,
        "reference_per_million": counts[1] * 1e6 / theirs.tokens,
        "p_value": lambda part: np.array(list(map(p_value, g2[best[part]].tolist()))),
        "documents": lambda part: documents(0)[part],
        "reference_documents": lambda part: documents(1)[part],
    }
    return Rows(Keyword, len(best), columns, len(rows))

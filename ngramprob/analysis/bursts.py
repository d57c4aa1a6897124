"""How much less a count tells than its size suggests, because words come in bursts.

With c_i hits in n_i trials in each of m documents, c and N their sums, and p = c / N, Korn and
Graubard's (1998) design effect is

    v = m / (m − 1) · Σ (c_i − p · n_i)² / N²
    d = max(1, v · N / (p (1 − p))) · (t(m − 1) / z)²

The N trials are then worth N / d independent ones.
"""

from collections.abc import Sequence
from statistics import NormalDist
from typing import NamedTuple

import numpy as np

from ngramprob.analysis.beta import beta_quantiles
from ngramprob.core.arrays import Array, factorize, locate, owners_of, pick, ranges, ratio, tally
from ngramprob.corpus.stream import Phrases
from ngramprob.corpus.text import Text
from ngramprob.corpus.vocabulary import MISSING

LEAST_DOCUMENTS = 5


class Spread(NamedTuple):
    """How some things lie in documents: thing t is in document d `counts[i]` times, where
    `keys[i]` is t · documents + d. The keys are sorted."""

    keys: Array
    counts: Array
    things: Array
    """The thing that each row of an answer is about."""


def of_positions(text: Text, positions: Array | None, rows: int) -> Spread:
    """One thing for all rows: what stands at some positions, or else every token."""
    documents = text.documents
    counts = text.sizes if positions is None else documents.tally(positions)
    return Spread(np.flatnonzero(counts), counts[counts > 0], np.zeros(rows, np.int64))


def effects_of_phrases(
    text: Text,
    phrases: Sequence[tuple[str | None, str | None]],
    owners: Array,
    groups: Array,
    level: float,
) -> Array:
    """`design_effects` for rows that each have a context and an event, as tokens between spaces."""
    if np.bincount(owners).max() < LEAST_DOCUMENTS:
        return np.ones(len(phrases))
    tokens = [[part.split(" ") if part else [] for part in pair] for pair in phrases]
    words = list({word for pair in tokens for part in pair for word in part})
    ids = dict(zip(words, text.vocabulary.ids_of_all(words), strict=True))
    trials = [[ids[word] for word in context] for context, _ in tokens]
    hits = [[ids[word] for word in context + event] for context, event in tokens]
    return design_effects(_of_phrases(text, hits), _of_phrases(text, trials), owners, groups, level)


def _of_phrases(text: Text, phrases: Sequence[Sequence[int]]) -> Spread:
    """A phrase of ids for each row. The empty one stands for every token, and is thing 0."""
    rows = [row for row, ids in enumerate(phrases) if ids and MISSING not in ids]
    matches = text.stream.match(Phrases.of([phrases[row] for row in rows]))
    size = len(text.documents)
    keys, counts = tally((matches.found + 1) * size + text.documents.holding(matches.positions))
    nowhere = int(matches.kinds.max(initial=0)) + 2
    things = np.array([nowhere if ids else 0 for ids in phrases], np.int64)
    things[rows] = matches.kinds + 1
    tokens = of_positions(text, None, 0)
    return Spread(np.append(tokens.keys, keys), np.append(tokens.counts, counts), things)


def design_effects(
    hits: Spread, trials: Spread, owners: Array, groups: Array, level: float
) -> Array:
    """d for each row, within its group. `owners` has each document's group, `groups` each row's.

    `beside` has the n_i that goes with each c_i. The square in v is multiplied out, so that a
    document without hits needs no entry: Σ c_i² − 2p · Σ c_i n_i + p² · Σ n_i², or cc, cn and nn.
    """
    size = len(owners)

    def summed(spread: Spread, *values: Array) -> list[Array]:
        """Each row's sum of some values, which go with the keys."""
        things, documents = np.divmod(spread.keys, size)
        cells, places = factorize(things * size + owners[documents])
        rows = locate(cells, spread.things * size + groups)
        return [pick(np.bincount(places, own, len(cells)), rows) for own in values]

    # Rows with the same hits may have other trials, as `a b` has after `a` and after nothing.
    pairs, things = factorize(hits.things * (trials.things.max(initial=0) + 1) + trials.things)
    hit_things, trial_things = np.divmod(pairs, trials.things.max(initial=0) + 1)
    firsts, stops = (hits.keys.searchsorted((hit_things + step) * size) for step in (0, 1))
    entries, pair_of = ranges(firsts, stops - firsts), owners_of(stops - firsts)
    documents = hits.keys[entries] % size
    hits = Spread(pair_of * size + documents, hits.counts[entries], things)
    beside = pick(trials.counts, locate(trials.keys, trial_things[pair_of] * size + documents))

    c_i, n_i = hits.counts.astype(float), trials.counts.astype(float)
    c, cc, cn = summed(hits, c_i, c_i**2, c_i * beside)
    m, n, nn = summed(trials, np.ones(len(n_i)), n_i, n_i**2)
    p = ratio(c, n, 0)
    v = ratio(m, m - 1, 0) * ratio(cc - 2 * p * cn + p**2 * nn, n**2, 0)
    effects = np.maximum(1, ratio(v * n, p * (1 - p), 1))
    is_enough = m >= LEAST_DOCUMENTS
    effects[is_enough] *= _t_over_z(m[is_enough] - 1, level) ** 2
    return np.where(is_enough, effects, 1)


def _t_over_z(degrees: Array, level: float) -> Array:
    """Student's two-sided quantile over the normal one. t² / (ν + t²) is Beta(½, ν / 2)."""
    distinct, places = np.unique(degrees, return_inverse=True)
    (x,) = beta_quantiles(np.full(len(distinct), 0.5), distinct / 2, [level])
    t = np.sqrt(distinct * x / (1 - x))
    return np.asarray(t[places] / NormalDist().inv_cdf((1 + level) / 2))

"""Probabilities within each group of documents."""

from functools import partial

import numpy as np

from ngramprob.analysis import bursts
from ngramprob.analysis.intervals import Effects, Interval
from ngramprob.analysis.parts import Division, best_within, documents_with
from ngramprob.analysis.probability import never_occurs
from ngramprob.analysis.results import Conditional, Neighbour, Probability
from ngramprob.core.arrays import Array, ratio
from ngramprob.core.rows import AnyRow, Column, Rows
from ngramprob.corpus.queries import Query
from ngramprob.corpus.text import Text


def effects_at(text: Text, division: Division, event: Array, given: Array | None) -> Effects:
    """For a row in each part, from the positions of the event and of what it is conditional on."""
    groups = np.arange(len(division.sizes))
    hits, trials = (bursts.of_positions(text, own, len(groups)) for own in (event, given))
    return partial(bursts.design_effects, hits, trials, division.owners, groups)


def probability_within(
    text: Text,
    division: Division,
    name: str,
    event: Array,
    given: Array | None,
    interval: Interval | None,
) -> Rows[Probability]:
    """`event` and `given` are positions."""
    names: dict[str, Column] = {"ngram": [name] * len(division.sizes)}
    return _shares(Probability, names, text, division, event, given, interval)


def conditional_within(
    text: Text, division: Division, query: Query, interval: Interval | None
) -> Rows[Conditional]:
    given = text.stream.find(query.ids[: query.split]) if query.split else None
    if given is not None and len(given) == 0:
        raise never_occurs(query.context)
    size = len(division.sizes)
    names: dict[str, Column] = {"context": [query.context] * size, "word": [query.event] * size}
    return _shares(Conditional, names, text, division, text.stream.find(query.ids), given, interval)


def _shares[Row: AnyRow](
    kind: type[Row],
    names: dict[str, Column],
    text: Text,
    division: Division,
    event: Array,
    given: Array | None,
    interval: Interval | None,
) -> Rows[Row]:
    counts, parts = division.tally(event), np.arange(len(division.sizes))
    totals = division.sizes if given is None else division.tally(given)
    columns: dict[str, Column] = {
        "count": counts,
        "total": totals,
        "probability": ratio(counts, totals),
        "source": lambda some: division.names(parts[some]),
    }
    rows = Rows(kind, len(parts), names | columns)
    if interval:
        rows = interval.add_to(rows, effects_at(text, division, event, given))
    holders = division.owners[text.documents.tally(event) > 0]
    return rows.with_columns(
        per_million=ratio(counts * 1e6, division.sizes),
        documents=np.bincount(holders, minlength=len(parts)),
    )


def next_within(
    text: Text, division: Division, query: Query, limit: int | None, interval: Interval | None
) -> Rows[Neighbour]:
    positions = text.stream.find(query.ids)
    if len(positions) == 0:
        raise never_occurs(query.text)
    following = positions + len(query.ids)
    groups = text.stream.group(following, 1, division.holding(positions))
    best = best_within(groups.parts, groups.counts, limit)
    parts, words, counts = groups.parts[best], groups.ngrams[best, 0], groups.counts[best]
    totals = division.tally(positions)[parts]
    columns: dict[str, Column] = {
        "word": lambda some: text.vocabulary.cells(words[some]),
        "count": counts,
        "total": totals,
        "probability": counts / totals,
        "context": [query.text] * len(best),
        "source": lambda some: division.names(parts[some]),
    }
    rows = Rows(Neighbour, len(best), columns, len(groups.counts))
    if interval:
        phrases = [(query.text, word) for word in rows.column("word")]
        effects = partial(bursts.effects_of_phrases, text, phrases, division.owners, parts)
        rows = interval.add_to(rows, effects)
    followers = text.stream.at(following).astype(np.int64)
    return rows.with_columns(
        per_million=counts * 1e6 / division.sizes[parts],
        documents=documents_with(text, followers, following, division.owners, (words, parts)),
    )

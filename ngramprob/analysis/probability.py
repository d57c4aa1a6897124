"""P(phrase), P(word | context) and the distribution of a phrase's neighbours, as rows."""

from collections.abc import Sequence
from typing import NamedTuple, Protocol

import numpy as np

from ngramprob.analysis.results import Conditional, Neighbour, Probability, Step
from ngramprob.core.arrays import Array, best_first
from ngramprob.core.errors import NoAnswerError, require
from ngramprob.core.rows import Column, Rows, Values
from ngramprob.core.settings import BOS, EOS, as_words
from ngramprob.corpus.counts import Side
from ngramprob.corpus.occurrences import Occurrences
from ngramprob.corpus.queries import Beginning, Query, QueryParser
from ngramprob.corpus.vocabulary import Vocabulary

type Estimate = tuple[int | None, int | None, float | None]
"""One count, its total, and the probability. None is undefined, or not known."""


class Estimates(NamedTuple):
    """Probabilities with the counts behind them. NaN is undefined, or not known."""

    counts: Array
    totals: Array
    probabilities: Array


class Likeliest(NamedTuple):
    """Words, best first."""

    words: Array
    estimates: Estimates
    possible: int
    """How many there would be without a limit."""


class Estimator(Protocol):
    """A way to P(event | context): the ratio of two phrases' counts, or a language model."""

    vocabulary: Vocabulary
    caveat: str
    """Empty unless it gives scores that are no probabilities."""
    is_ratio: bool
    """Whether a probability is just its count over its total."""

    def looked_at(self, query: Query) -> Query:
        """The query with only as much context as is used. The other methods take such a query."""

    def conditional(self, query: Query) -> Estimate: ...

    def conditionals(self, queries: Sequence[Query]) -> Estimates: ...

    def following(self, context: Query, limit: int | None, among: range | None) -> Likeliest:
        """With `among`, the probabilities are conditional on the word's having one of those ids."""

    def steps(self, query: Query) -> list[Step]:
        """All of the working."""

    def step(self, query: Query) -> Step:
        """The line of the working that gives the answer."""


def never_occurs(phrase: str) -> NoAnswerError:
    return NoAnswerError(f"{phrase} never occurs, so no probability is conditional on it.")


def _columns(estimates: Estimates) -> dict[str, Column]:
    counts, totals, probabilities = estimates
    return {"count": _whole(counts), "total": _whole(totals), "probability": probabilities}


def _whole(numbers: Array) -> Values:
    """Counts as integers, with None for NaN."""
    is_missing = np.isnan(numbers)
    if not (missing := np.count_nonzero(is_missing)):
        return numbers.astype(np.int64)
    if missing == len(numbers):
        return numbers
    whole = np.where(is_missing, 0, numbers).astype(np.int64)
    cells: Values = np.where(is_missing, np.array(None), whole).tolist()
    return cells


def _blank_where_faulty(queries: Sequence[Query], estimates: Estimates) -> Estimates:
    if not (faulty := [row for row, query in enumerate(queries) if query.fault]):
        return estimates
    values = np.array(estimates, float)
    values[:, faulty] = np.nan
    return Estimates(*values)


def probabilities(occurrences: Occurrences, queries: Sequence[Query]) -> Rows[Probability]:
    """c(w1 … wk) / N."""
    counts = occurrences.count([query.ids for query in queries])
    totals = np.full(len(queries), occurrences.tokens)
    columns = _columns(_blank_where_faulty(queries, Estimates(counts, totals, counts / totals)))
    return Rows(Probability, len(queries), {"ngram": [query.text for query in queries], **columns})


def conditionals(estimator: Estimator, queries: Sequence[Query]) -> Rows[Conditional]:
    queries = [estimator.looked_at(query.last_sentence()) for query in queries]
    columns: dict[str, Column] = {
        "context": [query.context for query in queries],
        "word": [query.event for query in queries],
    }
    columns |= _columns(_blank_where_faulty(queries, estimator.conditionals(queries)))
    return Rows(Conditional, len(queries), columns)


def bigram_table(
    parser: QueryParser, estimator: Estimator, words: Sequence[str]
) -> Rows[Conditional]:
    """P(column | row) for each pair of some words, row by row."""
    words = as_words(words)
    require(0 < len(words) <= 300, "A table takes 1 to 300 words.")
    queries = [query.checked() for query in parser.parse_all(words)]
    return conditionals(estimator, parser.joined((a, b) for a in queries for b in queries))


def context_of(parser: QueryParser, text: str, side: Side) -> Query:
    """With no word, the context is the edge of a sentence."""
    edge, far_edge = (BOS, EOS) if side == "next" else (EOS, BOS)
    query = parser.parse(text if parser.split(text) else edge).as_context()
    query = (query.last_sentence() if side == "next" else query).checked()
    require(far_edge not in query.tokens, f"No n-gram goes past {far_edge}. Ask about {edge}.")
    return query


def following(
    estimator: Estimator, context: Query, limit: int | None, beginning: Beginning | None = None
) -> Rows[Neighbour]:
    """With a `beginning`, only the words that have it, and their probabilities given that."""
    if beginning and not beginning.ids:
        raise NoAnswerError(f"No word of this model begins with {beginning.letters}.")
    context = estimator.looked_at(context)
    likeliest = estimator.following(context, limit, beginning.ids if beginning else None)
    if beginning and not likeliest.possible:
        fault = f"follows {context.text}" if context.text else "can come next"
        advice = " Try -s kneser-ney." if estimator.is_ratio else ""
        raise NoAnswerError(f"No word that begins with {beginning.letters} {fault}.{advice}")
    return _listing(estimator.vocabulary, context, likeliest)


def preceding(occurrences: Occurrences, phrase: Query, limit: int | None) -> Rows[Neighbour]:
    """c(u h) / c(h) for each u before h."""
    words, counts = occurrences.neighbours(phrase.ids, "prev")
    return _listing(occurrences.vocabulary, phrase, likeliest_counted(words, counts, limit))


def likeliest_counted(words: Array, counts: Array, limit: int | None) -> Likeliest:
    best = best_first(counts, limit)
    totals = np.full(len(best), counts.sum())
    return Likeliest(
        words[best], Estimates(counts[best], totals, counts[best] / totals), len(words)
    )


def _listing(vocabulary: Vocabulary, query: Query, likeliest: Likeliest) -> Rows[Neighbour]:
    words, estimates, possible = likeliest
    if not possible:
        raise never_occurs(query.text)
    columns: dict[str, Column] = {
        "word": lambda part: vocabulary.cells(words[part]),
        **_columns(estimates),
        "context": [query.text] * len(words),
    }
    return Rows(Neighbour, len(words), columns, possible)

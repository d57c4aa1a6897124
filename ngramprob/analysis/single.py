"""One query in; its probability out, as one row and with no array on the way."""

from dataclasses import replace

from ngramprob.analysis.probability import Estimator, never_occurs
from ngramprob.analysis.results import Conditional, Probability
from ngramprob.core.rows import row_of
from ngramprob.core.settings import lowercase
from ngramprob.corpus.counts import Counts
from ngramprob.corpus.occurrences import Occurrences
from ngramprob.corpus.queries import Query, QueryParser


def probability(occurrences: Occurrences, query: Query) -> Probability:
    return _probability(query.text, *occurrences.count_with_context(query.ids, 0))


def conditional(estimator: Estimator, query: Query) -> Conditional:
    query = estimator.looked_at(query.last_sentence().checked() if query.fault else query)
    answer = _conditional(query.context, query.event, *estimator.conditional(query))
    return replace(answer, is_score=True) if estimator.caveat else answer


class Lookup:
    """Answers a query that is an n-gram of the tables as it is typed, and gives None for others.

    One that occurs needs no parsing, and that halves the time of a call.
    """

    def __init__(self, counts: Counts, parser: QueryParser) -> None:
        self._counts, self._id_of = counts.with_context, counts.vocabulary.id_of
        self._order, self._is_plain, self._lower = (
            counts.order,
            parser.is_plain,
            parser.settings.lower,
        )

    def probability(self, query: str) -> Probability | None:
        text = lowercase(query) if self._lower else query
        words = text.split(" ")
        if len(words) > self._order:
            return None
        count, total = self._counts(map(self._id_of, words), 0)
        return _probability(text, count, total) if count or self._is_plain(query) else None

    def conditional(self, query: str) -> Conditional | None:
        text = lowercase(query) if self._lower else query
        words = text.split(" ")
        if len(words) > self._order:
            return None
        count, total = self._counts(map(self._id_of, words), len(words) - 1)
        if not (count or self._is_plain(query)):
            return None
        context, _, word = text.rpartition(" ")
        return _conditional(context, word, count, total, count / total if total else None)


def _probability(ngram: str, count: int, total: int) -> Probability:
    fields = {"ngram": ngram, "count": count, "total": total, "probability": count / total}
    return row_of(Probability, fields)


def _conditional(
    context: str, word: str, count: int | None, total: int | None, share: float | None
) -> Conditional:
    if share is None:
        raise never_occurs(context)
    return row_of(
        Conditional,
        {"context": context, "word": word, "count": count, "total": total, "probability": share},
    )

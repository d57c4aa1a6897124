"""`Model`'s methods for probabilities and their working."""

from __future__ import annotations

from collections.abc import Sequence
from functools import partial
from typing import TYPE_CHECKING

import numpy as np

from ngramprob.analysis import probability
from ngramprob.analysis.results import Conditional, Neighbour, Probability, Step
from ngramprob.core.errors import require
from ngramprob.core.rows import Row, Rows
from ngramprob.lm.smoothing import Smoothing
from ngramprob.model.base import Base, each_or_empty, require_limit
from ngramprob.model.holdings import Holdings

if TYPE_CHECKING:
    from ngramprob.analysis.bayes import Bayes
    from ngramprob.analysis.intervals import Interval
    from ngramprob.analysis.probability import Estimator


def _with(interval: Interval | None, held: Holdings, rows: Rows[Row]) -> Rows[Row]:
    """Rows about phrases with their intervals, which allow for bursts where the text is known."""
    if interval is None or (text := held.text_if_any()) is None:
        return interval.add_to(rows) if interval else rows
    from ngramprob.analysis.bursts import effects_of_phrases

    if "ngram" in rows.fields:
        phrases = [(None, ngram) for ngram in rows.column("ngram")]
    else:
        phrases = list(zip(rows.column("context"), rows.column("word"), strict=True))
    owners, groups = np.zeros(len(text.documents), np.int64), np.zeros(len(rows), np.int64)
    return interval.add_to(rows, partial(effects_of_phrases, text, phrases, owners, groups))


def _require_ratio(estimator: Estimator, interval: Interval | None) -> Estimator:
    require(
        not interval or estimator.is_ratio,
        "An interval comes from plain counts, so it takes no smoother or ARPA model.",
    )
    return estimator


class Probabilities(Base):
    def prob(
        self,
        query: str,
        *,
        any_of: bool = False,
        given: str | None = None,
        glob: bool = False,
        ignore_case: bool = False,
        cql: bool = False,
        interval: Interval | None = None,
    ) -> Probability:
        """P(phrase). With `any_of` the words are a set, as are those of `given`."""
        held = self._held()
        occurrences = held.occurrences()
        if any_of or given is not None or glob or ignore_case or cql:
            from ngramprob.model.events import Event
            from ngramprob.model.naming import Naming

            event = Event(held, query, given, Naming(any_of, glob, ignore_case, cql))
            return event.probability(interval)
        rows = probability.probabilities(occurrences, [held.parser.parse(query).checked()])
        return _with(interval, held, rows)[0]

    def prob_each(
        self, queries: Sequence[str], *, interval: Interval | None = None
    ) -> Rows[Probability]:
        """`prob` for each of many phrases."""
        held = self._held()
        rows = probability.probabilities(held.occurrences(), held.parser.parse_all(queries))
        return _with(interval, self._holdings, rows)

    def prob_per(
        self,
        query: str,
        per: str,
        *,
        any_of: bool = False,
        given: str | None = None,
        glob: bool = False,
        ignore_case: bool = False,
        cql: bool = False,
        interval: Interval | None = None,
    ) -> Rows[Probability]:
        """`prob` within each `document`, or each value or bin of a field, as in `year:10`."""
        from ngramprob.model.events import Event
        from ngramprob.model.naming import Naming

        event = Event(self._held(), query, given, Naming(any_of, glob, ignore_case, cql))
        return event.within(per, interval)

    def cond(
        self,
        query: str,
        *,
        smoothing: Smoothing = None,
        order: int | None = None,
        interval: Interval | None = None,
    ) -> Conditional:
        """P(last word | the rest). Raises `NoAnswerError` if the context never occurs."""
        parsed = self._held().parser.parse(query).last_sentence().checked()
        estimator = _require_ratio(self._estimator(smoothing, order), interval)
        answer = _with(interval, self._holdings, probability.conditionals(estimator, [parsed]))[0]
        if answer.probability is None:
            raise probability.never_occurs(answer.context)
        return answer

    def cond_each(
        self,
        queries: Sequence[str],
        *,
        smoothing: Smoothing = None,
        order: int | None = None,
        interval: Interval | None = None,
    ) -> Rows[Conditional]:
        """`cond` for each of many queries."""
        parsed = self._held().parser.parse_all(queries)
        estimator = _require_ratio(self._estimator(smoothing, order), interval)
        return _with(interval, self._holdings, probability.conditionals(estimator, parsed))

    def cond_per(
        self, query: str, per: str, *, interval: Interval | None = None
    ) -> Rows[Conditional]:
        """`cond` within each `document`, or each value or bin of a field, as in `year:10`."""
        from ngramprob.analysis.parts import divide
        from ngramprob.analysis.within import conditional_within

        held = self._held()
        parsed, text = held.parser.parse(query).last_sentence().checked(), held.text()
        return conditional_within(text, divide(text, per), parsed, interval)

    def next(
        self,
        context: str = "",
        *,
        limit: int | None = None,
        starting: str = "",
        smoothing: Smoothing = None,
        order: int | None = None,
        per: str | None = None,
        interval: Interval | None = None,
    ) -> Rows[Neighbour]:
        """What follows a context, likeliest first; with none, what opens a sentence."""
        require_limit(limit)
        held = self._held()
        query = probability.context_of(held.parser, context, "next")
        estimator = _require_ratio(self._estimator(smoothing, order), interval)
        if per:
            from ngramprob.analysis.parts import divide
            from ngramprob.analysis.within import next_within

            require(
                self._is_by_definition(smoothing, order),
                "--per compares plain counts, so leave out -s and -n.",
            )
            return next_within(held.text(), divide(held.text(), per), query, limit, interval)
        return _with(interval, held, probability.following(estimator, query, limit))

    def prev(self, phrase: str = "", *, limit: int | None = None) -> Rows[Neighbour]:
        """What comes before a phrase, likeliest first; with none, what closes a sentence."""
        require_limit(limit)
        held = self._held()
        query = probability.context_of(held.parser, phrase, "prev")
        return probability.preceding(held.occurrences(), query, limit)

    def next_each(
        self,
        contexts: Sequence[str],
        *,
        limit: int = 1,
        starting: str = "",
        interval: Interval | None = None,
        smoothing: Smoothing = None,
        order: int | None = None,
    ) -> Rows[Neighbour]:
        """`next` for each of many contexts."""
        # A bad option is an error, not an empty row.
        require_limit(limit)
        _require_ratio(self._estimator(smoothing, order), interval)
        answer = partial(self.next, limit=limit, smoothing=smoothing, order=order)
        return _with(
            interval, self._holdings, each_or_empty(Neighbour, "context", contexts, answer)
        )

    def prev_each(self, phrases: Sequence[str], *, limit: int = 1) -> Rows[Neighbour]:
        """`prev` for each of many phrases."""
        require_limit(limit)
        return each_or_empty(Neighbour, "context", phrases, partial(self.prev, limit=limit))

    def table(self, words: Sequence[str], *, smoothing: Smoothing = None) -> Rows[Conditional]:
        """The bigram matrix: P(column | row) for each pair of these words, row by row."""
        return probability.bigram_table(
            self._held().parser, self._estimator(smoothing, None), words
        )

    def bayes(self, first: str, second: str) -> Bayes:
        """Bayes' rule for P(first before | second), and whether the two are independent."""
        from ngramprob.analysis.bayes import bayes

        held = self._held()
        return bayes(held.parser, held.occurrences(), first, second)

    def bayes_each(self, pairs: Sequence[str]) -> Rows[Bayes]:
        """`bayes` for the last word of each query and the words before it."""
        from ngramprob.analysis.bayes import Bayes

        return each_or_empty(
            Bayes, "first", pairs, lambda pair: [self.bayes(*pair.strip().rpartition(" ")[::2])]
        )

    def explain_prob(
        self, query: str, *, any_of: bool = False, given: str | None = None
    ) -> Rows[Step]:
        """The working of `prob`; for a phrase, also its chain rule."""
        from ngramprob.analysis import explain

        answer = self.prob(query, any_of=any_of, given=given)
        if any_of or given is not None:
            return Rows.of(Step, list(explain.set_steps(answer, given)))
        held = self._held()
        whole = held.parser.parse(query)._replace(split=0)
        return Rows.of(Step, list(explain.counted_steps(held.occurrences(), whole)))

    def explain_cond(
        self, query: str, *, smoothing: Smoothing = None, order: int | None = None
    ) -> Rows[Step]:
        """The working of `cond`, with the counts put in."""
        self.cond(query, smoothing=smoothing, order=order)
        parsed, estimator = self._held().parser.parse(query), self._estimator(smoothing, order)
        return Rows.of(Step, estimator.steps(estimator.looked_at(parsed.last_sentence())))

    def explain_next(
        self,
        context: str = "",
        *,
        limit: int | None = None,
        starting: str = "",
        smoothing: Smoothing = None,
        order: int | None = None,
    ) -> Rows[Step]:
        """The working for each word of `next`, and that they sum to 1."""
        from ngramprob.analysis import explain

        require_limit(limit)
        rows = self.next(context, smoothing=smoothing, order=order)
        parser, estimator = self._held().parser, self._estimator(smoothing, order)

        def working(word: str) -> Step:
            return estimator.step(parser.parse(f"{rows[0].context} {word}"))

        return Rows.of(Step, list(explain.distribution_steps(rows, working, limit)))

    def explain_prev(self, phrase: str = "", *, limit: int | None = None) -> Rows[Step]:
        """The law of total probability."""
        from ngramprob.analysis import explain

        require_limit(limit)
        self.prev(phrase, limit=1)
        held = self._held()
        query = probability.context_of(held.parser, phrase, "prev")
        steps = explain.total_probability_steps(held.occurrences(), query, limit)
        return Rows.of(Step, list(steps))

"""`Model`'s methods for probabilities and their working."""

from __future__ import annotations

from collections.abc import Sequence
from functools import partial
from typing import TYPE_CHECKING

import numpy as np

from ngramprob.analysis import probability, single
from ngramprob.analysis.estimators import ByDefinition
from ngramprob.analysis.results import Conditional, Neighbour, Probability, Step
from ngramprob.core.errors import InputError, require
from ngramprob.core.rows import AnyRow, Rows, answering
from ngramprob.core.settings import as_words
from ngramprob.lm.smoothing import Smoothing
from ngramprob.model.base import Base, each_or_empty, require_limit
from ngramprob.model.holdings import Holdings

if TYPE_CHECKING:
    from ngramprob.analysis.bayes import Bayes
    from ngramprob.analysis.intervals import Interval
    from ngramprob.analysis.probability import Estimator


def _checked(interval: Interval | None) -> Interval | None:
    """`--interval` is a flag, which suggests `interval=True`."""
    if interval is not None:
        from ngramprob.analysis.intervals import Interval

        require(isinstance(interval, Interval), "Write: interval=ngramprob.Interval(level=0.95)")
    return interval


def _with_intervals[Row: AnyRow](
    interval: Interval | None, held: Holdings, rows: Rows[Row]
) -> Rows[Row]:
    """Rows about phrases with their intervals, which allow for bursts where the text is known."""
    if (interval := _checked(interval)) is None:
        return rows
    if (text := held.text_if_any()) is None:
        return interval.add_to(rows)
    from ngramprob.analysis.bursts import effects_of_phrases

    if "ngram" in rows.fields:
        phrases = [(None, ngram) for ngram in rows.column("ngram")]
    else:
        phrases = list(zip(rows.column("context"), rows.column("word"), strict=True))
    owners, groups = np.zeros(len(text.documents), np.int64), np.zeros(len(rows), np.int64)
    return interval.add_to(rows, partial(effects_of_phrases, text, phrases, owners, groups))


def _phrase(first: str, others: tuple[str, ...]) -> str:
    """A query may be given word by word, as on the command line."""
    for word in (first, *others):
        if not isinstance(word, str):
            raise InputError(f"A query is one string, with spaces between its words, not {word!r}.")
    return " ".join([first, *others])


def _require_whole_words(starting: str, compares: object) -> None:
    require(not (starting and compares), "--starting goes with neither --per nor --interval.")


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
        *words: str,
        any_of: bool = False,
        given: str | None = None,
        glob: bool = False,
        ignore_case: bool = False,
        cql: bool = False,
        interval: Interval | None = None,
    ) -> Probability:
        """P(phrase). With `any_of` the words are a set, as are those of `given`."""
        held = self._held()
        if words or type(query) is not str:
            query = _phrase(query, words)
        if any_of or given is not None or glob or ignore_case or cql:
            from ngramprob.model.events import Event
            from ngramprob.model.naming import Naming

            held.occurrences()  # which refuses a model without counts
            event = Event(held, query, given, Naming(any_of, glob, ignore_case, cql))
            return event.probability(_checked(interval))
        if held.lookup and not interval and (answer := held.lookup.probability(query)):
            return answer
        occurrences, parsed = held.occurrences(), held.parser.parse(query).checked()
        if interval:
            return _with_intervals(
                interval, held, probability.probabilities(occurrences, [parsed])
            )[0]
        return single.probability(occurrences, parsed)

    def prob_each(
        self, queries: Sequence[str], *, interval: Interval | None = None
    ) -> Rows[Probability]:
        """`prob` for each of many phrases."""
        held = self._held()
        rows = probability.probabilities(held.occurrences(), held.parser.parse_all(queries))
        return _with_intervals(interval, self._holdings, rows)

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
        return event.within(per, _checked(interval))

    def cond(
        self,
        query: str,
        *words: str,
        smoothing: Smoothing = None,
        order: int | None = None,
        interval: Interval | None = None,
    ) -> Conditional:
        """P(last word | the rest). Raises `NoAnswerError` if the context never occurs."""
        held = self._held()
        if words or type(query) is not str:
            query = _phrase(query, words)
        is_exact = smoothing is None and order is None and interval is None
        if is_exact and held.lookup and (answer := held.lookup.conditional(query)):
            return answer
        parsed, estimator = held.parser.parse(query), held.estimator(smoothing, order)
        answer = single.conditional(estimator, parsed)
        if interval is None:
            return answer
        _require_ratio(estimator, interval)
        return _with_intervals(interval, held, probability.conditionals(estimator, [parsed]))[0]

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
        estimator = _require_ratio(self._holdings.estimator(smoothing, order), interval)
        return _with_intervals(
            interval, self._holdings, probability.conditionals(estimator, parsed)
        )

    def cond_per(
        self, query: str, per: str, *, interval: Interval | None = None
    ) -> Rows[Conditional]:
        """`cond` within each `document`, or each value or bin of a field, as in `year:10`."""
        from ngramprob.analysis.parts import divide
        from ngramprob.analysis.within import conditional_within

        held = self._held()
        parsed, text = held.parser.parse(query).last_sentence().checked(), held.text()
        rows = conditional_within(text, divide(text, per), parsed, _checked(interval))
        return answering(rows, per=per)

    def next(
        self,
        context: str = "",
        *words: str,
        limit: int | None = None,
        starting: str = "",
        smoothing: Smoothing = None,
        order: int | None = None,
        per: str | None = None,
        interval: Interval | None = None,
    ) -> Rows[Neighbour]:
        """What follows a context, likeliest first; with none, what opens a sentence.

        `starting` keeps the words that begin so, and their probabilities are then given that.
        """
        require_limit(limit)
        _require_whole_words(starting, per or interval)
        held = self._held()
        query = probability.context_of(held.parser, _phrase(context, words), "next")
        estimator = _require_ratio(self._holdings.estimator(smoothing, order), interval)
        if per:
            from ngramprob.analysis.parts import divide
            from ngramprob.analysis.within import next_within

            require(
                isinstance(estimator, ByDefinition),
                "--per compares plain counts, so leave out -s and -n.",
            )
            rows = next_within(
                held.text(), divide(held.text(), per), query, limit, _checked(interval)
            )
            return answering(rows, side="next", per=per)
        beginning = held.parser.beginning(starting)
        rows = _with_intervals(
            interval, held, probability.following(estimator, query, limit, beginning)
        )
        return answering(rows, side="next", starting=starting, title=estimator.caveat)

    def prev(self, phrase: str = "", *words: str, limit: int | None = None) -> Rows[Neighbour]:
        """What comes before a phrase, likeliest first; with none, what closes a sentence."""
        require_limit(limit)
        held = self._held()
        query = probability.context_of(held.parser, _phrase(phrase, words), "prev")
        return answering(probability.preceding(held.occurrences(), query, limit), side="prev")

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
        _require_ratio(self._holdings.estimator(smoothing, order), interval)
        _require_whole_words(starting, interval)
        answer = partial(
            self.next, limit=limit, starting=starting, smoothing=smoothing, order=order
        )
        return _with_intervals(
            interval, self._holdings, each_or_empty(Neighbour, "context", contexts, answer)
        )

    def prev_each(self, phrases: Sequence[str], *, limit: int = 1) -> Rows[Neighbour]:
        """`prev` for each of many phrases."""
        require_limit(limit)
        return each_or_empty(Neighbour, "context", phrases, partial(self.prev, limit=limit))

    def table(
        self, words: Sequence[str], *others: str, smoothing: Smoothing = None, counts: bool = False
    ) -> Rows[Conditional]:
        """The bigram matrix: P(column | row) for each pair of these words, row by row.

        With `counts`, a notebook shows the rows' counts in place of their probabilities.
        """
        held, labels = self._held(), [*as_words(words), *_phrase("", others).split()]
        estimator = held.estimator(smoothing, None)
        require(
            not counts or smoothing is None or estimator.is_ratio,
            "--counts shows plain counts, so leave out -s.",
        )
        rows = probability.bigram_table(held.parser, estimator, labels)
        return answering(rows, by="count") if counts else answering(rows, title=estimator.caveat)

    def bayes(self, first: str, second: str | None = None) -> Bayes:
        """Bayes' rule for P(first before | second), and whether the two are independent."""
        from ngramprob.analysis.bayes import bayes

        held = self._held()
        pair = _phrase(first, ()).split() if second is None else [first, second]
        require(len(pair) == 2, 'Give two words, or two phrases: bayes("I am", "sure")')
        return bayes(held.parser, held.occurrences(), *pair)

    def bayes_each(self, pairs: Sequence[str]) -> Rows[Bayes]:
        """`bayes` for the last word of each query and the words before it."""
        from ngramprob.analysis.bayes import Bayes

        return each_or_empty(
            Bayes, "first", pairs, lambda pair: [self.bayes(*pair.strip().rpartition(" ")[::2])]
        )

    def explain_prob(
        self, query: str, *words: str, any_of: bool = False, given: str | None = None
    ) -> Rows[Step]:
        """The working of `prob`; for a phrase, also its chain rule."""
        from ngramprob.analysis import explain

        query = _phrase(query, words)
        answer = self.prob(query, any_of=any_of, given=given)
        if any_of or given is not None:
            return Rows.of(Step, list(explain.set_steps(answer, given)))
        held = self._held()
        whole = held.parser.parse(query)._replace(split=0)
        return Rows.of(Step, list(explain.counted_steps(held.occurrences(), whole)))

    def explain_cond(
        self, query: str, *words: str, smoothing: Smoothing = None, order: int | None = None
    ) -> Rows[Step]:
        """The working of `cond`, with the counts put in."""
        query = _phrase(query, words)
        self.cond(query, smoothing=smoothing, order=order)  # for its errors
        parsed, estimator = (
            self._held().parser.parse(query),
            self._holdings.estimator(smoothing, order),
        )
        return Rows.of(Step, estimator.steps(estimator.looked_at(parsed.last_sentence())))

    def explain_next(
        self,
        context: str = "",
        *words: str,
        limit: int | None = None,
        starting: str = "",
        smoothing: Smoothing = None,
        order: int | None = None,
    ) -> Rows[Step]:
        """The working for each word of `next`, and that they sum to 1."""
        from ngramprob.analysis import explain

        require_limit(limit)
        context = _phrase(context, words)
        rows = self.next(context, smoothing=smoothing, order=order)
        parser, estimator = self._held().parser, self._holdings.estimator(smoothing, order)

        def working(word: str) -> Step:
            return estimator.step(parser.parse(f"{rows[0].context} {word}"))

        if not starting:
            return Rows.of(Step, list(explain.distribution_steps(rows, working, limit)))
        given = self.next(context, starting=starting, smoothing=smoothing, order=order)
        return Rows.of(Step, list(explain.completion_steps(given, starting, working, limit)))

    def explain_prev(self, phrase: str = "", *words: str, limit: int | None = None) -> Rows[Step]:
        """The law of total probability."""
        from ngramprob.analysis import explain

        require_limit(limit)
        phrase = _phrase(phrase, words)
        self.prev(phrase, limit=1)  # for its errors
        held = self._held()
        query = probability.context_of(held.parser, phrase, "prev")
        steps = explain.total_probability_steps(held.occurrences(), query, limit)
        return Rows.of(Step, list(steps))

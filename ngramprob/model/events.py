"""Events that are more than one fixed phrase: sets of words, patterns, any letter case."""

from dataclasses import replace

from ngramprob.analysis.intervals import Interval
from ngramprob.analysis.parts import divide, undivided
from ngramprob.analysis.results import Probability
from ngramprob.analysis.within import effects_at, probability_within
from ngramprob.core.arrays import Array
from ngramprob.core.errors import NoAnswerError, require
from ngramprob.core.rows import Rows, answering
from ngramprob.corpus.text import Text
from ngramprob.model.holdings import Holdings
from ngramprob.model.naming import Naming


class Event:
    """The matches of a pattern, perhaps among the tokens that another one matches."""

    def __init__(self, held: Holdings, query: str, given: str | None, naming: Naming) -> None:
        self._held, self._given, is_set = held, None, naming.any_of
        require(
            not isinstance(is_set, str | list | tuple | set),
            'The set is the query, as in: prob("2 4 6", any_of=True)',
        )
        if given is not None:
            require(
                naming.any_of or naming.cql or len(held.parser.split(query)) <= 1,
                'With --given, quote the set: prob 2 --given "2 4 6". '
                "For several words, add --any.",
            )
            naming = replace(naming, any_of=not naming.cql)
            self._given = naming.pattern(held, given)
        self._pattern = naming.pattern(held, query)
        name = f"any of {self._pattern.text}" if is_set else self._pattern.text
        self._name = f"{name} | any of {given}" if given else name

    def probability(self, interval: Interval | None) -> Probability:
        count, total = self._counts()
        self._require_given(total)
        rows = Rows.of(Probability, [Probability(self._pattern.text, count, total, count / total)])
        if interval:
            text = self._held.text_if_any()
            effects = effects_at(text, undivided(text), *self._positions(text)) if text else None
            rows = interval.add_to(rows, effects)
        return replace(rows[0], event=self._name)

    def within(self, per: str, interval: Interval | None) -> Rows[Probability]:
        text, name = self._held.text(), self._pattern.text
        division, (event, given) = divide(text, per), self._positions(text)
        if given is not None:
            self._require_given(len(given))
        rows = probability_within(text, division, name, event, given, interval)
        return answering(rows, per=per, event=self._name)

    def _require_given(self, occurrences: int) -> None:
        if self._given and not occurrences:
            raise NoAnswerError(
                f"None of {self._given.text} occurs, so nothing is conditional on it."
            )

    def _counts(self) -> tuple[int, int]:
        """Sets of words need only the words' counts, and so no text."""
        occurrences, unit = self._held.occurrences(), self._held.manifest.unit
        is_event = self._pattern.mask(unit, occurrences.vocabulary)
        is_given = self._given.mask(unit, occurrences.vocabulary) if self._given else None
        if is_event is not None and self._given is None:
            return int(occurrences.of_words[is_event].sum()), occurrences.tokens
        if is_event is not None and is_given is not None:
            counts = occurrences.of_words
            return int(counts[is_event & is_given].sum()), int(counts[is_given].sum())
        event, given = self._positions(self._held.text())
        return len(event), occurrences.tokens if given is None else len(given)

    def _positions(self, text: Text) -> tuple[Array, Array | None]:
        if self._given is None:
            return self._pattern.find(text.layers).starts, None
        require(self._given.length == 1, "--given takes single tokens.")
        given = self._given.find(text.layers).starts
        return given[self._pattern.accepts(text.layers, given)], given

"""`Model`'s methods for studying its corpus.

`any_of`, `glob`, `ignore_case` and `cql` say how a query names words, alike in each of them.
"""

from __future__ import annotations

from collections.abc import Callable, Iterable, Sequence
from contextlib import suppress
from functools import partial
from typing import TYPE_CHECKING

import numpy as np

from ngramprob.core.errors import InputError, NoAnswerError, require
from ngramprob.core.rows import AnyRow, Rows, answering
from ngramprob.core.settings import BOS, EOS, MAX_ORDER, WORD
from ngramprob.model.base import Base, require_limit

if TYPE_CHECKING:
    from ngramprob.analysis.collocations import Collocation
    from ngramprob.analysis.concordance import Concordance
    from ngramprob.analysis.dispersion import Dispersion
    from ngramprob.analysis.parts import Division
    from ngramprob.analysis.results import Ngram
    from ngramprob.core.arrays import Array
    from ngramprob.corpus.matching import Pattern
    from ngramprob.corpus.stop_words import Hiding, StopWords
    from ngramprob.model.holdings import Holdings

_MOST_GROUPS = 1000


class Study(Base):
    def _hiding(self, punctuation: bool, stop_words: StopWords) -> Hiding:
        return self._hidings(punctuation, stop_words, None)[0][0]

    def _hidings(
        self, punctuation: bool, stop_words: StopWords, division: Division | None
    ) -> tuple[list[Hiding], Array]:
        """One for each language of the groups, and each group's index among them."""
        from ngramprob.corpus import stop_words as lists

        held = self._holdings
        own = np.zeros(len(division.sizes) if division else 1, np.int64)
        if isinstance(stop_words, str):
            return [lists.Hiding(not punctuation, lists.list_for(stop_words))], own
        if stop_words is not True:
            words = lists.tokens_of(held.parser, stop_words or ())
            return [lists.Hiding(not punctuation, words)], own
        require(
            held.manifest.unit in (WORD, "lemma"),
            f"Stop words are words, and the unit is {held.manifest.unit}. "
            "To hide some values, list them in a file for --stopwords.",
        )
        languages = lists.fitting_languages(held.vocabulary, held.occurrences().of_words)
        hidings = [lists.Hiding(not punctuation, lists.list_for(name)) for name in languages]
        if division and len(languages) > 1:
            own = lists.best_lists(held.text(), division.tally, division.sizes, languages)
        used, own = np.unique(own, return_inverse=True)
        self._new_report().remarks.append(lists.remark(languages, used.tolist()))
        return [hidings[index] for index in used], own

    def top(
        self,
        order: int | None = None,
        *,
        limit: int | None = None,
        pattern: str | None = None,
        any_of: bool = False,
        glob: bool = False,
        ignore_case: bool = False,
        cql: bool = False,
        min_count: int = 1,
        min_documents: int = 1,
        markers: bool = False,
        punctuation: bool = True,
        stop_words: StopWords = False,
        per: str | None = None,
    ) -> Rows[Ngram]:
        """The most frequent n-grams; a pattern's matches; or, with both, n-grams that hold one."""
        from ngramprob.analysis import frequency
        from ngramprob.analysis.parts import divide
        from ngramprob.corpus.matching import Spans
        from ngramprob.model.naming import Naming

        require_limit(limit)
        require(
            order is None or 1 <= order <= MAX_ORDER,
            f"-n is the n-gram order, from 1 to {MAX_ORDER}. "
            f"For {order} rows, did you mean -k {order}?",
        )
        require(
            pattern or not (any_of or glob or cql), 'Give a pattern, as in: top --glob "as * as"'
        )
        held, n = self._held(), order or 1
        division = divide(held.text(), per) if per else None
        hidings, own = self._hidings(punctuation, stop_words, division)
        described = partial(
            answering,
            title=held.title,
            per=per,
            hides_markers=n > 1 and not markers,
            documents=self.document_count,
        )
        if not (per or pattern or ignore_case or n > self.order):
            tables, shown = held.counts(order=n), hidings[0].shown(held.vocabulary, markers)
            known = held.text("--min-documents") if min_documents > 1 else held.text_if_any()
            found = frequency.in_tables(tables, known, n, shown, min_count)
            rows = frequency.ranked(found, tables.tokens, None, min_count, min_documents, limit)
            return described(rows)

        text = held.text().folded() if ignore_case else held.text()
        spans = None
        if pattern:
            sought = Naming(any_of, glob, ignore_case, cql).pattern(held, pattern)
            require(
                order is None or (sought.length or 0) <= order,
                f"The pattern has {sought.length} tokens, so no {order}-gram holds it.",
            )
            spans, is_widened = sought.find(text.layers), order not in (None, sought.length)
            spans = frequency.around(text, spans, n) if is_widened else spans
            markers = markers or not is_widened
        masks = [hiding.shown(text.vocabulary, markers) for hiding in hidings]
        shown = np.logical_or.reduce(masks)
        if division and len(masks) > 1:
            if spans is None:
                starts = text.stream.windows(n, shown)
                spans = Spans(starts, starts + n)
            spans = frequency.shown_by_own(text, spans, masks, own[division.holding(spans.starts)])
        if spans is None:
            found = frequency.in_windows(text, n, shown, division)
        else:
            found = frequency.in_spans(text, spans, shown, division)
        rows = frequency.ranked(found, text.tokens, division, min_count, min_documents, limit)
        return described(rows)

    def dispersion(
        self,
        query: str,
        *,
        parts: int | None = None,
        per: str | None = None,
        any_of: bool = False,
        glob: bool = False,
        ignore_case: bool = False,
        cql: bool = False,
    ) -> Dispersion:
        """The estimate in each document, group or equal part, and Gries's DP."""
        from ngramprob.analysis.dispersion import dispersions, division_for
        from ngramprob.model.naming import Naming

        held = self._held()
        text, pattern = held.text(), Naming(any_of, glob, ignore_case, cql).pattern(held, query)
        return dispersions(text, [pattern], division_for(text, parts, per))[0]

    def dispersion_each(
        self,
        queries: Sequence[str],
        *,
        parts: int | None = None,
        per: str | None = None,
        any_of: bool = False,
        glob: bool = False,
        ignore_case: bool = False,
        cql: bool = False,
    ) -> Rows[Dispersion]:
        """`dispersion` for each of many queries."""
        from ngramprob.analysis.dispersion import dispersions, division_for
        from ngramprob.model.naming import Naming

        require(not isinstance(queries, str), "Give a list of queries, not one string.")
        held, naming = self._held(), Naming(any_of, glob, ignore_case, cql)
        text, patterns = held.text(), list["Pattern | str"](queries)
        for row, query in enumerate(queries):
            with suppress(InputError):
                patterns[row] = naming.pattern(held, query)
        return dispersions(text, patterns, division_for(text, parts, per))

    def kwic(
        self,
        query: str,
        *,
        limit: int | None = None,
        any_of: bool = False,
        glob: bool = False,
        ignore_case: bool = False,
        cql: bool = False,
        width: int = 40,
        sentence: bool = False,
        sort: str | None = None,
        sample: int | None = None,
        seed: int | None = None,
        fields: Iterable[str] = (),
        spaced: bool = False,
    ) -> Rows[Concordance]:
        """Every occurrence in its context, as it was written, with these fields of its document.

        With `spaced`, `left + match + right` reads as the text does.
        """
        from ngramprob.analysis.concordance import Context, concordance, sampled, sorted_by
        from ngramprob.model.naming import Naming

        require_limit(limit)
        held = self._held()
        text, naming = held.text(), Naming(any_of, glob, ignore_case, cql)
        pattern = naming.pattern(held, query, may_cross=True)
        spans = pattern.find(text.layers)
        if f"{EOS} {BOS}" in pattern.text:  # that sentence end may be a document's end
            holding = text.documents.holding
            spans = spans.only(holding(spans.starts) == holding(spans.stops - 1))
        total = len(spans.starts)
        spans = spans if sample is None else spans.only(sampled(spans.starts, sample, seed))
        spans = spans.only(sorted_by(text, spans, sort)) if sort else spans
        context = Context(None if sentence else width, spaced)
        rows = concordance(text, spans.only(slice(limit or None)), context, fields, total)
        return answering(rows, title=held.title, context=context, sources=self.source_count)

    def collocations(
        self,
        word: str = "",
        *,
        limit: int | None = None,
        order: int = 2,
        window: int = 5,
        side: str = "both",
        by: str = "logdice",
        min_count: int = 5,
        punctuation: bool = False,
        stop_words: StopWords = False,
        any_of: bool = False,
        glob: bool = False,
        ignore_case: bool = False,
        cql: bool = False,
        collocates: str | None = None,
        per: str | None = None,
    ) -> Rows[Collocation]:
        """The most associated bigrams or trigrams; or the collocates of a word or pattern.

        `collocates` is a CQL pattern of one token, which they must match.
        """
        from ngramprob.analysis import collocations
        from ngramprob.analysis.parts import divide
        from ngramprob.model.naming import Naming
        from ngramprob.model.selection import Selection

        require_limit(limit)
        held = self._held()
        division = divide(held.text(), per) if per else None
        hidings, own = self._hidings(punctuation, stop_words, division)
        if held.parser.split(word):
            require(order == 2, "A word's collocates are single tokens, so leave out -n.")
            node = Naming(any_of, glob, ignore_case, cql).pattern(held, word)
            wanted = (
                Naming(ignore_case=ignore_case, cql=True).pattern(held, collocates)
                if collocates
                else None
            )
            reach = collocations.Reach(window, side, wanted)
        else:
            node = None
            require(
                (window, side) == (5, "both") and not (any_of or glob or cql or collocates),
                "--window, --side, --collocates and patterns go with a word.",
            )
            require(
                order in (2, 3),
                "Collocations are bigrams (-n 2) or trigrams (-n 3). For rows, use -k.",
            )
            require(
                order <= self.order,
                f"{held.name} has order {self.order}. Count again with -n {order}.",
            )

        def within(part: Holdings, index: int) -> Rows[Collocation]:
            part = Selection(part, part.text("-i").folded()) if ignore_case else part
            shown = hidings[own[index]].shown(part.vocabulary)
            if node is None:
                tables = part.counts(order=order)
                group = part.text() if per else None
                return collocations.associated_ngrams(
                    tables, order, shown, min_count, by, limit, group
                )
            text, totals = part.text(), part.occurrences().of_words
            spans = node.find(text.layers)
            if len(spans.starts) == 0:
                raise NoAnswerError(f"{node.text} never occurs, so it has no collocates.")
            return collocations.collocates(
                text, totals, spans, reach, shown, min_count, by, limit, is_group=bool(per)
            )

        rows = _per_group(held, division, within) if division else within(held, 0)
        return answering(rows, title=held.title, per=per, word=word, by=by)


def _per_group[Row: AnyRow](
    held: Holdings, division: Division, answer: Callable[[Holdings, int], Rows[Row]]
) -> Rows[Row]:
    """The rows of each group in turn, with its name. Groups that have no answer are left out."""
    from ngramprob.model.selection import Selection

    text, listings = held.text(), []
    groups = np.flatnonzero(division.sizes)
    require(
        len(groups) <= _MOST_GROUPS,
        f"--per makes {len(groups):,} groups, and this takes up to {_MOST_GROUPS:,}.",
    )
    for group, name in zip(groups.tolist(), division.names(groups), strict=True):
        with suppress(NoAnswerError):
            rows = answer(Selection(held, text.select(division.owners == group)), group)
            listings.append(rows.with_columns(source=[name] * len(rows)))
    return Rows.joined(listings[0].kind, listings) if listings else answer(held, 0)

"""The two ways to a conditional probability: by its definition, or under the Markov assumption."""

from collections.abc import Sequence

import numpy as np

from ngramprob.analysis.probability import Estimate, Estimates, Likeliest, likeliest_counted
from ngramprob.analysis.results import Step
from ngramprob.core.arrays import ratio
from ngramprob.corpus.counts import Counts
from ngramprob.corpus.occurrences import Occurrences
from ngramprob.corpus.queries import Query
from ngramprob.corpus.vocabulary import MISSING
from ngramprob.lm.smoothing import Family


class ByDefinition:
    """P(w | h) = P(h w) / P(h), for a context of any length."""

    is_ratio, caveat = True, ""

    def __init__(self, occurrences: Occurrences) -> None:
        self._occurrences, self.vocabulary = occurrences, occurrences.vocabulary

    def looked_at(self, query: Query) -> Query:
        return query

    def conditional(self, query: Query) -> Estimate:
        count, total = self._occurrences.count_with_context(query.ids, query.split)
        return count, total, count / total if total else None

    def conditionals(self, queries: Sequence[Query]) -> Estimates:
        counts = self._occurrences.count([query.ids for query in queries])
        totals = self._occurrences.count([query.ids[: query.split] for query in queries])
        return Estimates(counts, totals, ratio(counts, totals))

    def following(self, context: Query, limit: int | None, among: range | None) -> Likeliest:
        words, counts = self._occurrences.neighbours(context.ids, "next")
        part = (
            slice(None) if among is None else slice(*words.searchsorted([among.start, among.stop]))
        )
        return likeliest_counted(words[part], counts[part], limit)

    def steps(self, query: Query) -> list[Step]:
        from ngramprob.analysis.explain import counted_steps

        return list(counted_steps(self._occurrences, query))

    def step(self, query: Query) -> Step:
        return self.steps(query)[0]


class ByModel:
    """An event of several tokens has the product of their probabilities, as in `score`."""

    def __init__(self, family: Family, counts: Counts | None) -> None:
        self._family, self._counts, self.vocabulary = family, counts, family.model.vocabulary
        self.is_ratio = family.description.is_ratio
        self.caveat = "" if family.description.is_proper else str(family.description)

    def looked_at(self, query: Query) -> Query:
        return query.shortened(self._family.order - 1)

    def conditional(self, query: Query) -> Estimate:
        family, split, ids = self._family, query.split, self._known(query.ids)
        probability = 1.0
        for place in range(split, len(ids)):
            history = family.history(ids[:place])
            probability *= family.stepper(history).after(history, ids[place])
        if self._counts is None:
            return None, None, probability
        count, total = self._counts.with_context(ids[: max(family.order, split + 1)], split)
        if split == 0:
            total += self._counts.sentences
        if self.is_ratio and total == 0:
            return count, total, None
        if len(ids) > family.order:  # the answer is no longer about one n-gram
            return None, None, probability
        return 0 if ids == [self.vocabulary.bos] else count, total, probability

    def conditionals(self, queries: Sequence[Query]) -> Estimates:
        answers = [(None,) * 3 if query.fault else self.conditional(query) for query in queries]
        return Estimates(*np.array(answers, float).reshape(-1, 3).T)

    def following(self, context: Query, limit: int | None, among: range | None) -> Likeliest:
        predictor, k = self._family.predictor(context.ids), len(context.ids) + 1
        model = predictor.model
        contexts = model.contexts(self._known(context.ids))
        words, shares, possible = predictor.likeliest(contexts, limit, among)
        parent = contexts[-1] if contexts else 0
        if self._counts is None or parent == MISSING:
            counts = totals = np.full(len(words), np.nan if self._counts is None else 0)
        else:
            parents = np.full(len(words), parent)
            counts, totals = model.observed(k, parents, model.trie.find(k, parents, words))
            if among is not None:
                nodes = model.trie.span(k, parent, among.start, among.stop)
                totals[:] = self._counts.of(k)[nodes].sum()
        return Likeliest(words, Estimates(counts, totals, shares), possible)

    def steps(self, query: Query) -> list[Step]:
        from ngramprob.analysis.explain import modelled_steps

        return list(modelled_steps(self._family, query))

    def step(self, query: Query) -> Step:
        return self.steps(query)[-1]

    def _known(self, ids: list[int]) -> list[int]:
        if MISSING not in ids:
            return ids
        return [self.vocabulary.unk if id_ == MISSING else id_ for id_ in ids]

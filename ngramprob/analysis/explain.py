"""The working behind an answer, as steps with the corpus's own counts put in."""

import math
from collections.abc import Callable, Iterator, Sequence

import numpy as np

from ngramprob.analysis.results import Neighbour, Probability, Step
from ngramprob.core.arrays import best_first
from ngramprob.core.rows import Rows
from ngramprob.core.wording import number
from ngramprob.corpus.occurrences import Occurrences
from ngramprob.corpus.queries import Query
from ngramprob.corpus.vocabulary import MISSING
from ngramprob.lm.language_model import Fallback
from ngramprob.lm.smoothing import Family


def term(event: Sequence[str], context: Sequence[str] = ()) -> str:
    return f"P({' '.join(event)} | {' '.join(context)})" if context else f"P({' '.join(event)})"


def _counted(occurrences: Occurrences, query: Query, start: int, split: int, stop: int) -> Step:
    """P(tokens[split:stop] | tokens[start:split]) as a ratio of counts."""
    tokens = query.tokens
    count, total = occurrences.count([query.ids[start:stop], query.ids[start:split]]).tolist()
    below = f"c({' '.join(tokens[start:split])})" if start < split else "N"
    return Step(
        term(tokens[split:stop], tokens[start:split]),
        f"c({' '.join(tokens[start:stop])}) / {below}",
        f"{count:,} / {total:,}",
        count / total if total else None,
    )


def _product(name: str, factors: list[Step]) -> Step:
    values = [factor.value for factor in factors]
    defined = [value for value in values if value is not None]
    value = math.prod(defined) if 0 in defined or len(defined) == len(values) else None
    formula = " × ".join(factor.term for factor in factors)
    return Step(name, formula, " × ".join(map(number, values)), value)


def counted_steps(occurrences: Occurrences, query: Query) -> Iterator[Step]:
    """The ratio; for a phrase, its chain rule, and the same under the Markov assumption."""
    split, size = query.split, len(query.ids)
    whole = _counted(occurrences, query, 0, split, size)
    yield whole
    factors = [_counted(occurrences, query, 0, i, i + 1) for i in range(split, size)]
    if len(factors) > 1:
        yield from factors
        yield _product(f"{whole.term} by the chain rule", factors)
    if size > 2:
        shortened = [
            _counted(occurrences, query, max(i - 1, 0), i, i + 1) for i in range(split, size)
        ]
        yield from (step for step in shortened if step not in factors)
        yield _product(f"{whole.term} under the Markov assumption", shortened)


def set_steps(answer: Probability, given: str | None) -> Iterator[Step]:
    event = f"any of {answer.ngram}" if " " in answer.ngram else answer.ngram
    name = term([event], [f"any of {given}"] if given else [])
    formula = "c(both) / c(given)" if given else "Σ c(word) / N"
    yield Step(name, formula, f"{answer.count:,} / {answer.total:,}", answer.probability)


def modelled_steps(family: Family, query: Query) -> Iterator[Step]:
    """The recursion from the unigram up, for each token of the event."""
    factors = []
    for index in range(query.split, len(query.ids)):
        steps = list(_recursion(family, query, index))
        yield from steps if family.model.fallback is Fallback.LOWER_ORDER else steps[-1:]
        factors.append(steps[-1])
    if len(factors) > 1:
        yield _product(term(query.tokens[query.split :], query.tokens[: query.split]), factors)


def _recursion(family: Family, query: Query, index: int) -> Iterator[Step]:
    history = family.history(query.ids[:index])
    model = family.answering(history)
    contexts = [0, *model.contexts(model.known(np.array(history, np.int64)).tolist())]
    word = model.known(np.array([query.ids[index]]))
    lower = Step("1 / V", "", "", 1 / model.outcomes)
    for k, context_node in enumerate(contexts, 1):
        before, event = query.tokens[index - k + 1 : index], query.tokens[index : index + 1]
        context, below = np.array([context_node]), lower.value or 0.0
        if context_node == MISSING:
            own, rest = model.unseen_context
            formula = f"{number(own)} + {number(rest)} × {lower.term}, as the context is unseen"
            numbers = f"{number(own)} + {number(rest)} × {number(below)}"
        else:
            node = model.trie.find(k, context, word)
            own, rest = (float(values[0]) for values in model.terms(k, context, node))
            template = (model.backoff_formula if rest else None) or model.formula
            found = model.figures(k, context, node) | {"own": own, "rest": rest, "lower": below}
            figures = {name: float(np.ravel(value)[0]) for name, value in found.items()}
            symbols = {name: name for name in figures} | model.symbols(before, event[0])
            symbols["lower"] = lower.term
            formula = template.format_map(symbols)
            numbers = template.format_map({name: number(value) for name, value in figures.items()})
        value = 0.0 if word[0] == model.vocabulary.bos else own + rest * below
        lower = Step(term(event, before), formula, numbers, value)
        yield lower


def distribution_steps(
    rows: Rows[Neighbour], working: Callable[[str], Step], limit: int | None
) -> Iterator[Step]:
    """Each continuation, and that all of them sum to 1. `rows` is the whole distribution."""
    shown, context = rows[: limit or None], rows[0].context.split()
    yield from (working(row.word) for row in shown)
    shares = rows.column("probability")
    if len(shown) < len(rows):
        yield Step(f"the other {len(rows) - len(shown):,}", "", "", math.fsum(shares[len(shown) :]))
    yield Step(f"Σ {term(['w'], context)} over all {len(rows):,} words", "", "", math.fsum(shares))


def completion_steps(
    rows: Rows[Neighbour], letters: str, working: Callable[[str], Step], limit: int | None
) -> Iterator[Step]:
    """P(w | h, the letters) = P(w | h) / P(the letters | h). `rows` has all words that begin so."""
    context, event = rows[0].context.split(), f"{letters}…"
    evidence = (working(rows[0].word).value or 0) / (rows[0].probability or 1)
    formula = f"Σ {term(['w'], context)} over the words that begin so ({len(rows):,})"
    yield Step(term([event], context), formula, "", evidence)
    for row in rows[: limit or None]:
        plain = working(row.word)
        yield plain
        yield Step(
            f"P({row.word} | {row.context}, {event})",
            f"{plain.term} / {term([event], context)}",
            f"{number(plain.value)} / {number(evidence)}",
            row.probability,
        )


def total_probability_steps(
    occurrences: Occurrences, query: Query, limit: int | None
) -> Iterator[Step]:
    """P(w) = Σ P(w | u) · P(u), over each u that stands before w."""
    words, counts = occurrences.neighbours(query.ids, "prev")
    totals, size = occurrences.of_words[words], occurrences.tokens
    terms, shown = counts / totals * (totals / size), best_first(counts, limit)
    for index, word in zip(shown, occurrences.vocabulary.decode(words[shown]), strict=True):
        formula = f"{term(query.tokens, [word])} × {term([word])}"
        numbers = f"{counts[index]:,} / {totals[index]:,} × {totals[index]:,} / {size:,}"
        yield Step(term([word, *query.tokens]), formula, numbers, float(terms[index]))
    if len(shown) < len(words):
        yield Step(
            f"the other {len(words) - len(shown):,}", "", "", math.fsum(np.delete(terms, shown))
        )
    formula = f"Σ {term(query.tokens, ['u'])} × P(u)"
    yield Step(term(query.tokens), formula, f"{counts.sum():,} / {size:,}", math.fsum(terms))

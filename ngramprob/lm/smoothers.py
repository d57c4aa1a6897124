"""The smoothers. Each gives the two terms of the recursion in `language_model`."""

from collections.abc import Callable, Sequence
from functools import cache, cached_property
from typing import NamedTuple

import numpy as np

from ngramprob.core.arrays import Array, either, pick
from ngramprob.core.settings import JELINEK_MERCER, KNESER_NEY, MLE
from ngramprob.corpus.counts import Counts
from ngramprob.lm.language_model import Columns, Fallback, LanguageModel, Number, Terms
from ngramprob.store.schema import CountLevel

FALLBACK_DISCOUNTS = (0.5, 1.0, 1.5)


class Parameter(NamedTuple):
    """What follows the colon in `-s NAME:X`."""

    metavar: str
    symbol: str
    """What the textbooks call it."""
    default: float
    accepts: Callable[[float], bool]
    expected: str
    is_per_order: bool = False


class Smoother(LanguageModel):
    """A language model estimated from the counts c(h w) and c(h)."""

    parameter: Parameter | None = None

    def __init__(self, counts: Counts, order: int, values: tuple[float, ...] = ()) -> None:
        """`values` are the parameter's, from unigrams up. The last one repeats."""
        super().__init__(counts.vocabulary, counts.trie, order)
        self.counts, self._values = counts, values
        self.has_seen_unknown = bool(counts.of(1)[self.vocabulary.unk])
        self.sentence_length = counts.tokens / counts.sentences
        if values:
            self.name += ":" + ",".join(f"{value:.6g}" for value in values)

    def value(self, k: int) -> float:
        return self._values[min(k, len(self._values)) - 1]

    def is_stored(self, k: int, nodes: Array) -> Array:
        return nodes >= 0 if k > 1 else self.counts.of(1)[nodes] > 0

    def totals(self, k: int) -> Array:
        """c(h) for each context. The empty one is followed by every token and every </s>."""
        if k == 1:
            return np.array([self.counts.tokens + self.counts.sentences])
        return self.counts.of(k - 1)

    def columns(self, k: int) -> Columns:
        return Columns(self.counts.of(k), [self.totals(k)])

    def observed(self, k: int, contexts: Array, nodes: Array) -> tuple[Array, Array]:
        counts = pick(self.counts.of(k), nodes).astype(float)
        if k == 1:
            counts[nodes == self.vocabulary.bos] = 0
        return counts, self.totals(k).take(contexts).astype(float)

    def figures(self, k: int, contexts: Array, nodes: Array) -> dict[str, Array | float]:
        counts, totals = self.observed(k, contexts, nodes)
        figures: dict[str, Array | float] = {"c": counts, "total": totals, "V": self.outcomes}
        return figures | {"x": self.value(k)} if self._values else figures

    def symbols(self, context: list[str], word: str) -> dict[str, str]:
        symbol = self.parameter.symbol if self.parameter else ""
        return super().symbols(context, word) | _count_symbols("c", context, word) | {"x": symbol}


def _count_symbols(letter: str, context: list[str], word: str) -> dict[str, str]:
    ngram, any_ngram = (" ".join([*context, last]) for last in (word, "·"))
    return {"c": f"{letter}({ngram})", "total": f"Σ {letter}({any_ngram})"}


def _is_positive(value: float) -> bool:
    return 0 < value < 1e100


class MaximumLikelihood(Smoother):
    name = MLE
    formula = "{c} / {total}"
    fallback = Fallback.NOWHERE
    unseen_context = (0.0, 0.0)

    def estimate(self, k: int, count: Number, context: Sequence[Number]) -> Terms:
        (total,) = context
        return count / total, 0.0

    def symbols(self, context: list[str], word: str) -> dict[str, str]:
        total = f"c({' '.join(context)})" if context else "(N + S)"
        return super().symbols(context, word) | {"total": total}


class AddK(Smoother):
    name = "add-k"
    parameter: Parameter | None = Parameter(
        "K", "k", 1, _is_positive, "a number above 0, as in add-k:0.1"
    )
    formula = "({c} + {x}) / ({total} + {x} × {V})"
    fallback = Fallback.UNIFORM
    is_mixture = False

    def __init__(self, counts: Counts, order: int, values: tuple[float, ...] = ()) -> None:
        super().__init__(counts, order, values)
        self.unseen_context = (1 / self.outcomes, 0.0)

    def estimate(self, k: int, count: Number, context: Sequence[Number]) -> Terms:
        (total,), added = context, self.value(k)
        return (count + added) / (total + added * self.outcomes), 0.0


class Laplace(AddK):
    name = "laplace"
    parameter = None
    formula = "({c} + 1) / ({total} + 1 × {V})"

    def value(self, k: int) -> float:
        return 1


class Dirichlet(Smoother):
    """The posterior mean under a Dirichlet prior of strength μ around the next lower order."""

    name = "dirichlet"
    parameter = Parameter("MU", "μ", 10, _is_positive, "a number above 0, as in dirichlet:10")
    formula = "({c} + {x} × {lower}) / ({total} + {x})"

    def estimate(self, k: int, count: Number, context: Sequence[Number]) -> Terms:
        (total,), mu = context, self.value(k)
        return count / (total + mu), mu / (total + mu)


class JelinekMercer(Smoother):
    """Linear interpolation."""

    name = JELINEK_MERCER
    parameter = Parameter(
        "WEIGHTS",
        "λ",
        0.5,
        lambda weight: 0 <= weight < 1,
        "weights from 0 to below 1, unigrams first, as in jelinek-mercer:0.9,0.6,0.3",
        is_per_order=True,
    )
    formula = "{x} × {c} / {total} + (1 − {x}) × {lower}"

    def estimate(self, k: int, count: Number, context: Sequence[Number]) -> Terms:
        (total,), weight = context, self.value(k)
        return weight * (count / total), 1 - weight


class WittenBell(Smoother):
    name = "witten-bell"
    formula = "({c} + {types} × {lower}) / ({total} + {types})"

    def columns(self, k: int) -> Columns:
        return Columns(self.counts.of(k), [self.totals(k), *self.counts.raw[k].followers.T])

    def estimate(self, k: int, count: Number, context: Sequence[Number]) -> Terms:
        total, once, twice, more = context
        types = once + twice + more  # how many different words follow the context
        return count / (total + types), types / (total + types)

    def figures(self, k: int, contexts: Array, nodes: Array) -> dict[str, Array | float]:
        types = self.counts.raw[k].followers[contexts].sum(axis=1)
        return super().figures(k, contexts, nodes) | {"types": types}

    def symbols(self, context: list[str], word: str) -> dict[str, str]:
        return super().symbols(context, word) | {"types": f"T({' '.join(context)})"}


class StupidBackoff(Smoother):
    """Brants and others (2007). Its scores do not sum to 1."""

    name = "stupid-backoff"
    parameter = Parameter(
        "ALPHA",
        "α",
        0.4,
        lambda factor: 0 < factor <= 1,
        "a factor above 0 and at most 1, as in stupid-backoff:0.4",
    )
    formula, backoff_formula = "{c} / {total}", "{x} × {lower}"
    is_mixture = is_proper = False

    def __init__(self, counts: Counts, order: int, values: tuple[float, ...] = ()) -> None:
        super().__init__(counts, order, values)
        self.unseen_context = (0.0, self.value(order))

    def estimate(self, k: int, count: Number, context: Sequence[Number]) -> Terms:
        (total,) = context
        return count / total, either(count == 0, self.value(k), 0.0) if k > 1 else 0.0


@cache
def discounts(t1: int, t2: int, t3: int, t4: int) -> tuple[float, float, float]:
    """Chen and Goodman's D1, D2 and D3+, from how many n-grams have the counts 1 to 4."""
    if not (t1 and t2 and t3):
        return FALLBACK_DISCOUNTS
    y = t1 / (t1 + 2 * t2)
    found = (1 - 2 * y * t2 / t1, 2 - 3 * y * t3 / t2, 3 - 4 * y * t4 / t3)
    return found if all(0 <= d <= k for k, d in enumerate(found, 1)) else FALLBACK_DISCOUNTS


class KneserNey(Smoother):
    """Modified and interpolated, as KenLM estimates it. Lower orders use adjusted counts."""

    name = KNESER_NEY
    formula = "({c} − {D}) / {total} + {rest} × {lower}"

    def _level(self, k: int) -> CountLevel:
        return self.counts.raw[k] if k == self.order else self.counts.adjusted[k]

    @cached_property
    def discounts(self) -> dict[int, tuple[float, float, float]]:
        """For each order, the discounts for the counts 1, 2, and 3 or more."""
        return {k: discounts(*self._level(k).tallies) for k in range(1, self.order + 1)}

    def columns(self, k: int) -> Columns:
        """a(h w); then Σ a(h ·), and how many words follow h once, twice and more often."""
        totals = self.totals(k) if k == self.order else self.counts.adjusted_totals[k]
        return Columns(self._level(k).counts, [totals, *self._level(k).followers.T])

    def estimate(self, k: int, count: Number, context: Sequence[Number]) -> Terms:
        (total, once, twice, more), (d1, d2, d3) = context, self.discounts[k]
        discount = d1 * (count == 1) + d2 * (count == 2) + d3 * (count > 2)
        freed = d1 * once + d2 * twice + d3 * more
        return (count - discount) / total, freed / total

    def figures(self, k: int, contexts: Array, nodes: Array) -> dict[str, Array | float]:
        of_ngrams, (totals, *_) = self.columns(k)
        counts = pick(of_ngrams, nodes)
        discount = np.take([0, *self.discounts[k]], counts, mode="clip")
        return {"c": counts, "total": totals[contexts], "D": discount}

    def symbols(self, context: list[str], word: str) -> dict[str, str]:
        letter = "c" if len(context) + 1 == self.order else "a"
        return super().symbols(context, word) | _count_symbols(letter, context, word)


SMOOTHERS: dict[str, type[Smoother]] = {
    smoother.name: smoother
    for smoother in (
        MaximumLikelihood,
        Laplace,
        AddK,
        Dirichlet,
        JelinekMercer,
        WittenBell,
        KneserNey,
        StupidBackoff,
    )
}

"""The kinds of row that several analyses answer with. The fields are the columns, in order.

A field that defaults to None is filled only when it is asked for. None elsewhere means undefined.
"""

from dataclasses import dataclass, field

from ngramprob.core.rows import NO_COLUMN, Answer


@dataclass(frozen=True, kw_only=True)
class _Estimate(Answer):
    """With an interval, the posterior; with `per`, the group, its rate and its documents."""

    posterior_mean: float | None = None
    low: float | None = None
    high: float | None = None
    source: str | None = None
    design_effect: float | None = None
    """How many tokens are worth one independent trial to the interval."""
    per_million: float | None = None
    documents: int | None = None


@dataclass(frozen=True)
class _OfPhrase:
    ngram: str
    count: int | None
    total: int | None
    probability: float | None


@dataclass(frozen=True)
class _InContext:
    context: str
    word: str
    count: int | None
    total: int | None
    probability: float | None


@dataclass(frozen=True)
class _OfNeighbour:
    word: str
    count: int | None
    total: int | None
    probability: float | None
    context: str


# The fields of a dataclass's last base come first.
@dataclass(frozen=True)
class Probability(_Estimate, _OfPhrase):
    """P(ngram) = count / total."""

    event: str | None = field(default=None, kw_only=True, compare=False, metadata=NO_COLUMN)
    """What it is the probability of, where that is more than a phrase: `2 | any of 2 4 6`."""


@dataclass(frozen=True)
class Conditional(_Estimate, _InContext):
    """P(word | context)."""

    is_score: bool | None = field(default=None, kw_only=True, compare=False, metadata=NO_COLUMN)
    """True where `cond` gives a score that is no probability, as under stupid backoff."""


@dataclass(frozen=True)
class Neighbour(_Estimate, _OfNeighbour):
    """A word that follows a context, or precedes it."""


@dataclass(frozen=True)
class Ngram(Answer):
    ngram: str
    count: int
    probability: float
    documents: int | None
    source: str | None = None
    per_million: float | None = None


@dataclass(frozen=True)
class Step(Answer):
    """One line of working: `term` = `formula` = `numbers` = `value`."""

    term: str
    formula: str
    numbers: str
    value: float | None

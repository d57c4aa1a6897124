"""What a model answers with. The fields are the command line's columns, in order.

A field that defaults to None is filled only when it is asked for. None elsewhere means undefined.
"""

from dataclasses import dataclass


@dataclass(frozen=True)
class Info:
    tokens: int | None
    types: int
    sentences: int | None
    documents: int | None
    order: int
    tokenizer: str
    sentence_mode: str
    lower: bool
    ngrams: list[int]
    """How many distinct n-grams there are of each order, markers included."""
    discounts: list[list[float]]
    """Kneser-Ney's D1, D2 and D3+ for each order."""
    sources: list[str]


@dataclass(frozen=True, kw_only=True)
class _Estimate:
    """With an interval, the posterior; with `per`, the document or label."""

    posterior_mean: float | None = None
    low: float | None = None
    high: float | None = None
    source: str | None = None


@dataclass(frozen=True)
class Probability(_Estimate):
    ngram: str
    count: int | None
    total: int | None
    probability: float | None


@dataclass(frozen=True)
class Conditional(_Estimate):
    context: str
    word: str
    count: int | None
    total: int | None
    probability: float | None


@dataclass(frozen=True)
class Neighbour(_Estimate):
    """A word that follows a context, or precedes it."""

    word: str
    count: int | None
    total: int | None
    probability: float | None
    context: str


@dataclass(frozen=True)
class Ngram:
    ngram: str
    count: int
    probability: float
    documents: int | None
    source: str | None = None


@dataclass(frozen=True)
class Sample:
    text: str
    tokens: list[str]


@dataclass(frozen=True)
class Score:
    log10_probability: float | None
    perplexity: float | None
    tokens: int
    """Words and sentence ends."""
    oov: int
    text: str


@dataclass(frozen=True)
class Factor:
    line: int
    context: str
    word: str
    probability: float
    log10_probability: float
    surprisal_bits: float
    matched_order: int
    """The length of the longest n-gram ending here that the model has; 0 for an unknown word."""


@dataclass(frozen=True)
class Perplexity:
    smoothing: str
    order: int
    perplexity: float
    perplexity_excluding_oov: float
    tokens: int
    oov: int
    cross_entropy_bits: float
    signature: str
    first_zero: str | None
    """The first n-gram with probability 0, which makes the perplexity infinite."""


@dataclass(frozen=True)
class Step:
    """One line of working: `term` = `formula` = `numbers` = `value`."""

    term: str
    formula: str
    numbers: str
    value: float | None

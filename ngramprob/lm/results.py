"""The rows that scoring gives."""

from dataclasses import dataclass

from ngramprob.core.rows import Answer


@dataclass(frozen=True)
class Score(Answer):
    log10_probability: float | None
    perplexity: float | None
    tokens: int
    """Words and sentence ends."""
    oov: int
    text: str
    fields: dict[str, object] | None = None
    """The record's fields that were asked for. Each is a column of its own."""


@dataclass(frozen=True)
class Factor(Answer):
    line: int
    context: str
    word: str
    probability: float
    log10_probability: float
    surprisal_bits: float
    matched_order: int
    """The length of the longest n-gram ending here that the model has; 0 for an unknown word."""


@dataclass(frozen=True)
class Perplexity(Answer):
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

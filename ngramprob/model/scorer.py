"""`Scorer`: a language model for decoders. Tokens go in, and log10 probabilities come out."""

import math
from collections.abc import Iterable
from functools import lru_cache
from typing import Any

from ngramprob.core.errors import InputError, require
from ngramprob.core.settings import EOS, KNESER_NEY, lowercase
from ngramprob.corpus.vocabulary import MISSING
from ngramprob.lm.smoothing import Smoothing
from ngramprob.lm.stepping import log10_of
from ngramprob.model.holdings import Holdings

_TOKENS_REMEMBERED = 1 << 17


class Scorer:
    """Get one from `Model.scorer`. A state is a tuple of at most order − 1 integers.

    Two histories with equal states give every continuation the same probability.
    """

    def __init__(self, held: Holdings, smoothing: Smoothing, order: int | None) -> None:
        self._held, self._arguments = held, (smoothing, order)
        family = held.family(smoothing, order, KNESER_NEY)
        self.order = family.order
        self._stepper, self._vocabulary = family.stepper(), held.vocabulary
        self._id_of = lru_cache(_TOKENS_REMEMBERED)(self._known_id)

    def __reduce__(self) -> tuple[Any, ...]:
        return Scorer, (self._held, *self._arguments)

    def start(self, bos: bool = True) -> tuple[int, ...]:
        """The state at the start of a sentence; without `bos`, that of no context at all."""
        if self._held.file:
            self._held.file.require_unchanged()
        return self._stepper.start if bos else ()

    def step(self, state: tuple[int, ...], token: str) -> tuple[float, tuple[int, ...]]:
        """log10 P(token | state), and the next state. After `</s>` a new sentence starts."""
        word = self._id_of(token)
        if word == self._vocabulary.bos:
            return -math.inf, self._stepper.start
        try:
            (probability,), state = self._stepper.along(state, [word])
        except IndexError, TypeError:
            raise InputError(f"{state!r} is no state of this scorer. Begin with start().") from None
        return log10_of(probability), self._stepper.start if word == self._vocabulary.eos else state

    def log10(self, tokens: Iterable[str], bos: bool = True, eos: bool = True) -> float:
        """log10 of the probability of some tokens, as a sentence unless told otherwise."""
        require(not isinstance(tokens, str), "Give a list of tokens. For text, use Model.score.")
        total, state = 0.0, self.start(bos)
        for token in [*tokens, EOS] if eos else tokens:
            log10, state = self.step(state, token)
            total += log10
        return total

    def _known_id(self, token: str) -> int:
        if not isinstance(token, str):
            raise InputError(f"A token is a string, not {token!r}.")
        id_ = self._vocabulary.id_of(
            lowercase(token) if self._held.manifest.settings.lower else token
        )
        return self._vocabulary.unk if id_ == MISSING else id_

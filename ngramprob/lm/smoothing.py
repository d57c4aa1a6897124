"""A smoother's name and parameters in; the language model for each order out."""

import math
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import cache
from typing import NamedTuple

from ngramprob.core.errors import InputError, require, require_choice
from ngramprob.core.files import Path
from ngramprob.lm.language_model import Fallback, LanguageModel
from ngramprob.lm.likeliest import Predictor
from ngramprob.lm.smoothers import SMOOTHERS, Smoother
from ngramprob.lm.stepping import Stepper


class Tuned(NamedTuple):
    """Jelinek-Mercer smoothing whose weights are fitted by EM to the text of a held-out file."""

    path: Path
    encoding: str = "utf-8"


type Smoothing = str | Tuned | None


@dataclass(frozen=True)
class Description:
    """What a choice of smoother and order comes to."""

    name: str
    order: int
    is_ratio: bool
    """Whether a probability is just its count over its total."""
    is_proper: bool
    """Whether it gives probabilities, and not scores."""

    def __str__(self) -> str:
        caution = "" if self.is_proper else " (scores, not probabilities)"
        return f"{self.name}, order {self.order}{caution}"


def smoother_names() -> list[str]:
    """As they are typed, each with its parameter."""
    return [
        f"{name}:{smoother.parameter.metavar}" if smoother.parameter else name
        for name, smoother in SMOOTHERS.items()
    ]


def parse_smoothing(smoothing: str) -> tuple[type[Smoother], tuple[float, ...]]:
    name, colon, given = smoothing.strip().lower().partition(":")
    require_choice("smoothing", name, SMOOTHERS)
    smoother = SMOOTHERS[name]
    if (parameter := smoother.parameter) is None:
        require(not colon, f"{name} takes no parameter.")
        return smoother, ()
    try:
        values = tuple(map(float, given.split(","))) if colon else (parameter.default,)
    except ValueError:
        values = (math.nan,)
    require(
        all(map(parameter.accepts, values)) and (len(values) == 1 or parameter.is_per_order),
        f"{name} takes {parameter.expected}.",
    )
    return smoother, values


class Family:
    """One kind of language model at the order asked for and, for short contexts, at those below."""

    def __init__(self, build: Callable[[int], LanguageModel], order: int) -> None:
        self._at, self.order = cache(build), order
        self._steppers, self._predictors = cache(Stepper), cache(Predictor)
        self.model = model = self._at(order)
        is_ratio = model.fallback is Fallback.NOWHERE
        self.description = Description(model.name, order, is_ratio, model.is_proper)

    def history(self, context: Sequence[int]) -> Sequence[int]:
        """The part of a context that the model looks at."""
        return context[max(len(context) - self.order + 1, 0) :]

    def answering(self, history: Sequence[int]) -> LanguageModel:
        """A short history is answered at its own order, unless it is the start of a sentence."""
        opens = len(history) > 0 and history[0] == self.model.vocabulary.bos
        return self.model if opens else self._at(len(history) + 1)

    def stepper(self, history: Sequence[int] | None = None) -> Stepper:
        """Of the model that answers for a history, or else of the whole order."""
        return self._steppers(self.model if history is None else self.answering(history))

    def predictor(self, history: Sequence[int]) -> Predictor:
        return self._predictors(self.answering(history))

    def proper_model(self, purpose: str) -> LanguageModel:
        if not self.model.is_proper:
            raise InputError(
                f"{self.model.name} gives scores, not probabilities, so it has no {purpose}. "
                "Try -s kneser-ney."
            )
        return self.model

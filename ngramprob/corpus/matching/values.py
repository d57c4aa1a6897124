"""A test of one token in; the values of a layer, or the positions of a text, that pass it out."""

import fnmatch
import re
from collections.abc import Callable, Mapping
from functools import cached_property, reduce
from typing import TYPE_CHECKING

import numpy as np

from ngramprob.core.arrays import Array
from ngramprob.core.settings import WORD, lowercase
from ngramprob.corpus.matching.tree import (
    ANY_TOKEN,
    And,
    Glob,
    Marker,
    Not,
    Or,
    Regex,
    Test,
    Words,
    layers_of,
)
from ngramprob.corpus.stream import Stream
from ngramprob.corpus.vocabulary import Vocabulary, lowercase_all

if TYPE_CHECKING:
    from ngramprob.corpus.matching.regexes import Spellings

type Layers = Mapping[str, Stream]
"""Streams of equal length with their markers at the same positions. One is named `word`."""

type _Check = Callable[[Array | slice], Array]
"""Given some positions, says which pass."""


def _combine(test: Not | And | Or, passed: list[Array], is_token: Callable[[], Array]) -> Array:
    """What passes a test, from what passes each of its parts and what is not a marker."""
    if isinstance(test, Not):
        return reduce(np.logical_and, map(np.logical_not, passed), is_token())
    return reduce(np.logical_and if isinstance(test, And) else np.logical_or, passed)


class Values:
    """The distinct values of one layer."""

    def __init__(self, vocabulary: Vocabulary) -> None:
        self._vocabulary = vocabulary

    def mask(self, test: Test) -> Array:
        """Which of them pass a test."""
        vocabulary = self._vocabulary
        match test:
            case Not() | And() | Or():
                return _combine(test, list(map(self.mask, test.parts)), vocabulary.non_markers)
            case Marker():
                return vocabulary.mask([vocabulary.id_of(test.text)])
            case Words(ignore_case=False):
                passed = vocabulary.mask(list(map(vocabulary.id_of, test.words)))
            case Words():
                passed = _where(self._lowered, set(map(lowercase, test.words)).__contains__)
            case Glob():
                glob = lowercase(test.text) if test.ignore_case else test.text
                words = self._lowered if test.ignore_case else self._words
                passed = _where(words, re.compile(fnmatch.translate(glob)).match)
            case Regex():
                passed = self._spellings.matching(test)
        return passed & vocabulary.non_markers()

    @cached_property
    def _words(self) -> list[str]:
        return self._vocabulary.all()

    @cached_property
    def _lowered(self) -> list[str]:
        return lowercase_all(self._words)

    @cached_property
    def _spellings(self) -> Spellings:
        from ngramprob.corpus.matching.regexes import Spellings

        return Spellings(self._vocabulary.strings)


def _where(words: list[str], test: Callable[[str], object]) -> Array:
    return np.fromiter(map(bool, map(test, words)), bool, len(words))


class Tester:
    """Applies tests to a text. Each goes over its layer's values once, when it is first used."""

    def __init__(self, layers: Layers) -> None:
        self._layers = layers
        self._values: dict[str, Values] = {}
        self._checks: dict[Test, _Check] = {}

    def passes(self, test: Test, positions: Array | slice) -> Array:
        """For each of some positions, whether its token passes a test."""
        if test not in self._checks:
            self._checks[test] = self._check(test)
        return self._checks[test](positions)

    def _check(self, test: Test) -> _Check:
        names = layers_of(test) or {WORD}
        if isinstance(test, Not | And | Or) and len(names) > 1:
            return lambda positions: self._across_layers(test, positions)
        (name,) = names
        stream = self._layers[name]
        mask = self._values.setdefault(name, Values(stream.vocabulary)).mask(test)
        if np.count_nonzero(mask) == 1:  # comparing, and not looking up, saves 18% of a query
            only = int(mask.argmax())
            return lambda positions: stream.ids[positions] == only
        return lambda positions: mask.take(stream.ids[positions])

    def _across_layers(self, test: Not | And | Or, positions: Array | slice) -> Array:
        passed = [self.passes(part, positions) for part in test.parts]
        return _combine(test, passed, lambda: self.passes(ANY_TOKEN, positions))

"""Giving a block's words their ids: in a vocabulary of its own, or in a model's."""

from collections.abc import Mapping, Sequence
from typing import TYPE_CHECKING, NamedTuple, Protocol

from ngramprob.core.arrays import Array
from ngramprob.core.settings import BOS, EOS, UNK
from ngramprob.tokens.mending import LooseEnds

if TYPE_CHECKING:
    from ngramprob.core.strings import Strings

LOCAL_BOS, LOCAL_EOS = 0, 1  # the markers' ids in every block's own vocabulary


class Numbering(Protocol):
    """What tokenizing needs of a model's vocabulary."""

    bos: int
    eos: int

    def ids_of(self, words: Strings) -> Array: ...
    def ids_of_all(self, words: Sequence[str]) -> list[int]: ...
    def ids_at(self, data: Array, starts: Array, sizes: Array) -> Array: ...


class Split(NamedTuple):
    """The tokens of a block's own text, without markers."""

    words: Strings | None
    """The block's own vocabulary, if it has one."""
    ids: Array
    starts: Array
    """For each token, the byte of the block at which its chunk starts."""
    is_cut: Array
    """Whether a sentence ends before each token, and after the last."""
    loose_ends: LooseEnds | None = None
    """None where no word can be broken. Its places are among `ids`."""
    votes: Array | None = None
    """For `auto`: what `ModeTally` takes."""
    layers: Mapping[str, tuple[Strings, Array]] = {}
    """The `words` and `ids` of each further layer."""


def markers_of(vocabulary: Numbering | None) -> tuple[int, int]:
    return (LOCAL_BOS, LOCAL_EOS) if vocabulary is None else (vocabulary.bos, vocabulary.eos)


def number_listed(tokens: list[str]) -> tuple[list[str], list[int]]:
    """The own vocabulary that a list of tokens makes, and the id of each."""
    words = list(dict.fromkeys([BOS, EOS, UNK, *tokens]))
    ids = {word: id_ for id_, word in enumerate(words)}
    return words, [ids[token] for token in tokens]


def number_words(words: Strings, vocabulary: Numbering | None) -> tuple[Strings | None, Array]:
    """The own vocabulary that some words make unless one is given, and the id of each."""
    from ngramprob.core import strings

    if vocabulary is not None:
        return None, vocabulary.ids_of(words)
    markers = strings.from_list([BOS, EOS, UNK])
    distinct, ids = strings.intern(strings.concatenate([markers, words]))
    return distinct, ids[len(markers) :]

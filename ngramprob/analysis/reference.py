"""A frequency list's entries in; its n-grams, tokenized as the corpus was, out."""

import re
from dataclasses import replace
from typing import NamedTuple

import numpy as np

from ngramprob.analysis.keyness import Frequencies
from ngramprob.building.completing import Ngrams, added_up
from ngramprob.building.listing import Listing
from ngramprob.core.arrays import Array, bounds_of, ranges
from ngramprob.core.errors import require
from ngramprob.core.settings import BOS, EOS, UNK, Settings, lowercase
from ngramprob.corpus.vocabulary import MISSING, Vocabulary
from ngramprob.reading.reader import line_passages
from ngramprob.tokens.framing import token_stream

_ELIDED = re.compile(r"'\w+")


def has_one_case(listing: Listing) -> bool:
    """Whether the list was made without regard to case, in a script that has it."""
    vocabulary = listing.vocabulary
    words = " ".join(word for word in vocabulary.all() if word not in (BOS, EOS, UNK))
    return words.islower() or words.isupper()


class _Tokens(NamedTuple):
    """A list's word i is the `sizes[i]` tokens from `starts[i]` on, as `ids` of the vocabulary."""

    vocabulary: Vocabulary
    ids: Array
    starts: Array
    sizes: Array


def list_frequencies(
    listing: Listing, n: int, settings: Settings, known: Vocabulary, name: str
) -> Frequencies:
    """The list's words must add up to its corpus's size, since nothing else gives it.

    A word may be several tokens. An entry stands for the n-grams that begin in its first word,
    so that `I don't` and `don't know` count `do n't` once between them.
    """
    is_word = listing.vocabulary.non_markers()
    words, entries = (
        level.only(np.flatnonzero(is_word[level.ids].all(axis=1)))
        for level in (listing.levels.get(k, Ngrams.none(k)) for k in (1, n))
    )
    tokens = _tokenized(listing.vocabulary, settings, known)
    sizes = tokens.sizes[entries.ids]
    stream = tokens.ids[ranges(tokens.starts[entries.ids].ravel(), sizes.ravel())]
    lengths = sizes.sum(axis=1)
    windows = np.minimum(sizes[:, 0], lengths - n + 1).clip(min=0)  # how many each entry gives
    require(windows.any(), f"The frequency list {name} has no {n}-grams. Give a text or a model.")
    starts = ranges(bounds_of(lengths)[:-1], windows)
    ngrams = added_up(
        Ngrams(stream[starts[:, None] + np.arange(n)], entries.counts.repeat(windows))
    )
    size = int((words.counts * tokens.sizes[words.ids[:, 0]]).sum() or ngrams.counts.sum())
    return Frequencies(tokens.vocabulary, ngrams.ids, ngrams.counts, size)


def _tokenized(listed: Vocabulary, settings: Settings, known: Vocabulary) -> _Tokens:
    words = listed.all()
    tokens_of = _tokens(words, settings, known)
    sizes = np.array([len(tokens_of[word]) for word in words])
    tokens = [token for word in words for token in tokens_of[word]]
    vocabulary = Vocabulary.of(sorted({BOS, EOS, UNK, *tokens}))
    ids = np.array(vocabulary.ids_of_all(tokens), np.int64)
    return _Tokens(vocabulary, ids, bounds_of(sizes)[:-1], sizes)


def _tokens(listed: list[str], settings: Settings, known: Vocabulary) -> dict[str, list[str]]:
    """Each word's tokens. A token of the corpus, such as `n't`, stays as it is, as does `'ye`."""
    forms = [lowercase(word) for word in listed] if settings.lower else listed
    ids = known.ids_of_all(forms)
    found = {
        word: [form]
        for word, form, id_ in zip(listed, forms, ids, strict=True)
        if id_ != MISSING or (settings.tokenizer == "nltk" and _ELIDED.fullmatch(word))
    }
    others = [word for word in listed if word not in found]
    tokens, starts = list[str](), list[int]()
    settings = replace(settings, sentences="none")
    for block in token_stream(line_passages(others, settings), settings):
        starts += (np.minimum(block.documents, len(block.ids)) + len(tokens)).tolist()
        tokens += block.decode()
    for word, start, stop in zip(others, starts, [*starts[1:], len(tokens)], strict=False):
        found[word] = [token for token in tokens[start:stop] if token not in (BOS, EOS)]
    return found

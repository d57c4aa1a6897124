"""Near matches for a word that a corpus does not have."""

import difflib
import unicodedata
from string import ascii_lowercase

import numpy as np

from ngramprob.core.arrays import Array
from ngramprob.corpus.vocabulary import MISSING, Vocabulary

_ACCENTED = [chr(code) for code in range(0xC0, 0x180)]  # Latin-1 and Latin Extended-A


def near_matches(vocabulary: Vocabulary, weights: Array, word: str, limit: int = 3) -> list[str]:
    """Other cases, else accents, else slips of one letter, by weight; else sorted neighbours."""
    word = word[:40]
    cases = {word.lower(), word.capitalize(), word.upper()}
    cases |= {f"{case}." for case in cases | {word}}
    for candidates in (cases, _with_accents(vocabulary, word), _one_edit_from(word)):
        if ids := sorted(set(map(vocabulary.id_of, candidates)) - {MISSING}):
            ids.sort(key=lambda id_: -float(weights[id_]))
            return [vocabulary[id_] for id_ in ids[:limit]]
    place = vocabulary.place_of(word)
    neighbours = np.arange(max(place - 100, 0), min(place + 100, len(vocabulary)))
    return difflib.get_close_matches(word, vocabulary.decode(neighbours), limit, cutoff=0.75)


def _with_accents(vocabulary: Vocabulary, word: str) -> set[str]:
    """`été` for `ete`. Only beginnings that the corpus has are followed."""
    bases = {letter: unicodedata.normalize("NFD", letter)[0] for letter in _ACCENTED}
    found = {""}
    for typed in word:
        base = bases.get(typed, typed)
        letters = {base, *(letter for letter in bases if bases[letter] == base)}
        found = set(
            filter(vocabulary.starting, (start + end for start in found for end in letters))
        )
    return found


def _one_edit_from(word: str) -> set[str]:
    letters = set(ascii_lowercase + word)
    edits = set()
    for cut in range(len(word) + 1 if len(word) > 1 else 0):
        head, tail = word[:cut], word[cut:]
        edits |= {head + tail[1:], head + tail[1:2] + tail[:1] + tail[2:]}
        edits |= {head + letter + rest for letter in letters for rest in (tail, tail[1:])}
    return edits

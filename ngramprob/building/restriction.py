"""A word list or a number of types in; which of a corpus's words keep their own id out."""

import re
from collections.abc import Iterable
from typing import NamedTuple

import numpy as np
import pyarrow.compute as pc

from ngramprob.core import strings
from ngramprob.core.arrays import Array, best_first, narrowest
from ngramprob.core.errors import require
from ngramprob.core.escaping import shortened
from ngramprob.core.settings import BOS, EOS, UNK, Settings, lowercase
from ngramprob.core.strings import Strings
from ngramprob.corpus.vocabulary import Vocabulary, lowercase_all
from ngramprob.reading.report import Report
from ngramprob.tokens.tokenizers import clean_for

# `#` alone is a word, and so are `#HASH-MARK` and `##ing`.
_COMMENT = re.compile(r";;;|#+ +\S|##+\s*$")
_FIRST_COLUMN = re.compile(r"[^ \t]+")
_VARIANT = re.compile(r"(?<=.)\(\d+\)$")  # a lexicon's further pronunciations: READ(2)
_FST_SYMBOL = re.compile(r"<eps>|#\d+")  # Kaldi's words.txt has them, and no model may
_MARKERS = (BOS, EOS, UNK)


def first_column(lines: Iterable[str]) -> list[str]:
    """The words of a list, a pronunciation lexicon or an OpenFst symbol table."""
    entries = (_FIRST_COLUMN.search(line) for line in lines if not _COMMENT.match(line))
    words = [_VARIANT.sub("", entry[0]) for entry in entries if entry]
    is_symbol_table = words[:1] == ["<eps>"]
    return [word for word in words if not (is_symbol_table and _FST_SYMBOL.fullmatch(word))]


def as_tokens(words: Iterable[str], settings: Settings) -> frozenset[str]:
    """Cleaned and cased as the corpus is, but not split, so that no unlisted word comes in."""
    text = clean_for("\n".join(word for word in words if word.lower() not in _MARKERS), settings)
    text = lowercase(text) if settings.lower else text
    tokens = set(re.findall(r"[^ \t\r\n]+", text))
    if settings.tokenizer == "nltk" and '"' in tokens:
        tokens = tokens - {'"'} | {"“", "”"}
    return frozenset(tokens)


def words_of(vocabulary: Vocabulary, lower: bool = False) -> frozenset[str]:
    words = vocabulary.all()
    return frozenset(lowercase_all(words) if lower else words).difference(_MARKERS)


class Restriction(NamedTuple):
    """With both, the most frequent of the listed words are kept."""

    listed: frozenset[str] | None = None
    max_types: int | None = None

    @property
    def is_open(self) -> bool:
        """Whether every word is kept."""
        return self.listed is None and not self.max_types

    @property
    def words(self) -> Strings:
        """Those that are wanted even if they never occur."""
        return strings.from_list(list(self.listed or ()))

    def apply(
        self, vocabulary: Vocabulary, counts: Array, report: Report
    ) -> tuple[Vocabulary, Array]:
        """The kept words of a vocabulary that holds the listed ones, and each old id's new one."""
        is_marker = vocabulary.mask([vocabulary.bos, vocabulary.eos, vocabulary.unk])
        is_kept = ~is_marker
        if self.listed is not None:
            is_kept = strings.to_numpy(pc.is_in(vocabulary.strings, self.words))
            _check_fit(vocabulary, np.where(is_marker, 0, counts), is_kept, report)
        if self.max_types:
            candidates = np.flatnonzero(is_kept)
            is_kept = vocabulary.mask(candidates[best_first(counts[candidates], self.max_types)])
        is_kept = is_kept | is_marker
        report.remarks.append(_replacements(vocabulary, counts, is_kept))
        kept = vocabulary.only(np.flatnonzero(is_kept))
        ids = np.where(is_kept, np.cumsum(is_kept) - 1, kept.unk)
        return kept, ids.astype(narrowest(len(kept)))


def _check_fit(vocabulary: Vocabulary, counts: Array, is_listed: Array, report: Report) -> None:
    """Refuse a list that misses the text altogether, or mostly by its letter case."""
    lowered = strings.transform(vocabulary.strings, lowercase)
    listed = strings.take(lowered, np.flatnonzero(is_listed))
    is_in_other_case = strings.to_numpy(pc.is_in(lowered, listed)) & ~is_listed
    has_case = strings.to_numpy(pc.match_substring_regex(lowered, r"\p{Ll}"))
    missed = int(counts[is_in_other_case].sum())
    advice = (
        f"{missed:,} token(s) are in the --vocabulary only in another letter case. "
        "With --lower, both the text and the list are taken in lower case."
    )
    require(missed <= counts[is_listed & has_case].sum(), f"The list does not fit: {advice}")
    require(
        counts[is_listed].any(),
        "No word of the --vocabulary occurs in the text. Each of its lines should begin with a "
        "word, followed by a space, a tab or nothing.",
    )
    if missed:
        report.remarks.append(advice)


def _replacements(vocabulary: Vocabulary, counts: Array, is_kept: Array) -> str:
    tokens = int(counts[vocabulary.non_markers()].sum())
    others = np.flatnonzero(~is_kept & (counts > 0))
    replaced = int(counts[others].sum()) + int(counts[vocabulary.unk])
    remark = f"Replaced {replaced:,} of {tokens:,} tokens ({replaced / tokens:.2%}) with {UNK}"
    if commonest := vocabulary.decode(others[best_first(counts[others], 5)]):
        remark += f" (most often: {' '.join(shortened(word, 30) for word in commonest)})"
    if unused := np.count_nonzero(is_kept & (counts == 0) & ~vocabulary.mask([vocabulary.unk])):
        remark += f". {unused:,} listed word(s) never occur, and have the count 0"
    return remark + "."

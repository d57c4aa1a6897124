"""Lines of an ARPA file in, each `log10 w1 … wk [back-off]`; their words and numbers out."""

from bisect import bisect_left
from typing import NamedTuple

import numpy as np
import pyarrow as pa

from ngramprob.core import strings
from ngramprob.core.arrays import Array
from ngramprob.core.strings import Strings
from ngramprob.corpus.vocabulary import MISSING, Vocabulary
from ngramprob.tokens.chunks import find_words


class Section(NamedTuple):
    """Whole lines from under one heading."""

    heading: str
    data: bytes
    line: int


class BadLineError(Exception):
    """Its arguments are the line's number and what is wrong there."""


class Lines:
    """The non-blank lines of a text of k-grams.

    Fields are numbered through the whole text. `_starts` and `_sizes` give each field's bytes;
    `_firsts` has each line's first field, the log probability, and `_widths` how many it has.
    """

    def __init__(self, k: int, text: Section) -> None:
        self._k, self.first = k, text.line
        self._data = np.frombuffer(text.data, np.uint8)
        self._starts, self._sizes, ends_line = find_words(self._data)
        bounds = np.append(0, np.flatnonzero(ends_line) + 1)
        self._firsts, self._widths = bounds[:-1], np.diff(bounds)
        self.refuse(
            (self._widths <= k) | (self._widths > k + 2),
            f"expected a log probability, {k} word(s) and perhaps a back-off weight",
        )

    def __len__(self) -> int:
        return len(self._firsts)

    def refuse(self, is_bad: Array, fault: str) -> None:
        if is_bad.any():
            raise self._error(self._firsts[is_bad.argmax()], fault)

    def _error(self, field: int, fault: str) -> BadLineError:
        before = self._data[: self._starts[field]]
        return BadLineError(self.first + np.count_nonzero(before == ord("\n")), fault)

    def words(self) -> Strings:
        """The first word of each line."""
        fault = "this is not UTF-8. Name the file's encoding, as in --encoding latin-1"
        return self._read(self._firsts + 1, pa.large_string(), fault).drop_null()

    def ids(self, vocabulary: Vocabulary) -> Array:
        """A row for each of the k words, and a column for each line."""
        fields = (self._firsts + np.arange(1, self._k + 1)[:, None]).ravel()
        ids = vocabulary.ids_at(self._data, self._starts.take(fields), self._sizes.take(fields))
        ids = ids.reshape(self._k, -1)
        self.refuse(ids.min(0) == MISSING, "a word here is not among the 1-grams")
        return ids

    def log10(self) -> Array:
        log10 = self._floats(self._firsts)
        self.refuse(~(log10 < 1e-3), "a log probability must be a number, at most 0")
        return np.asarray(np.minimum(log10, 0))

    def backoffs(self) -> Array:
        backoffs = np.zeros(len(self), np.float32)
        weighted = np.flatnonzero(self._widths > self._k + 1)
        backoffs[weighted] = self._floats(self._firsts.take(weighted) + self._k + 1)
        self.refuse(~(backoffs < 100), "a back-off weight must be a number, below 100")
        return backoffs

    def _floats(self, fields: Array) -> Array:
        floats = self._read(fields, pa.float32(), "expected a number")
        return np.frombuffer(floats.buffers()[1], np.float32, len(floats))[::2].copy()

    def _read(self, fields: Array, kind: object, fault: str) -> Strings:
        """The fields as values of this kind, at the even indices, with nulls between them.

        Arrow does not say which value it could not read, so that is found by halving.
        """
        texts = strings.with_gaps(self._data, self._starts.take(fields), self._sizes.take(fields))

        def fails(last: int) -> bool:
            try:
                texts[: last + 1].cast(kind)
            except pa.ArrowInvalid:
                return True
            return False

        try:
            return texts.cast(kind)
        except pa.ArrowInvalid:
            first = bisect_left(range(len(texts)), True, key=fails)
            raise self._error(fields[first // 2], fault) from None

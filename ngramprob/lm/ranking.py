"""Batches of scored items in; the same batches out, with the lowest scores of all marked.

The batches wait in temporary files, so the input is read once and may be larger than memory.
"""

import math
import pickle
import re
from collections.abc import Callable, Iterable, Iterator
from fractions import Fraction
from functools import partial
from tempfile import TemporaryFile, gettempdir
from typing import IO, NamedTuple

import numpy as np

from ngramprob.core.arrays import Array
from ngramprob.core.errors import InputError
from ngramprob.core.files import write_errors

_DIGIT = 16  # bits
_PIECE = 8 << 20  # bytes


class Quota(NamedTuple):
    """How many to keep: a number, or else a share."""

    number: int | None = None
    share: Fraction = Fraction(1)

    @classmethod
    def parse(cls, best: int | str) -> Quota:
        text = str(best).strip()
        if re.fullmatch(r"\d{1,18}", text) and int(text) > 0:
            return cls(int(text))
        percent = re.fullmatch(r"(\d{0,3}\.?\d{1,18}) ?%", text)
        if percent and 0 < Fraction(percent[1]) <= 100:
            return cls(share=Fraction(percent[1]) / 100)
        raise InputError(
            "--best takes a number of lines from 1 up, as in 5000, or a share above 0 and up to "
            f"100%, as in 10%, not {text!r}."
        )

    def of(self, total: int) -> int:
        return min(self.number, total) if self.number else math.ceil(self.share * total)


def lowest[Batch](
    batches: Iterable[tuple[Batch, Array]], quota: Quota
) -> Iterator[tuple[Batch, Array]]:
    """Each batch with its scores, which are NaN for items that are out. Ties go to the earlier.

    Items that come with NaN take no part.
    """
    with (
        write_errors(f"temporary files in {gettempdir()} (TMPDIR names another folder)"),
        TemporaryFile() as waiting,
        TemporaryFile() as keys,
    ):
        count = total = 0
        for batch, scores in batches:
            pickle.dump((batch, scores), waiting)
            ranked = _keys(scores[~np.isnan(scores)])
            keys.write(ranked.data)
            count, total = count + 1, total + len(ranked)
        last, ties = _nth_key(partial(_read_keys, keys), quota.of(total))
        waiting.seek(0)
        for _ in range(count):
            batch, scores = pickle.load(waiting)
            own, is_ranked = _keys(scores), ~np.isnan(scores)
            stays, tied = own < last, np.flatnonzero(is_ranked & (own == last))[:ties]
            stays[tied] = True
            ties -= len(tied)
            yield batch, np.where(stays, scores, np.nan)


def _keys(scores: Array) -> Array:
    """Unsigned integers that sort as the floats do."""
    bits = (scores + 0.0).view(np.uint64)  # −0 becomes 0
    return np.where(scores < 0, ~bits, bits | np.uint64(1 << 63))


def _read_keys(file: IO[bytes]) -> Iterator[Array]:
    file.seek(0)
    while piece := file.read(_PIECE):
        yield np.frombuffer(piece, np.uint64)


def _nth_key(read: Callable[[], Iterable[Array]], n: int) -> tuple[int, int]:
    """The last of the n lowest keys, and how many of those n equal it.

    This is radix selection: a pass tallies the next digit of the keys that begin as that one does.
    """
    found = 0
    for shift in range(64 - _DIGIT, -1, -_DIGIT):
        tallies = np.zeros(1 << _DIGIT, np.int64)
        for keys in read():
            beginnings = keys >> shift
            digits = beginnings[beginnings >> _DIGIT == found] % len(tallies)
            tallies += np.bincount(digits.astype(np.int64), minlength=len(tallies))
        digit = int(tallies.cumsum().searchsorted(n))
        n -= int(tallies[:digit].sum())
        found = found << _DIGIT | digit
    return found, n

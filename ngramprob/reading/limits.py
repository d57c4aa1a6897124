"""Refusing input that could not be read in reasonable time or memory."""

import re
from collections.abc import Iterable, Iterator
from functools import cache

import numpy as np

from ngramprob.core.errors import InputError
from ngramprob.core.scripts import ASCII_SPACES, UNICODE_SPACES, UNSPACED
from ngramprob.core.settings import Settings

LONGEST_RUN = 1 << 20  # characters without whitespace
DEEPEST_ARCHIVE = 3
DEEPEST_JSON = 200
DEEPEST_XML = 10_000
MOST_FIELDS = 1000
EXPANSION_RATIO = 250
_FREE_EXPANSION = 32 << 20  # bytes that any archive may hold
_STEP = 1 << 16


class Allowance:
    """How many bytes may come out of one source, through all the archives within it."""

    def __init__(self, name: str, size: int | None) -> None:
        self._name, self._size = name, size
        self._taken_in = self._given_out = 0

    def earning(self, pieces: Iterable[bytes]) -> Iterator[bytes]:
        """Pass the source's own bytes on. A pipe's size is what has come so far."""
        for piece in pieces:
            self._taken_in += len(piece)
            yield piece

    def spending(self, pieces: Iterable[bytes]) -> Iterator[bytes]:
        """Pass unpacked bytes on, while they are allowed."""
        for piece in pieces:
            self._given_out += len(piece)
            self.expect(0)
            yield piece

    def expect(self, size: int) -> None:
        """Refuse at once if so many more bytes would not be allowed."""
        allowed = max(_FREE_EXPANSION, EXPANSION_RATIO * (self._size or self._taken_in))
        if self._given_out + size > allowed:
            raise InputError(
                f"{self._name} expands to more than {EXPANSION_RATIO} times its size, which no "
                "real text does. If you trust it, unpack it first."
            )


@cache
def _run_end(pretokenized: bool) -> re.Pattern[str]:
    return re.compile(f"[{ASCII_SPACES}{'' if pretokenized else UNICODE_SPACES + UNSPACED}]")


def checked_utf8(
    pieces: Iterable[str], settings: Settings, name: str, line: int = 1
) -> Iterator[bytes]:
    """Encode text, but refuse a long run. Ordinary text is looked at only where a step starts.

    `spaced` is the last step that held whitespace, and `run` counts the characters since. The
    end of that step is searched only if it could make the run too long.
    """
    run, spaced, run_end = 0, ("", 0), _run_end(settings.pretokenized)
    for piece in pieces:
        for start in range(0, len(piece), _STEP):
            stop = min(start + _STEP, len(piece))
            found = run_end.search(piece, start, stop)
            run += (found.start() if found else stop) - start
            if run + _STEP > LONGEST_RUN and run + _tail(run_end, *spaced) > LONGEST_RUN:
                line += piece.count("\n", 0, start)
                raise InputError(
                    f"{name}, line {line}: more than 1 MB without any whitespace. "
                    "If this is embedded data, remove it; if it is text, break it into lines."
                )
            if found:
                run, spaced = 0, (piece, start)
        data = piece.encode(errors="replace")
        line += int(np.count_nonzero(np.frombuffer(data, np.uint8) == ord("\n")))
        yield data


def _tail(run_end: re.Pattern[str], piece: str, start: int) -> int:
    """How many characters follow the last whitespace of the step that starts here."""
    found = run_end.search(piece[start : start + _STEP][::-1])
    return found.start() if found else 0

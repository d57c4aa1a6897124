"""Refusing input that could not be read in reasonable time or memory."""

import re
from collections.abc import Iterable, Iterator
from functools import cache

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


def refuse_long_runs(
    pieces: Iterable[str], settings: Settings, name: str, line: int = 1
) -> Iterator[str]:
    """Pass text on, looking only at the first few characters of each step of ordinary text.

    `before` is the last step that held whitespace, and `run` counts the characters since. The
    end of `before` is searched only if it could make the run too long.
    """
    run, before = 0, ""
    for piece in pieces:
        for start in range(0, len(piece), _STEP):
            step = piece[start : start + _STEP]
            found = _run_end(settings.pretokenized).search(step)
            run += found.start() if found else len(step)
            if run + len(before) > LONGEST_RUN:
                tail = _run_end(settings.pretokenized).search(before[::-1])
                if run + (tail.start() if tail else 0) > LONGEST_RUN:
                    line += before.count("\n")
                    raise InputError(
                        f"{name}, line {line}: more than 1 MB without any whitespace. "
                        "If this is embedded data, remove it; if it is text, break it into lines."
                    )
            if found:
                line += before.count("\n")
                run, before = 0, step
        yield piece

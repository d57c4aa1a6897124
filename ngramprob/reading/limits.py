"""Refusing input that could not be read in reasonable time or memory."""

import codecs
import re
from collections.abc import Iterable, Iterator
from functools import cache

import numpy as np

from ngramprob.core.arrays import slabs
from ngramprob.core.cells import Cells
from ngramprob.core.errors import InputError
from ngramprob.core.scripts import ASCII_SPACES, UNICODE_SPACES, UNSPACED
from ngramprob.core.settings import Settings
from ngramprob.reading.decoding import count_lines

LONGEST_RUN = 1 << 20  # characters without whitespace
DEEPEST_ARCHIVE = 3
DEEPEST_JSON = 200
DEEPEST_XML = 10_000
MOST_FIELDS = 1000
EXPANSION_RATIO = 250
_FREE_EXPANSION = 32 << 20  # bytes that any archive may hold
_BETWEEN_SPACES = re.compile(f"(?s)[{ASCII_SPACES}].*[{ASCII_SPACES}]".encode())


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
def _between_runs(pretokenized: bool) -> re.Pattern[str]:
    """From the end of a text's first run to the start of its last."""
    end = f"[{ASCII_SPACES}{'' if pretokenized else UNICODE_SPACES + UNSPACED}]"
    return re.compile(f"(?s){end}(?:.*{end})?")


def refusing_long_runs(
    pieces: Iterable[bytes], settings: Settings, name: str, line: int = 1
) -> Iterator[bytes]:
    """Pass UTF-8 on, in steps too short to hold a long run whole.

    So only a step's first and last runs are decoded. `run` counts the characters of the latest.
    """
    run, decode = 0, codecs.getincrementaldecoder("utf-8")("replace").decode
    for step in (piece[part] for piece in pieces for part in slabs(len(piece), LONGEST_RUN)):
        edges = decode(_BETWEEN_SPACES.sub(b" ", step, 1))
        first, *last = _between_runs(settings.pretokenized).split(edges, 1)
        if run + len(first) > LONGEST_RUN:
            raise InputError(
                f"{name}, line {line}: more than 1 MB without any whitespace. "
                "If this is embedded data, remove it; if it is text, break it into lines."
            )
        run = len(last[0]) if last else run + len(first)
        line += count_lines(step)
        yield step


def refuse_long_runs_in(lines: Cells, settings: Settings, name: str, first_line: int) -> None:
    for row in np.flatnonzero(lines.sizes > LONGEST_RUN).tolist():
        line = lines.data[lines.starts[row] :][: lines.sizes[row]].tobytes()
        list(refusing_long_runs([line], settings, name, first_line + row))

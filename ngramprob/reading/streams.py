"""A file, pipe or standard input in, compressed or not; its bytes out, in pieces."""

import io
import re
import sys
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from itertools import chain
from typing import Any

from ngramprob.core.errors import NgramprobError
from ngramprob.reading.sources import STDIN, display_name, unreadable

PIECE_SIZE = 1 << 20
_COMPRESSION = re.compile(
    rb"(?P<gz>\x1f\x8b)|(?P<bz2>BZh[1-9](?:1AY&SY|\x17rE8P\x90))|(?P<xz>\xfd7zXZ\0)"
    rb"|(?P<zst>\x28\xb5\x2f\xfd|[\x50-\x5f]\x2a\x4d\x18)"
)


def read_bytes(path: str) -> Iterator[bytes]:
    """The decompressed bytes of a file, each piece as soon as it is there."""
    yield from decompressed(display_name(path), stored_bytes(path))[1]


def stored_bytes(path: str, size: int | None = None) -> Iterator[bytes]:
    """Knowing the `size` spares a small file a large buffer."""
    try:
        if path == STDIN:
            yield from pieces_of(sys.stdin.buffer)
            return
        with open(path, "rb", buffering=0) as file:
            while piece := file.read(min(max(size or PIECE_SIZE, 1 << 13), PIECE_SIZE)):
                yield piece
    except (OSError, ValueError) as error:
        raise unreadable(display_name(path), error) from None


def pieces_of(file: Any) -> Iterator[bytes]:
    while piece := file.read1(PIECE_SIZE):
        yield piece


@contextmanager
def naming_faults(name: str) -> Iterator[None]:
    """Around a library's reading of a file: each has exception classes of its own for damage."""
    try:
        yield
    except NgramprobError, MemoryError:
        raise
    except Exception as error:
        raise unreadable(name, error) from None


def peek(pieces: Iterator[bytes], size: int, is_live: bool) -> tuple[bytes, Iterator[bytes]]:
    """At least `size` bytes of a stream, if it has them, and the whole stream again.

    The writer of a live stream may be waiting for an answer, so there one line is enough.
    """
    taken = []
    for piece in pieces:
        taken.append(piece)
        size -= len(piece)
        if size <= 0 or (is_live and b"\n" in piece):
            break
    start = b"".join(taken)
    return start, chain([start], pieces)


def decompressed(name: str, pieces: Iterator[bytes]) -> tuple[bool, Iterator[bytes]]:
    """Whether a stream is compressed, and its plain bytes."""
    start, pieces = peek(pieces, 10, is_live=True)
    if found := _COMPRESSION.match(start):
        return True, _expanded(name, pieces, found.lastgroup)
    return False, pieces


def _expanded(name: str, pieces: Iterator[bytes], kind: Any) -> Iterator[bytes]:
    import bz2
    import lzma

    from xopen import xopen

    with naming_faults(name):
        if kind == "bz2":
            yield from _every_stream(pieces, bz2.BZ2Decompressor)
        elif kind == "xz":
            yield from _every_stream(pieces, lzma.LZMADecompressor)
        else:
            yield from pieces_of(xopen(as_file(pieces), "rb", threads=0, format=kind))


def _every_stream(pieces: Iterator[bytes], new_decompressor: Any) -> Iterator[bytes]:
    """`bz2.open` and `lzma.open` take a damaged later stream for the end of the file."""
    decompressor = new_decompressor()
    for data in pieces:
        while data or not (decompressor.eof or decompressor.needs_input):
            if decompressor.eof:
                data = data.lstrip(b"\0")  # padding between streams
                if not data:
                    break
                decompressor = new_decompressor()
            yield decompressor.decompress(data, PIECE_SIZE)
            data = decompressor.unused_data
    if not decompressor.eof:
        raise EOFError("the compressed data is cut short")


def as_file(pieces: Iterable[bytes]) -> io.BufferedReader:
    """A stream as a file that libraries can read from start to end."""
    return io.BufferedReader(_Joined(pieces))


class _Joined(io.RawIOBase):
    def __init__(self, pieces: Iterable[bytes]) -> None:
        self._pieces, self._rest = filter(None, pieces), memoryview(b"")

    def readable(self) -> bool:
        return True

    def readinto(self, buffer: Any) -> int:
        rest = self._rest or memoryview(next(self._pieces, b""))
        size = min(len(buffer), len(rest))
        buffer[:size], self._rest = rest[:size], rest[size:]
        return size

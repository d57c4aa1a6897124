"""Pieces of bytes in; pieces of text, or its lines, out."""

import codecs
import io
import re
from collections.abc import Iterable, Iterator
from functools import cache
from itertools import chain
from typing import Any

import webencodings

from ngramprob.core.errors import InputError


class EncodingError(InputError):
    """A file is not in the encoding that it was read in."""


@cache
def _encoding(name: str) -> Any:
    codec = codecs.lookup(name)
    return webencodings.Encoding(name, _latin_1() if codec.name == "iso8859-1" else codec)


def _latin_1() -> codecs.CodecInfo:
    """Latin-1 as browsers read it: Windows-1252, whose five unused bytes stand for themselves."""
    table: Any = "".join(bytes([n]).decode("cp1252", "ignore") or chr(n) for n in range(256))
    reverse: Any = codecs.charmap_build(table)

    class Incremental(codecs.IncrementalDecoder):
        def decode(self, data: Any, final: bool = False) -> str:
            return codecs.charmap_decode(data, self.errors, table)[0]

    def encode(text: str, errors: str = "strict") -> tuple[bytes, int]:
        return codecs.charmap_encode(text, errors, reverse)

    def decode(data: Any, errors: str = "strict") -> tuple[str, int]:
        return codecs.charmap_decode(data, errors, table)

    return codecs.CodecInfo(encode, decode, incrementaldecoder=Incremental, name="latin-1")


class Decoder:
    """Decodes one stream by its byte-order mark, or else as `encoding`."""

    def __init__(self, name: str, encoding: str, errors: str = "strict") -> None:
        self._name, named = name, _encoding(encoding)
        if named.codec_info.name.startswith("utf-32"):
            # Its byte-order mark begins as UTF-16's does, which webencodings would go by.
            self._decoder = named.codec_info.incrementaldecoder(errors)
            self._decoder.encoding = named
        else:
            self._decoder = webencodings.IncrementalDecoder(named, errors)

    @property
    def encoding(self) -> str:
        """The encoding in use, once decoding has begun."""
        return str(self._decoder.encoding.codec_info.name)

    def encode(self, text: str) -> bytes:
        """The bytes that some of the decoded text came from."""
        return bytes(self._decoder.encoding.codec_info.encode(text, "surrogateescape")[0])

    def decode(self, pieces: Iterable[bytes], keep_line_ends: bool = False) -> Iterator[str]:
        """Pieces of text, with every kind of line end as LF unless they are to be kept."""
        newlines = io.IncrementalNewlineDecoder(None, translate=not keep_line_ends)
        line, text = 1, ""
        try:
            for piece in pieces:
                line += text.count("\n")
                # The decoder waits for three bytes to look for a mark; a typed "I\n" has none.
                is_short_line = self._decoder.encoding is None and piece.endswith(b"\n")
                text = ""  # so that a fault in this piece does not count the last one again
                text = newlines.decode(
                    self._decoder.decode(piece, is_short_line and len(piece) < 3)
                )
                yield text
            if rest := newlines.decode(self._decoder.decode(b"", True), final=True):
                yield rest
        except UnicodeError as error:
            if isinstance(error, UnicodeDecodeError):
                text += error.object[: error.start].decode(self.encoding, "ignore")
            line += len(re.findall(r"\r\n?|\n", text))
            raise EncodingError(
                f"{self._name}, line {line}: this is not valid {self.encoding.upper()}. "
                "Name the file's encoding, as in --encoding cp1252."
            ) from None


def leniently_decoded(data: bytes, encoding: str) -> str:
    """As `Decoder` would give it, with U+FFFD for each fault."""
    named = _encoding(encoding)
    if named.codec_info.name.startswith("utf-32"):
        return with_newlines(data.decode(encoding, "replace"))
    return with_newlines(webencodings.decode(data, named, "replace")[0])


def with_newlines(text: str) -> str:
    """Every kind of line end as LF."""
    return text.replace("\r\n", "\n").replace("\r", "\n") if "\r" in text else text


def whole_lines(pieces: Iterable[str]) -> Iterator[str]:
    """Regroup pieces of text so that each ends at a line end, or at the end of all text."""
    held: list[str] = []
    for piece in pieces:
        stop = piece.rfind("\n") + 1
        stop = max(stop, piece.rfind("\r", stop) + 1)
        if stop:
            yield "".join([*held, piece[:stop]])
            held = []
        held.append(piece[stop:])
    if rest := "".join(held):
        yield rest


def each_line(pieces: Iterable[str]) -> Iterator[str]:
    """The lines of some text, with their line ends."""
    return chain.from_iterable(io.StringIO(text, newline="") for text in whole_lines(pieces))

"""Pieces of bytes in any encoding in; pieces of UTF-8 or of text, or its lines, out."""

import codecs
import io
from collections.abc import Iterable, Iterator
from functools import cache
from itertools import chain
from typing import Any, AnyStr

import numpy as np
import webencodings

from ngramprob.core.errors import InputError
from ngramprob.reading.streams import peek

_BYTE_ORDER_MARKS = (codecs.BOM_UTF8, codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE)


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
        self._start = b""
        self._expects_utf8 = named.codec_info.name == "utf-8" and errors == "strict"
        self._surrogates = "replace" if errors == "strict" else "surrogatepass"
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

    @property
    def unmarked_encoding(self) -> str:
        """The same, by a name under which encoding keeps the byte order and adds no mark."""
        if self.encoding == "utf-32":
            return "utf-32-be" if self._start.startswith(b"\0") else "utf-32-le"
        return self.encoding.removesuffix("-sig")

    def decode(self, pieces: Iterable[bytes]) -> Iterator[str]:
        """Pieces of text, with every kind of line end as LF."""
        return as_text(self.recode(pieces))

    def recode(self, pieces: Iterable[bytes], keep_line_ends: bool = False) -> Iterator[bytes]:
        """The same text as UTF-8, whose pieces may end inside a character, but not inside CRLF."""
        # As Latin-1, the bytes are only copied, and line ends are the same bytes as in UTF-8.
        newlines = io.IncrementalNewlineDecoder(None, translate=not keep_line_ends)
        line = 1
        try:
            for data in self._as_utf8(pieces):
                data = newlines.decode(data.decode("latin-1")).encode("latin-1")
                line += count_lines(with_newlines(data))
                yield data
        except UnicodeError as error:
            if isinstance(error, UnicodeDecodeError):
                text = error.object[: error.start].decode(self.encoding, "ignore")
                line += with_newlines(newlines.decode(text, final=True)).count("\n")
            raise EncodingError(
                f"{self._name}, line {line}: this is not valid {self.encoding.upper()}. "
                "Name the file's encoding, as in --encoding cp1252."
            ) from None
        if rest := newlines.decode("", final=True):
            yield rest.encode()

    def _as_utf8(self, pieces: Iterable[bytes]) -> Iterator[bytes]:
        """UTF-8 with no mark is decoded only to check it, which saves a tenth of `score`."""
        start, pieces = peek(iter(pieces), 3, is_live=True)
        self._start = start[:3]
        stays = self._expects_utf8 and len(start) >= 3 and not start.startswith(_BYTE_ORDER_MARKS)
        for piece in pieces:
            # The decoder waits for three bytes to look for a mark; a typed "I\n" has none.
            is_short_line = self._decoder.encoding is None and piece.endswith(b"\n")
            text = self._decoder.decode(piece, is_short_line and len(piece) < 3)
            yield piece if stays else text.encode(errors=self._surrogates)
        if rest := self._decoder.decode(b"", True):
            yield rest.encode(errors=self._surrogates)


def as_text(pieces: Iterable[bytes]) -> Iterator[str]:
    """Of what `Decoder.recode` gives."""
    return codecs.iterdecode(pieces, "utf-8", "surrogatepass")


def as_written(data: bytes, encoding: str) -> bytes:
    """The bytes that some of it came from, given the decoder's `unmarked_encoding`."""
    text = data.decode(errors="surrogatepass")
    return bytes(_encoding(encoding).codec_info.encode(text, "surrogateescape")[0])


def leniently_decoded(data: bytes, encoding: str) -> str:
    """As `Decoder` would give it, with U+FFFD for each fault."""
    named = _encoding(encoding)
    if named.codec_info.name.startswith("utf-32"):
        return with_newlines(data.decode(encoding, "replace"))
    return with_newlines(str(webencodings.decode(data, named, "replace")[0]))


def count_lines(data: bytes, end: str = "\n") -> int:
    return int(np.count_nonzero(np.frombuffer(data, np.uint8) == ord(end)))


def _lf_and_cr[AnyStr: (bytes, str)](text: AnyStr) -> tuple[AnyStr, AnyStr]:
    return ("\n", "\r") if isinstance(text, str) else (b"\n", b"\r")


def with_newlines[AnyStr: (bytes, str)](text: AnyStr) -> AnyStr:
    """Every kind of line end as LF."""
    lf, cr = _lf_and_cr(text)
    return text.replace(cr + lf, lf).replace(cr, lf) if cr in text else text


def whole_lines[AnyStr: (bytes, str)](pieces: Iterable[AnyStr]) -> Iterator[AnyStr]:
    """Regroup pieces of text so that each ends at a line end, or at the end of all text."""
    held: list[AnyStr] = []
    for piece in pieces:
        lf, cr = _lf_and_cr(piece)
        stop = piece.rfind(lf) + 1
        stop = max(stop, piece.rfind(cr, stop) + 1)
        if stop:
            held.append(piece[:stop])
            yield piece[:0].join(held)
            held = []
        held.append(piece[stop:])
    if any(held):
        yield held[0][:0].join(held)


def each_line(pieces: Iterable[str]) -> Iterator[str]:
    """The lines of some text, with their line ends."""
    return chain.from_iterable(io.StringIO(text, newline="") for text in whole_lines(pieces))

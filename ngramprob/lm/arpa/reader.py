"""An ARPA file in, as KenLM, SRILM or IRSTLM write it; a model's arrays out."""

import codecs
import os
import re
from collections import deque
from collections.abc import Iterator
from functools import partial
from itertools import chain, groupby

import numpy as np
import pyarrow.compute as pc

from ngramprob.building.words import sort_words
from ngramprob.core import strings
from ngramprob.core.errors import ModelError
from ngramprob.core.paging import trim_heaps
from ngramprob.core.parallel import map_on_threads
from ngramprob.core.settings import BOS, EOS, MAX_ORDER, UNK
from ngramprob.corpus.vocabulary import Vocabulary
from ngramprob.lm.arpa.levels import Dealt, Levels, deal
from ngramprob.lm.arpa.lines import BadLineError, Lines, Section
from ngramprob.lm.arpa.settings_line import read_manifest
from ngramprob.reading.decoding import Decoder, EncodingError, count_lines
from ngramprob.reading.streams import peek, read_bytes
from ngramprob.store.schema import BackoffArrays, Contents

_BLOCK_SIZE = 1 << 20
_DATA = re.compile(rb"^\\data\\\s+ngram\s+\d+\s*=\s*\d", re.MULTILINE)
_ABSENT = -100.0  # what KenLM gives <unk> when a file lacks it


def read_arpa(path: str, encoding: str) -> Contents:
    try:
        return _read(_File(path, encoding))
    except BadLineError as error:
        raise ModelError(f"{path}, line {error.args[0]}: {error.args[1]}.") from None


class _File:
    """The file, to be taken section by section."""

    def __init__(self, path: str, encoding: str) -> None:
        self.path, self.line = path, 1
        self._groups = groupby(self._texts(_utf8(path, encoding)), lambda text: text.heading)

    def take(self, heading: str) -> Iterator[Section]:
        """The next section, which must have this heading. `line` becomes the heading's."""
        found, texts = next(self._groups, ("", iter(())))
        if (first := next(texts, None)) is None:
            raise ModelError(
                f"{self.path} ends before \\end\\, so it is cut short. Copy or export it again."
            )
        self.line = first.line
        if found != heading:
            raise BadLineError(self.line, f"expected {heading}, found {found[:40]}")
        return chain([first], texts)

    def whole(self, heading: str) -> Section:
        data = b"".join(text.data for text in self.take(heading))
        return Section(heading, data, self.line)

    def require_size(self, k: int, size: int, promised: int) -> None:
        if size != promised:
            fault = f"{size:,} {k}-grams follow, but the header promises {promised:,}"
            raise BadLineError(self.line, f"{fault}, so the file is cut short or edited")

    def _texts(self, pieces: Iterator[bytes]) -> Iterator[Section]:
        heading, line = "", 1
        for block in _blocks(pieces):
            position, starts = 0, list(_headings(block))
            if not heading:  # the preamble may hold anything, even other headings
                data = _DATA.search(block)
                starts = [start for start in starts if data and start >= data.start()]
            for start in [*starts, len(block)]:
                text = Section(heading, block[position:start], line)
                yield text
                line += count_lines(text.data)
                if start < len(block):
                    position = block.index(b"\n", start)
                    heading = block[start:position].strip().decode(errors="replace")


def _utf8(path: str, encoding: str) -> Iterator[bytes]:
    """The file in UTF-8. `encoding` is that of the texts too, so a model in UTF-8 ignores it."""
    start, pieces = peek(read_bytes(path), 4, is_live=False)
    is_wide = b"\0" in start[:4]
    if not is_wide and (codecs.lookup(encoding).name == "utf-8" or _is_utf8(path)):
        return pieces
    return Decoder(path, encoding).recode(pieces)


def _is_utf8(path: str) -> bool:
    if not os.path.isfile(path):  # a pipe can be read only once
        return False
    try:
        deque(Decoder(path, "utf-8").recode(read_bytes(path)), maxlen=0)
    except EncodingError:
        return False
    return True


def _blocks(pieces: Iterator[bytes]) -> Iterator[bytes]:
    held: list[bytes | memoryview] = []
    size = 0
    for number, piece in enumerate(pieces):
        piece = piece if number else piece.removeprefix(b"\xef\xbb\xbf")
        size += len(piece)
        if size >= _BLOCK_SIZE and (stop := piece.rfind(b"\n") + 1):
            yield b"".join([*held, memoryview(piece)[:stop]])
            held, size = [piece[stop:]], 0
        else:
            held.append(piece)
    yield b"".join([*held, b"\n"])


def _headings(block: bytes) -> Iterator[int]:
    """Where a line starts with a backslash. A block's first line has its last newline before it."""
    start = -1
    while (start := block.find(b"\\", start + 1)) >= 0:
        if block[start - 1] == ord("\n"):
            yield start


def _read(sections: _File) -> Contents:
    preamble = sections.whole("").data
    if {b"iARPA", b"qARPA"} & set(preamble.split()):
        raise BadLineError(1, "this is IRSTLM's own format. Use: compile-lm --text=yes")
    sizes = re.findall(rb"ngram\s+(\d+)\s*=\s*(\d+)", sections.whole("\\data\\").data)
    promised = {int(order): int(size) for order, size in sizes}
    order = len(promised)
    if not 1 <= order <= MAX_ORDER or sorted(promised) != list(range(1, order + 1)):
        raise BadLineError(sections.line, f"expected the sizes of 1 to {MAX_ORDER} orders")

    first = sections.whole("\\1-grams:")
    has_capital_unk = b"<unk>" not in first.data and b"<UNK>" in first.data

    def lines_of(k: int, text: Section) -> Lines:
        if has_capital_unk:  # KenLM takes that for the unknown word too
            text = text._replace(data=text.data.replace(b"<UNK>", b"<unk>"))
        return Lines(k, text)

    def ngrams(k: int, text: Section) -> Dealt:
        lines = lines_of(k, text)
        numbers = [lines.log10(), lines.backoffs()]
        return deal(lines.ids(vocabulary), numbers if k < order else numbers[:1], len(vocabulary))

    unigrams = lines_of(1, first)
    vocabulary, table = _unigrams(unigrams)
    sections.require_size(1, len(unigrams), promised[1])
    del first, unigrams
    levels = Levels(vocabulary, table, sections.path)
    for k in range(2, order + 1):
        level = list(map_on_threads(partial(ngrams, k), sections.take(f"\\{k}-grams:")))
        sections.require_size(k, sum(len(dealt.entries) for dealt in level), promised[k])
        trim_heaps()
        levels.add(k, level)
        level.clear()  # or it would stay in memory while the next one is read
        trim_heaps()
    sections.take("\\end\\")
    manifest = read_manifest(preamble, order, sections.path)
    return Contents.of_backoff(
        sections.path, manifest, vocabulary.arrays, levels.keys, levels.table
    )


def _unigrams(lines: Lines) -> tuple[Vocabulary, BackoffArrays]:
    listed, markers = lines.words(), strings.from_list([BOS, EOS, UNK])
    found = listed.filter(pc.is_in(listed, markers)).to_pylist()
    if lacking := [marker for marker in (BOS, EOS) if marker not in found]:
        fault = f"the 1-grams lack {' and '.join(lacking)}, so no sentence can be scored"
        raise BadLineError(lines.first, fault)
    words = listed if UNK in found else strings.concatenate([listed, markers[2:]])
    vocabulary, ids = sort_words(words, np.arange(len(words)))
    ids = ids[: len(listed)]
    is_repeat = strings.to_numpy(pc.equal(vocabulary.strings[1:], vocabulary.strings[:-1]))
    lines.refuse(np.append(False, is_repeat).take(ids), "this word is listed twice")

    log10 = np.full(len(vocabulary), _ABSENT, np.float32)
    backoffs = np.zeros_like(log10)
    log10[ids], backoffs[ids] = lines.log10(), lines.backoffs()
    return vocabulary, BackoffArrays({1: log10}, {1: backoffs})

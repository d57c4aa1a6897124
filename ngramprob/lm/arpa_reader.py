"""An ARPA file in, as KenLM, SRILM or IRSTLM write it; a model file's arrays out."""

import re
from bisect import bisect_left
from collections.abc import Iterator
from dataclasses import asdict
from functools import partial
from itertools import groupby
from typing import NamedTuple

import numpy as np
import pyarrow as pa

from ngramprob.arrays import Array, run_heads, slabs, sort_with_order
from ngramprob.building.words import sort_words
from ngramprob.counts.trie import Trie, pack_keys, require_room
from ngramprob.counts.vocabulary import MISSING, Vocabulary
from ngramprob.errors import ModelError
from ngramprob.parallel import map_on_threads
from ngramprob.settings import BOS, EOS, MAX_ORDER, UNK, Settings
from ngramprob.storage import Writer
from ngramprob.text import strings
from ngramprob.text.chunks import ascii_spaces
from ngramprob.text.decoding import read_bytes
from ngramprob.text.strings import Strings

_BLOCK_SIZE = 1 << 21
_ABSENT = -100.0  # what KenLM gives <unk> when a file lacks it


class _Text(NamedTuple):
    """Whole lines from under one heading."""

    heading: str
    data: bytes
    line: int


class _Entries(NamedTuple):
    ngrams: Array
    log10: Array
    backoffs: Array


class _BadLineError(Exception):
    """Its arguments are the line's number and what is wrong there."""


def convert(path: str, writer: Writer, settings: Settings) -> None:
    try:
        vocabulary, levels = _read(path)
    except _BadLineError as error:
        raise ModelError(f"{path}, line {error.args[0]}: {error.args[1]}.") from None
    arrays: dict[str, Array] = {}
    for k in levels:
        _index(k, levels, vocabulary, arrays, path)
    vocabulary.save(writer, "vocabulary")
    for name, array in arrays.items():
        writer.add(name, array)
    writer.finish({"settings": asdict(settings), "order": len(levels)})


def _sections(path: str) -> Iterator[_Text]:
    heading, line = "", 1
    for block in _blocks(path):
        data = np.frombuffer(block, np.uint8)
        slashes = np.flatnonzero(data == ord("\\"))
        position = 0
        for start in [*slashes[data[slashes - 1] == ord("\n")].tolist(), len(block)]:
            yield _Text(heading, block[position:start], line)
            line += int(np.count_nonzero(data[position:start] == ord("\n")))
            if start < len(block):
                position = block.index(b"\n", start)
                heading = block[start:position].strip().decode(errors="replace")


def _blocks(path: str) -> Iterator[bytes]:
    held: list[bytes] = []
    size = 0
    for number, piece in enumerate(read_bytes(path)):
        held.append(piece if number else piece.removeprefix(b"\xef\xbb\xbf"))
        size += len(piece)
        if size >= _BLOCK_SIZE and (stop := piece.rfind(b"\n") + 1):
            yield b"".join([*held[:-1], piece[:stop]])
            held, size = [piece[stop:]], 0
    yield b"".join([*held, b"\n"])


def _read(path: str) -> tuple[Vocabulary, dict[int, _Entries]]:
    promised: dict[int, int] = {}
    levels: dict[int, _Entries] = {}
    vocabulary, has_capital_unk = Vocabulary(*Vocabulary.pack([])), False
    for heading, grouped in groupby(_sections(path), lambda text: text.heading):
        first = next(grouped)
        texts = (text for some in ([first], grouped) for text in some)
        k = len(levels) + 1
        if heading == "":
            if {b"iARPA", b"qARPA"} & set(first.data.split()):
                raise _BadLineError(1, "this is IRSTLM's own format. Use: compile-lm --text=yes")
        elif heading == "\\data\\":
            sizes = re.findall(rb"ngram\s+(\d+)\s*=\s*(\d+)", b"".join(t.data for t in texts))
            promised = {int(order): int(size) for order, size in sizes}
            if not 1 <= len(promised) <= MAX_ORDER:
                raise _BadLineError(first.line, f"expected the sizes of 1 to {MAX_ORDER} orders")
        elif heading == "\\end\\" and levels and k > len(promised):
            return vocabulary, levels
        elif heading != f"\\{k}-grams:" or k not in promised:
            expected = f"\\{k}-grams:" if k in promised else "\\end\\"
            raise _BadLineError(first.line, f"expected {expected}, found {heading[:40]}")
        else:
            if k == 1:
                first = first._replace(data=b"".join(text.data for text in texts))
                has_capital_unk = b"<UNK>" in first.data and b"<unk>" not in first.data
                texts = (text for text in [first])
            if has_capital_unk:  # KenLM takes that for the unknown word too
                texts = (t._replace(data=t.data.replace(b"<UNK>", b"<unk>")) for t in texts)
            if k == 1:
                vocabulary, entries = _unigrams(next(texts))
            else:
                entries = _joined(list(map_on_threads(partial(_ngrams, k, vocabulary), texts)))
            if (size := len(entries.log10)) != promised[k]:
                fault = f"{size:,} {k}-grams follow, but the header promises {promised[k]:,}"
                raise _BadLineError(first.line, f"{fault}, so the file is cut short or edited")
            levels[k] = entries
    raise ModelError(f"{path} ends before \\end\\, so it is cut short. Copy or export it again.")


def _joined(pieces: list[_Entries]) -> _Entries:
    return _Entries._make(np.concatenate(column) for column in zip(*pieces, strict=True))


class _Lines:
    """The non-blank lines of a text, each `log10 w1 … wk [back-off]`."""

    def __init__(self, k: int, text: _Text) -> None:
        data = np.frombuffer(text.data, np.uint8)
        edges = np.flatnonzero(np.diff(ascii_spaces(data), prepend=True))
        self._data, self._edges = data, edges  # where field i starts at 2i, and ends at 2i + 1
        self._fields = strings.cut(data, edges if len(edges) else np.zeros(1))
        self._k, self._line = k, text.line
        ends_line = data.take(edges[1::2]) == ord("\n")
        if len(wide := np.flatnonzero(edges[2::2] - edges[1:-1:2] > 1)):  # as in CRLF
            newlines = np.flatnonzero(data == ord("\n"))
            gap_starts, gap_stops = (newlines.searchsorted(edges[2 * wide + i]) for i in (1, 2))
            ends_line[wide] = gap_stops > gap_starts
        ends_line[-1:] = True
        bounds = np.append(0, np.flatnonzero(ends_line) + 1)
        self._firsts, self._sizes = bounds[:-1], np.diff(bounds)
        self.refuse(
            (self._sizes <= k) | (self._sizes > k + 2),
            f"expected a log probability, {k} word(s) and perhaps a back-off weight",
        )

    def refuse(self, is_bad: Array, fault: str) -> None:
        if is_bad.any():
            raise self._error(int(is_bad.argmax()), fault)

    def _error(self, index: int, fault: str) -> _BadLineError:
        before = self._data[: self._edges[2 * self._firsts[index]]]
        return _BadLineError(self._line + np.count_nonzero(before == ord("\n")), fault)

    def field(self, field: int, lines: Array | slice = slice(None)) -> Strings:
        return strings.take(self._fields, 2 * (self._firsts[lines] + field))

    def ids(self, field: int, vocabulary: Vocabulary) -> Array:
        starts, stops = self._edges.reshape(-1, 2).take(self._firsts + field, axis=0).T
        ids = vocabulary.ids_at(self._data, starts, stops - starts)
        self.refuse(ids == MISSING, "a word here is not among the 1-grams")
        return ids

    def entries(self, ngrams: Array) -> _Entries:
        log10 = self._floats(0, np.arange(len(self._firsts)))
        self.refuse(~(log10 < 1e-3), "a log probability must be a number, at most 0")
        backoffs = np.zeros(len(log10), np.float32)
        weighted = np.flatnonzero(self._sizes > self._k + 1)
        backoffs[weighted] = self._floats(self._k + 1, weighted)
        self.refuse(~(backoffs < 100), "a back-off weight must be a number, below 100")
        return _Entries(ngrams, np.minimum(log10, 0), backoffs)

    def _floats(self, field: int, lines: Array) -> Array:
        texts = self.field(field, lines)
        return strings.to_numpy(self.cast(texts, pa.float32(), lines, "expected a number"))

    def cast(self, values: Strings, kind: object, lines: Array, fault: str) -> Strings:
        """Arrow does not say which value it could not read, so that is found by halving."""

        def fails(last: int) -> bool:
            try:
                values[: last + 1].cast(kind)
            except pa.ArrowInvalid:
                return True
            return False

        try:
            return values.cast(kind)
        except pa.ArrowInvalid:
            first = bisect_left(range(len(values)), True, key=fails)
            raise self._error(lines[first], fault) from None


def _unigrams(text: _Text) -> tuple[Vocabulary, _Entries]:
    lines = _Lines(1, text)
    listed, indices = strings.intern(lines.field(1))
    lines.refuse(indices != np.arange(len(indices)), "this word is listed twice")
    lines.cast(listed.view(pa.large_binary()), pa.large_string(), indices, "this is not UTF-8")
    words, _ = strings.intern(strings.concatenate([listed, strings.from_list([BOS, EOS, UNK])]))
    vocabulary, ids = sort_words(words, np.arange(len(words)))
    return vocabulary, lines.entries(ids.astype(np.int32)[indices, None])


def _ngrams(k: int, vocabulary: Vocabulary, text: _Text) -> _Entries:
    lines = _Lines(k, text)
    return lines.entries(np.column_stack([lines.ids(field + 1, vocabulary) for field in range(k)]))


def _index(
    k: int, levels: dict[int, _Entries], vocabulary: Vocabulary, arrays: dict[str, Array], path: str
) -> None:
    """Sort level k into `arrays`, which holds the levels below."""
    ngrams, log10, backoffs = levels[k]
    if k == 1:
        for name, values, default in (("log10", log10, _ABSENT), ("backoff", backoffs, 0)):
            arrays[f"{name}.1"] = np.full(len(vocabulary), default, np.float32)
            arrays[f"{name}.1"][ngrams[:, 0]] = values
        return
    trie = Trie(arrays, len(vocabulary), k - 1)
    prefixes = (ngrams[part, :-1] for part in slabs(len(ngrams), 1 << 19))
    parents = np.concatenate([np.empty(0, np.int64), *map_on_threads(trie.walk, prefixes)])
    if (parents == MISSING).any():  # pruning can leave an n-gram without its beginning
        blanks = np.unique(ngrams[parents == MISSING, :-1], axis=0)
        zeros = np.zeros(len(blanks), np.float32)
        levels[k - 1] = _joined([levels[k - 1], _Entries(blanks, zeros + np.nan, zeros)])
        _index(k - 1, levels, vocabulary, arrays, path)
        _index(k, levels, vocabulary, arrays, path)
        return
    require_room(trie.sizes[k - 1], trie.bits)
    step = trie.sizes[k - 1] // 8 + 1

    def sort_stretch(first: int) -> tuple[Array, Array, Array]:
        """Sorting by ranges of parents runs on threads, and leaves the keys room for an index."""
        rows = np.flatnonzero((parents >= first) & (parents < first + step))
        keys, order = sort_with_order(pack_keys(parents[rows] - first, ngrams[rows, -1], trie.bits))
        rows = rows.take(order)
        return (
            keys + (first << trie.bits),
            log10.take(rows),
            backoffs.take(rows if k < len(levels) else rows[:0]),
        )

    stretches = map_on_threads(sort_stretch, range(0, trie.sizes[k - 1] + 1, step))
    keys, log10, backoffs = map(np.concatenate, zip(*stretches, strict=True))
    if not (is_first := run_heads(keys)).all():
        parent, word = trie.split(keys[~is_first][:1])
        twice = " ".join(vocabulary.decode(np.append(trie.ngrams(k - 1, parent), word)))
        raise ModelError(f"{path} lists the {k}-gram {twice!r} twice. Remove one of them.")
    arrays[f"keys.{k}"], arrays[f"log10.{k}"] = keys, log10
    if k < len(levels):
        arrays[f"backoff.{k}"] = backoffs

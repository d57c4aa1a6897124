"""From tokens back to the text as it was written."""

import re
import unicodedata
from functools import cached_property, lru_cache
from itertools import accumulate

import numpy as np

from ngramprob.core.arrays import Array, bounds_of, sort_with_origins
from ngramprob.core.cells import Cells, join
from ngramprob.core.hashing import digests
from ngramprob.core.paging import release
from ngramprob.core.settings import BOS, EOS, GAP, UNK, Settings, lowercase
from ngramprob.corpus.text import StoredText
from ngramprob.tokens.chunks import ascii_spaces
from ngramprob.tokens.markup import COLOUR_CODE, ENTITIES, HTML_SPACE

_PLAIN = str.maketrans("“”„‟‘’‚ς", '""""\'\'\'σ', "\u0307\xad\ufeff\u2060\u200e\u200f\u061c")
_FORMS = {"“": ('"', "``", "''"), "”": ('"', "''"), GAP: (GAP, " ", "\n")}
# What cleaning takes as one thing: an entity, a piece of markup, or else a character.
_UNIT = re.compile("|".join([*ENTITIES, HTML_SPACE, COLOUR_CODE, "."]), re.DOTALL)
_CHARACTER = re.compile(f"{COLOUR_CODE}|.", re.DOTALL)
# What may have been taken out of a token: the underscore of _any_thing, or a break at a line end.
_DROPPED = r"[-‐_]?\s*+"
_LONGEST_WORD = 500
_SLAB = 1 << 20

type Span = tuple[int, int]


class Excerpts:
    """A model stores the byte at which each token's chunk starts. The rest is worked out here."""

    def __init__(self, text: StoredText) -> None:
        self._stream, self._documents = text.stream, text.documents
        self._text, self._offsets = text.written, text.offsets
        self._manifest = text.manifest

    def spans(self, positions: Array) -> tuple[Array, Array]:
        """The first byte of each token, and the byte after it. A marker has no width.

        For each position, its chunk has the positions `firsts` up to `ends` and the bytes `offsets`
        up to `stops`. Each distinct chunk is aligned with its tokens once: `table` has a row for
        each token of those `examples`, with its bytes counted from the chunk's start.
        """
        ids, vocabulary = self._stream.ids, self._stream.vocabulary
        offsets = self.chunk_starts(positions)
        firsts = self._chunk_edge(positions, offsets, -1)
        ends = self._chunk_edge(positions, offsets, 1) + 1
        stops = np.where(ends < len(ids), self._offsets.at(ends), len(self._text))
        chunks = join(self._stretches(offsets, stops))
        # The same chunk may have sentence markers among its tokens or not.
        markers = (ends - firsts) * 2 + (ids.take(firsts) == vocabulary.bos)
        kinds = digests(chunks.data, chunks.starts, chunks.sizes) + markers.view(np.uint64)
        _, examples, places = np.unique(kinds, return_index=True, return_inverse=True)
        chosen = examples.tolist()
        texts = [str(self._text[offsets[i] : stops[i]].data, "utf-8") for i in chosen]
        tokens = [[vocabulary[id_] for id_ in ids[firsts[i] : ends[i]].tolist()] for i in chosen]
        if self._manifest.fixed_vocabulary:
            tokens = _without_unknowns(texts, tokens, self._manifest.settings)
        aligned = list(map(_align, texts, tokens, strict=True))
        table = np.array([span for spans in aligned for span in spans], np.int64).reshape(-1, 2)
        rows = bounds_of((ends - firsts)[examples])[places] + positions - firsts
        return table[rows, 0] + offsets, table[rows, 1] + offsets

    def chunk_starts(self, positions: Array) -> Array:
        """The first byte of each token's chunk, which is on the token's line."""
        return self._offsets.at(positions)

    def _chunk_edge(self, positions: Array, offsets: Array, step: int) -> Array:
        """The first, or last, position that shares the chunk of each position and its offset."""
        edges = positions.copy()
        shared = np.flatnonzero(self._offsets.at(positions + step) == offsets)
        if step < 0:
            edges[shared] = self._offsets.first_from(offsets[shared])
        else:
            edges[shared] = self._offsets.first_from(offsets[shared] + 1) - 1
        return edges

    def _stretches(self, starts: Array, stops: Array) -> Cells:
        return Cells(self._text, starts, np.clip(stops - starts, 0, len(self._text)))

    def _snapped(self, places: Array) -> Array:
        """Each byte, or the first of the character that it lies inside."""
        for _ in range(3):
            places = places - _continues(self._text.take(places, mode="clip"))
        return places

    def between(self, starts: Array, stops: Array) -> Cells:
        """Stretches of the text, each on one line with single spaces."""
        lines = join(self._stretches(self._snapped(starts), self._snapped(stops)), " ")
        data, ends = lines.data, lines.starts + lines.sizes - 1
        is_space = ascii_spaces(data)
        data[np.flatnonzero(is_space & (data != ord(" ")))] = ord(" ")
        is_kept = ~(is_space & np.append(True, is_space[:-1]))
        data[ends], is_kept[ends] = ord("\n"), True
        data = data[is_kept]
        return Cells.ended_at(data, np.flatnonzero(data == ord("\n"))).stripped()

    def is_spaced(self, places: Array) -> Array:
        """Whether whitespace stands just before each byte, or at it."""
        before, at = (self._text.take(places + step, mode="clip") for step in (-1, 0))
        return np.asarray(ascii_spaces(before) | ascii_spaces(at))

    @cached_property
    def _document_bytes(self) -> Array:
        return np.append(self._documents.columns.bytes.astype(np.int64), len(self._text))

    @cached_property
    def _bytes_per_character(self) -> int:
        return 1 if np.mean(self._stream.vocabulary.data >= 0x80) < 0.05 else 3

    def before(self, starts: Array, documents: Array, width: int) -> Cells:
        """Up to `width` characters before each byte, within its document."""
        reach = (width + 8) * self._bytes_per_character
        texts = self.between(np.maximum(starts - reach, self._document_bytes[documents]), starts)
        return _cut(texts, width, from_end=True)

    def after(self, stops: Array, documents: Array, width: int) -> Cells:
        reach = (width + 8) * self._bytes_per_character
        texts = self.between(stops, np.minimum(stops + reach, self._document_bytes[documents + 1]))
        return _cut(texts, width, from_end=False)

    def lines(self, places: Array, documents: Array) -> Array:
        """The line in its source of each byte. All of a record is on the record's line."""
        lines = self._documents.columns.lines[documents].astype(np.int64)
        in_files = np.flatnonzero(lines == 0)
        origins = self._document_bytes[documents[in_files]]
        at_origins, at_places = self._line_ends(np.append(origins, places[in_files])).reshape(2, -1)
        lines[in_files] = at_places - at_origins + 1
        return lines

    def _line_ends(self, places: Array) -> Array:
        """How many lines end between the first of some bytes and each of them."""
        ordered, origins = sort_with_origins(places)
        counts, before = np.zeros(len(places), np.int64), 0
        for start in range(ordered[0], ordered[-1] + 1, _SLAB) if len(places) else ():
            ends = start + np.flatnonzero(self._text[start : start + _SLAB] == ord("\n"))
            here = slice(*ordered.searchsorted([start, start + _SLAB]))
            counts[origins[here]] = before + ends.searchsorted(ordered[here])
            before += len(ends)
            release(self._text)
        return counts


def _continues(data: Array) -> Array:
    """Which bytes of UTF-8 are not the first of their character."""
    return data.view(np.int8) < -64


def _cut(texts: Cells, width: int, from_end: bool) -> Cells:
    """The first or last `width` characters of each text, less a word that this would cut."""
    inner = np.flatnonzero(_continues(texts.data))
    starts, stops = texts.starts, texts.starts + texts.sizes
    edges = stops if from_end else starts
    # From bytes to characters and back: the two differ by the inner bytes that come before.
    characters = edges - inner.searchsorted(edges) + (-width if from_end else width)
    cuts = characters + (inner - np.arange(len(inner))).searchsorted(characters, "right")
    cuts = cuts.clip(starts, stops)
    # The nearest space inwards, if the piece has one: a line of Chinese has none.
    spaces = np.concatenate([[-1], np.flatnonzero(texts.data == ord(" ")), [len(texts.data)]])
    if from_end:
        inwards = spaces[spaces.searchsorted(cuts - 1)]
        cuts = np.where((cuts > starts) & (inwards < stops), inwards, cuts)
    else:
        inwards = spaces[spaces.searchsorted(cuts, "right") - 1]
        cuts = np.where((cuts < stops) & (inwards > starts), inwards, cuts)
    starts, stops = (cuts, stops) if from_end else (starts, cuts)
    return Cells(texts.data, starts, stops - starts).stripped()


@lru_cache(maxsize=1 << 16)
def _skeleton(text: str) -> str:
    """What a character and the token that it went into have in common, whatever cleaning did."""
    return unicodedata.normalize("NFKD", lowercase(text)).translate(_PLAIN)


def _unit_skeleton(unit: str) -> str:
    if len(unit) == 1:
        return _skeleton(unit)
    return "" if unit.startswith("\x1b") else ENTITIES.get(unit, " ")


def _without_unknowns(
    chunks: list[str], tokens: list[list[str]], settings: Settings
) -> list[list[str]]:
    """Each chunk's tokens, with the words that <unk> replaced, which tokenizing it again shows."""
    from ngramprob.tokens.tokenizers import tokenize_chunks

    rows = [row for row, own in enumerate(tokens) if UNK in own]
    joined = ["".join(chunks[row].split()) for row in rows]
    restored = list(tokens)
    for row, chunk in zip(rows, tokenize_chunks(joined, settings), strict=True):
        places = [place for place, token in enumerate(tokens[row]) if token not in (BOS, EOS)]
        words = (
            [*chunk.tokens, GAP][: len(places)] if settings.tokenizer == "chars" else chunk.tokens
        )
        if len(words) == len(places):
            found = dict(zip(places, words, strict=True))
            restored[row] = [found.get(place, token) for place, token in enumerate(tokens[row])]
    return restored


def _align(chunk: str, tokens: list[str]) -> list[Span]:
    """The bytes of a chunk that each of its tokens came from."""
    found = _spans(_UNIT.findall(chunk), tokens)
    if None in found:  # markup may have been counted as it stands, as `whitespace` does
        found = _spans(_CHARACTER.findall(chunk), tokens)
    spans, stop = [], 0
    for span in found:
        # A token that is not as it was written gets the rest of the chunk.
        spans.append(span or (stop, max(len(chunk.split(None, 1)[0].encode()), stop)))
        stop = span[1] if span else stop
    return spans


def _spans(units: list[str], tokens: list[str]) -> list[Span | None]:
    pieces = list(map(_unit_skeleton, units))
    owners = [index for index, piece in enumerate(pieces) for _ in piece]
    edges = list(accumulate(map(len, map(str.encode, units)), initial=0))
    skeleton, cursor, stop = "".join(pieces), 0, 0
    spans: list[Span | None] = []
    for token in tokens:
        if token in (BOS, EOS):
            spans.append((stop, stop))
        elif found := _find(token, skeleton, cursor):
            at, cursor = found
            stop = edges[owners[cursor - 1] + 1]
            spans.append((edges[owners[at]], stop))
        else:
            spans.append(None)
    return spans


def _find(token: str, skeleton: str, start: int) -> Span | None:
    """Where a token next stands in the skeleton of its chunk."""
    forms = [form for form in _FORMS.get(token) or [_skeleton(token)] if form]
    found = [(at, at + len(form)) for form in forms if (at := skeleton.find(form, start)) >= 0]
    if found:
        return min(found)
    if forms and len(forms[0]) <= _LONGEST_WORD:
        spread = re.compile(_DROPPED.join(map(re.escape, forms[0]))).search(skeleton, start)
        return spread.span() if spread else None
    return None

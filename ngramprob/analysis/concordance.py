"""Matches in; each in the text as it was written, with its context, out."""

import re
import unicodedata
from collections.abc import Iterable
from dataclasses import dataclass
from functools import cache
from typing import NamedTuple

import numpy as np

from ngramprob.core.arrays import Array, factorize
from ngramprob.core.cells import Cells, join
from ngramprob.core.errors import InputError, require
from ngramprob.core.hashing import mix, seed_of
from ngramprob.core.rows import Answer, Column, Rows
from ngramprob.corpus.excerpts import Excerpts
from ngramprob.corpus.matching import Spans
from ngramprob.corpus.text import Text
from ngramprob.corpus.vocabulary import lowercase_all

# Letters that Unicode does not take apart, as dictionaries file them.
_FILED_AS = str.maketrans({"ß": "ss", "æ": "ae", "œ": "oe", "ø": "o", "ł": "l", "đ": "d", "ı": "i"})


@dataclass(frozen=True)
class Concordance(Answer):
    source: str
    line: int
    left: str
    match: str
    right: str
    position: int
    """The number of the match's first token in the whole corpus, from 1."""
    fields: dict[str, str | float | None] | None = None
    """The document's fields that were asked for. Each is a column of its own."""


class Context(NamedTuple):
    width: int | None
    """Characters on each side; None gives the whole sentence."""
    is_spaced: bool
    """Whether it keeps the space, if the text has one, that parts it from the match."""


def sampled(starts: Array, size: int, seed: int | None) -> Array:
    """The indices of a random choice of matches, in text order, the same for a seed everywhere."""
    require(size > 0, "A sample needs at least one line.")
    ranks = mix(seed_of(seed) + starts.astype(np.uint64))
    return np.sort(np.argsort(ranks, kind="stable")[:size])


def sorted_by(text: Text, spans: Spans, keys: str) -> Array:
    """The indices of matches, sorted by neighbours such as `R1,R2` or `L1`. `M` is the match."""
    ranks = np.zeros(len(spans.starts), np.int64)
    for key in keys.upper().split(","):
        for ids in _key_words(text, spans, key.strip()):
            distinct, places = factorize(ids + 1)
            words = ["" if id_ == 0 else text.vocabulary[id_ - 1] for id_ in distinct.tolist()]
            _, ranks = factorize(ranks * len(words) + _filing_ranks(words)[places])
    return np.argsort(ranks, kind="stable")


def _key_words(text: Text, spans: Spans, key: str) -> Iterable[Array]:
    """The id by which each match is sorted, or several in turn. Past a match's end it is -1."""
    (starts, stops), stream = spans, text.stream
    if key == "M":
        depths = range(min(int((stops - starts).max(initial=0)), 100))
        return (np.where(starts + d < stops, stream.at(starts + d), np.int64(-1)) for d in depths)
    if not (parsed := re.fullmatch(r"([LR])([1-9]\d?)", key)):
        raise InputError(f"Cannot sort by {key!r}. Name neighbours, as in R1,R2 or L1, or M.")
    step, places = (1, stops - 1) if parsed[1] == "R" else (-1, starts)
    is_marker = ~text.vocabulary.non_markers()
    for _ in range(int(parsed[2])):
        places = places + step
        for _marker in range(2):  # the next sentence's words are neighbours on the line
            places[is_marker.take(stream.at(places))] += step
    return [stream.at(places).astype(np.int64)]


def _filing_ranks(words: list[str]) -> Array:
    """Each word's place in a dictionary: case never counts, and accents only break ties."""
    keys = [(_unaccented(word), word) for word in lowercase_all(words)]
    ranks = {key: rank for rank, key in enumerate(sorted(set(keys)))}
    return np.array([ranks[key] for key in keys], np.int64)


def _unaccented(word: str) -> str:
    if word.isascii():
        return word
    return re.sub("[\u0300-\u036f]", "", unicodedata.normalize("NFKD", word.translate(_FILED_AS)))


def concordance(
    text: Text, spans: Spans, context: Context, fields: Iterable[str], total: int
) -> Rows[Concordance]:
    width = context.width
    require(width is None or 0 <= width <= 10_000, "The width can be 0 to 10,000 characters.")
    stored, excerpts = text.stored, Excerpts(text.stored)
    firsts, lasts = text.in_stored(spans.starts), text.in_stored(spans.stops - 1)

    @cache
    def places() -> tuple[Array, Array, Array]:
        """Each match's document, first byte and end."""
        starts, stops = excerpts.spans(firsts)
        stops = stops if np.array_equal(firsts, lasts) else excerpts.spans(lasts)[1]
        return stored.documents.holding(firsts), starts, np.maximum(stops, starts)

    edges = cache(lambda: np.append(stored.sentence_starts, len(stored.stream.ids)))

    def left(part: slice) -> Cells:
        holders, starts, _ = (values[part] for values in places())
        if width is None:
            openings = edges()[edges().searchsorted(firsts[part], "right") - 1]
            cells = excerpts.between(excerpts.spans(openings)[0], starts)
        else:
            cells = excerpts.before(starts, holders, width)
        return join(cells, spaces(starts)) if context.is_spaced else cells

    def right(part: slice) -> Cells:
        holders, _, stops = (values[part] for values in places())
        if width is None:
            closings = edges()[edges().searchsorted(lasts[part], "right")] - 1
            cells = excerpts.between(stops, excerpts.spans(closings)[1])
        else:
            cells = excerpts.after(stops, holders, width)
        return join(spaces(stops), cells) if context.is_spaced else cells

    def spaces(at: Array) -> Cells:
        return Cells.of(["", " "])[excerpts.is_spaced(at).astype(np.int64)]

    lines = cache(lambda: excerpts.lines(places()[1], places()[0]))
    positions = cache(lambda: stored.tokens_before(firsts) + 1)
    columns: dict[str, Column] = {
        "source": lambda part: stored.documents.source_names(places()[0][part]),
        "line": lambda part: lines()[part],
        "left": left,
        "match": lambda part: excerpts.between(places()[1][part], places()[2][part]),
        "right": right,
        "position": lambda part: positions()[part],
    }
    columns |= stored.documents.field_columns(fields, lambda part: places()[0][part], columns)
    return Rows(Concordance, len(firsts), columns, total)

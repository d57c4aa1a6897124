"""Dividing a text into documents, the groups of a field, or equal parts."""

from collections.abc import Callable
from typing import NamedTuple

import numpy as np

from ngramprob.core.arrays import Array, locate, pick, run_heads, sort_with_origins, tally
from ngramprob.core.errors import require
from ngramprob.corpus.fields import Kind
from ngramprob.corpus.stream import Phrases
from ngramprob.corpus.text import Text

DOCUMENT = "document"


class Division(NamedTuple):
    """The stream is cut at `starts`, and each stretch belongs to the part that `owners` says."""

    starts: Array
    owners: Array
    sizes: Array
    """The tokens of each part."""
    names: Callable[[Array], list[str]]
    kind: Kind = Kind.TEXT
    """What the names are."""

    def holding(self, positions: Array) -> Array:
        """The part of each of some sorted positions."""
        return np.repeat(
            self.owners, np.diff(positions.searchsorted(self.starts), append=len(positions))
        )

    def tally(self, positions: Array) -> Array:
        return np.bincount(self.holding(positions), minlength=len(self.sizes))


def undivided(text: Text) -> Division:
    owners = np.zeros(len(text.documents), np.int64)
    return Division(text.documents.starts, owners, np.array([text.tokens]), lambda _: [text.title])


def divide(text: Text, per: str) -> Division:
    """`per` is `document`, a field's name, or that with a colon and the step of its bins."""
    documents = text.documents
    if per.casefold() == DOCUMENT:
        return Division(documents.starts, np.arange(len(documents)), text.sizes, documents.names)
    name, colon, step = per.rpartition(":")
    has_step = colon and per not in documents.field_names
    field = documents.field(name if has_step else per)
    names, owners = field.groups(step if has_step else None)
    sizes = np.bincount(owners, text.sizes, len(names)).astype(np.int64)
    return Division(
        documents.starts, owners, sizes, lambda some: [names[i] for i in some], field.kind
    )


def divide_equally(text: Text, parts: int) -> Division:
    """Token t of the text, if it is in sentence s, stands at t + 2s + 1: markers are no tokens."""
    most = min(text.tokens, 1_000_000)
    require(1 <= parts <= most, f"This corpus can be cut into 1 to {most:,} parts.")
    tokens_before = np.arange(parts) * text.tokens // parts
    openings = text.sentence_starts
    sentences = (openings - 2 * np.arange(len(openings))).searchsorted(tokens_before, "right") - 1
    starts = tokens_before + 2 * sentences + 1
    starts -= starts == openings[sentences] + 1  # a sentence's <s> goes with its first token
    sizes = np.diff(tokens_before, append=text.tokens)
    return Division(starts, np.arange(parts), sizes, lambda some: [f"part {i + 1}" for i in some])


def best_within(parts: Array, counts: Array, limit: int | None) -> Array:
    """The indices of each part's `limit` highest counts, part by part."""
    highest = int(counts.max(initial=0))
    ranking = sort_with_origins(parts * (highest + 1) + (highest - counts))[1]
    if not limit:
        return ranking
    places = np.arange(len(ranking))
    firsts = np.maximum.accumulate(np.where(run_heads(parts[ranking]), places, 0))
    return ranking[places - firsts < limit]


def documents_with(
    text: Text, kinds: Array, positions: Array, owners: Array, wanted: tuple[Array, Array]
) -> Array:
    """In how many documents of a part a kind of thing stands, for each `wanted` kind and part.

    `kinds` stand at `positions`, and `owners` has each document's part.
    """
    size = len(text.documents)
    pairs, _ = tally(kinds * size + text.documents.holding(positions))
    cells, counts = tally(pairs // size * size + owners[pairs % size])
    return pick(counts, locate(cells, wanted[0] * size + wanted[1]))


def documents_with_ngrams(text: Text, ngrams: Array, parts: Array, owners: Array) -> Array:
    """The same for rows of ids, each of which occurs in its part."""
    if np.bincount(owners).max() == 1:  # no part has more than one
        return np.ones(len(ngrams), np.int64)
    matches = text.stream.match(Phrases.of(ngrams))
    return documents_with(text, matches.found, matches.positions, owners, (matches.kinds, parts))

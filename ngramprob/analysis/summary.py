"""What a model holds, and the lexical statistics of its corpus."""

from collections.abc import Iterable
from dataclasses import dataclass
from functools import partial

import numpy as np

from ngramprob.analysis.parts import divide
from ngramprob.core.arrays import Array, slabs, sort_with_origins
from ngramprob.core.escaping import shortened
from ngramprob.core.parallel import map_on_threads
from ngramprob.core.rows import Answer, Column, Rows
from ngramprob.corpus.counts import Counts
from ngramprob.corpus.fields import Field, Kind
from ngramprob.corpus.text import Text

MATTR_WINDOW = 100
_SLAB = 1 << 18


@dataclass(frozen=True)
class Info(Answer):
    tokens: int | None
    types: int
    sentences: int | None
    documents: int | None
    order: int
    tokenizer: str
    sentence_mode: str
    lower: bool
    ngrams: list[int]
    """How many distinct n-grams there are of each order, markers included."""
    discounts: list[list[float]]
    """Kneser-Ney's D1, D2 and D3+ for each order."""
    sources: list[str]


@dataclass(frozen=True)
class Statistics(Answer):
    hapaxes: int
    mattr: float | None
    """The mean type-token ratio of all windows of 100 tokens, or of the text if it is shorter."""
    mean_sentence_length: float
    zipf_exponent: float | None
    heaps_exponent: float | None


@dataclass(frozen=True)
class Document(Answer):
    source: str
    label: str
    tokens: int
    types: int
    sentences: int
    fields: dict[str, str | float | None] | None = None
    """The document's fields that were asked for. Each is a column of its own."""


@dataclass(frozen=True)
class FieldSummary(Answer):
    name: str
    kind: str
    """`number`, `date` or `text`."""
    documents: int
    """How many have a value."""
    distinct: int
    values: str
    """The range of numbers or dates, or the commonest texts with their documents."""


def field_summary(field: Field) -> FieldSummary:
    known = field.in_order()
    documents = dict(zip(field.values, np.bincount(field.codes).tolist(), strict=True))
    if field.kind is Kind.TEXT and len(known) == len(field.codes) > 4:
        values = f"all different, as {shortened(known[0], 30)}"
    elif field.kind is Kind.TEXT or not known:
        commonest = sorted(known, key=lambda value: -documents[value])[:4]
        values = ", ".join(f"{shortened(value, 30)} ({documents[value]:,})" for value in commonest)
        values += ", …" if len(known) > 4 else ""
    else:
        values = f"{known[0]} to {known[-1]}"
    having = sum(documents[value] for value in known)
    return FieldSummary(field.name, str(field.kind), having, len(known), values)


def statistics(tables: Counts, text: Text | None) -> Statistics:
    """Two of the figures need the running text."""
    counts = tables.of(1)[tables.vocabulary.non_markers()]
    counts = counts[counts > 0].astype(np.int64)
    ranks = log_spaced(len(counts))
    return Statistics(
        hapaxes=int(np.count_nonzero(counts == 1)),
        mattr=_mattr(text) if text else None,
        mean_sentence_length=tables.tokens / tables.sentences,
        zipf_exponent=_exponent(ranks, 1 / np.sort(counts)[-ranks]),
        heaps_exponent=_exponent(*growth(text)) if text else None,
    )


def log_spaced(last: int) -> Array:
    """Up to 200 whole numbers from 1 to `last`. A fit to all of them would see only the tail."""
    return np.unique(np.geomspace(1, last, 200).round().astype(np.int64))


def _exponent(xs: Array, ys: Array) -> float | None:
    """The least-squares slope on logarithmic axes."""
    return float(np.polyfit(np.log(xs), np.log(ys), 1)[0]) if len(xs) > 1 else None


def growth(text: Text) -> tuple[Array, Array]:
    """Some numbers of tokens read, and how many types have been seen by then."""
    ids, is_word = text.stream.ids, text.vocabulary.non_markers()
    firsts, read = np.full(len(is_word), text.tokens), 0
    for part in slabs(len(ids), _SLAB):
        words = ids[part][is_word.take(ids[part])]
        np.minimum.at(firsts, words, np.arange(read, read + len(words)))
        read += len(words)
    tokens = log_spaced(text.tokens)
    return tokens, np.sort(firsts).searchsorted(tokens)


def _mattr(text: Text) -> float:
    window = min(MATTR_WINDOW, text.tokens)
    sums = map_on_threads(partial(_window_types, text, window), slabs(len(text.stream.ids), _SLAB))
    return sum(sums) / window / (text.tokens - window + 1)


def _window_types(text: Text, window: int, part: slice) -> int:
    """The types of each window that starts in a slab, summed.

    A token is new to the windows that hold it but not its word's previous occurrence.
    `places` has each token's index among the slab's tokens, sorted by word, and `previous` that of
    the same word before it, or -1. A window has up to 3 ids a token, if each is a sentence.
    """
    ids, vocabulary = text.stream.ids[part.start : part.stop + 3 * window], text.vocabulary
    is_word = (ids != vocabulary.bos) & (ids != vocabulary.eos)
    words, places = sort_with_origins(ids[is_word].astype(np.int64))
    last_start = min(int(is_word[: part.stop - part.start].sum()) - 1, len(words) - window)
    previous = np.where(np.diff(words, prepend=-1) == 0, np.roll(places, 1), -1)
    windows = np.minimum(places, last_start) - np.maximum(previous, places - window)
    return int(np.maximum(windows, 0).sum())


def documents(text: Text, fields: Iterable[str]) -> Rows[Document]:
    division, stream = divide(text, "document"), text.stream
    labels, owners = text.documents.labels
    positions = stream.windows(1, text.vocabulary.non_markers())
    holders = stream.group(positions, 1, division.holding(positions)).parts
    columns: dict[str, Column] = {
        "source": lambda some: division.names(division.owners[some]),
        "label": lambda some: [labels[owner] for owner in owners[some]],
        "tokens": division.sizes,
        "types": np.bincount(holders, minlength=len(owners)),
        "sentences": division.tally(text.sentence_starts),
    }
    columns |= text.documents.field_columns(fields, lambda some: division.owners[some], columns)
    return Rows(Document, len(owners), columns)

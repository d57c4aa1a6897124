"""Passages of any size in; blocks of a few megabytes out, which can be tokenized independently.

Many small documents share a block, and a long one is cut between any two chunks. Each block also
holds the chunks to either side that sentence ends depend on, so block edges change nothing.
"""

from collections.abc import Iterable, Iterator
from dataclasses import replace
from itertools import groupby
from typing import NamedTuple

import numpy as np

from ngramprob.core.arrays import Array, bounds_of
from ngramprob.core.settings import Settings
from ngramprob.reading.passages import Annotation, Passage, takes_given_tokens
from ngramprob.tokens import wrapping
from ngramprob.tokens.chunks import chunk_starts
from ngramprob.tokens.markup import blank_html_spaces

BLOCK_SIZE = 4 << 20
SHORT = 4000  # bytes. Up to here, plain Python is quicker than a block's arrays.
_REACH = 6  # how many chunks to either side can matter to punctuation and to a broken word


class Layout(NamedTuple):
    """What the bytes of a block are."""

    own: slice
    """The bytes that are the block's own. The rest is there as context."""
    starts: Array
    """The bytes at which documents start."""
    settings: Settings
    """How the block is tokenized."""
    annotation: Annotation | None = None
    """The tokens, if they are given. The block is then whole lines, with no context."""


class Block(NamedTuple):
    text: Array
    layout: Layout

    def parts(self) -> Array:
        """The bytes that cut the block's own text into documents, from its start to its stop.

        The first part belongs to a document that began earlier, and the last to one that goes on.
        Either may be empty.
        """
        own, starts = self.layout.own, self.layout.starts
        inner = starts[(starts >= own.start) & (starts < own.stop)]
        stops = [own.stop, own.stop] if own.stop == len(self.text) else [own.stop]
        return np.concatenate([[own.start], inner, stops])


def pack(
    passages: Iterable[Passage], settings: Settings, size: int = BLOCK_SIZE
) -> Iterator[Block]:
    def kind(passage: Passage) -> tuple[bool, list[str]]:
        return passage.has_tokens, list(passage.annotation.layers) if passage.annotation else []

    for (has_tokens, layers), alike in groupby(passages, kind):
        own = _for_given_tokens(settings) if has_tokens else settings
        if layers and takes_given_tokens(settings):
            yield from _pack_annotated(
                alike, replace(own, tokenizer=settings.tokenizer), size // (2 * len(layers))
            )
        else:
            yield from _pack(alike, own, size)


def _pack_annotated(passages: Iterable[Passage], settings: Settings, size: int) -> Iterator[Block]:
    held, held_size = [], 0
    for passage in passages:
        held.append(passage)
        held_size += len(passage.text)
        if held_size >= size:
            yield _joined(held, settings)
            held, held_size = [], 0
    if held:
        yield _joined(held, settings)


def _joined(passages: list[Passage], settings: Settings) -> Block:
    from ngramprob.core import strings

    *firsts, size = bounds_of(np.array([len(passage.text) for passage in passages])).tolist()
    parts = [passage.annotation for passage in passages if passage.annotation]
    starts = [at + start for at, p in zip(firsts, passages, strict=True) for start in p.starts]
    annotation = Annotation(
        np.concatenate([at + part.offsets for at, part in zip(firsts, parts, strict=True)]),
        {name: strings.concatenate([p.layers[name] for p in parts]) for name in parts[0].layers},
    )
    text = np.frombuffer(b"".join(passage.text for passage in passages), np.uint8)
    return Block(text, Layout(slice(0, size), np.array(starts, np.int64), settings, annotation))


def _for_given_tokens(settings: Settings) -> Settings:
    """A format's own tokens and sentences stand in for the default ones, and yield to others."""
    return replace(
        settings,
        tokenizer="whitespace" if settings.tokenizer == "nltk" else settings.tokenizer,
        sentences="none" if settings.sentences == "none" else "lines",
    )


def _pack(passages: Iterable[Passage], settings: Settings, size: int) -> Iterator[Block]:
    reach = _REACH + (wrapping.REACH if settings.sentences == "auto" else 0)
    text = bytearray()
    starts: list[Array] = []  # of documents, in pieces
    own_start, wanted = 0, size
    for passage, at in ((p, at) for p in passages for at in range(0, len(p.text), size)):
        if at == 0:
            starts.append(np.asarray(passage.starts, np.int64) + len(text))
        text += passage.text[at : at + size]
        if len(text) < wanted:
            continue
        data = np.frombuffer(text, np.uint8)
        edges = _last_chunk_starts(data, 2 * reach + 1, settings)
        if len(edges) <= 2 * reach or edges[reach] <= own_start:
            text, wanted = text.copy(), 2 * len(text)
            continue
        keep_from, cut, stop = edges[0], edges[reach], edges[-1]
        layout = Layout(slice(own_start, cut), np.concatenate(starts), settings)
        yield Block(data[:stop], layout)
        starts = [layout.starts[layout.starts >= keep_from] - keep_from]
        text, own_start = text[keep_from:], cut - keep_from
        wanted = max(size, len(text) * 5 // 4)
    if text:
        layout = Layout(slice(own_start, len(text)), np.concatenate(starts), settings)
        yield Block(np.frombuffer(text, np.uint8), layout)


def _last_chunk_starts(data: Array, count: int, settings: Settings) -> list[int]:
    """Where the last `count` chunks start, or all of them if there are fewer."""
    window = 16 * count
    while True:
        offset = max(len(data) - window, 0)
        starts = chunk_starts(blank_html_spaces(data[offset:], settings), settings)
        # A window may begin inside a character or a <br />, so its first starts are not trusted.
        starts = starts[3 if offset else 0 :] + offset
        if len(starts) >= count or offset == 0:
            return [int(start) for start in starts[-count:]]
        window *= 8

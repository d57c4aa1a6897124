"""Tokenizing passages block by block into a draft."""

from collections.abc import Callable, Iterable, Iterator
from functools import partial
from typing import NamedTuple

import numpy as np

from ngramprob.building.draft import Draft, Numbered, Stretch
from ngramprob.building.scratch import Scratch, Stored, consume, discard, load
from ngramprob.core import strings
from ngramprob.core.arrays import Array, narrowest
from ngramprob.core.settings import WORD, Settings
from ngramprob.core.strings import Strings
from ngramprob.reading.passages import Passage
from ngramprob.tokens.blocks import Block, Layout, pack
from ngramprob.tokens.framing import Edges, Pending, stitch, tokenize_block
from ngramprob.tokens.mending import Change, LooseEnds, mend
from ngramprob.tokens.modes import ModeTally
from ngramprob.tokens.numbering import LOCAL_BOS, LOCAL_EOS


class _Layer(NamedTuple):
    """A block's distinct values, the count of each, and each token's index among them."""

    data: Stored
    bounds: Stored
    counts: Stored
    ids: Stored


class _Tokenized(NamedTuple):
    """`Tokens`, with its arrays put by."""

    layers: dict[str, _Layer]
    offsets: Stored
    documents: Stored
    edges: Edges
    modes: frozenset[str]


def _tokenize(scratch: Scratch, task: tuple[Stored, Layout]) -> tuple[_Tokenized, Pending]:
    def put_by(values: Strings, ids: Array) -> _Layer:
        counts, ids = np.bincount(ids, minlength=len(values)), ids.astype(narrowest(len(values)))
        return _Layer._make(map(scratch.keep, (*strings.uncut(values), counts, ids)))

    tokens, pending, offsets = tokenize_block(Block(load(task[0]), task[1]))
    layers = {WORD: (tokens.words, tokens.ids), **tokens.layers}
    block = _Tokenized(
        {name: put_by(*layer) for name, layer in layers.items()},
        scratch.keep(offsets()),
        scratch.keep(tokens.documents),
        tokens.edges,
        tokens.modes,
    )
    return block, pending


def _changed(scratch: Scratch, block: _Tokenized, changes: list[Change]) -> _Tokenized:
    if not any(len(change.places) for change in changes):
        return block
    words = block.layers[WORD]
    ids, counts = consume(words.ids).copy(), consume(words.counts)
    for places, new_ids in changes:
        ids[places] = new_ids
    counts = np.bincount(ids, minlength=len(counts))
    words = words._replace(ids=scratch.keep(ids), counts=scratch.keep(counts))
    return block._replace(layers=block.layers | {WORD: words})


def add_passages(
    draft: Draft,
    passages: Iterable[Passage],
    size: int | None,
    settings: Settings,
    write: Callable[[Array], None],
) -> set[str]:
    """`write` is given the text, of about `size` bytes. Returns its sentence modes."""
    resources, modes, tally = draft.resources, set[str](), ModeTally()

    def tasks() -> Iterator[tuple[Stored, Layout]]:
        for text, layout in pack(passages, settings, resources.block_size_for(size)):
            write(text[layout.own])
            yield resources.scratch.keep(text), layout

    def tokenized() -> Iterator[tuple[tuple[_Tokenized, slice], LooseEnds | None]]:
        results = resources.workers.pairs(partial(_tokenize, resources.scratch), tasks())
        for (text, layout), (block, pending) in results:
            discard(text)
            modes.update(block.modes, tally.finished(pending.votes))
            yield (block, layout.own), pending.loose_ends

    def numbered(name: str, layer: _Layer) -> Numbered:
        values = strings.cut(consume(layer.data), consume(layer.bounds))
        return Numbered(draft.layer(name).add(values, consume(layer.counts)), layer.ids)

    mended = (
        (_changed(resources.scratch, block, changes), own)
        for (block, own), changes in mend(tokenized(), [])
    )
    for (block, own), kept in stitch(mended, lambda result: result[0].edges):
        layers = {name: numbered(name, layer) for name, layer in block.layers.items()}
        starts = np.clip(consume(block.documents), kept.start, kept.stop) - kept.start
        draft.documents.add_starts(draft.stream_size + starts)
        draft.add(Stretch(layers, (LOCAL_BOS, LOCAL_EOS), block.offsets, kept, draft.text_size))
        draft.text_size += int(own.stop - own.start)
    return modes

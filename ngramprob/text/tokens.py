"""A block of text in; its sentences out, as `<s> … </s>` in ids of the block's own vocabulary."""

from collections.abc import Callable, Iterable, Iterator
from typing import NamedTuple, TypeVar

import numpy as np

from ngramprob.arrays import Array, ranges
from ngramprob.parallel import map_on_threads
from ngramprob.settings import SENTENCE_MODES, Settings
from ngramprob.text import sentences, strings
from ngramprob.text.blocks import BLOCK_SIZE, Block, Layout, Passage, pack
from ngramprob.text.chunks import chunk_starts
from ngramprob.text.lexicon import LOCAL_BOS, LOCAL_EOS, build_lexicon
from ngramprob.text.strings import Strings

Item = TypeVar("Item")
_PROSE, _LINES = SENTENCE_MODES.index("prose"), SENTENCE_MODES.index("lines")


class Edges(NamedTuple):
    """How a block's ids meet its neighbours'. They always start with <s> and end with </s>."""

    size: int
    open_start: bool
    """No sentence ends before the first token, so that <s> may be wrong."""
    open_end: bool


class Tokens(NamedTuple):
    words: Strings
    ids: Array
    offsets: Array
    """For each id, the byte of the block's own text at which its chunk starts."""
    documents: Array
    """The index in `ids` of each document that starts in the block's own text."""
    edges: Edges

    def decode(self) -> list[str]:
        return list(strings.take(self.words, self.ids).to_pylist())


def tokenize_block(block: Block, settings: Settings) -> Tokens:
    text, layout = block
    starts = chunk_starts(text, settings)
    distinct, chunks = strings.intern(strings.cut(text, np.append(starts, len(text))))
    lexicon = build_lexicon(distinct, settings)
    flags = lexicon.flags.take(chunks)
    ends, is_prose = _sentence_ends(flags, starts, layout)

    own = slice(*starts.searchsorted([layout.own.start, layout.own.stop]))
    chunks, flags, ends, is_prose = chunks[own], flags[own], ends[own], is_prose[own]
    sizes = lexicon.sizes.take(chunks)
    if settings.tokenizer == "chars":
        sizes += (flags & sentences.SPACED != 0) & ~ends & (sizes > 0)
    slots = lexicon.firsts.take(chunks)
    offsets = np.subtract(starts[own], layout.own.start, dtype=np.uint32, casting="unsafe")
    is_cut = np.append(False, ends)  # before each token, and after the last
    if (sizes != 1).any():  # so far there is an item for each chunk: make it one for each token
        slots, offsets = ranges(slots, sizes), np.repeat(offsets, sizes)
        is_cut = np.zeros(len(slots) + 1, bool)
        is_cut[np.cumsum(sizes)[ends]] = True
        if lexicon.breaks.any():
            is_cut[1:] |= lexicon.breaks.take(slots) & np.repeat(is_prose, sizes)
    ids, offsets = _add_markers(lexicon.tokens.take(slots), offsets, is_cut)

    documents = layout.starts[
        (layout.starts >= layout.own.start) & (layout.starts < layout.own.stop)
    ]
    documents = offsets.searchsorted((documents - layout.own.start).astype(np.uint32))
    edges = Edges(len(ids), not is_cut[0], not is_cut[-1])
    return Tokens(lexicon.words, ids, offsets, documents, edges)


def _sentence_ends(flags: Array, starts: Array, layout: Layout) -> tuple[Array, Array]:
    """For each chunk: whether a sentence ends after it, and whether it is in prose."""
    firsts = starts.searchsorted(layout.starts)
    lasts = firsts[firsts > 0] - 1
    modes = np.repeat(layout.modes, np.diff(firsts, prepend=0, append=len(flags)))
    is_prose = modes == _PROSE
    ends = (modes == _LINES) & (flags & sentences.LINE_END != 0)
    if is_prose.any():
        ends |= is_prose & sentences.prose_ends(flags, lasts)
    ends[lasts] = True
    is_marker = flags & sentences.MARKER != 0
    ends |= is_marker
    ends[:-1] |= is_marker[1:]
    ends[-1:] = True  # the end of all text, or else context that is about to be dropped
    return ends, is_prose


def _add_markers(tokens: Array, offsets: Array, is_cut: Array) -> tuple[Array, Array]:
    """Wrap each sentence in markers. A marker takes the offset of the token beside it."""
    if len(tokens) == 0:
        return tokens, offsets
    bounds = np.concatenate([[0], np.flatnonzero(is_cut[1:-1]) + 1, [len(tokens)]])
    shifts = 2 * np.arange(len(bounds) - 1)
    opens, closes = bounds[:-1] + shifts, bounds[1:] + shifts + 1
    is_token = np.ones(closes[-1] + 1, bool)
    is_token[opens] = is_token[closes] = False
    ids, places = np.empty(len(is_token), tokens.dtype), np.empty(len(is_token), offsets.dtype)
    ids[is_token], ids[opens], ids[closes] = tokens, LOCAL_BOS, LOCAL_EOS
    places[is_token] = offsets
    places[opens], places[closes] = places[opens + 1], places[closes - 1]
    return ids, places


def stitch(
    blocks: Iterable[Item], edges_of: Callable[[Item], Edges]
) -> Iterator[tuple[Item, slice]]:
    """Give each block with the slice of its ids to keep.

    Where a sentence runs on from one block into another, the markers between them go.
    """
    waiting: list[tuple[Item, slice]] = []  # a block that ends in mid-sentence, then empty ones
    for block in blocks:
        size, open_start, open_end = edges_of(block)
        continues = bool(waiting) and open_start
        if continues and size == 0:
            waiting.append((block, slice(0, 0)))
            continue
        if continues:
            earlier, kept = waiting[0]
            waiting[0] = earlier, slice(kept.start, kept.stop - 1)
        yield from waiting
        waiting = [(block, slice(int(continues), size))]
        if size == 0 or not open_end:
            yield waiting.pop()
    yield from waiting


def token_stream(
    passages: Iterable[Passage],
    settings: Settings,
    renumber: Callable[[Strings], Array] | None = None,
) -> Iterator[Tokens]:
    """Tokenize passages on threads. The blocks' ids, end to end, are whole sentences.

    `renumber` gives words their ids in some other vocabulary, to be used instead.
    """

    def stage(block: Block) -> Tokens:
        tokens = tokenize_block(block, settings)
        return tokens._replace(ids=renumber(tokens.words).take(tokens.ids)) if renumber else tokens

    blocks = map_on_threads(stage, pack(passages, settings, BLOCK_SIZE // 2))
    for block, kept in stitch(blocks, lambda tokens: tokens.edges):
        documents = np.maximum(block.documents - kept.start, 0)
        yield block._replace(ids=block.ids[kept], offsets=block.offsets[kept], documents=documents)


def sentence_lines(passages: Iterable[Passage], settings: Settings) -> Iterator[str]:
    """The text as a sentence a line with spaces between tokens, in pieces of any length."""
    after_token = False
    for block in token_stream(passages, settings):
        if len(block.ids) == 0:
            continue
        is_token = block.ids > LOCAL_EOS
        spaced = is_token & np.append(after_token, is_token[:-1])
        after_token = bool(is_token[-1])
        bare = strings.concatenate([strings.cut(b"\n", np.array([0, 0, 1])), block.words[2:]])
        forms = strings.concatenate([bare, strings.join(" ", bare)])
        pieces = strings.take(forms, block.ids + len(bare) * spaced)
        yield str(strings.uncut(pieces)[0].data, "utf-8")

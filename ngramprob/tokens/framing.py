"""Blocks of text in; their sentences out, as `<s> … </s>` in ids."""

from collections.abc import Callable, Iterable, Iterator
from itertools import chain, groupby, islice, pairwise
from tempfile import SpooledTemporaryFile
from typing import TYPE_CHECKING, NamedTuple

import numpy as np

from ngramprob.core.arrays import Array
from ngramprob.core.parallel import Workers, map_on_threads
from ngramprob.core.settings import BOS, EOS, Settings
from ngramprob.reading.passages import Passage
from ngramprob.tokens.blocks import BLOCK_SIZE, SHORT, Block, pack
from ngramprob.tokens.mending import Change, FileQueue, LooseEnds, Part, mend
from ngramprob.tokens.modes import ModeTally
from ngramprob.tokens.numbering import LOCAL_BOS, LOCAL_EOS, Numbering, markers_of, number_listed

if TYPE_CHECKING:
    from ngramprob.core.strings import Strings


_WAITING_IN_MEMORY = 64 << 20  # bytes of blocks that wait for the end of their document


class Edges(NamedTuple):
    """How a block's ids meet its neighbours'. They always start with <s> and end with </s>."""

    size: int
    open_start: bool
    """No sentence ends before the first token, so that <s> may be wrong."""
    open_end: bool


class Tokens(NamedTuple):
    words: Strings
    """What the ids stand for; None if they are a model's. For a short text it is a list."""
    ids: Array
    documents: Array
    """The index in `ids` of each document that starts in the block's own text."""
    edges: Edges
    modes: frozenset[str]
    """The block's sentence mode, or what `auto` came to in the documents that end in it."""
    layers: dict[str, tuple[Strings, Array]]
    """The `words` and `ids` of each further layer, unless the ids are a model's."""

    def decode(self) -> list[str]:
        if isinstance(self.words, list):
            return [self.words[id_] for id_ in self.ids.tolist()]
        from ngramprob.core import strings

        return list(strings.take(self.words, self.ids).to_pylist())


class Pending(NamedTuple):
    """What a block cannot settle, because it depends on all of a document."""

    loose_ends: LooseEnds | None
    votes: Array | None


def tokenize_block(
    block: Block, vocabulary: Numbering | None = None
) -> tuple[Tokens, Pending, Callable[[], Array]]:
    """The tokens, in ids of the block's own vocabulary unless one is given.

    The function that comes with them gives the byte of the block's own text at which each id's
    chunk starts. A marker takes that of the token beside it.
    """
    settings = block.layout.settings
    if block.layout.annotation:
        from ngramprob.tokens.given import split
    elif settings.pretokenized and settings.sentences != "prose":
        from ngramprob.tokens.pretokenized import split
    else:
        from ngramprob.tokens.raw import split

    words, tokens, starts, is_cut, loose_ends, votes, layers = split(block, settings, vocabulary)
    sentences = _Sentences(is_cut)
    ids = sentences.framed(tokens, *markers_of(vocabulary))
    own, documents = block.layout.own, block.layout.starts
    documents = starts.searchsorted(documents[(documents >= own.start) & (documents < own.stop)])
    documents += 2 * sentences.bounds.searchsorted(documents)

    def offsets() -> Array:
        places = np.subtract(starts, own.start, dtype=np.uint32, casting="unsafe")
        bounds = sentences.bounds
        return sentences.framed(places, places[bounds[:-1]], places[bounds[1:] - 1])

    edges = Edges(len(ids), not is_cut[0], not is_cut[-1])
    modes = frozenset([settings.sentences] if len(ids) and votes is None else [])
    if loose_ends is not None:
        first, last = loose_ends
        loose_ends = LooseEnds(sentences.moved(first), last and sentences.moved(last))
    framed = {
        name: (values, sentences.framed(codes, LOCAL_BOS, LOCAL_EOS))
        for name, (values, codes) in layers.items()
    }
    return Tokens(words, ids, documents, edges, modes, framed), Pending(loose_ends, votes), offsets


class _Sentences:
    """Where sentences lie among some tokens, and where they will lie between markers."""

    def __init__(self, is_cut: Array) -> None:
        """Sentence i is the tokens from `bounds[i]` up to `bounds[i + 1]`, and moves on by the 2i
        markers of those before it. `_opens` and `_closes` are where its own markers then stand."""
        self.bounds = np.flatnonzero(np.concatenate([[True], is_cut[1:-1], [len(is_cut) > 1]]))
        moved = self.bounds + 2 * np.arange(len(self.bounds))
        self._opens, self._closes = moved[:-1], moved[1:] - 1
        self._is_token = np.ones(moved[-1], bool)
        self._is_token[self._opens] = self._is_token[self._closes] = False

    def framed(self, values: Array, before: Array | int, after: Array | int) -> Array:
        """A value for each token, with one more before and after each sentence."""
        framed = np.empty(len(self._is_token), values.dtype)
        framed[self._is_token], framed[self._opens], framed[self._closes] = values, before, after
        return framed

    def moved(self, part: Part) -> Part:
        """With its places among the framed tokens."""
        markers_before = 2 * self.bounds.searchsorted(part.places, "right") - 1
        return part._replace(places=part.places + markers_before)


def stitch[Item](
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
    vocabulary: Numbering | None = None,
    workers: Workers | None = None,
) -> Iterator[Tokens]:
    """Tokenize passages on threads. The blocks' ids, end to end, are whole sentences."""

    def stage(block: Block) -> tuple[Tokens, Pending]:
        return tokenize_block(block, vocabulary)[:2]

    packed = pack(passages, settings, BLOCK_SIZE // 2)
    first = list(islice(packed, 2))
    if len(first) == 1 and (short := _short_tokens(first[0], vocabulary)):
        yield short
        return
    tally = ModeTally()
    results = map_on_threads(stage, chain(first, packed), workers)
    tallied = (
        (tokens._replace(modes=tokens.modes | tally.finished(votes)), loose_ends)
        for tokens, (loose_ends, votes) in results
    )
    with SpooledTemporaryFile(_WAITING_IN_MEMORY) as file:
        blocks = (_changed(*mended) for mended in mend(tallied, FileQueue(file)))
        for block, kept in stitch(blocks, lambda tokens: tokens.edges):
            documents = np.maximum(block.documents - kept.start, 0)
            yield block._replace(ids=block.ids[kept], documents=documents, layers={})


def _short_tokens(block: Block, vocabulary: Numbering | None) -> Tokens | None:
    """The tokens of a whole text, if it is one for `short`."""
    text, (_, starts, settings, annotation) = block
    is_plain = settings.pretokenized and not settings.lower and vocabulary  # and so needs no Arrow
    if len(text) > SHORT or annotation or is_plain:
        return None
    from ngramprob.tokens.short import short_texts

    tokens, documents, modes = list[str](), [], frozenset[str]()
    for start, stop in pairwise([*starts.tolist(), len(text)]):
        sentences = short_texts(settings).sentences(str(text[start:stop].data, "utf-8"))
        if sentences is None:
            return None
        documents.append(len(tokens))
        tokens += (token for own in sentences.tokens for token in (BOS, *own, EOS))
        modes |= sentences.modes
    words, ids = (None, vocabulary.ids_of_all(tokens)) if vocabulary else number_listed(tokens)
    edges = Edges(len(ids), open_start=False, open_end=False)
    return Tokens(words, np.array(ids, np.int32), np.array(documents, np.int64), edges, modes, {})


def _changed(tokens: Tokens, changes: list[Change]) -> Tokens:
    for places, new_ids in changes:
        tokens.ids[places] = new_ids
    return tokens


def sentence_lines(passages: Iterable[Passage], settings: Settings) -> Iterator[str]:
    """The text as a sentence a line with spaces between tokens, in pieces of any length."""
    after_token = False
    for block in token_stream(passages, settings):
        if len(block.ids) == 0:
            continue
        if isinstance(block.words, list):
            runs = groupby(block.decode(), lambda token: token in (BOS, EOS))
            yield "".join(" ".join(tokens) + "\n" for is_marker, tokens in runs if not is_marker)
            continue
        from ngramprob.core import strings

        is_token = block.ids > LOCAL_EOS
        spaced = is_token & np.append(after_token, is_token[:-1])
        after_token = bool(is_token[-1])
        bare = strings.concatenate([strings.cut(b"\n", np.array([0, 0, 1])), block.words[2:]])
        forms = strings.concatenate([bare, strings.join(" ", bare)])
        pieces = strings.take(forms, np.where(spaced, block.ids + len(bare), block.ids))
        yield str(strings.uncut(pieces)[0].data, "utf-8")

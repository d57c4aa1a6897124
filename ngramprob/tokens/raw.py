"""A block of raw text in; its tokens and sentence ends out, by way of its distinct chunks."""

import numpy as np

from ngramprob.core import strings
from ngramprob.core.arrays import bounds_of, owners_of
from ngramprob.core.settings import Settings
from ngramprob.tokens import hyphens
from ngramprob.tokens.blocks import Block
from ngramprob.tokens.chunks import chunk_starts
from ngramprob.tokens.endings import mode_votes, sentence_ends
from ngramprob.tokens.flags import LINE_END, PARAGRAPH_END, SPACED
from ngramprob.tokens.lexicon import build_lexicon
from ngramprob.tokens.markup import blank_html_spaces
from ngramprob.tokens.numbering import Numbering, Split


def split(block: Block, settings: Settings, vocabulary: Numbering | None) -> Split:
    """`starts`, `chunks`, `flags`, `ends` and `sizes` have an item for each chunk of the block: its
    first byte, its index in the lexicon, its flags, whether it ends a sentence, and its number of
    tokens. `slots` has one for each token of the block's own text: its index in `lexicon.tokens`.
    """
    text = blank_html_spaces(block.text, settings)
    starts = chunk_starts(text, settings)
    distinct, chunks = strings.intern(strings.cut(text, np.append(starts, len(text))))
    chunks = chunks.astype(np.int64)
    # The block's last chunk ends all text, or else is context that is about to be dropped.
    lasts = np.append(starts.searchsorted(block.layout.starts), len(starts)) - 1
    lasts = lasts[lasts >= 0]

    joins_words = settings.tokenizer in ("nltk", "words") and settings.sentences != "lines"
    breaks = hyphens.find_breaks(distinct, chunks, lasts) if joins_words else hyphens.NONE
    broken, wholes, suspended = breaks
    lexicon = build_lexicon(strings.concatenate([distinct, wholes]), settings)
    hyphenated, closed = np.split(len(distinct) + np.arange(len(wholes)), 2)
    # A word that the rules know by name, as they know `cannot`, needs no other evidence.
    hyphenated = np.where(lexicon.sizes[hyphenated] == lexicon.sizes[closed], hyphenated, closed)

    # A broken word's first half gets its tokens, and the second half how it ends.
    flags, widths = lexicon.flags.take(chunks), lexicon.widths.take(chunks)
    flags[broken + 1] = lexicon.flags.take(hyphenated)
    flags[lasts] |= PARAGRAPH_END | LINE_END
    unended = np.append(broken, suspended)
    ends, meant = sentence_ends(flags, widths, lasts, unended, settings.sentences)
    chunks[broken] = hyphenated
    sizes = lexicon.sizes.take(chunks)
    sizes[broken + 1] = 0
    if settings.tokenizer == "chars":
        sizes += (flags & SPACED != 0) & ~ends & (sizes > 0)

    # So far there is an item for each chunk: make it one for each token of the block's own text.
    parts = starts.searchsorted(block.parts())
    own = slice(parts[0], parts[-1])
    bounds, owners = bounds_of(sizes[own]), owners_of(sizes[own])
    slots = (lexicon.firsts.take(chunks[own]) - bounds[:-1]).take(owners)
    slots += np.arange(len(slots))
    is_cut = np.zeros(len(slots) + 1, bool)
    is_cut[bounds[1:][ends[own]]] = True
    if settings.sentences in ("prose", "auto"):
        is_cut[1:] |= lexicon.breaks.take(slots)

    is_own = (broken >= own.start) & (broken < own.stop)
    doubts = hyphens.differences(
        lexicon, hyphenated[is_own], closed[is_own], bounds.take(broken[is_own] - own.start)
    )
    words = lexicon.words
    numbers = (
        np.arange(len(words), dtype=np.int32) if vocabulary is None else vocabulary.ids_of(words)
    )
    ids, loose_ends = hyphens.close_up(
        words, lexicon.tokens.take(slots), bounds.take(parts - own.start), *doubts, numbers
    )
    return Split(
        words if vocabulary is None else None,
        ids,
        starts[own].take(owners),
        is_cut,
        loose_ends,
        mode_votes(flags, ends, meant, parts) if settings.sentences == "auto" else None,
    )

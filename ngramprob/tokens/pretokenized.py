"""A block of pre-tokenized text in; its tokens and sentence ends out. No text rule applies."""

from typing import TYPE_CHECKING

import numpy as np

from ngramprob.core.arrays import Array
from ngramprob.core.scripts import ASCII_SPACES
from ngramprob.core.settings import Settings, lowercase
from ngramprob.tokens.blocks import Block
from ngramprob.tokens.chunks import find_words
from ngramprob.tokens.numbering import Numbering, Split, markers_of, number_words

if TYPE_CHECKING:
    from ngramprob.core.strings import Strings


def split(block: Block, settings: Settings, vocabulary: Numbering | None) -> Split:
    text, layout = block
    starts, sizes, ends_line = find_words(text)
    if vocabulary is None or settings.lower:
        words, ids = _interned(text, starts, settings, vocabulary)
    else:  # the words can be looked up where they lie
        words, ids = None, vocabulary.ids_at(text, starts, sizes)

    is_cut = np.zeros(len(starts) + 1, bool)
    if settings.sentences == "lines":
        is_cut[1:] = ends_line
    is_cut[starts.searchsorted(layout.starts)] = is_cut[-1] = True
    bos, eos = markers_of(vocabulary)
    is_marker = (ids == bos) | (ids == eos)
    is_cut[1:] |= is_marker
    is_cut[:-1] |= is_marker

    first, stop = starts.searchsorted([layout.own.start, layout.own.stop])
    ids, starts, is_cut = ids[first:stop], starts[first:stop], is_cut[first : stop + 1]
    if not (is_token := ~is_marker[first:stop]).all():
        ids, starts, is_cut = ids[is_token], starts[is_token], is_cut[np.append(is_token, True)]
    return Split(words, ids, starts, is_cut)


def _interned(
    text: Array, starts: Array, settings: Settings, vocabulary: Numbering | None
) -> tuple[Strings | None, Array]:
    """Arrow wants strings end to end, so the whitespace comes off once they are distinct."""
    import pyarrow.compute as pc

    from ngramprob.core import strings

    chunks, indices = strings.intern(strings.cut(text, np.append(starts, len(text))))
    words = pc.ascii_rtrim(chunks, ASCII_SPACES)
    words = strings.transform(words, lowercase) if settings.lower else words
    words, ids = number_words(words, vocabulary)
    return words, ids.take(indices)

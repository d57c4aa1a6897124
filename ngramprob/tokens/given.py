"""A block with its format's own tokens in; those tokens and their layers out, as ids."""

from collections.abc import Callable

import numpy as np
import pyarrow.compute as pc

from ngramprob.core import strings
from ngramprob.core.arrays import Array
from ngramprob.core.settings import BOS, EOS, UNK, WORD, Settings
from ngramprob.core.strings import Strings
from ngramprob.reading.annotated import begins_line, unspaced
from ngramprob.tokens.blocks import Block
from ngramprob.tokens.cleaning import compose
from ngramprob.tokens.numbering import Numbering, Split, number_words


def split(block: Block, settings: Settings, vocabulary: Numbering | None) -> Split:
    text, layout = block
    assert layout.annotation is not None
    offsets, layers = layout.annotation
    is_cut = np.zeros(len(offsets) + 1, bool)
    if settings.sentences == "lines":
        is_cut[:] = np.append(begins_line(text, offsets), True)
    is_cut[offsets.searchsorted(layout.starts)] = True
    words, ids = _numbered(layers[WORD], settings.spelled, vocabulary)
    others = {} if vocabulary else {name: layers[name] for name in layers if name != WORD}
    numbered = {
        name: _numbered(values, str if settings.pretokenized else compose, None)
        for name, values in others.items()
    }
    return Split(words, ids, offsets, is_cut, layers=numbered)


def _numbered(
    values: Strings, respell: Callable[[str], str], vocabulary: Numbering | None
) -> tuple[Strings, Array]:
    """A token that is spelled like a sentence marker is none, and becomes <unk>."""
    distinct, indices = strings.intern(values)
    distinct = unspaced(strings.transform(distinct, respell))
    is_marker = pc.is_in(distinct, strings.from_list([BOS, EOS]))
    words, ids = number_words(pc.if_else(is_marker, strings.constant(UNK), distinct), vocabulary)
    return words, ids.take(indices)

"""The distinct chunks of a block in; the tokens and flags of each out, as arrays."""

import threading
from functools import lru_cache
from itertools import chain
from typing import NamedTuple

import numpy as np
import pyarrow.compute as pc

from ngramprob.core import strings
from ngramprob.core.arrays import Array, bounds_of, ranges, slabs
from ngramprob.core.settings import GAP, Settings, lowercase
from ngramprob.core.strings import Strings
from ngramprob.tokens.cleaning import MAY_CHANGE
from ngramprob.tokens.flags import SPACED
from ngramprob.tokens.marking import describe_space
from ngramprob.tokens.numbering import number_words
from ngramprob.tokens.shapes import filled, shapes_of
from ngramprob.tokens.tokenizers import Chunk, clean_for, spaces_of, tokenize_cleaned

_SHAPES_REMEMBERED = 200_000


class Lexicon(NamedTuple):
    """Chunk i has the tokens `tokens[firsts[i] : firsts[i] + sizes[i]]`, as indices of `words`."""

    words: Strings
    tokens: Array
    breaks: Array
    """For each of `tokens`, whether prose has a sentence end after it, inside its chunk."""
    firsts: Array
    sizes: Array
    flags: Array
    widths: Array
    """Each chunk's length in characters, with one for any whitespace after it, up to 255."""


def build_lexicon(chunks: Strings, settings: Settings) -> Lexicon:
    bodies, space_flags = _without_spaces(chunks, settings)
    bodies, body_ids = strings.intern(bodies)
    shapes, plain_words = shapes_of(_cleaned(bodies, settings), settings)
    shapes, shape_ids = strings.intern(shapes)
    parsed = _tokenize_shapes(shapes.to_pylist(), settings)

    # Every chunk's tokens are followed by a gap for `chars`, to be used where a space follows.
    gap = [GAP] if settings.tokenizer == "chars" else []
    templates = list(chain.from_iterable(shape.tokens + gap for shape in parsed))
    shape_sizes = np.array([len(shape.tokens) + len(gap) for shape in parsed], np.int64)
    shape_firsts = bounds_of(shape_sizes)
    breaks = np.zeros(len(templates), bool)
    breaks[[shape_firsts[i] + at for i, shape in enumerate(parsed) for at in shape.breaks]] = True

    sizes = shape_sizes.take(shape_ids)
    slots = ranges(shape_firsts.take(shape_ids), sizes)
    words, tokens = number_words(filled(strings.from_list(templates), slots, plain_words), None)
    if settings.lower:
        words, lowered = number_words(strings.transform(words, lowercase), None)
        tokens = lowered.take(tokens)

    flags = np.array([shape.flags for shape in parsed], np.uint32).take(shape_ids)
    widths = strings.to_numpy(pc.utf8_length(bodies)).take(body_ids) + (space_flags & SPACED != 0)
    return Lexicon(
        words,
        tokens,
        breaks.take(slots),
        bounds_of(sizes).take(body_ids),
        (sizes - len(gap)).astype(np.int32).take(body_ids),
        flags.take(body_ids) | space_flags,
        np.minimum(widths, 255).astype(np.uint8),
    )


def _without_spaces(chunks: Strings, settings: Settings) -> tuple[Strings, Array]:
    """Each chunk without the whitespace after it, and the flags of that whitespace."""
    bodies = pc.utf8_rtrim(chunks, spaces_of(settings))
    data, bounds = strings.uncut(chunks)
    cuts = np.column_stack([bounds[:-1], bounds[:-1] + strings.lengths(bodies)])
    halves = strings.cut(data, np.append(cuts, bounds[-1]))
    spaces, indices = strings.intern(strings.take(halves, np.arange(1, len(halves), 2)))
    return bodies, np.array(list(map(describe_space, spaces.to_pylist())), np.uint32).take(indices)


def _cleaned(bodies: Strings, settings: Settings) -> Strings:
    """Cleaning only those that may change saves a seventh of the time for technical text."""
    rows = np.flatnonzero(strings.to_numpy(pc.match_substring_regex(bodies, MAY_CHANGE)))
    changed = strings.transform(strings.take(bodies, rows), lambda text: clean_for(text, settings))
    choices = np.arange(len(bodies))
    choices[rows] = len(bodies) + np.arange(len(rows))
    return strings.take(strings.concatenate([bodies, changed]), choices)


_tokenizing = threading.Lock()


@lru_cache(maxsize=1)
def _known_shapes(settings: Settings) -> dict[str, Chunk]:
    return {}


def _tokenize_shapes(shapes: list[str], settings: Settings) -> list[Chunk]:
    """Tokenize the shapes that no recent block has held. One thread at a time: this is Python.

    Remembering them saves 5% of the time, and 9% of the processor's, for 20 MB of manuals.
    """
    with _tokenizing:
        known = _known_shapes(settings)
        if len(known) > _SHAPES_REMEMBERED:
            known.clear()
        new = [shape for shape in shapes if shape not in known]
        for part in slabs(len(new), 1 << 14):
            known.update(zip(new[part], tokenize_cleaned(new[part], settings), strict=True))
        return [known[shape] for shape in shapes]

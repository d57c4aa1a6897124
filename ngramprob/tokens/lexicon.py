"""The distinct chunks of a block in; the tokens and flags of each out, as arrays."""

from typing import NamedTuple

import numpy as np
import pyarrow.compute as pc

from ngramprob.core import strings
from ngramprob.core.arrays import Array, bounds_of, ranges
from ngramprob.core.settings import Settings, lowercase
from ngramprob.core.strings import Strings
from ngramprob.tokens.cleaning import MAY_CHANGE
from ngramprob.tokens.flags import SPACED
from ngramprob.tokens.marking import describe_space
from ngramprob.tokens.numbering import number_words
from ngramprob.tokens.shapes import filled, shapes_of
from ngramprob.tokens.templates import template_store
from ngramprob.tokens.tokenizers import clean_for, spaces_of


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
    templates, rows = template_store(settings).of(shapes)
    lines, _ = strings.uncut(strings.take(templates.lines, rows))
    words, tokens = number_words(filled(lines, plain_words), None)
    if settings.lower:
        words, lowered = number_words(strings.transform(words, lowercase), None)
        tokens = lowered.take(tokens)

    sizes, gaps = templates.sizes.take(rows), int(settings.tokenizer == "chars")
    widths = strings.to_numpy(pc.utf8_length(bodies)).take(body_ids) + (space_flags & SPACED != 0)
    return Lexicon(
        words,
        tokens,
        templates.breaks.take(ranges(bounds_of(templates.sizes).take(rows), sizes)),
        bounds_of(sizes).take(body_ids),
        (sizes - gaps).take(body_ids),
        templates.flags.take(rows).take(body_ids) | space_flags,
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

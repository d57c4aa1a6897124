"""The flags of a text's chunks in; where its sentences end, in any sentence mode, out."""

import numpy as np

from ngramprob.core.arrays import Array
from ngramprob.tokens.flags import LINE_END, MARKER
from ngramprob.tokens.sentences import prose_ends
from ngramprob.tokens.wrapping import meant_line_ends


def sentence_ends(
    flags: Array, widths: Array, lasts: Array, unended: Array, mode: str
) -> tuple[Array, Array]:
    """Whether a sentence ends after each chunk; and where `auto` found a line end to be meant."""
    meant = lasts[:0]
    if mode == "none":
        ends = np.zeros(len(flags), bool)
        ends[lasts] = True
    elif mode == "lines":
        ends = flags & LINE_END != 0
    else:
        ends = prose_ends(flags)
    if mode == "auto":
        meant = meant_line_ends(flags, widths, ends)
        ends[meant] = True
    ends[unended] = False
    is_marker = flags & MARKER != 0
    ends |= is_marker
    ends[:-1] |= is_marker[1:]
    return ends, meant


def mode_votes(flags: Array, ends: Array, meant: Array, parts: Array) -> Array:
    """For each part: its line ends that were meant, and its other ends of lines and sentences."""
    for_lines = np.diff(meant.searchsorted(parts))
    in_all = np.diff(np.flatnonzero(ends | (flags & LINE_END != 0)).searchsorted(parts))
    return np.column_stack([for_lines, in_all - for_lines])

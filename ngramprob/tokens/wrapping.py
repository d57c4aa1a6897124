"""Which line ends were meant, and which only came of wrapping a paragraph: `--sentences auto`.

Each line gives a vote, above 0 if it looks wrapped. A line is taken as wrapped if the lines near it
in its paragraph hold some punctuation and their votes do not add up to less than 0, or if they
look like verse.
"""

import numpy as np

from ngramprob.core.arrays import Array
from ngramprob.tokens.flags import (
    CASELESS,
    DIGIT,
    LINE_END,
    LOWER,
    PARAGRAPH_END,
    PAUSE,
    SOFT_STOP,
    STOP,
    WORDLESS,
)

_NEAR = 120  # chunks
_TOO_WIDE = 200  # characters: nobody wraps text at this width
_TOO_NARROW = 25
_WIDE = 50
_USUAL_WIDTHS = (60, 80)
_LINES_COMPARED = 3  # to either side, for the width of the column

REACH = 2 * _NEAR + 3 * _TOO_WIDE
"""How many chunks to either side can matter to a line end."""


def meant_line_ends(flags: Array, widths: Array, stops: Array) -> Array:
    """The chunks that end a line which was not wrapped, apart from a paragraph's last line.

    `widths` are the chunks' own in characters, with one for a space. `stops` says after which
    chunks punctuation ends a sentence. The last chunk ends a paragraph.
    """
    lasts = np.flatnonzero(flags & LINE_END != 0)
    if (flags.take(lasts) & PARAGRAPH_END).all():
        return lasts[:0]
    lines = _Lines(flags, widths, stops, lasts)
    is_wrapped = _are_in_prose(lines) | _are_in_verse(lines) | _run_on(lines)
    is_heading = (lines.filled < 0.6) & ~lines.is_paused & ~lines.word_follows
    meant: Array = lasts[lines.is_inner & (~is_wrapped | is_heading)]
    return meant


class _Lines:
    """What is known of each line. It ends with the chunk at `lasts`."""

    def __init__(self, flags: Array, widths: Array, stops: Array, lasts: Array) -> None:
        firsts = np.append(0, lasts[:-1] + 1)
        ending, following = flags.take(lasts), flags.take(lasts + 1, mode="clip")
        self.is_inner = ending & PARAGRAPH_END == 0
        self.near = _Neighbours(lasts, self.is_inner)

        self.width = np.minimum(np.add.reduceat(widths, firsts, dtype=np.int64), _TOO_WIDE)
        self.column = self.near.largest(self.width)
        next_word = np.where(self.is_inner, widths.take(lasts + 1, mode="clip"), 0)
        with_next_word = self.width + next_word
        self.filled = with_next_word / np.maximum(self.column, 1)
        """How much of the column the line would take with the next line's first word."""
        self.fits = self.width < _TOO_WIDE
        self.is_full = self.fits & (self.filled >= 0.8)
        self.is_full |= (with_next_word >= _USUAL_WIDTHS[0]) & (self.width <= _USUAL_WIDTHS[1])

        self.is_stopped = stops.take(lasts) & (ending & (STOP | SOFT_STOP) != 0)
        self.is_paused = ending & PAUSE != 0
        self.ends_wordless = ending & WORDLESS != 0
        self.lower_follows = self.is_inner & (following & LOWER != 0)
        self.word_follows = self.is_inner & (following & (LOWER | CASELESS) != 0)
        """The next line starts with a letter that is no capital."""
        self.digit_follows = self.is_inner & (following & DIGIT != 0)
        held = np.where(self.fits, np.bitwise_or.reduceat(flags, firsts), STOP)
        self.has_stop, self.has_pause = held & (STOP | SOFT_STOP) != 0, held & PAUSE != 0


def _votes(lines: _Lines) -> Array:
    """Each line gets the vote of the first look that it has."""
    looks = (
        (~lines.is_inner & lines.is_stopped, 1),
        (~lines.is_inner & lines.is_paused & ~lines.ends_wordless, 1),  # as follows:
        (~lines.is_inner, 0),
        (lines.is_stopped & lines.lower_follows, -3),  # are you sure? / yes
        (lines.is_stopped, -1),
        (lines.is_paused, 2),  # as in verse
        (lines.ends_wordless & ~lines.word_follows, -3),  # as tweets end
        (lines.is_full & lines.digit_follows, -1),  # the time of a chat's next message
        (lines.is_full & lines.word_follows & (lines.column >= _TOO_NARROW), 2),
        (lines.is_full, 0),
        (lines.word_follows, -1),
    )
    return np.select([look for look, _ in looks], [vote for _, vote in looks], -3)


def _are_in_prose(lines: _Lines) -> Array:
    """Prose has sentence ends; or at least, in a very long sentence, commas and an even margin."""
    total, count = lines.near.total, lines.near.stops - lines.near.starts
    has_stops = 6 * total(lines.has_stop) >= count
    has_marks = 6 * total(lines.has_stop | lines.has_pause) >= count
    is_even = total(lines.is_full | lines.is_paused | ~lines.is_inner) >= 0.9 * count
    votes = total(_votes(lines))
    in_prose: Array = (has_stops & (votes >= 0)) | (has_marks & is_even & (votes > 0))
    return in_prose


def _are_in_verse(lines: _Lines) -> Array:
    """Lines of verse start with capitals, are much of a length, and now and then end in a comma."""
    total, count = lines.near.total, lines.near.stops - lines.near.starts
    has_capitals = 10 * total(lines.word_follows | lines.digit_follows) <= count
    is_even = total(lines.fits & (lines.filled >= 0.7)) >= 0.8 * count
    in_verse: Array = has_capitals & is_even & (total(lines.is_paused & lines.is_inner) >= 2)
    return in_verse


def _run_on(lines: _Lines) -> Array:
    """Even among headings and tables, a wide line runs on if its sentence ends just below."""
    breaks_off = ~lines.is_stopped & lines.lower_follows
    breaks_off &= lines.fits & (lines.width >= _WIDE) & (lines.filled >= 0.85)
    ends_below = np.roll(lines.has_stop | (breaks_off & np.roll(lines.has_stop, -1)), -1)
    starts_with_capitals = lines.near.total(lines.is_stopped & lines.lower_follows) <= 1
    runs_on: Array = breaks_off & ends_below & starts_with_capitals
    return runs_on


class _Neighbours:
    """The lines near line i, itself among them, are `starts[i]` up to `stops[i]`."""

    def __init__(self, lasts: Array, is_inner: Array) -> None:
        paragraph_stops = np.flatnonzero(~is_inner) + 1
        sizes = np.diff(paragraph_stops, prepend=0)
        own_stops = np.repeat(paragraph_stops, sizes)
        own_starts = own_stops - np.repeat(sizes, sizes)
        self.starts = np.maximum(lasts.searchsorted(lasts - _NEAR), own_starts)
        self.stops = np.minimum(lasts.searchsorted(lasts + _NEAR, "right"), own_stops)

    def total(self, values: Array) -> Array:
        running = np.append(0, np.cumsum(values))
        totals: Array = running.take(self.stops) - running.take(self.starts)
        return totals

    def largest(self, values: Array) -> Array:
        """The largest value among each line and its very nearest neighbours."""
        lines, largest = np.arange(len(values)), values
        for step in range(1, _LINES_COMPARED + 1):
            before = values.take(np.maximum(lines - step, self.starts))
            after = values.take(np.minimum(lines + step, self.stops - 1))
            largest = np.maximum(largest, np.maximum(before, after))
        return largest

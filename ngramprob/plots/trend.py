"""The rates of some words along a field, with their intervals."""

from typing import TYPE_CHECKING

import numpy as np
from matplotlib import ticker

from ngramprob.analysis.intervals import Interval
from ngramprob.analysis.parts import divide
from ngramprob.analysis.within import probability_within
from ngramprob.core.arrays import Array
from ngramprob.core.errors import InputError, require
from ngramprob.core.wording import counted
from ngramprob.corpus.fields import Kind, first_day
from ngramprob.plots.subject import Subject, label

if TYPE_CHECKING:
    from matplotlib.axes import Axes

_MOST_VALUES = 60


def draw(axes: Axes, subject: Subject) -> None:
    """A line with its band for numbers and dates, and else a dot with its bar for each value."""
    if subject.per is None:
        raise InputError("A trend runs along a field. Name one, as in --per year:10.")
    text = subject.text()
    division = divide(text, subject.per)
    names = division.names(np.arange(len(division.sizes)))
    is_ordered = division.kind is not Kind.TEXT
    shown = [i for i, name in enumerate(names) if division.sizes[i] and (name or not is_ordered)]
    names = [names[i] for i in shown]
    require(
        is_ordered or len(names) <= _MOST_VALUES,
        f"--per {subject.per} has {len(names):,} values, and a picture shows up to {_MOST_VALUES}.",
    )
    patterns, marks = list(map(subject.pattern, subject.some_words(10, split=False))), []
    for index, pattern in enumerate(patterns):
        found = pattern.find(text.layers).starts
        rows = probability_within(text, division, pattern.text, found, None, Interval())
        rates, low, high = (
            np.array(rows.column(name), float)[shown] * 1e6
            for name in ("probability", "low", "high")
        )
        colour = f"C{index}"
        if is_ordered:
            places = _places(names, division.kind)
            for run in _runs(places, has_bins=":" in subject.per):
                band = axes.fill_between if len(run) > 1 else axes.vlines
                band(places[run], low[run], high[run], color=colour, alpha=0.18)
                lines = axes.plot(places[run], rates[run], "o-", color=colour, ms=3, linewidth=2)
            marks += lines
        else:
            places = np.arange(len(names)) + (index - (len(patterns) - 1) / 2) * 0.7 / len(patterns)
            axes.hlines(places, low, high, colour, linewidth=2)
            marks += axes.plot(rates, places, "o", color=colour)

    quantity, field = "per million tokens, with 95% intervals", label(subject.per, 40)
    if is_ordered:
        if unplaced := np.count_nonzero(~np.isin(division.owners, shown) & (text.sizes > 0)):
            field += f" (without {counted(int(unplaced), 'document')} with no value)"
        axes.set(xlabel=field, ylabel=quantity, ylim=(0, None))
    else:
        axes.set_yticks(range(len(names)), [label(name or "(none)") for name in names])
        axes.set(xlabel=quantity, ylabel=field, xlim=(0, None), ylim=(len(names) - 0.5, -0.5))
        height = len(names) * max(0.35, 0.16 * len(patterns)) + 2
        axes.figure.set_size_inches(10, max(4, height))  # type: ignore[union-attr]
    rate_axis = axes.yaxis if is_ordered else axes.xaxis
    rate_axis.set_major_formatter(ticker.StrMethodFormatter("{x:,.10g}"))
    rate_axis.grid(alpha=0.3)
    if division.kind is Kind.NUMBER:
        axes.xaxis.set_major_locator(ticker.MaxNLocator(8, integer=True, steps=[1, 2, 2.5, 5, 10]))
        axes.ticklabel_format(axis="x", useOffset=False, style="plain")
    # Among the points, the legend's own dots would pass for data.
    words = [label(pattern.text, 40) for pattern in patterns]
    axes.legend(marks, words, frameon=False, loc="upper left", bbox_to_anchor=(1, 1))
    axes.set_title(f"Trend: {subject.caption}")


def _runs(places: Array, has_bins: bool) -> list[Array]:
    """The indices of the points that a line joins. It does not cross an empty bin."""
    steps = np.diff(places)
    gaps = np.flatnonzero(steps > steps.min() * 1.5) if has_bins and len(steps) else np.arange(0)
    return np.split(np.arange(len(places)), gaps + 1)


def _places(names: list[str], kind: Kind) -> Array:
    return np.array(names, float) if kind is Kind.NUMBER else np.array(list(map(first_day, names)))

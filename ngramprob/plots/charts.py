"""Each chart, drawn on matplotlib axes."""

import re
from typing import TYPE_CHECKING

import numpy as np
from matplotlib import colors, ticker

from ngramprob.analysis import summary
from ngramprob.analysis.dispersion import dispersions, division_for
from ngramprob.analysis.parts import Division
from ngramprob.analysis.probability import bigram_table
from ngramprob.core.arrays import Array, best_first, run_heads
from ngramprob.core.errors import require
from ngramprob.corpus.text import Text
from ngramprob.plots.subject import Subject, label

if TYPE_CHECKING:
    from matplotlib.axes import Axes

INK, ACCENT = "#1f5fa8", "#c8501e"
_THOUSANDS = ticker.StrMethodFormatter("{x:,.10g}")


def _power_law(axes: Axes, xs: Array, ys: Array, name: str) -> None:
    """The least-squares line on logarithmic axes, as `info` fits it."""
    if len(xs) > 1:
        slope, intercept = np.polyfit(np.log(xs), np.log(ys), 1)
        text = f"{name} law, exponent {abs(slope):.2f}"
        axes.plot(xs, np.exp(intercept) * xs**slope, "--", color=ACCENT, label=text)
    axes.set(xscale="log", yscale="log")
    for axis in (axes.xaxis, axes.yaxis):
        axis.set_major_formatter(_THOUSANDS)
        axis.set_minor_formatter(ticker.NullFormatter())
    axes.grid(alpha=0.3)
    axes.legend(frameon=False)


def zipf(axes: Axes, subject: Subject) -> None:
    vocabulary = subject.parser.vocabulary
    counts = np.where(vocabulary.non_markers(), subject.counts().of(1), 0).astype(np.int64)
    words = best_first(counts, None)[: np.count_nonzero(counts)]
    ranks = summary.log_spaced(len(words))
    axes.plot(ranks, counts[words[ranks - 1]], "o", markersize=4, color=INK, label="observed")
    _power_law(axes, ranks, counts[words[ranks - 1]], "Zipf's")
    for rank in (rank for rank in (1, 10, 100, 1000) if rank <= len(words)):
        word = int(words[rank - 1])
        axes.annotate(
            f"“{label(vocabulary[word])}”",
            (rank, counts[word]),
            (0, -40),
            textcoords="offset points",
            ha="right" if rank > 1 else "left",
            arrowprops={"arrowstyle": "-", "color": "grey"},
        )
    axes.set(title=f"Word frequency by rank: {subject.caption}", xlabel="rank", ylabel="count")


def growth(axes: Axes, subject: Subject) -> None:
    tokens, types = summary.growth(subject.text())
    axes.plot(tokens, types, color=INK, linewidth=2.5, label="observed")
    _power_law(axes, tokens, types, "Heaps's")
    axes.set(
        title=f"Vocabulary growth: {subject.caption}", xlabel="tokens read", ylabel="types seen"
    )


def next_words(axes: Axes, subject: Subject) -> None:
    require((subject.limit or 0) <= 60, "This picture shows up to 60 continuations.")
    rows = subject.next(" ".join(subject.words), limit=subject.limit or 12)
    places, quantity = np.arange(len(rows)), f"P(word | {label(rows[0].context, 40)})"
    _fit_rows(axes, len(rows))
    axes.barh(places, rows.column("probability"), color=INK)
    if "low" in rows.fields:
        axes.hlines(places, rows.column("low"), rows.column("high"), ACCENT, linewidth=2.5)
        quantity += ", with 95% credible intervals"
    axes.set_yticks(places, [label(word) for word in rows.column("word")])
    axes.invert_yaxis()
    title = f"What follows “{label(rows[0].context, 30)}”: {subject.caption}"
    axes.set(title=title, xlabel=quantity, ylabel="word")


def table(axes: Axes, subject: Subject) -> None:
    words = subject.some_words(20)
    rows = bigram_table(subject.parser, subject.estimator, words)
    shares = np.array(rows.column("probability"), float).reshape(len(words), -1)
    shade = colors.PowerNorm(0.5, 0, np.nan_to_num(shares).max() or 1)
    axes.figure.set_size_inches(max(8, 0.8 * len(words) + 3), max(6, 0.5 * len(words) + 2))  # type: ignore[union-attr]
    image = axes.imshow(shares, cmap="Blues", norm=shade, aspect="auto")
    for (row, column), share in np.ndenumerate(shares):
        text = "–" if np.isnan(share) else f"{share:.2g}"
        colour = "white" if shade(share) > 0.6 else "black"
        axes.text(column, row, text, ha="center", va="center", color=colour, fontsize=11)
    names = [label(word, 16) for word in words]
    axes.set_xticks(range(len(words)), names, rotation=40, ha="right", rotation_mode="anchor")
    axes.set_yticks(range(len(words)), names)
    axes.set(title=f"Bigram probabilities: {subject.caption}", xlabel="next word", ylabel="word")
    axes.figure.colorbar(image, label="P(next word | word)")


def dispersion_lines(axes: Axes, subject: Subject) -> None:
    text = subject.text()
    phrases, division = subject.some_words(30, split=False), division_for(text, None, subject.per)
    patterns, names = list(map(subject.pattern, phrases)), []
    _fit_rows(axes, len(phrases))
    for row, spread in enumerate(dispersions(text, patterns, division)):
        places = text.tokens_before(patterns[row].find(text.layers).starts)
        marks = np.unique(places * 4000 // text.tokens) * text.tokens / 4000  # finer than ink
        axes.vlines(marks, row - 0.35, row + 0.35, INK, linewidth=0.7)
        figures = f"{spread.count:,}" + ("" if spread.dp is None else f", DP {spread.dp:.2f}")
        names.append(f"{label(spread.ngram)} ({figures})")
    if subject.per or len(text.documents) > 1:
        _name_stretches(axes, text, division)
    axes.set_yticks(range(len(phrases)), names)
    axes.xaxis.set_major_formatter(_THOUSANDS)
    axes.xaxis.set_major_locator(ticker.MaxNLocator(5, integer=True))
    axes.set(xlim=(0, text.tokens), ylim=(len(phrases) - 0.5, -0.5))
    axes.set(
        title=f"Dispersion: {subject.caption}", xlabel="position in tokens", ylabel="word (count)"
    )


def _name_stretches(axes: Axes, text: Text, division: Division) -> None:
    """Part the documents, or the runs of them in one group, and name them along the top."""
    firsts = np.flatnonzero(run_heads(division.owners))
    edges = np.append(text.tokens_before(division.starts[firsts]), text.tokens)
    if len(firsts) <= 100:
        for edge in edges[1:-1]:
            axes.axvline(edge, color=ACCENT, linestyle="dashed", linewidth=0.8)
    middles, named = (edges[:-1] + edges[1:]) / 2, [0]
    for stretch in range(1, len(middles)):  # as many as there is room for
        if middles[stretch] - middles[named[-1]] > text.tokens / 30:
            named.append(stretch)
    names = [
        re.split(r"[/\\]", name)[-1] for name in division.names(division.owners[firsts[named]])
    ]
    top = axes.secondary_xaxis("top")
    top.set_xticks(middles[named], [label(name.removesuffix(".txt")) for name in names])
    top.tick_params(labelsize=10, length=0, labelrotation=90 if len(named) > 4 else 0)
    if len(named) > 4:
        axes.figure.set_figheight(axes.figure.get_figheight() + 1.5)  # type: ignore[union-attr]


def _fit_rows(axes: Axes, rows: int) -> None:
    axes.figure.set_size_inches(10, max(4, 0.32 * rows + 2))  # type: ignore[union-attr]

"""The Markov chain around some words: its edges, as Graphviz DOT, and as a drawing."""

from typing import TYPE_CHECKING

import numpy as np

from ngramprob.analysis.probability import bigram_table
from ngramprob.core.arrays import Array
from ngramprob.core.errors import require
from ngramprob.core.escaping import visible
from ngramprob.plots.subject import Subject, label

if TYPE_CHECKING:
    from matplotlib.axes import Axes

type Edges = dict[tuple[str, str], float]

# Graphviz reads entities in labels, and renames a node whose name starts with a percent sign.
_DOT_ESCAPES = str.maketrans({"\\": "\\\\", '"': '\\"', "&": "&amp;", "%": "&#37;"})
_STEPS = np.linspace(0, 1, 81)[:, None]
# How far an edge bends to its right. Two opposite ones both do, and so pass each other.
_BENDS = (0.05, -0.05, 0.12, -0.12, 0.18, -0.18, 0.25, -0.25, 0.32, -0.32, 0.4, -0.4)
_PAIRED_BENDS = (0.08, 0.11, 0.14, 0.18, 0.25, 0.4)
_INNER, _OUTER = (0.8, 0.62), (1.8, 1.15)  # the half-axes of two ellipses
_FROM_WORDS, _BETWEEN_ENDS = 0.19, 0.06  # the room that is enough
_FAR = (9, 9)  # outside the picture, so that there is always a nearest point


def edges_of(subject: Subject) -> Edges:
    """Each word's likeliest continuations, and every seen step from one of the words to another."""
    words = subject.some_words(50)
    edges: Edges = {}
    for word in words:
        rows = subject.next(word, limit=subject.limit or 3)
        # Whole rows would have intervals, which take a pass over the text.
        pairs = zip(rows.column("context"), rows.column("word"), strict=True)
        edges |= dict(zip(pairs, rows.column("probability"), strict=True))
    for step in bigram_table(subject.parser, subject.estimator, words):
        if step.count:
            edges[step.context, step.word] = step.probability or 0
    return edges


def dot(subject: Subject) -> str:
    def quoted(text: str) -> str:
        return f'"{visible(text).translate(_DOT_ESCAPES)}"'

    edges = edges_of(subject)
    lines = ["digraph chain {", "  rankdir=LR;", f"  label={quoted(_title(subject))};"]
    lines += [f"  {quoted(word)} [style=filled];" for word in dict.fromkeys(a for a, _ in edges)]
    lines += [f'  {quoted(a)} -> {quoted(b)} [label="{p:.2g}"];' for (a, b), p in edges.items()]
    return "\n".join([*lines, "}\n"])


def _title(subject: Subject) -> str:
    return f"Markov chain, P(next word | word): {subject.caption}"


def draw(axes: Axes, subject: Subject) -> None:
    """Edges are as thick as they are likely, and each label goes where there is most room."""
    from matplotlib.patches import FancyArrowPatch  # a DOT file needs no matplotlib

    edges = edges_of(subject)
    sources = list(dict.fromkeys(a for a, _ in edges))
    words = list(dict.fromkeys(w for a, b in edges for w in ((a,) if b in sources else (a, b))))
    require(len(words) <= 24, "More than 24 words would overlap. Give fewer, or write a .dot file.")
    places = _layout(edges, words, sources)
    scale = max(1, len(words) / 13)
    axes.figure.set_size_inches(11 * scale, 7 * scale)  # type: ignore[union-attr]
    axes.set(title=_title(subject), xlim=(-2.15, 2.15), ylim=(-1.35, 1.35))
    axes.axis("off")

    boxes = {}
    for word, (x, y) in places.items():
        # A given word has many arrows, and needs a longer rim for their ends.
        fill, pad = ("#cfe0f5", 0.8) if word in sources else ("white", 0.4)
        box = {"boxstyle": f"round,pad={pad}", "facecolor": fill, "edgecolor": "#1f5fa8"}
        name = label(word, 14) if len(word) > 1 else f" {label(word)} "
        text = axes.text(x, y, name, ha="center", va="center", bbox=box, zorder=3)
        boxes[word] = text.get_bbox_patch()
    axes.figure.draw_without_rendering()  # type: ignore[union-attr]

    curves = routes(edges, places)
    taken = list(places.values())
    for (a, b), share in edges.items():
        pixels = axes.transData.transform(curves[a, b])
        inside = [box.contains_points(pixels, 8) for box in (boxes[a], boxes[b]) if box]
        outside = curves[a, b][~np.any(inside, axis=0)]
        line = outside if len(outside) > 5 else curves[a, b]
        width = 1 + 4 * share
        axes.plot(*line[:-1].T, color="#555555", linewidth=width, zorder=1)
        head = FancyArrowPatch(
            tuple(line[-3]),
            tuple(line[-1]),
            arrowstyle="-|>",
            color="#555555",
            shrinkA=0,
            shrinkB=0,
            mutation_scale=18 + 14 * share,
        )
        axes.add_artist(head)
        others = [curve for edge, curve in curves.items() if edge != (a, b)]
        spot = _clearest(line, np.array(taken), np.concatenate([[_FAR], *others]))
        taken.append(spot)
        backing = {"facecolor": "white", "edgecolor": "none", "pad": 1}
        axes.text(
            spot[0],
            spot[1],
            f"{share:.2g}",
            ha="center",
            va="center",
            color="#c8501e",
            fontsize=12,
            bbox=backing,
            zorder=2,
        )


def _layout(edges: Edges, words: list[str], sources: list[str]) -> dict[str, Array]:
    """The given words stand on an inner ellipse, each facing its continuations on an outer one."""
    places = {}
    first_source = {b: a for a, b in reversed(edges)}
    sector = 2 * np.pi / len(sources)
    for index, source in enumerate(sources):
        own = [word for word in words if word not in sources and first_source[word] == source]
        middle = np.pi - index * sector
        spread = sector * ((np.arange(len(own)) + 0.5) / max(len(own), 1) - 0.5)
        radii = [_INNER if len(sources) > 1 else (0, 0), *[_OUTER] * len(own)]
        for word, angle, radius in zip(
            [source, *own], [middle, *middle - spread], radii, strict=True
        ):
            places[word] = np.array([np.cos(angle), np.sin(angle)]) * radius
    return places


def routes(edges: Edges, places: dict[str, Array]) -> dict[tuple[str, str], Array]:
    """For each edge, the straightest curve that keeps clear of other words and others' ends.

    Where two ends meet, an arrow that arrives and one that leaves look like one line. Each edge is
    routed twice, the second time with all the others in place.
    """
    curves, ends = {}, dict[tuple[str, str], Array]()
    for edge in [*edges, *edges]:
        words = np.array([_FAR, *(place for word, place in places.items() if word not in edge)])
        taken = np.concatenate([[_FAR], *(own for other, own in ends.items() if other != edge)])
        bends = _PAIRED_BENDS if edge[::-1] in edges else _BENDS
        choices = [_curve(places[edge[0]], places[edge[1]], bend) for bend in bends]
        curves[edge] = choices[int(np.argmax([_room(c, words, taken) for c in choices]))]
        ends[edge] = _ends(curves[edge])
    return curves


def _room(curve: Array, words: Array, ends: Array) -> float:
    """The tighter of a curve's two clearances, as a share of what is enough."""
    from_words = _distances(curve, words).min() / _FROM_WORDS
    from_ends = _distances(_ends(curve), ends).min() / _BETWEEN_ENDS
    return float(min(from_words, from_ends, 1))


def _ends(curve: Array) -> Array:
    """The first and last points that lie well outside the boxes of its own words."""
    away = _distances(curve, curve[[0, -1]])
    return np.asarray(curve[away >= min(0.14, away.max())][[0, -1]])


def _distances(points: Array, others: Array) -> Array:
    """From each point to the nearest other. Words and labels are wider than they are high."""
    across, up = (np.subtract.outer(points[:, axis], others[:, axis]) for axis in (0, 1))
    return np.asarray(np.sqrt(((0.6 * across) ** 2 + up**2).min(1)))


def _curve(start: Array, stop: Array, bend: float) -> Array:
    """Points of a Bézier curve: a loop, or an arc."""
    if start is stop:
        out = np.array([0, 0.4 if start[1] >= 0 else -0.4])
        across = np.array([-out[1], out[0]]) * 0.8
        first, second = start + out + across, start + out - across
    else:
        along = stop - start
        aside = np.array([along[1], -along[0]]) * bend
        first, second = start + along / 3 + aside, stop - along / 3 + aside
    t, u = _STEPS, 1 - _STEPS
    return np.asarray(u**3 * start + 3 * u * u * t * first + 3 * u * t * t * second + t**3 * stop)


def _clearest(line: Array, labels: Array, lines: Array) -> Array:
    """The point in the middle stretch of a line that is farthest from labels and other lines."""
    candidates = line[len(line) // 5 : len(line) * 3 // 4]
    room = np.minimum(_distances(candidates, labels), 2 * _distances(candidates, lines) + 0.04)
    return np.asarray(candidates[room.argmax()])

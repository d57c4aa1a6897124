"""The matplotlib figure of each kind of picture."""

import io
import re
from contextlib import AbstractContextManager
from typing import Any

import matplotlib
from matplotlib import font_manager
from matplotlib.figure import Figure
from matplotlib.transforms import Bbox

from ngramprob.plots import chain, charts, trend
from ngramprob.plots.subject import Subject

_DRAWINGS = {
    "zipf": charts.zipf,
    "growth": charts.growth,
    "next": charts.next_words,
    "table": charts.table,
    "dispersion": charts.dispersion_lines,
    "trend": trend.draw,
    "chain": chain.draw,
}
_UNDATED: dict[str, dict[str, Any]] = {
    "png": {},
    "svg": {"Date": None},
    "pdf": {"CreationDate": None},
}
_FALLBACKS = re.compile(r"Sans (CJK SC|Devanagari|Bengali|Tamil|Telugu|Thai|Ethiopic)$")
_STYLE = {
    "text.parse_math": False,  # $x$ is a token, not a formula
    "text.usetex": False,
    "svg.fonttype": "none",
    "svg.hashsalt": "ngramprob",
    "font.size": 14,
    "axes.titlesize": 15,
    "axes.spines.top": False,
    "axes.spines.right": False,
}


def _styled() -> AbstractContextManager[None]:
    others = sorted(name for name in font_manager.get_font_names() if name.startswith("Noto Sans "))
    style: Any = _STYLE | {"font.family": ["DejaVu Sans", *filter(_FALLBACKS.search, others)]}
    return matplotlib.rc_context(style)


class Picture(Figure):
    """It keeps its style whoever draws it, and a notebook shows it without pyplot."""

    def draw(self, renderer: Any) -> None:
        with _styled():
            super().draw(renderer)

    def as_bytes(self, format_: str, dpi: int = 120, crop: Bbox | str = "tight") -> bytes:
        file = io.BytesIO()
        with _styled():
            metadata = _UNDATED[format_]
            self.savefig(file, format=format_, dpi=dpi, metadata=metadata, bbox_inches=crop)
        return file.getvalue()

    def for_page(self) -> bytes:
        """SVG without title or margins. Marks and bands become pixels, which bounds its size."""
        axes = self.axes[0]
        axes.set_title("")
        for marks in axes.collections:
            marks.set_rasterized(True)
        if axes.axison:
            return self.as_bytes("svg")
        self.set_layout_engine("none")
        drawing = Bbox.union([each.get_window_extent() for each in [*axes.texts, *axes.lines]])
        inches = drawing.transformed(self.dpi_scale_trans.inverted())
        return self.as_bytes("svg", crop=inches.padded(0.25))

    def _repr_png_(self) -> bytes:
        return self.as_bytes("png", 80)


def drawn(kind: str, subject: Subject) -> Picture:
    with _styled():
        figure = Picture((10, 6), layout="constrained")
        _DRAWINGS[kind](figure.add_subplot(), subject)
    return figure

"""A kind of picture in; its figure out, or else a file that is saved whole."""

import os
import warnings
from importlib.util import find_spec
from typing import TYPE_CHECKING

from ngramprob.core.errors import require
from ngramprob.core.files import Path, refuse_overwrite, replacing
from ngramprob.core.shell import how_to_install
from ngramprob.lm.arpa.signature import first_bytes
from ngramprob.plots import chain
from ngramprob.plots.subject import Subject

if TYPE_CHECKING:
    from ngramprob.plots.figure import Picture

NEEDS_MATPLOTLIB = f"Pictures need matplotlib. {how_to_install('plot')}"
_SIGNATURES = {"png": b"\x89PNG", "svg": b"<svg", "pdf": b"%PDF"}
_DOT_SIGNATURES = {"dot": b"digraph", "gv": b"digraph"}


def can_draw() -> bool:
    return find_spec("matplotlib") is not None


def figure_of(kind: str, subject: Subject) -> Picture:
    require(can_draw(), NEEDS_MATPLOTLIB)
    from ngramprob.plots.figure import drawn

    return drawn(kind, subject)


def save(kind: str, output: Path, subject: Subject) -> list[str]:
    """Returns remarks for the user."""
    format_ = os.path.splitext(output)[1][1:].lower()
    signatures = _SIGNATURES | _DOT_SIGNATURES if kind == "chain" else _SIGNATURES
    require(
        format_ in signatures,
        f"End the name {output} in .png, .svg or .pdf; a chain can also be .dot.",
    )
    signature, kind_of_file = signatures[format_], f"a {format_.upper()} file"
    refuse_overwrite(output, kind_of_file, lambda path: signature in first_bytes(path)[:1024])
    with warnings.catch_warnings(record=True) as caught:
        warnings.simplefilter("always")
        if format_ in _DOT_SIGNATURES:
            data = chain.dot(subject).encode()
        else:
            data = figure_of(kind, subject).as_bytes(format_)
    with replacing(output) as file:
        file.write(data)
    if format_ != "svg" and any("missing from font" in str(each.message) for each in caught):
        return [
            "Some characters show as boxes. Install their Noto Sans font, or write an .svg file."
        ]
    return []

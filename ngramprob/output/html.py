"""A view in; HTML out, for a notebook or the report. The templates escape what they are given."""

import unicodedata
from collections.abc import Sequence
from functools import cache
from typing import Any

import jinja2

from ngramprob.core.escaping import shortened, visible
from ngramprob.core.rows import Rows
from ngramprob.output.blocks import are_numbers, show
from ngramprob.output.views import view

_WHOLE, _HEAD = 60, 20  # a notebook shows so many rows whole, and of more only the head
_LONGEST_CELL = 2000


def for_notebook(answer: Any) -> str:
    is_short = isinstance(answer, Rows) and len(answer) <= _WHOLE
    blocks = view(answer, limit=None if is_short else _HEAD)
    return render("notebook.html", view=blocks, cell=_cell)


def _cell(value: object) -> str:
    return shortened(show(value), _LONGEST_CELL)


def render(template: str, **values: Any) -> str:
    return _templates().get_template(template).render(values)


def _direction(texts: Sequence[str]) -> str:
    """Of the script that some texts begin in."""
    kinds = map(unicodedata.bidirectional, "".join(texts)[:200])
    first = next((kind for kind in kinds if kind in ("L", "R", "AL")), "L")
    return "ltr" if first == "L" else "rtl"


def _finalized(value: object) -> object:
    """Text that is not markup yet has its control characters and lone surrogates spelt out."""
    if type(value) is str:
        return visible(value).encode(errors="backslashreplace").decode()
    return value


@cache
def _templates() -> jinja2.Environment:
    templates = jinja2.Environment(
        loader=jinja2.PackageLoader("ngramprob.output"),
        autoescape=True,
        undefined=jinja2.StrictUndefined,
        finalize=_finalized,
        trim_blocks=True,
        lstrip_blocks=True,
        auto_reload=False,
    )
    templates.globals |= {"zip": zip, "direction": _direction}
    templates.filters["are_numbers"] = are_numbers
    return templates

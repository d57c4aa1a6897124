"""What the commands about probabilities share: queries from a pipe, and captions."""

from __future__ import annotations

from collections.abc import Callable
from typing import TYPE_CHECKING, Any

import click

import ngramprob

if TYPE_CHECKING:
    from ngramprob import Description, Model, Rows
    from ngramprob.cli.output import Output
    from ngramprob.lm.smoothing import Smoothing


LINES_ALONE = "Queries from standard input cannot have --per, --explain, sets or patterns."


def answer_each(out: Output, answer: Callable[[list[str]], Rows[Any]]) -> None:
    encoding = click.get_current_context().params.get("encoding", "utf-8")
    for queries in ngramprob.read_lines(encoding=encoding):
        out.rows(answer(queries), "probability")


def description_of(model: Model, smoothing: Smoothing, order: int | None) -> Description | None:
    """None where plain counts answer, and no language model."""
    is_counted = smoothing is None and order is None and model.has_counts
    return None if is_counted else model.describe(smoothing, order)


def caption_of(model: Model, smoothing: Smoothing, order: int | None, context: str) -> str:
    """A short context is answered at its own order, and that is the one to name."""
    if description_of(model, smoothing, order) is None:
        return model.title
    order = order if "<s>" in context else len(context.split()) + 1
    return f"{model.title} · {model.describe(smoothing, min(order or model.order, model.order))}"

"""What the commands about probabilities share: queries from a pipe, and captions."""

from collections.abc import Callable, Iterator
from functools import wraps
from typing import TYPE_CHECKING, Any

import click

import ngramprob
from ngramprob.cli import reading_options
from ngramprob.cli.command import Function, refuse_unless

if TYPE_CHECKING:
    from ngramprob import Description, Model, Rows
    from ngramprob.cli.output import Output
    from ngramprob.lm.smoothing import Smoothing


LINES_ALONE = "Queries from standard input cannot have --per, --explain, sets or patterns."


def with_encoding(function: Function) -> Function:
    """`--encoding` for `piped_lines` or `--tune`, in a command that takes no ARPA model."""

    @wraps(function)
    def call(**values: Any) -> Any:
        del values["encoding"]
        return function(**values)

    return reading_options.encoding(call)


def is_piped(words: tuple[str, ...], model: Model) -> bool:
    """Whether the queries are lines of standard input."""
    if words != ("-",):
        refuse_idle_encoding(model)
    return words == ("-",)


def refuse_idle_encoding(model: Model) -> None:
    reads_a_file = not model.has_counts or click.get_current_context().params.get("tune")
    refuse_unless(reads_a_file, "is for text that is read, and this reads none", "--encoding")


def piped_lines() -> Iterator[list[str]]:
    return ngramprob.read_lines(encoding=click.get_current_context().params["encoding"])


def answer_each(out: Output, answer: Callable[[list[str]], Rows[Any]]) -> None:
    for queries in piped_lines():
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

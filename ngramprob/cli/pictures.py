"""The command that draws."""

from typing import TYPE_CHECKING

import click

from ngramprob.cli import model_options, options
from ngramprob.cli.asking import refuse_idle_encoding, with_encoding
from ngramprob.cli.command import command
from ngramprob.cli.options import number
from ngramprob.core import settings as choices

if TYPE_CHECKING:
    from ngramprob import Model
    from ngramprob.cli.output import Output
    from ngramprob.lm.smoothing import Smoothing


@command(
    click.argument("kind", type=click.Choice(choices.PLOTS), metavar="KIND"),
    options.optional_words,
    model_options.model,
    click.option(
        "-o",
        "--output",
        type=options.PATH,
        required=True,
        help="A .png, .svg or .pdf file; for chain also .dot.",
    ),
    number("-k", "--limit", least=1, help="How many continuations, for next and chain."),
    model_options.smoothing("mle"),
    options.per,
    options.naming,
    with_encoding,
    options.notes,
)
def plot(
    kind: str,
    words: tuple[str, ...],
    model: Model,
    output: str,
    limit: int | None,
    smoothing: Smoothing,
    per: str | None,
    any_of: bool,
    glob: bool,
    cql: bool,
    ignore_case: bool,
    out: Output,
) -> None:
    """Draw a picture.

    KIND is zipf or growth; next, with a context; or table, dispersion, trend or chain, with some
    words.

    ngramprob plot zipf -o zipf.png
    ngramprob plot chain I am not -o chain.svg
    ngramprob plot trend freedom liberty --per year:10 -o trend.png
    """
    refuse_idle_encoding(model)
    with out.spelling(model, " ".join(words), glob, ignore_case, cql):
        model.plot(
            kind,
            output,
            words,
            limit=limit,
            smoothing=smoothing,
            per=per,
            any_of=any_of,
            glob=glob,
            cql=cql,
            ignore_case=ignore_case,
        )
    out.left_out(model)

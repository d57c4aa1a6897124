"""The command that writes a page."""

from typing import TYPE_CHECKING

import click

from ngramprob.cli import model_options, options
from ngramprob.cli.command import command

if TYPE_CHECKING:
    from ngramprob import Model
    from ngramprob.cli.output import Output


@command(
    options.optional_words,
    model_options.model,
    click.option(
        "-o", "--output", type=options.PATH, required=True, help="The .html file to write."
    ),
    options.per,
    options.number("--seed", default=1, help="Picks the concordance lines."),
    options.notes,
)
def report(
    words: tuple[str, ...], model: Model, output: str, per: str | None, seed: int, out: Output
) -> None:
    """Write one web page about the corpus.

    It opens offline, and has the commonest words and phrases, each group's keywords with --per,
    and a close look at some words: those given, or a few telling ones. It quotes the corpus.

    ngramprob report -o study.html
    ngramprob report -o study.html freedom "United States" --per year:10
    """
    with out.spelling(model, " ".join(words)):
        model.write_report(output, [word.strip() for word in words], per=per, seed=seed)
    out.left_out(model)

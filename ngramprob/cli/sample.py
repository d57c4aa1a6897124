"""The command that draws sentences."""

from typing import TYPE_CHECKING

import click

from ngramprob.cli import model_options, options
from ngramprob.cli.command import command
from ngramprob.cli.options import flag, number

if TYPE_CHECKING:
    from ngramprob import Model
    from ngramprob.cli.output import Output
    from ngramprob.lm.smoothing import Smoothing


@command(
    options.optional_words,
    model_options.model_or_arpa,
    number("-k", "--limit", default=5, help="How many sentences."),
    options.seed,
    options.order("Use this lower order; 2 is the bigram chain."),
    model_options.smoothing("mle"),
    click.option(
        "--temperature",
        type=float,
        default=1.0,
        metavar="T",
        help="Below 1 favours likely words; 0 is greedy, and may cycle.",
    ),
    click.option(
        "--top-p",
        type=float,
        default=1.0,
        metavar="P",
        help="Draw among the likeliest words that hold this share.",
    ),
    number("--min-tokens", default=1, help="Reject shorter sentences."),
    number("--max-tokens", least=1, help="Reject longer sentences."),
    flag("--novel", help="Reject sentences that stand in the corpus."),
    number("--max-copy", least=1, help="Reject those with a longer run of tokens from the corpus."),
    options.output,
    memory_advice="Draw fewer sentences at a time (-k), or raise the limit on this process.",
)
def sample(
    words: tuple[str, ...],
    model: Model,
    limit: int,
    seed: int | None,
    order: int | None,
    smoothing: Smoothing,
    temperature: float,
    top_p: float,
    min_tokens: int,
    max_tokens: int | None,
    novel: bool,
    max_copy: int | None,
    out: Output,
) -> None:
    """Draw sentences from the Markov chain.

    Any words given start each sentence.

    ngramprob sample -k 5 --seed 1
    ngramprob sample Mr. Darcy --novel --max-tokens 20
    ngramprob sample --max-copy 6
    """
    start = " ".join(words)
    with out.spelling(model, start):
        rows = model.sample(
            start,
            limit=limit,
            seed=seed,
            smoothing=smoothing,
            order=order,
            temperature=temperature,
            top_p=top_p,
            min_tokens=min_tokens,
            max_tokens=max_tokens,
            novel=novel,
            max_copy=max_copy,
        )
        if out.is_default:
            out.text(rows, "text")
        else:
            out.rows(
                rows,
                "text",
                f"{model.title} · {model.describe(smoothing, order)}",
                ["tokens"],
            )
    out.left_out(model)

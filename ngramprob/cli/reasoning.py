"""Commands that relate probabilities to each other."""

from typing import TYPE_CHECKING

import click

from ngramprob.cli import model_options, options
from ngramprob.cli.asking import (
    LINES_ALONE,
    answer_each,
    caption_of,
    description_of,
    is_piped,
    piped_lines,
    refuse_idle_encoding,
    with_encoding,
)
from ngramprob.cli.command import command
from ngramprob.cli.options import flag
from ngramprob.core.errors import require

if TYPE_CHECKING:
    from ngramprob import Model
    from ngramprob.cli.output import Output
    from ngramprob.lm.smoothing import Smoothing


@command(
    options.optional_words,
    model_options.model,
    options.limit,
    options.explain,
    with_encoding,
    options.output,
)
def prev(
    words: tuple[str, ...], model: Model, limit: int | None, explain: bool, out: Output
) -> None:
    """List what comes before a word or phrase.

    With --explain, show the law of total probability.

    ngramprob prev am --explain
    """
    if is_piped(words, model):
        require(not explain, LINES_ALONE)
        answer_each(out, lambda lines: model.prev_each(lines, limit=1 if limit is None else limit))
        return
    phrase = " ".join(words)
    with out.spelling(model, phrase):
        if explain:
            out.show(model.explain_prev(phrase, limit=out.limit(limit)), "value", model.title)
        else:
            rows = model.prev(phrase, limit=out.limit(limit))
            out.show(rows, "probability", model.title)


@command(
    click.argument("words", nargs=-1, metavar="W1 W2"),
    model_options.model,
    with_encoding,
    options.output,
)
def bayes(words: tuple[str, ...], model: Model, out: Output) -> None:
    """Bayes' rule and independence for two words.

    The posterior is P(W1 before | W2). Either may be a quoted phrase.

    ngramprob bayes I am
    """
    if is_piped(words, model):
        for lines in piped_lines():
            out.show(model.bayes_each(lines), "posterior")
        return
    pair = words if len(words) == 2 else " ".join(words).split()
    require(len(pair) == 2, 'Give two words, or two quoted phrases: ngramprob bayes "I am" sure')
    with out.spelling(model, " ".join(pair)):
        answer = model.bayes(*pair)
    out.show(answer, "posterior", model.title)


@command(
    options.words,
    model_options.model_or_arpa,
    model_options.smoothing("mle"),
    flag("--counts", help="Show counts, not probabilities."),
    options.output,
)
def table(
    words: tuple[str, ...], model: Model, smoothing: Smoothing, counts: bool, out: Output
) -> None:
    """Show the bigram matrix of some words.

    Each row is a context and each column the word after it.

    ngramprob table I am not sure --counts
    """
    refuse_idle_encoding(model)
    labels, main = " ".join(words).split(), "count" if counts else "probability"
    with out.spelling(model, " ".join(labels)):
        rows = model.table(labels, smoothing=smoothing, counts=counts)
        caption = caption_of(model, smoothing, None, labels[-1])
        description = description_of(model, smoothing, None)
        out.show(rows, main, caption, labels=labels, description=description)
    out.caution(description)

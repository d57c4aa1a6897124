"""Commands that ask for a probability or a distribution."""

from typing import TYPE_CHECKING

import click

from ngramprob.cli import model_options, options
from ngramprob.cli.asking import (
    LINES_ALONE,
    answer_each,
    caption_of,
    description_of,
    is_piped,
    with_encoding,
)
from ngramprob.cli.command import command
from ngramprob.core.errors import require

if TYPE_CHECKING:
    from ngramprob import Interval, Model
    from ngramprob.cli.output import Output
    from ngramprob.lm.smoothing import Smoothing


_EXPLAIN_ALONE = "--explain works out one plain estimate: leave out --per, --interval and patterns."


@command(
    options.words,
    model_options.model,
    options.naming,
    click.option("--given", metavar="WORDS", help="Among the tokens that are one of these words."),
    options.per,
    options.interval,
    options.explain,
    with_encoding,
    options.output,
)
def prob(
    words: tuple[str, ...],
    model: Model,
    any_of: bool,
    given: str | None,
    glob: bool,
    cql: bool,
    ignore_case: bool,
    per: str | None,
    interval: Interval | None,
    explain: bool,
    out: Output,
) -> None:
    """P(word), P(bigram), or P(any phrase).

    That is its count over the number of tokens. With - for WORD, each line of standard input is a
    query.

    ngramprob prob I am
    ngramprob prob --any he she --given "he she they"
    """
    if is_piped(words, model):
        require(not any([per, explain, any_of, given, glob, cql, ignore_case]), LINES_ALONE)
        answer_each(out, lambda queries: model.prob_each(queries, interval=interval))
        return
    require(
        not any_of or len(words) == 1 or all(len(word.split()) < 2 for word in words),
        "--any takes single words, not phrases.",
    )
    query = " ".join(words)
    with out.spelling(model, f"{query} {given}" if given else query, glob, ignore_case, cql):
        if explain:
            require(not (per or interval or glob or cql or ignore_case), _EXPLAIN_ALONE)
            out.show(model.explain_prob(query, any_of=any_of, given=given), "value", model.title)
        elif per:
            rows = model.prob_per(
                query,
                per,
                any_of=any_of,
                given=given,
                glob=glob,
                ignore_case=ignore_case,
                cql=cql,
                interval=interval,
            )
            out.show(rows, "probability", model.title)
            out.hint(model, sum(rows.column("count")), query, glob, cql)
        else:
            answer = model.prob(
                query,
                any_of=any_of,
                given=given,
                glob=glob,
                ignore_case=ignore_case,
                cql=cql,
                interval=interval,
            )
            out.show(answer, "probability", model.title, interval=interval)
            out.hint(model, answer.count, query, glob, cql)


@command(
    options.words,
    model_options.model_or_arpa,
    model_options.smoothing("mle"),
    model_options.lower_order,
    options.per,
    options.interval,
    options.explain,
    options.output,
)
def cond(
    words: tuple[str, ...],
    model: Model,
    smoothing: Smoothing,
    order: int | None,
    per: str | None,
    interval: Interval | None,
    explain: bool,
    out: Output,
) -> None:
    """P(last word | the words before it).

    Without smoothing this is exact for a context of any length. With - for WORD, each line of
    standard input is a query.

    ngramprob cond I am
    ngramprob cond -s kneser-ney I am purple --value
    """
    if is_piped(words, model):
        require(not (per or explain), LINES_ALONE)
        answer_each(
            out,
            lambda queries: model.cond_each(
                queries, interval=interval, smoothing=smoothing, order=order
            ),
        )
        out.caution(description_of(model, smoothing, order))
        return
    query, description = " ".join(words), description_of(model, smoothing, order)
    is_ratio = description is None or description.is_ratio
    with out.spelling(model, query):
        answer = model.cond(query, interval=interval, smoothing=smoothing, order=order)
        caption = caption_of(model, smoothing, order, answer.context)
        if explain:
            require(not (per or interval), _EXPLAIN_ALONE)
            out.show(model.explain_cond(query, smoothing=smoothing, order=order), "value", caption)
        elif per:
            require(
                is_ratio and not order,
                "--per compares plain counts, so leave out -s and -n.",
            )
            rows = model.cond_per(query, per, interval=interval)
            out.show(rows, "probability", model.title)
        else:
            out.show(answer, "probability", caption, interval=interval, description=description)
    out.caution(description)


@command(
    options.optional_words,
    model_options.model_or_arpa,
    options.limit,
    click.option(
        "--starting",
        default="",
        metavar="LETTERS",
        help="Only the words that begin so, with probabilities given that.",
    ),
    model_options.smoothing("mle"),
    model_options.lower_order,
    options.per,
    options.interval,
    options.explain,
    options.output,
    name="next",
)
def next_(
    words: tuple[str, ...],
    model: Model,
    limit: int | None,
    starting: str,
    smoothing: Smoothing,
    order: int | None,
    per: str | None,
    interval: Interval | None,
    explain: bool,
    out: Output,
) -> None:
    """List the likeliest continuations.

    With no word, list the words that open sentences. With - for WORD, give the likeliest
    continuation, or -k of them, for each line of standard input.

    ngramprob next I
    ngramprob next "I am" -k 5 --interval
    ngramprob next I am --starting gl -s kneser-ney
    """
    if is_piped(words, model):
        require(not (per or explain), LINES_ALONE)
        each = 1 if limit is None else limit
        answer_each(
            out,
            lambda lines: model.next_each(
                lines,
                limit=each,
                starting=starting,
                interval=interval,
                smoothing=smoothing,
                order=order,
            ),
        )
        out.caution(description_of(model, smoothing, order))
        return
    context = " ".join(words)
    with out.spelling(model, context):
        rows = model.next(
            context,
            limit=out.limit(limit, per),
            starting=starting,
            per=per,
            interval=interval,
            smoothing=smoothing,
            order=order,
        )
        caption = caption_of(model, smoothing, order, rows[0].context)
        if explain:
            require(not (per or interval), _EXPLAIN_ALONE)
            steps = model.explain_next(
                context,
                limit=20 if limit is None else limit,
                starting=starting,
                smoothing=smoothing,
                order=order,
            )
            out.show(steps, "value", caption)
        else:
            out.show(rows, "probability", caption)
    out.caution(description_of(model, smoothing, order))

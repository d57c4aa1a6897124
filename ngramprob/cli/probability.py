"""Commands that ask for a probability or a distribution."""

from __future__ import annotations

from typing import TYPE_CHECKING, Any

import click

import ngramprob
from ngramprob.cli import model_options, options
from ngramprob.cli.asking import LINES_ALONE, answer_each, caption_of, description_of
from ngramprob.cli.command import command
from ngramprob.core.errors import require

if TYPE_CHECKING:
    from ngramprob import Interval, Model, Rows
    from ngramprob.analysis.results import Conditional, Probability
    from ngramprob.cli.output import Output
    from ngramprob.lm.smoothing import Smoothing


_WIDENED = "widened by the spread between documents"
_EXPLAIN_ALONE = "--explain works out one plain estimate: leave out --per, --interval and patterns."


def _show_estimate(
    out: Output,
    answer: Probability | Conditional,
    name: str,
    caption: str,
    interval: Interval | None,
    is_ratio: bool = True,
) -> None:
    if not out.is_pretty:
        out.row(answer, "probability", caption)
        return
    from ngramprob.cli import terminal

    show = terminal.show
    fraction = f"{show(answer.count)} / {show(answer.total)} = " if is_ratio else ""
    terminal.caption(caption)
    terminal.line(f"{name} = {fraction}{show(answer.probability)}", "bold")
    if interval:
        terminal.line(
            f"Posterior mean {show(answer.posterior_mean)} "
            f"under Beta({', '.join(map(show, interval.prior))})\n"
            f"{interval.level * 100:g}% credible interval {show(answer.low)} to {show(answer.high)}"
        )
        if (answer.design_effect or 1) > 1:
            terminal.caption(f"It is {_WIDENED} (design effect {answer.design_effect:.3g}).")


@command(
    options.words,
    model_options.model,
    options.naming,
    click.option("--given", metavar="WORDS", help="Among the tokens that are one of these words."),
    options.per,
    options.interval,
    options.explain,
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
    if words == ("-",):
        require(not any([per, explain, any_of, given, glob, cql, ignore_case]), LINES_ALONE)
        answer_each(out, lambda queries: model.prob_each(queries, interval=interval))
        return
    require(
        not any_of or len(words) == 1 or all(len(word.split()) < 2 for word in words),
        "--any takes single words, not phrases.",
    )
    query = " ".join(words)
    with out.spelling(model, query, glob, ignore_case, cql):
        if explain:
            require(not (per or interval or glob or cql or ignore_case), _EXPLAIN_ALONE)
            out.steps(model.explain_prob(query, any_of=any_of, given=given), model.title)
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
            name = _event_name(rows[0].ngram, any_of, given)
            if given is None:
                _show_rates(out, rows, per, f"{name} by {per} · {model.title}")
            else:
                _show_per(out, rows, per, f"{name} by {per} · {model.title}")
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
            name = _event_name(answer.ngram, any_of, given)
            _show_estimate(out, answer, name, model.title, interval)
            out.hint(model, answer.count, query, glob, cql)


def _event_name(words: str, any_of: bool, given: str | None) -> str:
    event = f"any of {words}" if any_of else words
    return f"P({event} | any of {given})" if given else f"P({event})"


def _with_widening(out: Output, caption: str, rows: Rows[Any]) -> str:
    is_asked = out.format == "table" and "design_effect" in rows.fields
    effects = rows.column("design_effect") if is_asked else []
    if any((effect or 1) > 1 for effect in effects):
        return f"{caption} · intervals {_WIDENED}, where there are 5 or more"
    return caption


def _show_per(out: Output, rows: Rows[Any], per: str, caption: str) -> None:
    shown = ["word"] if rows.kind is ngramprob.Neighbour else []
    shown += (
        ["count", "probability", "low", "high"]
        if "low" in rows.fields
        else ["count", "total", "probability", "documents"]
    )
    caption = _with_widening(out, caption, rows)
    out.per_rows(rows, per, "probability", caption, shown, "probability")


def _show_rates(out: Output, rows: Rows[Probability], per: str, caption: str) -> None:
    """A person gets an interval's ends per million tokens, as the rate is."""
    caption = _with_widening(out, caption, rows)
    shown = ["count", "total", "per_million", "documents"]
    if out.is_pretty and "low" in rows.fields:
        shown = ["count", "per_million", "low", "high", "documents"]
        ends = {end: [p and p * 1e6 for p in rows.column(end)] for end in ("low", "high")}
        rows = rows.with_columns(**ends)
    out.per_rows(rows, per, "probability", caption, shown, "probability")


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
    if words == ("-",):
        require(not (per or explain), LINES_ALONE)
        answer_each(
            out,
            lambda queries: model.cond_each(
                queries, interval=interval, smoothing=smoothing, order=order
            ),
        )
        return
    query, description = " ".join(words), description_of(model, smoothing, order)
    is_ratio = description is None or description.is_ratio
    with out.spelling(model, query):
        answer = model.cond(query, interval=interval, smoothing=smoothing, order=order)
        caption = caption_of(model, smoothing, order, answer.context)
        if explain:
            require(not (per or interval), _EXPLAIN_ALONE)
            out.steps(model.explain_cond(query, smoothing=smoothing, order=order), caption)
        elif per:
            require(
                is_ratio and not order,
                "--per compares plain counts, so leave out -s and -n.",
            )
            rows = model.cond_per(query, per, interval=interval)
            _show_per(out, rows, per, f"{_name(rows[0])} by {per} · {model.title}")
        else:
            name = _name(answer, "S" if description and not description.is_proper else "P")
            is_fraction = is_ratio and answer.count is not None
            _show_estimate(out, answer, name, caption, interval, is_fraction)
    out.caution(description)


def _name(answer: Conditional, letter: str = "P") -> str:
    return (
        f"{letter}({answer.word} | {answer.context})"
        if answer.context
        else f"{letter}({answer.word})"
    )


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
    if words == ("-",):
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
            out.steps(
                model.explain_next(
                    context,
                    limit=20 if limit is None else limit,
                    starting=starting,
                    smoothing=smoothing,
                    order=order,
                ),
                caption,
            )
        elif per:
            _show_per(out, rows, per, f"P(word | {rows[0].context}) by {per} · {caption}")
        else:
            hidden = ["context", "design_effect"] + ([] if model.has_counts else ["count", "total"])
            letters = f", {starting}…" if starting else ""
            caption = f"P(word | {rows[0].context}{letters}) · {caption}"
            caption = _with_widening(out, caption, rows)
            out.rows(rows, "probability", caption, hidden, bars="probability")
    out.caution(description_of(model, smoothing, order))

"""Commands that score text."""

from typing import TYPE_CHECKING, Any

import click

from ngramprob.cli import model_options, options, reading_options
from ngramprob.cli.command import Setting, command, refuse_unless
from ngramprob.cli.options import flag
from ngramprob.core.errors import require
from ngramprob.core.settings import JELINEK_MERCER, KNESER_NEY

if TYPE_CHECKING:
    from collections.abc import Iterable, Sequence

    from ngramprob import Model, Reading
    from ngramprob.cli.output import Output
    from ngramprob.lm.smoothing import Smoothing


@command(
    options.files,
    click.option("--text", metavar="TEXT", help="Score this, and read no file."),
    model_options.model_or_arpa,
    model_options.smoothing("kneser-ney"),
    model_options.lower_order,
    flag("--no-bos", help="A line need not begin a sentence: its first word has no context."),
    flag("--no-eos", help="A line need not end a sentence: its last </s> is not scored."),
    options.with_fields,
    options.explain,
    reading_options.reading_beside_arpa,
    options.output,
)
def score(
    files: tuple[str, ...],
    text: str | None,
    model: Model,
    smoothing: Smoothing,
    order: int | None,
    no_bos: bool,
    no_eos: bool,
    with_fields: str,
    explain: bool,
    reading: Reading,
    out: Output,
) -> None:
    """Give each line its chain-rule probability.

    There is one row for each line of the files or of standard input, blank lines included.

    ngramprob score --text "I am not afraid of you." --explain
    ngramprob score --text "not afraid of" --no-bos --no-eos
    ngramprob score sentences.txt --value
    ngramprob score n-best.jsonl --with id,rank
    """
    require(text is None or not files, "Give --text or files, not both.")
    refuse_unless(
        text is None, "says how to read files, and --text reads none", *reading_options.FOR_TEXTS
    )
    description = model.describe(smoothing, order, KNESER_NEY)
    caption, line = f"{model.title} · {description}", 1
    batches: Iterable[tuple[Sequence[str], dict[str, list[object]]]]
    if with_fields:
        require(text is None, "--with needs records, as JSON Lines, tables and Parquet have.")
        require(not explain, "Give --with or --explain, not both.")
        batches = model.records(options.inputs(files), with_fields, reading=reading)
    elif text is None:
        batches = ((lines, {}) for lines in model.lines(options.inputs(files), reading=reading))
    else:
        batches = [([text], {})]
    asked: dict[str, Any] = {
        "smoothing": smoothing,
        "order": order,
        "bos": not no_bos,
        "eos": not no_eos,
    }
    if explain:
        for lines, _ in batches:
            factors = model.explain_score(lines, first_line=line, **asked)
            out.show(factors, "log10_probability", caption)
            caption, line = "", line + len(lines)
    elif text is not None:
        out.show(model.score(text, **asked), "log10_probability", caption)
    else:
        from ngramprob.core.parallel import map_as_they_come

        for rows in map_as_they_come(
            lambda batch: model.score(batch[0], fields=batch[1], **asked), batches
        ):
            out.show(rows, "log10_probability", caption)
            caption = ""
    _remark(model, out)
    out.caution(description)


@command(
    options.files,
    model_options.model_or_arpa,
    click.option(
        "-s",
        "--smoothing",
        "names",
        cls=model_options.SmootherOption,
        multiple=True,
        metavar="NAME[:X]",
        help="Default: kneser-ney. Repeat it to compare.",
    ),
    model_options.tune,
    click.option(
        "-n",
        "--order",
        "orders",
        type=int,
        multiple=True,
        metavar="N",
        help="Use this lower order. Repeat it to compare.",
    ),
    reading_options.reading_beside_arpa,
    options.output,
)
def perplexity(
    files: tuple[str, ...],
    model: Model,
    names: tuple[str, ...],
    tune: str | None,
    orders: tuple[int, ...],
    reading: Reading,
    out: Output,
) -> None:
    """Measure the model on held-out text.

    ngramprob perplexity corpora/persuasion.txt
    ngramprob perplexity test.txt -s laplace -s kneser-ney -n 2 -n 3
    """
    tuned = JELINEK_MERCER
    require(
        not (tune and names) or tuned in names,
        f"--tune goes with -s {tuned}, written without weights.",
    )
    smoothings = [
        model_options.smoothing_of(name, tune if name in (tuned, None) else None)
        for name in names or [None]
    ]
    rows = model.compare(
        options.inputs(files), smoothings=smoothings, orders=orders, reading=reading
    )
    out.show(rows, "perplexity", model.title)
    for row in rows:
        if row.first_zero:
            out.note(
                f"Under {row.smoothing} at order {row.order} the perplexity is infinite: "
                f"the first n-gram with probability 0 is {row.first_zero}"
            )
    _remark(model, out)


@command(
    options.files,
    model_options.model_or_arpa,
    click.option(
        "--min-perplexity",
        type=float,
        default=0.0,
        metavar="X",
        help="Keep lines at or above this.",
    ),
    click.option(
        "--max-perplexity",
        type=float,
        default=float("inf"),
        metavar="X",
        help="Keep lines at or below this.",
    ),
    click.option(
        "--reference",
        type=options.PATH,
        help="A model of general text. The score is then the cross-entropy difference from it.",
    ),
    click.option(
        "--best",
        cls=Setting,
        metavar="N|P%",
        help="Keep this number or share of the lines: those with the lowest scores.",
    ),
    flag("--add-score", help="Put the score before each line, or into each record."),
    click.option("--score-field", metavar="NAME", help="Put it into this field of each record."),
    model_options.smoothing("kneser-ney"),
    model_options.lower_order,
    reading_options.reading_beside_arpa,
    options.notes,
    name="filter",
)
def filter_(
    files: tuple[str, ...],
    model: Model,
    min_perplexity: float,
    max_perplexity: float,
    reference: str | None,
    best: str | None,
    add_score: bool,
    score_field: str | None,
    smoothing: Smoothing,
    order: int | None,
    reading: Reading,
    out: Output,
) -> None:
    """Pass on the lines that fit the model.

    Lines and JSON Lines records that are kept come out byte for byte. Blank ones are dropped.
    A line's score is its perplexity, unless there is a --reference.

    ngramprob filter crawl.jsonl.gz --max-perplexity 500 > kept.jsonl
    ngramprob filter pool.txt -m domain.ngp --reference general.ngp --best 10%
    """
    kept = model.filter(
        options.inputs(files),
        min_perplexity=min_perplexity,
        max_perplexity=max_perplexity,
        reference=None if reference is None else _opened_alike(reference),
        best=best,
        add_score=add_score,
        score_field=score_field,
        smoothing=smoothing,
        order=order,
        reading=reading,
    )
    out.write(kept)
    _remark(model, out)


def _opened_alike(path: str) -> Model:
    """What the options say of an ARPA model holds for this one too."""
    given = click.get_current_context().params
    return model_options.load(
        path, given["tokenizer"], given["sentences"], given["lower"], given["encoding"]
    )


def _remark(model: Model, out: Output) -> None:
    out.left_out(model)
    if hint := model.case_hint():
        out.note(hint)

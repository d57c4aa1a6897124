"""Commands that make back-off models from other models, and write them for other programs."""

from typing import TYPE_CHECKING

import click

import ngramprob
from ngramprob.cli import model_options, options, reading_options
from ngramprob.cli.command import Setting, command, refuse_unless
from ngramprob.core import settings
from ngramprob.core.wording import number

if TYPE_CHECKING:
    from ngramprob import Model, Reading
    from ngramprob.cli.output import Output

_IN_MEMORY = "A back-off table is held in memory whole. Raise the limit on this process."


@command(
    options.paths("models", "MODEL...", required=True),
    click.option(
        "-o", "--output", type=options.PATH, required=True, help="The ARPA or .ngp file to write."
    ),
    click.option(
        "--weights", cls=Setting, metavar="A,B", help="One for each model. Default: equal."
    ),
    click.option("--tune", type=options.PATH, help="Fit the weights to this held-out text."),
    click.option(
        "-s",
        "--smoothing",
        cls=Setting,
        metavar="NAME[:X]",
        help=f"Of counted models: mle, or one that backs off. Default: {settings.KNESER_NEY}.",
    ),
    options.choice("--tokenizer", settings.TOKENIZERS, "For ARPA models. Default: whitespace."),
    options.choice("--sentences", settings.SENTENCE_MODES, "For ARPA models."),
    options.flag("--lower", help="For ARPA models: lower-case the text."),
    reading_options.reading,
    options.output,
    memory_advice=_IN_MEMORY,
)
def mix(
    models: tuple[str, ...],
    output: str,
    weights: str | None,
    tune: str | None,
    smoothing: str | None,
    tokenizer: str | None,
    sentences: str | None,
    lower: bool,
    reading: Reading,
    out: Output,
) -> None:
    """Interpolate language models into one.

    The models may be counted or ARPA, and of any orders. The result has all their words and
    n-grams, each with the weighted sum of its probabilities.

    ngramprob mix general.ngp domain.arpa --tune dev.txt -o adapted.ngp
    ngramprob mix austen.ngp carroll.ngp -s mle --weights 1,2 -o both.ngp
    """
    out.check_fields(("model", "weight"))
    refuse_unless(tune, "is for the text of --tune. Give that too", *reading_options.FOR_TEXTS)
    has_settings = tokenizer or sentences or lower
    mixture = ngramprob.mix(
        [model_options.load(path, tokenizer, sentences, lower, reading.encoding) for path in models]
        if has_settings
        else models,
        output=output,
        weights=None
        if weights is None
        else options.numbers(weights, options.real, "--weights 2,1"),
        tune=tune,
        smoothing=smoothing,
        reading=reading,
    )
    out.rows(mixture.weights, "weight", f"Mixed into {output}")
    out.left_out(mixture)
    if mixture.tuning:
        before, after, mixed = map(number, mixture.tuning)
        out.note(f"Perplexity: {before} at equal weights, {after} tuned, {mixed} as one model.")


@command(
    model_options.model_or_arpa,
    click.option(
        "-o", "--output", type=options.PATH, required=True, help="The file to write, or -."
    ),
    options.choice("--to", settings.EXPORT_KINDS, "Default: as the file's name says."),
    options.order("Count tables: only this order. Otherwise: up to this order."),
    click.option(
        "--prune",
        cls=Setting,
        metavar="A,B,C",
        help="Drop n-grams with at most these counts, by order.",
    ),
    options.number("--max-ngrams", least=1, help="Prune to this many in all, by relative entropy."),
    options.flag("--index", help="Write a larger .ngp that scores and filters text faster."),
    options.notes,
    memory_advice=_IN_MEMORY,
)
def export(
    model: Model,
    output: str,
    to: str | None,
    order: int | None,
    prune: str | None,
    max_ngrams: int | None,
    index: bool,
    out: Output,
) -> None:
    """Write ARPA, count tables or a textless model.

    The name says which: .arpa, .tsv or .csv, each perhaps with .gz, .bz2, .xz or .zst; .parquet;
    or .ngp. An ARPA model exported as .ngp opens at once. A model that is pruned or has an
    --index holds probabilities and no counts.

    ngramprob export -o novel.arpa.gz --prune 0,1,2
    ngramprob export -m large.arpa --max-ngrams 2000000 -o small.ngp
    ngramprob export -o scoring.ngp --index
    ngramprob export -o bigrams.csv -n 2
    """
    cutoffs = options.numbers(prune or "", int, "--prune 0,1,2")
    model.export(output, to=to, order=order, prune=cutoffs, max_ngrams=max_ngrams, index=index)

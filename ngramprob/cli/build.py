"""Commands that make, describe and convert models."""

import os
import signal
import sys
from dataclasses import asdict
from typing import TYPE_CHECKING

import click

import ngramprob
from ngramprob.cli import model_options, options, reading_options
from ngramprob.cli.command import command
from ngramprob.cli.options import flag
from ngramprob.core import settings as choices
from ngramprob.core.errors import require
from ngramprob.core.escaping import shortened
from ngramprob.core.shell import command_line

if TYPE_CHECKING:
    from ngramprob import Model, Reading, Settings
    from ngramprob.cli.output import Output

_SMALLER_CAP = "Give a smaller --memory, or raise the limit on this process."
_SUMMARY = (
    "tokens",
    "types",
    "sentences",
    "documents",
    "order",
    "tokenizer",
    "sentence_mode",
    "lower",
)


@command(
    options.files,
    options.destination,
    options.order("The longest n-grams to tabulate, up to 12. Default: 3."),
    options.text_settings,
    flag("--no-lower", help="Keep capitals, though the model of --from has none."),
    click.option(
        "--vocabulary",
        type=options.PATH,
        metavar="FILE",
        help="A word list or lexicon, whose first column is the words. Others become <unk>.",
    ),
    options.number("--max-types", help="Keep the N most frequent words; 0 is all."),
    reading_options.labelled_reading,
    options.choice(
        "--label-by", choices.LABEL_RULES, "Default: folder if there are several, else file."
    ),
    click.option("--keep", metavar="A,B", help="Store these fields of each record; '*' is all."),
    click.option(
        "--metadata",
        type=options.PATH,
        metavar="TABLE",
        help="Store this table's columns as fields. One column names the files.",
    ),
    click.option(
        "--from",
        "from_model",
        type=options.PATH,
        metavar="MODEL",
        help="Also count the text that this model holds. Its settings are the defaults.",
    ),
    model_options.where,
    options.machine,
    click.option("--scheduler", metavar="ADDRESS", help="Work on this Dask cluster."),
    options.output,
    memory_advice=_SMALLER_CAP,
)
def count(
    files: tuple[str, ...],
    output: str,
    order: int | None,
    settings: Settings,
    no_lower: bool,
    vocabulary: str | None,
    max_types: int | None,
    reading: Reading,
    label_by: str | None,
    keep: str | None,
    metadata: str | None,
    from_model: str | None,
    where: tuple[str, ...],
    memory: str | None,
    temp_dir: str | None,
    jobs: int | None,
    scheduler: str | None,
    out: Output,
) -> None:
    """Build a model from files, folders or a pipe.

    Files may be text, tables, JSON, web pages, documents, subtitles or annotated corpora, and may
    be compressed or in archives. The model holds the text itself as well as its counts.
    With --input-format counts the files list n-grams with counts, and the model has no text.

    ngramprob count "corpora/p&p.txt"
    ngramprob count corpora/ -n 4 --lower -o novels.ngp
    ngramprob count --from novels.ngp -n 2 --no-lower -o bigrams.ngp
    """
    if scheduler:
        _prepare_for_dask()
    out.check_fields(_SUMMARY)
    source_of = click.get_current_context().get_parameter_source
    given = {
        name: value
        for name, value in asdict(settings).items()
        if source_of(name) is not click.core.ParameterSource.DEFAULT
    }
    if no_lower:
        require(not settings.lower, "Give --lower or --no-lower, not both.")
        given["lower"] = False
    with out.progress() as progress:
        model = ngramprob.count(
            files if from_model else options.inputs(files),
            output=output,
            order=order,
            **given,
            vocabulary=vocabulary,
            max_types=max_types,
            reading=reading,
            label_by=label_by,
            keep=keep or (),
            metadata=metadata,
            from_model=from_model,
            where=where,
            memory=memory,
            temp_dir=temp_dir,
            jobs=jobs,
            scheduler=scheduler,
            progress=progress,
        )
    _summarize(model, output, out)


def _prepare_for_dask() -> None:
    """Its failures are errors for us to word: it is not to log them, nor a socket to kill us."""
    import logging

    logging.getLogger("distributed.client").disabled = True
    if sys.platform != "win32":
        signal.signal(signal.SIGPIPE, signal.SIG_IGN)


@command(
    options.paths("models", "MODEL...", required=True),
    options.destination,
    options.order("Default: the models' own."),
    options.machine,
    options.output,
    memory_advice=_SMALLER_CAP,
)
def merge(
    models: tuple[str, ...],
    output: str,
    order: int | None,
    memory: str | None,
    temp_dir: str | None,
    jobs: int | None,
    out: Output,
) -> None:
    """Join models, as if counted together.

    ngramprob merge monday.ngp tuesday.ngp -o week.ngp
    """
    out.check_fields(_SUMMARY)
    with out.progress() as progress:
        model = ngramprob.merge(
            models,
            output=output,
            order=order,
            memory=memory,
            temp_dir=temp_dir,
            jobs=jobs,
            progress=progress,
        )
    _summarize(model, output, out)


def _listed_labels(labels: list[str]) -> str:
    """Nothing if there is only one."""
    more = f" and {len(labels) - 8:,} more" if len(labels) > 8 else ""
    return ", ".join(shortened(name, 40) for name in labels[:8]) + more if len(labels) > 1 else ""


def _summarize(model: Model, path: str, out: Output) -> None:
    facts = model.info()
    labels = _listed_labels(model.labels()) if facts.sources else ""
    if out.is_pretty:
        from ngramprob.cli import terminal

        done = f"Counted {model.title}" if facts.sources else "Read the counts"
        terminal.line(f"{done} into {path}", "bold")
        pairs = {name.replace("_", " "): getattr(facts, name) for name in _SUMMARY}
        if labels:
            pairs["labels"] = labels
        terminal.pairs(pairs)
        heads = [model.top(n, limit=5) for n in range(1, min(model.order, 2) + 1)]
        heads = [head for head in heads if head]
        size = min(map(len, heads))
        columns = [head.column(name)[:size] for head in heads for name in ("ngram", "count")]
        terminal.line("")
        terminal.grid(["unigram", "count", "bigram", "count"][: len(columns)], columns)
        terminal.line("")
    else:
        out.rows(ngramprob.Rows.of(type(facts), [facts]).only(_SUMMARY), "tokens")
        if labels:
            out.note(f"Labels: {labels}.")
    out.left_out(model)
    if out.is_pretty:
        words = model.top(limit=1, punctuation=False).column("ngram")
        where = [] if path == os.environ.get("NGRAMPROB_MODEL", "model.ngp") else ["-m", path]
        out.note(f"Next, try: {command_line(['next', *words, *where])}")


@command(
    model_options.model,
    flag("--verify", help="Check every byte of the model against its checksum."),
    flag("--documents", help="A row for each document."),
    options.with_fields,
    options.limit,
    options.output,
)
def info(
    model: Model, verify: bool, documents: bool, with_fields: str, limit: int | None, out: Output
) -> None:
    """Show a model's sizes, settings and statistics.

    ngramprob info
    ngramprob info --documents --format csv
    """
    require(documents or not with_fields, "--with goes with --documents.")
    require(documents or limit is None, "-k goes with --documents.")
    if verify:
        model.verify()
        out.note("Verified: every byte is as it was written.")
    if documents:
        rows = model.documents(with_fields or ()).head(out.limit(limit))
        out.show(rows, "tokens", model.title)
        return
    facts = model.info()
    values = asdict(facts)
    is_enough = out.value or (out.fields and set(out.fields) <= {*values, "fields", "layers"})
    if facts.tokens is not None and not is_enough:  # the statistics take a pass over the text
        values |= asdict(model.statistics())
    fields = model.fields()
    if not out.is_pretty:
        values |= {"fields": fields.column("name"), "layers": model.layers}
        out.rows(
            ngramprob.Rows(type(facts), 1, {k: [value] for k, value in values.items()}), "tokens"
        )
        return
    from ngramprob.cli import terminal

    sources, discounts = values.pop("sources"), values.pop("discounts")
    values |= {f"order-{k} discounts": row for k, row in enumerate(discounts, 1)}
    if model.settings.abbreviations:
        values["abbreviations"] = list(model.settings.abbreviations)
    more = f" and {len(sources) - 10:,} more" if len(sources) > 10 else ""
    values["sources"] = ", ".join(sources[:10]) + more or None
    values["layers"] = model.layers or None
    terminal.caption(model.title)
    terminal.pairs(
        {name.replace("_", " "): value for name, value in values.items() if value is not None}
    )
    if fields:
        terminal.line("")
        terminal.grid(["field", *fields.fields[1:]], list(map(fields.column, fields.fields)))


@command(
    options.files,
    options.text_settings,
    click.option(
        "-m", "--model", "path", type=options.PATH, help="Use this model's text settings."
    ),
    reading_options.reading,
    options.output,
)
def tokenize(
    files: tuple[str, ...], settings: Settings, path: str | None, reading: Reading, out: Output
) -> None:
    """Print a text as it is counted: a sentence a line.

    ngramprob tokenize corpora/alice.txt --lower
    """
    if path and settings != ngramprob.Settings():
        raise ngramprob.InputError("Give -m or text settings, not both.")
    settings = ngramprob.load(path).settings if path else settings
    pieces = ngramprob.tokenize(
        options.inputs(files), settings=settings, reading=reading, note=out.note
    )
    if out.is_default:
        out.write(map(str.encode, pieces))
        return
    from ngramprob.reading.decoding import whole_lines

    for text in whole_lines(pieces):
        lines = text.split("\n")[:-1]
        tokens = [line.split(" ") for line in lines]
        out.rows(
            ngramprob.Rows(ngramprob.Sample, len(lines), {"text": lines, "tokens": tokens}), "text"
        )

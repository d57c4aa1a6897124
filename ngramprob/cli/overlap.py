"""The command that finds shared passages."""

from typing import TYPE_CHECKING

import click

from ngramprob.cli import model_options, options, reading_options
from ngramprob.cli.command import Heading, command, refuse_unless
from ngramprob.cli.options import flag

if TYPE_CHECKING:
    from ngramprob import Model, Reading
    from ngramprob.cli.output import Output


@command(
    options.files,
    model_options.model,
    options.order("The least number of tokens in a run.", 13),
    flag("--passages", help="List the passages, and not their sums for each document or pair."),
    click.option(
        "--per",
        metavar="FIELD[:STEP]",
        help="With no file: sum what each two groups share. As in document, author, year:10.",
    ),
    flag("-i", "--ignore-case", help="Match any letter case."),
    click.option(
        "--punctuation/--no-punctuation",
        default=True,
        show_default=True,
        help="Whether to compare punctuation, or pass over it.",
    ),
    options.with_fields,
    options.limit,
    reading_options.reading,
    options.machine,
    options.output,
    memory_advice="Give a lower --memory, a higher -n, or fewer files at a time.",
)
def overlap(
    files: tuple[str, ...],
    model: Model,
    order: int,
    passages: bool,
    per: str | None,
    ignore_case: bool,
    punctuation: bool,
    with_fields: str,
    limit: int | None,
    reading: Reading,
    memory: str | None,
    temp_dir: str | None,
    jobs: int | None,
    out: Output,
) -> None:
    """Find passages shared with the corpus, or in it.

    Each document of the files gets a row: how many of its tokens lie in a run that the corpus has
    too. A file named - is standard input. With no file, the rows are the corpus's own repeats.

    ngramprob overlap test.jsonl --with id
    ngramprob overlap essay.txt --passages -n 8 -i --no-punctuation
    ngramprob overlap
    ngramprob overlap --per document
    """
    refuse_unless(files, "is for files. Name one, or - for standard input", Heading.READING)
    is_by_document, limit = bool(files) and not passages, out.limit(limit)
    with out.progress() as progress:
        rows = model.overlap(
            files or None,
            order=order,
            passages=passages,
            per=per,
            ignore_case=ignore_case,
            punctuation=punctuation,
            fields=with_fields,
            limit=limit,
            reading=reading,
            memory=memory,
            temp_dir=temp_dir,
            jobs=jobs,
            progress=progress,
        )
    out.show(rows, "share" if is_by_document else "tokens")
    out.left_out(model)

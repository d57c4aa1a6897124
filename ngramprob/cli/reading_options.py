"""The options that say how files are read."""

import click

from ngramprob.cli.command import Heading, bundle, under
from ngramprob.cli.options import flag
from ngramprob.reading.options import INPUT_FORMATS, Reading, as_names

# --encoding is not among these, since it serves ARPA models too.
FOR_TEXTS = "--input-format", "--text-field", "--columns", "--skip-bad"


def _reading(
    encoding: str,
    input_format: str,
    text_field: str | None,
    skip_bad: bool,
    columns: str | None,
    label_field: str | None = None,
) -> Reading:
    return Reading(
        encoding, input_format, text_field, label_field, skip_bad, as_names(columns or "")
    )


def _reading_beside_arpa(
    input_format: str, text_field: str | None, skip_bad: bool, columns: str | None
) -> Reading:
    encoding = click.get_current_context().params["encoding"]
    return _reading(encoding, input_format, text_field, skip_bad, columns)


encoding = under(
    Heading.READING,
    click.option(
        "--encoding", default="utf-8", metavar="NAME", help="Of files that are not UTF-8."
    ),
)
_reading_options = under(
    Heading.READING,
    click.option(
        "--input-format",
        type=click.Choice(INPUT_FORMATS),
        default="auto",
        metavar="NAME",
        help=f"How to read the files: {', '.join(INPUT_FORMATS)}. csv covers TSV.",
    ),
    click.option(
        "--text-field",
        metavar="NAME",
        help="The field of records to read, as a.b if nested, or a column's number. Default: text.",
    ),
    click.option(
        "--columns", metavar="A,B", help="The columns of vertical files. Default: word,pos,lemma."
    ),
    flag("--skip-bad", help="Pass over bad records, and say how many."),
)
reading = bundle("reading", _reading, encoding, _reading_options)
# For a command that takes an ARPA model, whose options include --encoding already.
reading_beside_arpa = bundle("reading", _reading_beside_arpa, _reading_options)
labelled_reading = bundle(
    "reading",
    _reading,
    encoding,
    _reading_options,
    under(
        Heading.READING,
        click.option("--label-field", metavar="NAME", help="The field that labels each record."),
    ),
)

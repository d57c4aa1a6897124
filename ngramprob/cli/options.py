"""Options that several commands share, each defined once so that it means the same everywhere."""

import os
import sys
from collections.abc import Callable, Sequence
from typing import TYPE_CHECKING, Any

import click

import ngramprob
from ngramprob.cli.command import Decorator, Heading, Setting, bundle, group, under
from ngramprob.core import settings
from ngramprob.core.errors import require

if TYPE_CHECKING:
    from ngramprob.cli.output import Output

_FORMATS = ("table", "tsv", "csv", "json", "xlsx")


def flag(*names: str, help: str) -> Decorator:
    return click.option(*names, is_flag=True, help=help)


def choice(name: str, choices: tuple[str, ...], help: str, default: str | None = None) -> Decorator:
    kind = click.Choice(choices, case_sensitive=False)
    return click.option(name, type=kind, default=default, show_default=bool(default), help=help)


def number(*names: str, help: str, default: int | None = None, least: int = 0) -> Decorator:
    """A whole number. The library checks the upper limits, since it can say what to do instead."""

    def check(_ctx: click.Context, _param: click.Parameter, value: int | None) -> int | None:
        if value is not None and not least <= value < 2**62:
            raise click.BadParameter(
                f"it must be {least} or more." if value < least else "it is too large."
            )
        return value

    shown = default is not None
    return click.option(
        *names,
        type=int,
        default=default,
        show_default=shown,
        callback=check,
        metavar="N",
        help=help,
    )


def real(text: str) -> float:
    """A decimal number, or a fraction such as 1/3."""
    above, _, below = text.partition("/")
    return float(above) / (float(below or 1) or float("nan"))


def numbers[Number: (int, float)](
    text: str, kind: Callable[[str], Number], example: str
) -> tuple[Number, ...]:
    try:
        return tuple(map(kind, text.replace(",", " ").split()))
    except ValueError:
        raise ngramprob.InputError(f"Expected numbers, as in {example}, not {text!r}.") from None


def order(help: str, default: int | None = None) -> Decorator:
    return number("-n", "--order", help=help, default=default, least=1)


class _Path(click.Path):
    def convert(self, value: Any, param: click.Parameter | None, ctx: click.Context | None) -> Any:
        """Windows's shells leave ~ to the program."""
        path = os.path.expanduser(value) if sys.platform == "win32" else value
        return super().convert(path, param, ctx)


def expanded(names: Sequence[str]) -> tuple[str, ...]:
    """Windows's shells leave wildcards to the program. A file's own name stands for itself."""
    if sys.platform != "win32":
        return tuple(names)
    from glob import glob as matches

    def files_of(name: str) -> list[str]:
        found = [] if os.path.exists(name) else sorted(matches(name, recursive=True))
        return found or [name]

    return tuple(file for name in names for file in files_of(name))


def paths(name: str, metavar: str, required: bool = False) -> Decorator:
    return click.argument(
        name,
        nargs=-1,
        type=PATH,
        required=required,
        metavar=metavar,
        callback=lambda _ctx, _param, names: expanded(names),
    )


PATH = _Path(readable=False)
words = click.argument("words", nargs=-1, metavar="WORD...")
optional_words = click.argument("words", nargs=-1, metavar="[WORD]...")
files = paths("files", "[FILE]...")
limit = number("-k", "--limit", help="Rows to show; 0 is all. Default: 20 in a table, else all.")
per = click.option(
    "--per",
    metavar="FIELD[:STEP]",
    help="Answer for each value or bin: party, year:10, date:month, label, document.",
)
with_fields = click.option(
    "--with", "with_fields", metavar="FIELD,…", default="", help="Add these fields as columns."
)
min_documents = number("--min-documents", default=1, help="Leave out what fewer documents have.")
seed = click.option("--seed", type=int, metavar="N", help="Gives the same result on every machine.")
explain = flag("--explain", help="Show the working.")
naming = under(
    Heading.NAMING,
    flag("--any", "any_of", help="Any one of the words, and not their phrase."),
    flag("--glob", help="Read *, ? and [abc] as wildcards within a token."),
    flag("--cql", help="""Read a pattern: '[lemma="be"] []{0,2} "by"'."""),
    flag("-i", "--ignore-case", help="Match any letter case."),
)
quiet = under(Heading.OUTPUT, flag("-q", "--quiet", help="No progress or notes; only errors."))
parts = number("--parts", least=1, help="Cut the corpus into N equal parts.")
destination = click.option(
    "-o", "--output", type=PATH, default="model.ngp", show_default=True, help="The model to write."
)


def inputs(files: Sequence[str]) -> Sequence[str]:
    """No files means standard input, unless that is a keyboard and nobody asked for it."""
    require(files or not sys.stdin.isatty(), "Name a file, or give - to type the text.")
    return files or ["-"]


def min_count(default: int) -> Decorator:
    return number("--min-count", default=default, help="Leave out rarer rows.")


def _output(
    format: str | None = None,
    header: bool = False,
    fields: str | None = None,
    value: bool = False,
    quiet: bool = False,
) -> Output:
    from ngramprob.cli.output import Output

    out = Output(format, header, fields, value, quiet)
    meta = click.get_current_context().meta
    meta["output"] = out
    if note := meta.get("note"):
        out.note(note)
    return out


output = bundle(
    "out",
    _output,
    under(
        Heading.OUTPUT,
        choice("--format", _FORMATS, "Default: table on a terminal, else tsv."),
        flag("--header", help="Give TSV a header row."),
        click.option("--fields", cls=Setting, metavar="A,B", help="Print only these columns."),
        flag("--value", help="Print the main number alone."),
    ),
    quiet,
)
notes = bundle("out", _output, quiet)


def _settings(
    tokenizer: str, sentences: str, lower: bool, abbreviations: str | None, keep_boilerplate: bool
) -> ngramprob.Settings:
    extra = tuple(ngramprob.read_words(abbreviations)) if abbreviations else ()
    return ngramprob.Settings(tokenizer, sentences, lower, extra, keep_boilerplate)


text_settings = bundle(
    "settings",
    _settings,
    under(
        Heading.TOKENS,
        choice("--tokenizer", settings.TOKENIZERS, "What counts as a token.", "nltk"),
        choice("--sentences", settings.SENTENCE_MODES, "What ends a sentence.", "auto"),
        flag("--lower", help="Count in lower case."),
        click.option(
            "--abbreviations", type=PATH, help="A file of more words that keep their period."
        ),
        flag("--keep-boilerplate", help="Keep Project Gutenberg's header and licence."),
    ),
)


machine = under(
    Heading.MACHINE,
    click.option(
        "--memory",
        cls=Setting,
        metavar="SIZE",
        help="Use disk past this, as in 2G. Default: half of what is free.",
    ),
    click.option(
        "--temp-dir", type=PATH, help="For scratch files. Default: $TMPDIR, or beside the model."
    ),
    number("-j", "--jobs", least=1, help="Threads. Default: the usable cores."),
)


def _interval(interval: bool, level: float | None, beta: str | None) -> ngramprob.Interval | None:
    if not interval and level is None and beta is None:
        return None
    prior: Any = (0.5, 0.5) if beta is None else numbers(beta, real, "--beta 1,1")
    return ngramprob.Interval(0.95 if level is None else level, prior)


interval = bundle(
    "interval",
    _interval,
    flag("--interval", help="Add the Bayesian posterior mean and credible interval."),
    click.option("--level", type=float, metavar="P", help="Of the interval. Default: 0.95."),
    click.option(
        "--beta", cls=Setting, metavar="A,B", help="The interval's Beta prior. Default: 0.5,0.5."
    ),
)


def _stop_words(no_stopwords: bool, stopwords: str | None) -> bool | str | list[str]:
    """A name that no file has, and that could be a language's, is taken for one."""
    if stopwords is None:
        return no_stopwords
    is_language = stopwords.isalpha() and not os.path.isfile(stopwords)
    return stopwords if is_language else ngramprob.read_words(stopwords)


def hiding(punctuation: bool) -> Decorator:
    return group(
        click.option(
            "--punctuation/--no-punctuation", default=punctuation, show_default=True,
            help="Whether to show rows with punctuation.",
        ),
        bundle(
            "stop_words",
            _stop_words,
            flag("--no-stopwords", help="Hide rows with a common word of the corpus's language."),
            click.option(
                "--stopwords", type=PATH, metavar="LANGUAGE|FILE",
                help="Hide rows with a word of this list, as in de or mine.txt.",
            ),
        ),
    )  # fmt: skip

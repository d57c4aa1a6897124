"""The `ngramprob` command: its list of commands, and what becomes of their errors."""

import errno
import sys

import click

import ngramprob
from ngramprob.cli import (
    adapting,
    build,
    classify,
    corpus,
    language,
    overlap,
    pictures,
    probability,
    reasoning,
    report,
    sample,
)
from ngramprob.cli.messages import tell

_SECTIONS = {
    "Count and ask": (
        build.count,
        probability.prob,
        probability.cond,
        probability.next_,
        corpus.top,
        sample.sample,
    ),
    "Reasoning": (reasoning.prev, reasoning.bayes, reasoning.table, classify.classify),
    "Corpus study": (
        corpus.kwic,
        corpus.collocations,
        corpus.keyness,
        corpus.dispersion,
        overlap.overlap,
        pictures.plot,
        report.report,
    ),
    "Language model": (
        language.score,
        language.perplexity,
        language.filter_,
        adapting.mix,
        adapting.export,
    ),
    "Housekeeping": (build.info, build.merge, build.tokenize),
}


class _Commands(click.Group):
    def format_help(self, ctx: click.Context, formatter: click.HelpFormatter) -> None:
        """All commands by purpose, on a screen of 26 lines."""
        formatter.write("Usage: ngramprob COMMAND [ARGS]...   (see COMMAND -h; --version)\n")
        for title, commands in _SECTIONS.items():
            for index, command in enumerate(commands):
                summary = command.get_short_help_str(50)
                formatter.write(f"{'' if index else title:<15} {command.name:<13} {summary}\n")


@click.group(cls=_Commands, context_settings={"help_option_names": ["-h", "--help"]})
@click.version_option(ngramprob.__version__, message="ngramprob %(version)s")
def main() -> None:
    """N-gram counts and probabilities."""


for _commands in _SECTIONS.values():
    for _command in _commands:
        main.add_command(_command)


def exit_code() -> int:
    try:
        # Windows has no shell that expands * in file names, so the file arguments do it themselves.
        return int(
            main(prog_name="ngramprob", standalone_mode=False, windows_expand_args=False) or 0
        )
    except click.exceptions.NoArgsIsHelpError as error:
        error.show()
        return 2
    except click.UsageError as error:
        command = error.ctx.command_path if error.ctx else "ngramprob"
        return _fail(f"{error.format_message()} See: {command} -h", 2)
    except ngramprob.NgramprobError as error:
        return _fail(str(error), 1 if isinstance(error, ngramprob.NoAnswerError) else 2)
    except OSError as error:
        if (
            sys.platform == "win32"
            and error.errno in (errno.EPIPE, errno.EINVAL)
            and not error.filename
        ):
            return 0  # the pipe's reader has gone, which SIGPIPE says elsewhere
        return _fail(f"{error.filename or 'Input or output failed'}: {error.strerror or error}.", 2)
    except click.Abort:
        return 130


def _fail(message: str, code: int) -> int:
    tell(f"Error: {message}")
    return code

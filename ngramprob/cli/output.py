"""Where every answer goes: to the terminal's tables, or to a machine format on standard output."""

import os
import stat
import sys
from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager
from typing import TYPE_CHECKING, Any

import ngramprob
from ngramprob.cli.messages import tell
from ngramprob.core.errors import require, require_choice
from ngramprob.core.escaping import visible
from ngramprob.core.rows import Rows
from ngramprob.output import formats

if TYPE_CHECKING:
    from ngramprob.analysis.classify import Classifier
    from ngramprob.core.settings import Progress
    from ngramprob.lm.smoothing import Description
    from ngramprob.model import Model
    from ngramprob.output.workbook import Workbook


def _may_be_recoded() -> bool:
    """Where cmd hands a program the file itself, PowerShell reads its output from a pipe."""
    return sys.platform == "win32" and not stat.S_ISREG(os.fstat(sys.stdout.fileno()).st_mode)


class Output:
    def __init__(
        self, format_: str | None, header: bool, fields: str | None, value: bool, quiet: bool
    ) -> None:
        require(not (value and fields), "Give --value or --fields, not both.")
        require(
            not header or not (value or format_ == "json"), "--header goes with TSV and CSV rows."
        )
        require(not (value and format_ == "xlsx"), "Give --value or --format xlsx, not both.")
        self.is_terminal = sys.stdout.isatty()
        self.is_default = not (format_ or header or fields or value)
        is_table = self.is_terminal and not header
        self.format = "tsv" if value else format_ or ("table" if is_table else "tsv")
        self.fields = [field.strip() for field in fields.split(",")] if fields else None
        self.quiet, self.value = quiet, value
        self._header = not value and (self.format == "csv" or (header and self.format == "tsv"))
        self._workbook: Workbook | None = None
        if self.format == "xlsx":
            from ngramprob.output import workbook

            require(not self.is_terminal, "Send the workbook to a file, as in: > rows.xlsx")
            self._workbook = workbook.Workbook()

    @property
    def is_pretty(self) -> bool:
        """Whether a person is reading, and has not picked columns."""
        return self.format == "table" and not self.fields

    def limit(self, given: int | None, per: str | None = None) -> int | None:
        """A table shows 20 rows unless told otherwise, or 5 for each document or label."""
        if given is None and self.format == "table":
            return 5 if per else 20
        return given or None

    def check_fields(self, known: Sequence[str]) -> None:
        for field in self.fields or ():
            require_choice("field", field, known)

    def show(self, answer: Any, main: str, title: str = "", **asked: Any) -> None:
        """Rows or a single answer. `main` is what --value prints.

        The rest is for a person: what `views.Asked` wants to know, and the answer does not say.
        """
        rows = answer if isinstance(answer, Rows) else Rows.of(type(answer), [answer])
        self.check_fields(rows.fields)
        fields = [main] if self.value else self.fields or rows.fields
        if self.format == "table":
            from ngramprob.cli import terminal
            from ngramprob.output.views import view

            asked |= {"title": title} if title else {}
            terminal.draw(view(answer, fields=self.fields, **asked))
        elif self._workbook:
            self._workbook.add(rows.only(fields))
        else:
            if self._header:
                self.write([formats.header(fields, self.format)])
                self._header = False
            self.write(formats.render(rows, fields, self.format))

    def rows(
        self,
        rows: Rows[Any],
        main: str,
        caption: str = "",
        hide: Sequence[str] = (),
        bars: str | None = None,
        footer: str = "",
    ) -> None:
        """As `show`, but a person gets a plain table, whatever the kind of row."""
        self.show(rows, main, caption, is_plain=True, hide=hide, bars=bars, footer=footer)

    def finish(self, model: str | None) -> None:
        """A workbook is written once its command has given all rows."""
        if self._workbook:
            from ngramprob.core.shell import command_line

            command = command_line(sys.argv[1:])
            self.write([self._workbook.finished({"command": command, "model": model})])
            if _may_be_recoded():
                self.note(
                    "PowerShell before 7.4 damages a workbook that it redirects. "
                    "If this one does not open, run the command in cmd."
                )

    def text(self, rows: Rows[Any], field: str) -> None:
        """One field, a line for each row, with nothing escaped."""
        self.write(formats.render(rows, [field], "text"))

    def write(self, pieces: Iterable[bytes | memoryview]) -> None:
        for piece in pieces:
            if self.is_terminal:
                piece = visible(str(piece, "utf-8", "replace").replace("\r\n", "\n")).encode()
            sys.stdout.buffer.write(piece)
            sys.stdout.buffer.flush()

    def note(self, message: str) -> None:
        if not self.quiet:
            tell(message)

    def caution(self, description: Description | None) -> None:
        if self.format != "table" and description and not description.is_proper:
            name = description.name.partition(":")[0]
            self.note(f"{name} gives scores, not probabilities: they do not sum to 1.")

    def left_out(self, reader: Model | Classifier) -> None:
        """Say what the last reading of files passed over."""
        for note in reader.report.notes():
            self.note(note)

    @contextmanager
    def spelling(
        self,
        model: Model,
        query: str,
        glob: bool = False,
        ignore_case: bool = False,
        cql: bool = False,
    ) -> Iterator[None]:
        """Around an answer: point out the query's unknown words, with their near matches."""

        def remarks() -> list[str]:
            if glob or ignore_case or cql:
                return []
            return [
                f"{word} is not in the corpus."
                + (f" Did you mean {' or '.join(near)}?" if near else "")
                for word, near in model.unknown_words(query).items()
            ]

        try:
            yield
        except ngramprob.NoAnswerError as error:
            raise ngramprob.NoAnswerError(" ".join([str(error), *remarks()])) from None
        if not self.quiet:
            for remark in remarks():
                self.note(remark)

    def hint(self, model: Model, found: int | None, query: str, glob: bool, cql: bool) -> None:
        """Where nothing was found, say why that may be."""
        if query and not found and (advice := model.hint(query, glob=glob, cql=cql)):
            self.note(advice)

    @contextmanager
    def progress(self) -> Iterator[Progress | None]:
        if self.quiet or not sys.stderr.isatty():
            yield None
            return
        from ngramprob.cli import terminal

        with terminal.progress() as update:
            yield update

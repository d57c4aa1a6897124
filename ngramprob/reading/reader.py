"""The one reader behind every command: files or strings in; passages of documents out."""

import io
import os
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from itertools import accumulate
from typing import Any, NamedTuple

from ngramprob.core.arrays import slabs
from ngramprob.core.cells import Cells
from ngramprob.core.errors import InputError, require
from ngramprob.core.files import Path
from ngramprob.core.settings import Settings
from ngramprob.core.wording import some_of
from ngramprob.reading.contents import Content, CountTable, Document, Record, Records
from ngramprob.reading.decoding import with_newlines
from ngramprob.reading.fields import ABSENT, label_of, text_field, usable
from ngramprob.reading.file import File, Job, NotTextError
from ngramprob.reading.gutenberg import strip_boilerplate
from ngramprob.reading.keeping import Keeper
from ngramprob.reading.limits import refuse_long_runs_in, refusing_long_runs
from ngramprob.reading.options import Frame, Reading
from ngramprob.reading.passages import Passage, TokenLine
from ngramprob.reading.recognition import module_of
from ngramprob.reading.registry import Format
from ngramprob.reading.report import Report
from ngramprob.reading.sources import (
    COMPRESSION_SUFFIXES,
    STDIN,
    Source,
    display_name,
    find_sources,
    printable,
)
from ngramprob.reading.streams import PIECE_SIZE
from ngramprob.reading.text_lines import TextLines
from ngramprob.reading.walking import Walk

IN_MEMORY = "<text>"  # the source of texts that came from no file
_BATCH_RECORDS = 4096
_PACKED = (*COMPRESSION_SUFFIXES, ".parquet", ".zip", ".tar", ".tgz")


class NoTokensError(InputError):
    """The input holds no text."""


def refuse_counts(file: File, table: CountTable) -> None:
    fields = ", ".join(filter(None, table.header))
    choice = f", or a --text-field (its fields are: {fields})" if fields else ""
    what = (
        "a table of counts, not a text. `count --input-format counts` makes a model of it, and it "
        "can be a --reference for `keyness`. To read it as text all the same, give "
        f"--input-format text{choice}"
    )
    if table.is_declared or file.suffix == ".counts":
        raise NotTextError(file.shown, what)
    raise InputError(f"{file.shown} is {what}.")  # only by its look, so it is never passed over


class Reader:
    """Iterating reads the files or the data frame, then the texts in memory, once.

    `labels` and `fields` are those of the texts, and `keep` names the fields wanted of records.
    `beside` are other sources of the same corpus, which bear on the labels.
    """

    def __init__(
        self,
        settings: Settings,
        reading: Reading,
        paths: Path | Iterable[Path] | Frame = (),
        texts: str | Iterable[str] | None = None,
        labels: Iterable[str] | None = None,
        label_by: str | None = None,
        *,
        fields: Mapping[str, Iterable[object]] | None = None,
        keep: Sequence[str] = (),
        beside: Iterable[str] = (),
    ) -> None:
        self.settings, self.reading, self.report = settings, reading, Report()
        self._frame, paths = _frame_or_paths(paths)
        require(not _is_frame(texts), "Give a data frame in place of the files, not as `texts`.")
        require(self._frame is None or texts is None, "Give a data frame or `texts`, not both.")
        self.sources = find_sources(paths, self.report)
        is_record = isinstance(texts, str) and (labels is not None or fields)
        self._texts = [str(texts)] if is_record else texts
        require(texts is not None or not fields, "`fields` are for `texts`. Files take `metadata`.")
        require(
            isinstance(fields or {}, Mapping) and all(isinstance(n, str) for n in fields or ()),
            "`fields` is a dict from each field's name to its values.",
        )
        self._labels, self._fields, self._keep = labels, fields or {}, keep
        self.on_counts: Callable[[File, CountTable], None] = refuse_counts
        self._is_in_memory = texts is not None or self._frame is not None
        self.has_input, self.has_records = bool(paths) or self._is_in_memory, False
        names = [*(source.path for source in self.sources), *beside]
        folders = {os.path.dirname(name) for name in names if name != IN_MEMORY}
        by_folder = label_by == "folder" or (label_by is None and len(folders) > 1)
        # `a.txt` and `../b.txt` do not show their folders' names, which are their labels.
        self._folder_labels = {
            folder: label_of(printable(os.path.basename(os.path.abspath(folder))))
            for folder in folders
            if by_folder and os.path.basename(folder) in ("", os.pardir)
        }

    @property
    def size(self) -> int | None:
        """How many bytes will be read, if that can be known."""
        if self._is_in_memory or any(
            source.size is None or source.path.endswith(_PACKED) for source in self.sources
        ):
            return None
        return sum(source.size or 0 for source in self.sources)

    def no_tokens(self) -> NoTokensError:
        """The error for a reading that gave nothing, with what was left out."""
        place = some_of([display_name(source.name) for source in self.sources]) or "the input"
        return NoTokensError(" ".join([f"Found no tokens in {place}.", *self.report.notes()]))

    def __iter__(self) -> Iterator[Passage]:
        job = Job(self.settings, self.reading, self.report, keep=self._keep)
        passages = Walk(job, self.sources, self._read)
        yield from map(self._with_folder_label, passages) if self._folder_labels else passages
        if self._frame is not None:
            yield from self._read_frame(_file_in_memory(job))
        memory = _file_in_memory(job._replace(keep=list(self._fields)))
        if isinstance(self._texts, str):
            text = io.StringIO(self._texts, newline=None)
            yield from self._document(memory, Document.of(iter(lambda: text.read(PIECE_SIZE), "")))
        elif self._texts is not None:
            records = _in_memory(self._texts, self._labels, self._fields)
            yield from self._records(memory, records, self._labels is not None)

    def folder_label(self, source: str) -> str | None:
        """The label of a source whose name does not show it."""
        is_file = source not in (STDIN, IN_MEMORY)
        return self._folder_labels.get(os.path.dirname(source)) if is_file else None

    def _with_folder_label(self, passage: Passage) -> Passage:
        label = self.folder_label(passage.source)
        if not label or passage.labels is not None:
            return passage
        return passage._replace(labels=[label] * len(passage.starts))

    def _read(self, file: File, format_: Format) -> Iterator[Passage]:
        for content in module_of(format_).read(file):
            yield from self._passages(file, content)

    def _read_frame(self, file: File) -> Iterator[Passage]:
        from ngramprob.reading.arrow import frame_content

        file.shown = "The data frame"
        yield from self._passages(file, frame_content(file, self._frame))
        self.report.remarks.append(f"Read a data frame ({file.details}).")

    def _passages(self, file: File, content: Content) -> Iterator[Passage]:
        if isinstance(content, Document):
            yield from self._document(file, content)
        elif isinstance(content, Passage):
            yield content
        elif isinstance(content, Records):
            yield from self._records(file, content.records, bool(self.reading.label_field))
        else:
            self.on_counts(file, content)

    def _stripped(self, pieces: Iterable[bytes]) -> Iterable[bytes]:
        """One document's text without boilerplate."""

        def dropped(lines: int) -> None:
            self.report.boilerplate_lines += lines

        return pieces if self.settings.keep_boilerplate else strip_boilerplate(pieces, dropped)

    def _document(self, file: File, document: Document) -> Iterator[Passage]:
        pieces = self._stripped(_gathered(document.pieces))
        starts, lines, text = [0], [0], b""
        for text in refusing_long_runs(pieces, self.settings, file.shown):
            yield Passage(file.name, text, starts, lines)
            starts, lines = [], []
        if not text.endswith(b"\n"):
            yield Passage(file.name, b"\n", starts, lines)

    def _records(
        self, file: File, records: Iterable[Record], has_labels: bool
    ) -> Iterator[Passage]:
        """A document for each record that has any text or a label."""
        self.has_records = True
        for numbers, texts, labels, keeper in _batches(usable(records, file), file):
            encoded = list(map(self._record_text, texts))
            starts = list(accumulate(map(len, encoded), initial=0))[:-1]
            if has_labels:
                self.report.unlabelled_records += labels.count("")
            fields = keeper.fields(file.job.keep, file, text_field(file))
            given = labels if has_labels else None
            yield Passage(file.name, b"".join(encoded), starts, numbers, given, fields)

    def _record_text(self, text: str) -> bytes:
        data = with_newlines(text).encode()
        if "***" in text:
            data = b"".join(self._stripped([data]))
        return data if data.endswith(b"\n") else data + b"\n"


def line_passages(lines: Sequence[str], settings: Settings) -> Iterator[Passage]:
    """Lines that are already read, each as a document, blank or not."""
    for part in slabs(len(lines), 4096):
        cells = lines.cells[part] if isinstance(lines, TextLines) else _encoded(lines, part)
        refuse_long_runs_in(cells, settings, "The input", part.start + 1)
        start, stop = cells.starts[0], cells.starts[-1] + cells.sizes[-1] + 1
        text, starts = cells.data[start:stop].tobytes(), (cells.starts - start).data
        numbers = range(part.start + 1, part.stop + 1)
        has_tokens = isinstance(lines[part.start], TokenLine)
        yield Passage(IN_MEMORY, text, starts, numbers, has_tokens=has_tokens)


def _encoded(lines: Sequence[str], part: slice) -> Cells:
    try:
        return Cells.of(lines[part], errors="replace")
    except TypeError:
        for number, line in enumerate(lines, 1):
            _as_text(line, number)
        raise


def _gathered(pieces: Iterable[bytes]) -> Iterator[bytes]:
    """The same text in pieces of 64 KB or more, but for the last."""
    held, size = [], 0
    for piece in pieces:
        held.append(piece)
        size += len(piece)
        if size >= 1 << 16:
            yield b"".join(held)
            held, size = [], 0
    if size:
        yield b"".join(held)


def _is_frame(given: object) -> bool:
    """A single column streams too, but it is a list: of files, or of texts."""
    return isinstance(given, Frame) and len(getattr(given, "shape", ())) != 1


def _frame_or_paths(given: Any) -> tuple[Frame | None, Path | Iterable[Path]]:
    if _is_frame(given):
        return given, ()
    return None, given if isinstance(given, str | os.PathLike) else list(given)


def _file_in_memory(job: Job) -> File:
    return File(job, Source(IN_MEMORY, None), IN_MEMORY, iter(()), None)


def _as_text(text: object, number: int) -> str:
    if not isinstance(text, str):
        raise InputError(f"Text {number} is not a string, but of type {type(text).__name__}.")
    return text


def _in_memory(
    texts: Iterable[str], labels: Iterable[str] | None, fields: Mapping[str, Iterable[object]]
) -> Iterator[Record]:
    for name, values in fields.items():
        require(
            isinstance(values, Iterable) and not isinstance(values, str),
            f"The field {name!r} needs a list, with a value for each text.",
        )
    remaining = iter(() if labels is None else labels)
    columns = {str(name): iter(values) for name, values in fields.items()}
    for number, text in enumerate(texts, 1):
        label = "" if labels is None else next(remaining, ABSENT)
        require(label is not ABSENT, "There are more texts than labels.")
        found = {name: next(values, ABSENT) for name, values in columns.items()}
        for name, value in found.items():
            require(value is not ABSENT, f"There are more texts than values of {name}.")
        # None and NaN are no label. Others are spelt as Python prints them: True, not true.
        spelt = label_of(label if label is None or isinstance(label, float) else str(label))
        yield Record(number, _as_text(text, number), spelt, found)
    require(next(remaining, ABSENT) is ABSENT, "There are more labels than texts.")
    for name, values in columns.items():
        require(next(values, ABSENT) is ABSENT, f"There are more values of {name} than texts.")


class _Batch(NamedTuple):
    """Some records, as columns."""

    numbers: list[int]
    texts: list[str]
    labels: list[str]
    keeper: Keeper


def _batches(records: Iterable[Record], file: File) -> Iterator[_Batch]:
    batch, size, keeps_any = _Batch([], [], [], Keeper()), 0, bool(file.job.keep)
    for number, text, label, fields in records:
        if label or (text and not text.isspace()):
            batch.numbers.append(number)
            batch.texts.append(text)
            batch.labels.append(label)
            if keeps_any:
                batch.keeper.add(fields)
            size += len(text) + 1
            if size >= PIECE_SIZE or len(batch.texts) == _BATCH_RECORDS:
                yield batch
                batch, size = _Batch([], [], [], Keeper()), 0
    if size:
        yield batch

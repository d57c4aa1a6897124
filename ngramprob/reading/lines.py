"""Input that is answered line by line: in batches when it is plentiful, at once when it is not."""

import threading
from collections.abc import Callable, Iterable, Iterator, Sequence
from itertools import repeat
from typing import Any, NamedTuple

from ngramprob.core.errors import InputError, require
from ngramprob.core.files import Path
from ngramprob.reading.contents import Content, CountTable, Document, Records
from ngramprob.reading.decoding import as_text, count_lines, each_line, whole_lines, with_newlines
from ngramprob.reading.fields import ABSENT, index_of, usable, value_of
from ngramprob.reading.file import File, Job, NotTextError
from ngramprob.reading.formats.jsonl import Lines
from ngramprob.reading.keeping import field_values
from ngramprob.reading.limits import refuse_long_runs_in
from ngramprob.reading.passages import Passage, TokenLine, takes_given_tokens
from ngramprob.reading.reader import refuse_counts
from ngramprob.reading.recognition import module_of
from ngramprob.reading.registry import FORMATS, TEXT, Format
from ngramprob.reading.sources import find_sources
from ngramprob.reading.text_lines import TextLines
from ngramprob.reading.walking import Walk

type Fields = dict[str, Any]
type RecordTexts = tuple[Sequence[str], dict[str, list[object]]]
"""Some records' texts, and their values of each field that was asked for; None for no value."""

_BATCH_SIZE = 1_900_000  # bytes, so that most batches are scored as one block
_BATCH_LINES = 1 << 17
_STEP = 1 << 16  # bytes by which a batch grows
_JSONL = FORMATS["jsonl"]
_WITH_HEADER = ("csv", "parquet")


class Batch(NamedTuple):
    """Consecutive lines of a file of plain text or JSON Lines."""

    file: File
    is_json: bool
    is_first: bool
    written: bytes
    """The lines in UTF-8, with the line ends that they had."""
    texts: Sequence[str]
    """The text that each holds."""
    fields: list[Fields]
    """Each one's record, if the job keeps any fields."""


def line_texts(paths: Path | Iterable[Path], job: Job) -> Iterator[Sequence[str]]:
    """Batches of texts: each line, each record, or each line of the text in a document."""
    return (texts for texts, _ in _walk(paths, job, _texts))


def record_texts(paths: Path | Iterable[Path], job: Job) -> Iterator[RecordTexts]:
    """Batches of records, with the fields that the job keeps."""
    return _walk(paths, job, _records)


def written_lines(paths: Path | Iterable[Path], job: Job) -> Iterator[Batch]:
    """Batches of lines that can be passed on as they were written."""
    return _walk(paths, job, _batches)


def _walk[Item](
    paths: Path | Iterable[Path], job: Job, read: Callable[[File, Format], Iterable[Item]]
) -> Iterator[Item]:
    yield from Walk(job._replace(is_live=True), find_sources(paths, job.report), read)


def _records(file: File, format_: Format) -> Iterator[RecordTexts]:
    """Any record may lack a field, but not all.

    So that no answers come before that error, the first records wait until each field has been
    seen. Only the lines of a pipe cannot, since its writer may be waiting too.
    """
    if format_ == TEXT:
        _refuse_fields(file, format_)
    unseen, has_records = list(file.job.keep), False
    waiting: list[RecordTexts] = []
    patience = 0 if file.is_live and format_ == _JSONL else _BATCH_LINES
    for texts, records in _texts(file, format_):
        columns = {name: [value_of(record, name) for record in records] for name in file.job.keep}
        unseen = [name for name in unseen if all(value is ABSENT for value in columns[name])]
        has_records = has_records or any(records)
        if format_.name in _WITH_HEADER:
            _refuse_unseen(file, [name for name in unseen if not _is_noted(name, file)])
        waiting.append((texts, {name: list(map(_cell, own)) for name, own in columns.items()}))
        patience -= len(texts)
        if not unseen or patience < 0:
            yield from waiting
            waiting = []
    if has_records:
        _refuse_unseen(file, unseen)
    yield from waiting


def _is_noted(name: str, file: File) -> bool:
    return index_of(list(file.report.fields), name) is not None


def _refuse_unseen(file: File, unseen: list[str]) -> None:
    if unseen:
        raise InputError(
            f"No record of {file.shown} has a field {unseen[0]!r}. Besides the text, they have: "
            f"{', '.join(list(file.report.fields)[:30]) or 'nothing'}."
        )


def _cell(value: object) -> object:
    """Numbers and text stay as they are. Dates, lists and objects become text."""
    if value is ABSENT or value is None:
        return None
    if isinstance(value, int | float):
        return value
    text = value if isinstance(value, str) else field_values([value])[0]
    return text.encode(errors="replace").decode()


def _refuse_fields(file: File, format_: Format) -> None:
    require(
        not file.job.keep,
        f"--with needs records, as JSON Lines, tables and Parquet have. {file.shown} is "
        f"{format_.title}.",
    )


def _texts(file: File, format_: Format) -> Iterator[tuple[Sequence[str], list[Fields]]]:
    if format_ in (TEXT, _JSONL):
        yield from ((batch.texts, batch.fields) for batch in _batches(file, format_))
        return
    texts, records, size = [], [], 0
    for content in module_of(format_).read(file):
        for text, fields in _entries_in(file, format_, content):
            texts.append(text)
            records.append(fields)
            size += len(text)
            if size >= _BATCH_SIZE or len(texts) >= _BATCH_LINES:
                yield texts, records
                texts, records, size = [], [], 0
    if texts:
        yield texts, records


def _entries_in(file: File, format_: Format, content: Content) -> Iterator[tuple[str, Fields]]:
    if isinstance(content, Records):
        for record in usable(content.records, file):
            yield with_newlines(record.text), record.fields
    elif isinstance(content, CountTable):
        refuse_counts(file, content)
    else:
        _refuse_fields(file, format_)
        yield from zip(_lines_in(file, content), repeat({}))


def _lines_in(file: File, content: Document | Passage) -> Iterator[str]:
    if isinstance(content, Document):
        yield from filter(None, map(str.strip, each_line(as_text(content.pieces))))
    else:
        from ngramprob.reading.annotated import token_lines

        text = content.text.decode()
        if content.annotation and takes_given_tokens(file.job.settings):
            text = token_lines(content.text, content.annotation)
        yield from map(TokenLine, text.split("\n")[:-1])


def _batches(file: File, format_: Format) -> Iterator[Batch]:
    if format_ not in (TEXT, _JSONL):
        raise NotTextError(
            file.shown,
            f"{format_.title}, and only plain lines and JSON Lines can be passed on as written. "
            "`ngramprob tokenize` prints its text, and --input-format text takes lines as they are",
        )
    json_lines = Lines(file) if format_ == _JSONL else None
    errors = file.record_errors if json_lines else "strict"
    first = 1
    for written in _ReadAhead(file.utf8(errors, keep_line_ends=True)):
        texts: Sequence[str]
        if json_lines:
            texts, fields = _parsed(file, json_lines, written, first)
        else:
            texts, fields = TextLines(written), []
            refuse_long_runs_in(texts.cells, file.job.settings, file.shown, first)
        yield Batch(file, json_lines is not None, first == 1, written, texts, fields)
        first += len(texts)


def _parsed(
    file: File, json_lines: Lines, written: bytes, first: int
) -> tuple[list[str], list[Fields]]:
    """Each line's text and record. They are empty where it has none."""
    lines = list(each_line(as_text([written])))
    texts = [""] * len(lines)
    fields: list[Fields] = [{}] * len(lines)
    for record in usable(json_lines.records(lines, first), file):
        texts[record.number - first] = record.text
        fields[record.number - first] = record.fields
    return texts, fields


def _steps(text: bytes) -> Iterator[bytes]:
    """Whole lines, cut into smaller runs of whole lines."""
    line_end, start = b"\n" if b"\n" in text else b"\r", 0
    while start < len(text):
        stop = text.find(line_end, start + _STEP) + 1 or len(text)
        yield text[start:stop]
        start = stop


class _ReadAhead:
    """Iterating gives the whole lines that arrived, on a thread, while the last were answered."""

    def __init__(self, pieces: Iterator[bytes]) -> None:
        self._changed = threading.Condition()
        self._held: list[bytes] = []
        self._size = self._lines = 0
        self._error: Exception | None = None
        self._is_done = False  # on either side
        threading.Thread(target=self._read, args=[pieces], daemon=True).start()

    def _has_room(self) -> bool:
        return self._size < _BATCH_SIZE and self._lines < _BATCH_LINES

    def _read(self, pieces: Iterator[bytes]) -> None:
        try:
            for text in whole_lines(pieces):
                with self._changed:
                    for step in _steps(text):
                        self._held.append(step)
                        self._size += len(step)
                        self._lines += count_lines(step) or count_lines(step, "\r")
                        self._changed.notify()
                        self._changed.wait_for(lambda: self._has_room() or self._is_done)
                if self._is_done:
                    break
        except Exception as error:
            self._error = error
        self._finish()

    def _finish(self) -> None:
        with self._changed:
            self._is_done = True
            self._changed.notify()

    def __iter__(self) -> Iterator[bytes]:
        try:
            while pieces := self._take():
                yield b"".join(pieces)
        finally:
            self._finish()
        if self._error:
            raise self._error

    def _take(self) -> list[bytes]:
        with self._changed:
            self._changed.wait_for(lambda: self._held or self._is_done)
            held, self._held, self._size, self._lines = self._held, [], 0, 0
            self._changed.notify()
        return held

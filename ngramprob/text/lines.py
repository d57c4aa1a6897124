"""Input that is answered line by line: in batches when it is plentiful, at once when it is not."""

import io
import queue
import threading
from collections.abc import Iterable, Iterator
from itertools import chain

from ngramprob.errors import InputError
from ngramprob.files import Path
from ngramprob.settings import Reading, Settings
from ngramprob.text.decoding import display_name, read_bytes, whole_lines
from ngramprob.text.records import Table, json_records, usable
from ngramprob.text.report import Report
from ngramprob.text.sniffing import decoder_for, format_of
from ngramprob.text.sources import NotTextError, Source, find_sources, refuse_non_text

_BATCH_SIZE = 16 << 20


class LineFile:
    """One source. Iterating gives batches of its lines, each with its line end as written."""

    def __init__(self, source: Source, reading: Reading) -> None:
        self.source, self._reading = source, reading
        self.start = b""
        """The first bytes, once reading has begun."""

    def __iter__(self) -> Iterator[list[str]]:
        pieces = _available(read_bytes(self.source.path))
        first = next(pieces, b"")
        self.start = first[: 1 << 16]
        try:
            refuse_non_text(display_name(self.source.name), self.start, self._reading.encoding)
        except NotTextError:
            if self.source.in_folder:
                return
            raise
        self.decoder = decoder_for(self.source.name, self.start, self._reading)
        for text in whole_lines(self.decoder.decode(chain([first], pieces), keep_line_ends=True)):
            yield io.StringIO(text, newline="").readlines()


def line_files(paths: Path | Iterable[Path], reading: Reading) -> list[LineFile]:
    return [LineFile(source, reading) for source in find_sources(paths)[0]]


def line_texts(
    file: LineFile, settings: Settings, reading: Reading, report: Report
) -> Iterator[tuple[list[str], list[str], bool]]:
    """Batches of lines as written, the text that each holds, and whether they are JSON."""
    table = Table(display_name(file.source.name), reading, report)
    kind, first = None, 1
    for lines in file:
        if kind is None and any(line.strip() for line in lines):
            kind = format_of(file.source.name, "".join(lines[:20]), reading)
        if kind == "jsonl":
            texts = [""] * len(lines)
            for number, text, _ in usable(json_records(lines, table, first), table, settings):
                texts[number - first] = text
        elif kind in (None, "text"):
            texts = [line.rstrip("\r\n") for line in lines]
        else:
            raise InputError(
                f"{table.name} is a table, and this command reads lines or JSON Lines. Extract its "
                "text column, or take each line as it is with --input-format text."
            )
        yield lines, texts, kind == "jsonl"
        first += len(lines)


def _available(pieces: Iterator[bytes]) -> Iterator[bytes]:
    """Join whatever has arrived while the last batch was being answered."""
    arrived: queue.Queue[bytes | Exception] = queue.Queue(maxsize=64)

    def read() -> None:
        try:
            for piece in pieces:
                arrived.put(piece)
            arrived.put(b"")
        except Exception as error:
            arrived.put(error)

    threading.Thread(target=read, daemon=True).start()
    batch = bytearray()
    while isinstance(item := arrived.get(), bytes) and item:
        batch += item
        if arrived.empty() or len(batch) >= _BATCH_SIZE:
            yield bytes(batch)
            batch.clear()
    if batch:
        yield bytes(batch)
    if isinstance(item, Exception):
        raise item

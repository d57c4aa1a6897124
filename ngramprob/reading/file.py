"""One open file, on disk or in an archive, as a format sees it."""

import codecs
import io
from collections.abc import Iterator, Sequence
from functools import cached_property
from importlib import import_module
from typing import TYPE_CHECKING, Any, NamedTuple

from ngramprob.core.errors import InputError
from ngramprob.core.settings import Settings
from ngramprob.core.shell import how_to_install
from ngramprob.reading.decoding import Decoder, as_text, each_line, leniently_decoded
from ngramprob.reading.limits import Allowance
from ngramprob.reading.options import Reading
from ngramprob.reading.report import Report
from ngramprob.reading.sources import Source, display_name, suffix_of
from ngramprob.reading.streams import decompressed, naming_faults, peek, pieces_of

if TYPE_CHECKING:
    from zipfile import ZipFile, ZipInfo

HEAD_SIZE = 1 << 16


class NotTextError(InputError):
    """Refused when named, and skipped when found in a folder or an archive."""

    def __init__(self, name: str, what: str, is_remarkable: bool = True) -> None:
        super().__init__(f"{name} is {what}.")
        self.reason = what if is_remarkable else ""


class Job(NamedTuple):
    """What all the files of one reading share."""

    settings: Settings
    reading: Reading
    report: Report
    is_live: bool = False
    """Each line of a pipe is to be answered as it comes."""
    keep: Sequence[str] = ()
    """The fields of records to keep."""


class File:
    """Its beginning can be looked at freely, and the whole can be read once."""

    def __init__(
        self, job: Job, source: Source, name: str, stored: Iterator[bytes], within: File | None
    ) -> None:
        self.job, self.reading, self.report = job, job.reading, job.report
        self.source, self.name, self.shown = source, name, display_name(name)
        self.suffix = suffix_of(name)
        self.in_folder = source.in_folder or within is not None
        self.depth: int = within.depth + 1 if within else 0
        """How many archives are around it."""
        self.allowance: Allowance = (
            within.allowance if within else Allowance(self.shown, source.size)
        )
        self.details = ""
        """What was taken from it, for the user: `field 'text'`."""
        self.encoding = job.reading.encoding
        self.is_live = job.is_live and source.size is None and not within
        is_compressed, self._pieces = decompressed(
            self.shown, stored if within else self.allowance.earning(stored)
        )
        if within:
            self._pieces = self.allowance.spending(self._pieces)
        self._is_on_disk = source.size is not None and not (is_compressed or within)
        self.start = self._peek(HEAD_SIZE)

    def _peek(self, size: int) -> bytes:
        start, self._pieces = peek(self._pieces, size, self.is_live)
        return start[:size]

    def beginning(self, size: int) -> str:
        """The text of so many bytes, less a line that they cut short, unless it is the first."""
        data = self.start if size == HEAD_SIZE else self._peek(size)
        text = leniently_decoded(data, self.encoding)
        return text[: text.rfind("\n") + 1 or None] if len(data) == size else text

    @cached_property
    def head(self) -> str:
        """The text by which a format is recognised."""
        return self.beginning(HEAD_SIZE)

    @cached_property
    def head_lines(self) -> list[str]:
        """The lines of the head that are not blank."""
        return list(filter(str.strip, self.head.split("\n")))

    @property
    def first_line(self) -> str:
        """Of those, without its indent."""
        return self.head.lstrip().partition("\n")[0]

    @cached_property
    def last_lines(self) -> list[str]:
        """The last three of those."""
        last = list(filter(str.strip, self.head.rsplit("\n", 8)[1:]))[-3:]
        return last if len(last) == 3 else self.head_lines[-3:]

    def pieces(self) -> Iterator[bytes]:
        """All the bytes, decompressed."""
        for piece in self._pieces:
            self.report.bytes_read += len(piece)
            yield piece

    def text(self, errors: str = "strict") -> Iterator[str]:
        """All the text, in pieces."""
        return as_text(self.utf8(errors))

    def utf8(self, errors: str = "strict", keep_line_ends: bool = False) -> Iterator[bytes]:
        """The same as UTF-8."""
        if codecs.lookup(self.encoding).name != "utf-8" and self._looks_like_utf8():
            self.report.doubtful_encodings.append(self.shown)
        if not keep_line_ends and self._is_all_in_head():
            self.report.bytes_read += len(self.start)
            return iter([self.head.encode(errors="replace")])
        self.decoder = Decoder(self.shown, self.encoding, errors)
        return self.decoder.recode(self.pieces(), keep_line_ends)

    def _is_all_in_head(self) -> bool:
        """Then it is decoded already, unless it had faults or has since declared an encoding."""
        is_short = len(self.start) < HEAD_SIZE and not self.is_live
        return is_short and self.encoding == self.reading.encoding and "\ufffd" not in self.head

    def _looks_like_utf8(self) -> bool:
        start = self.start
        if start.isascii() or b"\0" in start or start.startswith(codecs.BOM_UTF8):
            return False
        return "\ufffd" not in start.decode(errors="replace")[:-1]

    @property
    def record_errors(self) -> str:
        """Under --skip-bad, bytes that cannot be decoded spoil only the record that holds them."""
        return "surrogateescape" if self.reading.skip_bad else "strict"

    def record_text(self) -> Iterator[str]:
        return self.text(self.record_errors)

    def numbered_lines(self) -> Iterator[tuple[int, str]]:
        """Each line, with its line end."""
        return enumerate(each_line(self.text()), 1)

    @cached_property
    def _whole(self) -> io.BytesIO:
        whole = io.BytesIO()
        whole.writelines(self.pieces() if self.depth else self.allowance.spending(self.pieces()))
        return whole

    def seekable(self) -> Any:
        """For formats that are read from their end: its path, or else all of it in memory."""
        if self._is_on_disk:
            return self.source.path
        self._whole.seek(0)
        return self._whole

    @cached_property
    def zip(self) -> ZipFile:
        """The file as a zip archive, which Word, OpenDocument and EPUB files are too."""
        from zipfile import ZipFile

        with naming_faults(f"{self.shown} as a zip, Word or Excel file"):
            archive = ZipFile(self.seekable())
        self.allowance.expect(sum(member.file_size for member in archive.infolist()))
        return archive

    def unzipped(self, member: str | ZipInfo) -> Iterator[bytes]:
        """The bytes of one member of `zip`."""
        with naming_faults(self.shown), self.zip.open(member) as opened:
            yield from pieces_of(opened)

    def close(self) -> None:
        """Let go of the file on disk, read or not."""
        if "zip" in vars(self):
            self.zip.close()
        self._pieces = iter(())

    def bad(self, number: int, fault: str, unit: str = "line") -> None:
        """Refuse a record, or count it as skipped."""
        if not self.reading.skip_bad:
            raise InputError(
                f"{self.shown}, {unit} {number}: {fault}. Mend it, or pass over such records "
                "with --skip-bad."
            )
        self.report.bad_records += 1

    def library(self, module: str, what: str) -> Any:
        """A module of the `documents` extra, which is needed to read `what` this file is."""
        try:
            return import_module(module)
        except ImportError:
            advice = f"{what}, which takes an extra to read. {how_to_install('documents')}"
            raise NotTextError(self.shown, advice) from None

"""The one path by which every command gets at files: opened, recognised, unpacked or skipped."""

from collections import deque
from collections.abc import Callable, Iterable, Iterator
from contextlib import closing

from ngramprob.core.errors import InputError, require
from ngramprob.core.shell import quoted
from ngramprob.core.wording import counted
from ngramprob.reading.decoding import EncodingError
from ngramprob.reading.file import File, Job, NotTextError
from ngramprob.reading.limits import DEEPEST_ARCHIVE
from ngramprob.reading.recognition import format_of, module_of
from ngramprob.reading.registry import TAR, ZIP, Format
from ngramprob.reading.sources import Source, is_hidden, printable
from ngramprob.reading.streams import stored_bytes

_MOST_LISTED = 50


class Walk[Item]:
    """Iterating gives what `read` makes of each file."""

    def __init__(
        self, job: Job, sources: list[Source], read: Callable[[File, Format], Iterable[Item]]
    ) -> None:
        self._job, self._sources, self._read = job, sources, read
        self._undecodable: dict[str, EncodingError] = {}

    def __iter__(self) -> Iterator[Item]:
        for source in self._sources:
            stored = stored_bytes(source.path, source.size)
            yield from self._visit(File(self._job, source, source.name, stored, None))
        if self._undecodable:
            raise self._encoding_error()

    def _visit(self, file: File) -> Iterator[Item]:
        try:
            with closing(file):
                format_ = format_of(file)
                if format_ in (TAR, ZIP):
                    yield from self._members(file, format_)
                elif self._undecodable:  # the run has failed, and goes on to list all such files
                    deque(self._read(file, format_), maxlen=0)
                else:
                    yield from self._read(file, format_)
                    details = f" ({file.details})" if file.details else ""
                    file.report.formats[format_.title + details] += 1
        except EncodingError as error:
            self._undecodable[file.shown] = error
        except NotTextError as error:
            if not file.in_folder:
                raise
            file.report.skip(file.name, error.reason)
        except InputError:
            if not self._undecodable:
                raise

    def _members(self, archive: File, format_: Format) -> Iterator[Item]:
        require(
            archive.depth < DEEPEST_ARCHIVE,
            f"{archive.shown}: archives are nested more than {DEEPEST_ARCHIVE} deep. Unpack them.",
        )
        for path, stored in module_of(format_).members(archive):
            parts = [part for part in printable(path).split("/") if part not in ("", ".", "..")]
            name = "/".join([archive.name, *parts])
            if stored is None or any(map(is_hidden, parts)):
                archive.report.skip(name)
            else:
                yield from self._visit(File(self._job, archive.source, name, stored, archive))

    def _encoding_error(self) -> InputError:
        names, first = list(self._undecodable), next(iter(self._undecodable.values()))
        if len(names) == 1 and len(self._sources) == 1 and not self._job.report.formats:
            return first
        listed = " ".join(map(quoted, names[:_MOST_LISTED]))
        if len(names) > _MOST_LISTED:
            listed += f" and {len(names) - _MOST_LISTED:,} more"
        return EncodingError(
            f"{first}\nNot {self._job.reading.encoding.upper()} "
            f"({counted(len(names), 'file')}): {listed}\n"
            "If the other files have another encoding, move these to a folder of their own, "
            "count the two parts, and join them:\n"
            "  ngramprob count OTHERS -o a.ngp\n"
            "  ngramprob count THESE --encoding cp1252 -o b.ngp\n"
            "  ngramprob merge a.ngp b.ngp"
        )

"""Names of files and folders in; the files to read out."""

import os
import re
import stat
from collections.abc import Iterable, Iterator
from typing import NamedTuple

from ngramprob.core.errors import InputError
from ngramprob.core.files import Path
from ngramprob.core.shell import quoted
from ngramprob.reading.report import Report

STDIN = "-"
COMPRESSION_SUFFIXES = (".gz", ".bz2", ".xz", ".zst")
DEEPEST_FOLDER = 100

# Dot files, editors' copies, and what macOS, Windows, Spark and Arrow put beside the data.
_HIDDEN = re.compile(
    r"\..*|~\$.*|.*~|__MACOSX|[Dd]esktop\.ini|Thumbs\.db|_SUCCESS|_(?:common_)?metadata", re.DOTALL
)
_SUFFIXES = re.compile(r"\.(?<=..)(?:\w+\.(?:gz|bz2|xz|zst)|\w+)$", re.IGNORECASE)


class Source(NamedTuple):
    path: str
    size: int | None
    """In bytes; None for a pipe."""
    in_folder: bool = False

    @property
    def name(self) -> str:
        """The path as text."""
        return printable(self.path)


def printable(path: str) -> str:
    """A path as text that can be printed and saved, whatever its bytes are."""
    return os.fsencode(path).decode(errors="backslashreplace")


def display_name(name: str) -> str:
    return "standard input" if name == STDIN else name


def is_hidden(name: str) -> bool:
    return _HIDDEN.fullmatch(name) is not None


def find_sources(paths: Path | Iterable[Path], report: Report) -> list[Source]:
    """The files to read, each once. `report` is told of those that are passed over."""
    found: dict[object, Source] = {}
    spellings: dict[str, str] = {}  # the first of each folder, so that it has one label
    for given in [paths] if isinstance(paths, str | os.PathLike) else paths:
        path = os.fspath(given)
        if path == STDIN:
            found.setdefault(path, Source(path, None))
            continue
        try:
            status = os.stat(path)
            path = _shortest(path)
            in_folder = stat.S_ISDIR(status.st_mode)
            folder, name = (path, "") if in_folder else os.path.split(path)
            folder = spellings.setdefault(os.path.realpath(folder), folder or os.curdir)
            path = _shortest(os.path.join(folder, name))
            files = _walk(path, set(), report) if in_folder else [(path, status)]
            for file, status in files:
                # Some network and cloud drives number every file 0.
                identity = (status.st_dev, status.st_ino or os.path.realpath(file))
                found.setdefault(identity, Source(file, status.st_size or None, in_folder))
        except OSError as error:
            raise unreadable(error.filename or path, error) from None
    return list(found.values())


def is_same_file(one: Path, other: Path) -> bool:
    """By their real paths, since some network drives number no file."""
    return os.path.normcase(os.path.realpath(one)) == os.path.normcase(os.path.realpath(other))


def _shortest(path: str) -> str:
    """`a/./b/../c` as `a/c`, unless `b` is a link."""
    short = os.path.normpath(path)
    is_same = os.pardir not in path or os.path.realpath(short) == os.path.realpath(path)
    return short if is_same else path


def _walk(
    folder: str, seen: set[str], report: Report, depth: int = 0
) -> Iterator[tuple[str, os.stat_result]]:
    """The regular files below a folder, in sorted order."""
    real = os.path.realpath(folder)
    if real in seen:
        report.skip(printable(folder), "a link to a folder that is read already")
        return
    if depth > DEEPEST_FOLDER:
        report.skip(printable(folder), f"more than {DEEPEST_FOLDER} folders deep")
        return
    seen.add(real)
    for name in sorted(os.listdir(folder)):
        path = name if folder == os.curdir else os.path.join(folder, name)
        try:
            status = None if is_hidden(name) else os.stat(path)
        except PermissionError:
            raise
        except OSError as error:  # a link to nothing or to itself, or too long a path
            report.skip(printable(path), str(error.strerror).lower())
            continue
        if status and stat.S_ISDIR(status.st_mode):
            yield from _walk(path, seen, report, depth + 1)
        elif status and stat.S_ISREG(status.st_mode):
            yield path, status
        else:
            report.skip(printable(path))


def unreadable(path: str, error: Exception) -> InputError:
    message = f"Cannot read {path}: {getattr(error, 'strerror', None) or error}".rstrip(".") + "."
    if isinstance(error, FileNotFoundError):
        message += _suggestion(path)
    return InputError(message)


def _suggestion(path: str) -> str:
    """The shell cuts an unquoted name at & or a space; offer the name that it began."""
    folder, start = os.path.split(path)
    if not start or not os.path.isdir(folder or os.curdir):
        return ""
    names = [name for name in os.listdir(folder or os.curdir) if name.startswith(start)]
    cut_names = sorted(name for name in names if name.startswith(tuple("&;( |"), len(start)))
    if not cut_names:
        return ""
    offered = " or ".join(quoted(os.path.join(folder, name)) for name in cut_names[:5])
    return f" Did you mean {offered}? Keep the quotes."


def suffix_of(name: str) -> str:
    """The suffix that tells a file's format: `.csv` for `a.CSV.gz`."""
    stem, dot, suffix = os.path.basename(name).lower().rpartition(".")
    if dot + suffix in COMPRESSION_SUFFIXES:
        _, dot, suffix = stem.rpartition(".")
    return dot + suffix if dot else ""


def stem_of(name: str) -> str:
    """A file's name without its folder and suffixes: `a` for `books/a.txt.gz`."""
    return _SUFFIXES.sub("", os.path.basename(name), count=1)

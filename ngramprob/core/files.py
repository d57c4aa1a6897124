"""Writing files whole or not at all, and never over the wrong thing."""

import os
import stat
import sys
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager, suppress
from typing import BinaryIO

from ngramprob.core.errors import InputError

type Path = str | os.PathLike[str]

PUBLIC = 0o666
"""The permissions of a new file, before the umask takes some away."""
_OWNER = 0o600


def refuse_overwrite(
    path: Path, kind: str, is_kind: Callable[[Path], bool], inputs: Iterable[Path] = ()
) -> None:
    """Raise unless `path` is new, empty, or an earlier output of the same kind."""
    if not os.path.exists(path):
        return
    status = os.stat(path)
    if not stat.S_ISREG(status.st_mode):
        raise InputError(f"{path} is not a regular file. Give -o the name of a file.")
    if any(os.path.exists(source) and _is_same(source, path) for source in inputs):
        raise InputError(f"{path} is also an input. Give -o another name.")
    if status.st_size and not is_kind(path):
        raise InputError(f"{path} exists and is not {kind}. Remove it, or give -o another name.")


def _is_same(one: Path, other: Path) -> bool:
    if os.stat(one).st_ino == 0:  # some network drives number no file
        return os.path.normcase(os.path.realpath(one)) == os.path.normcase(os.path.realpath(other))
    return os.path.samefile(one, other)


def permissions_for(sources: Iterable[Path | int]) -> int:
    """The most that a file may allow if it holds the text of these paths or descriptors."""
    allowed = PUBLIC
    for source in sources:
        with suppress(OSError):  # whoever reads it will report that
            mode = os.stat(source).st_mode
            if stat.S_ISREG(mode):
                allowed &= _with_writing(mode)
    return allowed | _OWNER


def _with_writing(mode: int) -> int:
    """Only reading is held back: who may read a source may be allowed to write the output."""
    readers = mode & 0o444
    return readers | readers >> 1


@contextmanager
def write_errors(place: Path) -> Iterator[None]:
    """Report a full disk or a read-only folder in one line."""
    try:
        yield
    except OSError as error:
        raise InputError(f"Cannot write {place}: {error.strerror or error}.") from None


@contextmanager
def staged(path: Path, permissions: int = PUBLIC) -> Iterator[str]:
    """The name of an empty file that takes the place of `path` if the block succeeds.

    It allows no more than `permissions`, nor more than the file that it replaces.
    """
    target = os.path.realpath(path)
    temporary = _hidden_beside(target)
    with write_errors(path):
        try:
            if os.path.exists(target):
                kept = stat.S_IMODE(os.stat(target).st_mode) & permissions
                os.close(os.open(temporary, os.O_CREAT | os.O_EXCL, _OWNER))
                yield temporary
                os.chmod(temporary, kept)
            else:
                os.close(os.open(temporary, os.O_CREAT | os.O_EXCL, permissions))
                yield temporary
            _replace(temporary, target)
        finally:
            with suppress(OSError):
                os.remove(temporary)


@contextmanager
def replacing(path: Path) -> Iterator[BinaryIO]:
    """A new file that takes the place of `path` only once it is complete."""
    with staged(path) as temporary, open(temporary, "wb") as file:
        yield file


def _hidden_beside(path: str) -> str:
    return os.path.join(os.path.dirname(path), f".ngramprob-{os.urandom(6).hex()}.tmp")


def _replace(new: str, target: str) -> None:
    try:
        os.replace(new, target)
    except PermissionError:
        if sys.platform != "win32":
            raise
        # Windows replaces no file that is mapped, but it moves one that `open_movable` opened.
        old = _hidden_beside(target)
        os.rename(target, old)
        try:
            os.rename(new, target)
        except OSError:
            os.rename(old, target)
            raise
        with suppress(OSError):  # it goes once its last reader has closed it
            os.close(os.open(old, os.O_RDONLY | os.O_TEMPORARY))


def open_movable(path: Path) -> BinaryIO:
    """Open a file for reading so that it can still be renamed or replaced, as on POSIX."""
    if sys.platform != "win32":
        return open(path, "rb")
    import ctypes
    import msvcrt

    read, share_all, existing = 0x80000000, 7, 3
    create = ctypes.WinDLL("kernel32", use_last_error=True).CreateFileW
    create.restype = ctypes.c_ssize_t
    handle = create(os.fspath(path), ctypes.c_uint(read), share_all, None, existing, 0, None)
    if handle == -1:
        raise ctypes.WinError(ctypes.get_last_error())
    return open(msvcrt.open_osfhandle(handle, os.O_RDONLY), "rb")

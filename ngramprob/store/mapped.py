"""A model's path in; its bytes out, mapped, and known to be the ones that were written.

A small file is verified each time. A large one is verified when it is first seen, and a note in
the user's cache then vouches for it for as long as its identity, size and times stay the same.
"""

import mmap
import os
import time
from collections.abc import Callable
from contextlib import suppress
from typing import BinaryIO

from ngramprob.core.files import Path, open_movable, staged
from ngramprob.store.container import Container, damaged

_ALWAYS_VERIFIED = 32 << 20  # up to this size, checking every byte takes a few milliseconds
_TICK = 0.02  # seconds: two changes that lie closer together may leave the same times
_MOMENT = 1e-4  # seconds: less than it takes to write into a model


class MappedFile(Container):
    """Get one from `open_file` or `write_file`."""

    def __init__(self, path: Path, name: str) -> None:
        self.status = os.stat(path)
        with open_movable(path) as file:
            self._map = mmap.mmap(file.fileno(), 0, access=mmap.ACCESS_READ)
        self._next_look = 0.0
        self.path = os.path.realpath(name)
        super().__init__(memoryview(self._map), name)

    def require_unchanged(self) -> None:
        """Replacing a file leaves its mapping alone, but writing into it does not.

        Calls in a tight loop share one look at the file, which would take a third of their time.
        """
        if time.perf_counter() < self._next_look:
            return
        try:
            status = os.stat(self.path)
        except OSError:
            return
        if status.st_ino == self.status.st_ino and _identity(status) != _identity(self.status):
            self.verify()
            self.status = status
        self._next_look = time.perf_counter() + _MOMENT

    def is_in_place(self) -> bool:
        """Whether its path still leads to this file."""
        with suppress(OSError):
            return os.path.samestat(os.stat(self.path), self.status)
        return False

    def verify(self) -> None:
        if self._map.size() != len(self.data):  # reading past its end would kill the process
            raise damaged(self.name)
        super().verify()

    def is_vouched_for(self) -> bool:
        with suppress(OSError), open(self._note_path(), "rb") as note:
            return note.read() == self._note()
        return False

    def vouch(self) -> None:
        """Where no note can be kept, the file is verified each time."""
        with suppress(OSError):
            os.makedirs(os.path.dirname(self._note_path()), exist_ok=True)
            with open(self._note_path(), "wb") as note:
                note.write(self._note())

    def _note(self) -> bytes:
        return f"{_identity(self.status)} {self.checksum}".encode()

    def _note_path(self) -> str:
        import xxhash

        named = os.environ.get("XDG_CACHE_HOME") or os.environ.get("LOCALAPPDATA")
        name = xxhash.xxh3_128_hexdigest(os.fsencode(self.path))
        return os.path.join(named or os.path.expanduser("~/.cache"), "ngramprob", "verified", name)


def _identity(status: os.stat_result) -> tuple[int, ...]:
    return status.st_dev, status.st_ino, status.st_size, status.st_mtime_ns, status.st_ctime_ns


def open_file(path: Path) -> MappedFile:
    file = MappedFile(path, os.fspath(path))
    if len(file.data) <= _ALWAYS_VERIFIED:
        file.verify()
    elif not file.is_vouched_for():
        time.sleep(_TICK)
        file.verify()
        file.vouch()
    return file


def write_file(path: Path, permissions: int, write: Callable[[BinaryIO], object]) -> MappedFile:
    """Write a model, which appears whole or not at all, and only once it is on the disk."""
    with staged(path, permissions) as temporary:
        with open(temporary, "r+b") as output:
            write(output)
            output.flush()
            os.fsync(output.fileno())
        # Mapped before the rename, this is our model even if another count then replaces it.
        file = MappedFile(temporary, os.fspath(path))
    status = os.stat(path)
    if status.st_ino == file.status.st_ino:
        file.status = status
        if len(file.data) > _ALWAYS_VERIFIED:
            file.vouch()
            time.sleep(_TICK)
    return file

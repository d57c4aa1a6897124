"""Where arrays wait between stages: in memory while there is room, then in a scratch folder."""

import io
import os
import shutil
import tempfile
import weakref
from collections.abc import Iterable, Iterator
from contextlib import contextmanager, suppress
from itertools import accumulate, pairwise
from typing import Any, NamedTuple

import numpy as np

from ngramprob.core.arrays import Array
from ngramprob.core.files import write_errors


class OnDisk(NamedTuple):
    """An array in a file: small enough to send between machines in its place."""

    path: str
    dtype: np.dtype[Any]
    shape: tuple[int, ...]
    offset: int = 0


type Stored = Array | OnDisk


def load(stored: Stored) -> Array:
    return joined([stored]) if isinstance(stored, OnDisk) else stored


def joined(parts: list[Stored]) -> Array:
    """Arrays of one kind end to end, each read straight into its place."""
    bounds = list(accumulate((part.shape[0] for part in parts), initial=0))
    whole = np.empty((bounds[-1], *parts[0].shape[1:]), parts[0].dtype)
    for part, (start, stop) in zip(parts, pairwise(bounds), strict=True):
        if not isinstance(part, OnDisk):
            whole[start:stop] = part
            continue
        with io.BufferedReader(io.FileIO(part.path)) as file:
            file.seek(part.offset)
            if file.readinto(place := whole[start:stop].data) != place.nbytes:
                raise OSError(f"the scratch file {part.path} was cut short")
    return whole


def mapped(stored: Stored) -> Array:
    """Like `load`, for a table of which only some entries will be read."""
    if not isinstance(stored, OnDisk):
        return stored
    return np.asarray(np.memmap(stored.path, stored.dtype, "r", stored.offset, stored.shape))


def discard(stored: Stored) -> None:
    if isinstance(stored, OnDisk):
        os.remove(stored.path)


def consume(stored: Stored) -> Array:
    array = load(stored)
    discard(stored)
    return array


def consume_all(pieces: list[Stored]) -> Iterator[Array]:
    """Empty a list from its front."""
    while pieces:
        yield consume(pieces.pop(0))


class Parts(NamedTuple):
    """An array cut at `bounds`. In memory the parts are apart, so that each is freed once taken."""

    held: dict[int, Array] | OnDisk
    bounds: Array

    def take(self, index: int) -> Stored | None:
        start, stop = self.bounds[index : index + 2].tolist()
        if start == stop:
            return None
        if isinstance(self.held, dict):
            return self.held.pop(index)
        path, dtype, (_, width), _ = self.held
        return OnDisk(path, dtype, (stop - start, width), start * width * dtype.itemsize)

    def discard(self) -> None:
        if isinstance(self.held, OnDisk):
            discard(self.held)


class Scratch:
    def __init__(self, folder: str, room: int) -> None:
        self.folder = folder
        self._room = room

    def keep(self, array: Array) -> Stored:
        return self._hold(array) if array.nbytes <= self._room else self._spill(array)

    def keep_parts(self, rows: Array, bounds: Array) -> Parts:
        if rows.nbytes > self._room:
            return Parts(self._spill(rows), bounds)
        spans = enumerate(pairwise(bounds.tolist()))
        held = {
            i: self._hold(rows[start:stop].copy()) for i, (start, stop) in spans if start < stop
        }
        return Parts(held, bounds)

    def keep_mapped(self, pieces: Iterable[Array], dtype: np.dtype[Any], most: int) -> Array:
        """Pieces of up to `most` items in all, end to end, as a table to be read at random.

        It takes up room even if it lies in a file, since all of it will be in use.
        """
        if most * dtype.itemsize <= self._room:
            return self._hold(np.concatenate(list(pieces)))
        path = self._write(pieces)
        return self._hold(mapped(OnDisk(path, dtype, (os.path.getsize(path) // dtype.itemsize,))))

    def _hold(self, array: Array) -> Array:
        self._add_room(-array.nbytes)
        weakref.finalize(array, self._add_room, array.nbytes)
        return array

    def _add_room(self, size: int) -> None:
        self._room += size

    def _spill(self, array: Array) -> OnDisk:
        return OnDisk(self._write([array]), array.dtype, array.shape)

    def _write(self, pieces: Iterable[Array]) -> str:
        path = os.path.join(self.folder, os.urandom(12).hex())
        with (
            write_errors(f"scratch files in {os.path.dirname(self.folder)}"),
            open(path, "xb") as file,
        ):
            for piece in pieces:
                file.write(np.ascontiguousarray(piece).reshape(-1).view(np.uint8).data)
        return path


@contextmanager
def scratch_in(parent: str, room: int) -> Iterator[Scratch]:
    with write_errors(f"scratch files in {parent}"):
        folder = tempfile.mkdtemp(prefix=".ngramprob-", dir=parent)
    try:
        yield Scratch(os.path.abspath(folder), room)
    finally:
        # Tasks that are still running cannot add files to a folder that has moved.
        with suppress(OSError):
            os.rename(folder, f"{folder}.done")
            folder = f"{folder}.done"
        shutil.rmtree(folder, ignore_errors=True)

"""Named arrays and a JSON manifest in one file, in the safetensors layout.

Room is kept for the header, so that arrays can be written as they are made and the header last.
"""

import json
import math
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from typing import Any, BinaryIO

import numpy as np

from ngramprob.core.arrays import Array
from ngramprob.core.errors import ModelError
from ngramprob.core.files import Path

FORMAT_VERSION = 2
HEADER_SIZE = 16384
"""A header that does not fit takes a multiple of this."""
_OPENING = b'{"__metadata__":{"format":"ngramprob"'
SIGNATURE = (HEADER_SIZE - 8).to_bytes(8, "little") + _OPENING

_CHECKSUM_SIZE = 8
_DTYPES = {"U8": "u1", "U16": "<u2", "U32": "<u4", "I64": "<i8", "F32": "<f4"}
_DTYPE_NAMES = {np.dtype(code): name for name, code in _DTYPES.items()}


def begins_a_model(start: bytes) -> bool:
    return start.startswith(_OPENING, 8)


def is_model(path: Path) -> bool:
    with open(path, "rb") as file:
        return begins_a_model(file.read(len(SIGNATURE)))


def damaged(name: str) -> ModelError:
    return ModelError(f"{name} is damaged or truncated. Count the text again.")


class Writer:
    """Writes arrays one after another to a file that can also be read. Call `finish` last."""

    def __init__(self, file: BinaryIO) -> None:
        import xxhash

        self._file = file
        self._hash = xxhash.xxh3_64()
        self._size = 0
        self._header: dict[str, Any] = {
            "__metadata__": {"format": "ngramprob", "version": str(FORMAT_VERSION)}
        }
        file.write(SIGNATURE.ljust(HEADER_SIZE))

    def add(self, name: str, array: Array) -> None:
        with self.appending(name, array.dtype, array.shape[1:]) as append:
            append(array)

    def add_all(self, arrays: dict[str, Array]) -> None:
        for name, array in arrays.items():
            self.add(name, array)

    @contextmanager
    def appending(
        self, name: str, dtype: np.dtype[Any], row: tuple[int, ...] = ()
    ) -> Iterator[Callable[[Array], None]]:
        """Write one array piece by piece, in rows of the shape `row`."""
        if padding := -self._size % dtype.itemsize:
            # The layout allows no holes, so the padding that aligns an array is an array too.
            self.add(f"padding.{name}", np.zeros(padding, np.uint8))

        def append(piece: Array) -> None:
            data = np.ascontiguousarray(piece, dtype).reshape(-1).view(np.uint8).data
            self._file.write(data)
            self._hash.update(data)
            self._size += len(data)

        start = self._size
        yield append
        length = (self._size - start) // (dtype.itemsize * math.prod(row))
        self._describe(name, dtype, [length, *row], start, self._size)

    def finish(self, manifest: dict[str, Any]) -> str:
        """Write the manifest, then a checksum of everything, then the header. Returns the sum."""
        self.add("manifest", np.frombuffer(json.dumps(manifest, sort_keys=True).encode(), np.uint8))
        end = self._size + _CHECKSUM_SIZE
        self._describe("checksum", np.dtype(np.uint8), [_CHECKSUM_SIZE], self._size, end)
        entries = json.dumps(self._header, separators=(",", ":")).encode()
        room = math.ceil((8 + len(entries)) / HEADER_SIZE) * HEADER_SIZE
        header = ((room - 8).to_bytes(8, "little") + entries).ljust(room)
        self._hash.update(header)
        self._file.write(self._hash.digest())
        if room > HEADER_SIZE:
            self._move_arrays(end, room)
        self._file.seek(0)
        self._file.write(header)
        return self._hash.hexdigest()

    def _move_arrays(self, size: int, place: int) -> None:
        """Copy the bytes after the header to a later place, the last ones first."""
        for start in reversed(range(0, size, 1 << 24)):
            self._file.seek(HEADER_SIZE + start)
            piece = self._file.read(min(1 << 24, size - start))
            self._file.seek(place + start)
            self._file.write(piece)

    def _describe(
        self, name: str, dtype: np.dtype[Any], shape: list[int], start: int, stop: int
    ) -> None:
        entry = {"dtype": _DTYPE_NAMES[dtype], "shape": shape, "data_offsets": [start, stop]}
        self._header[name] = entry


class Container:
    """A model file's bytes, seen as its arrays and its manifest. Nothing is copied."""

    def __init__(self, data: memoryview, name: str) -> None:
        self.data, self.name = data, name
        self._start = 8 + int.from_bytes(data[:8], "little")
        try:
            header = json.loads(bytes(data[8 : min(self._start, 1 << 26)]))
            self.version = int(header.pop("__metadata__")["version"])
            if self.version > FORMAT_VERSION:
                raise ModelError(
                    f"{name} has format version {self.version}, and this ngramprob reads up to "
                    f"{FORMAT_VERSION}. Upgrade ngramprob, or count the text again."
                )
            self.arrays = {
                key: self._view(**entry)
                for key, entry in header.items()
                if not key.startswith("padding.")
            }
            self.manifest: dict[str, Any] = json.loads(self.arrays.pop("manifest").tobytes())
            self.checksum = self.arrays.pop("checksum").tobytes().hex()
        except ValueError, KeyError, TypeError, AttributeError, OverflowError:
            raise damaged(name) from None

    def _view(self, dtype: str, shape: list[int], data_offsets: list[int]) -> Array:
        start, _ = data_offsets
        array = np.frombuffer(self.data, _DTYPES[dtype], math.prod(shape), self._start + start)
        return array.reshape(shape)

    def require_unchanged(self) -> None:
        """Bytes in memory cannot be changed by another program."""

    def verify(self) -> None:
        """Raise if any byte differs from what was written."""
        import xxhash

        checksum = xxhash.xxh3_64(self.data[self._start : -_CHECKSUM_SIZE])
        checksum.update(self.data[: self._start])
        if not checksum.hexdigest() == self.data[-_CHECKSUM_SIZE:].hex() == self.checksum:
            raise damaged(self.name)

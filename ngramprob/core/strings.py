"""Moving strings between Python, NumPy and Arrow without a Python call for each."""

from collections.abc import Callable, Sequence
from typing import Any

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from ngramprob.core.arrays import Array

type Strings = Any  # a pyarrow.LargeStringArray

# `pa.array`, `pa.scalar` and `to_numpy` import pandas where it is installed, which takes longer
# than counting a novel. The functions here go through buffers instead.


def cut(data: Array | bytes, bounds: Array) -> Strings:
    """View UTF-8 bytes as the strings between consecutive bounds. Copies no text."""
    offsets = pa.py_buffer(np.ascontiguousarray(bounds, np.int64))
    return pa.LargeStringArray.from_buffers(len(bounds) - 1, offsets, pa.py_buffer(data))


def with_gaps(data: Array, starts: Array, sizes: Array) -> Any:
    """View stretches of bytes, in order, as entries 0, 2, 4, …, with a null for each gap."""
    edges = np.empty(2 * len(starts) + 1, np.int64)
    edges[:-1:2], edges[1::2], edges[-1] = starts, starts + sizes, len(data)
    is_valid = bytes([0b01010101]) * (len(starts) // 4 + 1)
    buffers = (is_valid, edges, data)
    return pa.Array.from_buffers(pa.large_binary(), len(edges) - 1, [*map(pa.py_buffer, buffers)])


def uncut(strings: Strings) -> tuple[Array, Array]:
    """The bytes of some strings and their bounds: the inverse of `cut`."""
    _, offsets, data = strings.buffers()
    bounds = np.frombuffer(offsets, np.int64, len(strings) + 1, strings.offset * 8)
    return np.frombuffer(data or b"", np.uint8)[bounds[0] : bounds[-1]], bounds - bounds[0]


def lengths(strings: Strings) -> Array:
    return np.diff(uncut(strings)[1])


def from_lines(text: bytes | Array) -> Strings:
    """The lines of a text in which every line ends in a newline."""
    data = np.frombuffer(text, np.uint8)
    is_newline = data == ord("\n")
    stops = np.flatnonzero(is_newline)
    return cut(data[~is_newline], np.append(0, stops - np.arange(len(stops))))


def to_lines(strings: Strings) -> Array:
    """The bytes of some strings, each followed by a newline."""
    return uncut(join(strings, "\n"))[0]


def from_list(words: Sequence[str]) -> Strings:
    """Words, none of which holds a newline."""
    return from_lines("\n".join([*words, ""]).encode())


def constant(text: str) -> Any:
    data = text.encode()
    return cut(data, np.array([0, len(data)]))[0]


def join(*parts: Strings | str, separator: str = "") -> Strings:
    """Concatenate row by row."""
    columns = [constant(part) if isinstance(part, str) else part for part in parts]
    return pc.binary_join_element_wise(*columns, constant(separator))


def to_arrow(numbers: Array) -> Any:
    buffers = [None, pa.py_buffer(np.ascontiguousarray(numbers))]
    return pa.Array.from_buffers(pa.from_numpy_dtype(numbers.dtype), len(numbers), buffers)


def to_numpy(values: Any) -> Array:
    """An Arrow array of numbers or booleans, none of them null."""
    if values.type == pa.bool_():
        return to_numpy(values.cast(pa.uint8())).view(bool)
    return np.from_dlpack(values)


def concatenate(arrays: list[Strings]) -> Strings:
    return pa.concat_arrays(arrays)


def take(strings: Strings, indices: Array) -> Strings:
    return strings.take(to_arrow(indices))


def intern(strings: Strings) -> tuple[Strings, Array]:
    """The distinct strings in order of first occurrence, and each string's index among them."""
    encoded = strings.dictionary_encode()
    return encoded.dictionary, to_numpy(encoded.indices)


def indices_in(strings: Strings, listed: Strings) -> Array:
    """The index of each string's first occurrence in a list, or -1."""
    return to_numpy(pc.index_in(strings, listed).fill_null(to_arrow(np.array([-1], np.int32))[0]))


def transform(strings: Strings, change: Callable[[str], str]) -> Strings:
    """Apply a function of text, which must leave newlines alone, to all strings in one call."""
    return from_lines(change(str(to_lines(strings).data, "utf-8")).encode())

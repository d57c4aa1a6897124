"""`TextLines`: the lines of some text, which become strings only if they are asked for."""

from collections.abc import Iterator, Sequence
from typing import overload

import numpy as np

from ngramprob.core.cells import Cells
from ngramprob.reading.decoding import with_newlines


class TextLines(Sequence[str]):
    """Scoring takes their `cells` and makes no string, which saves a quarter of `score`."""

    def __init__(self, written: bytes) -> None:
        """The last line of the UTF-8 may lack its end."""
        text = with_newlines(written)
        data = np.frombuffer(text if text.endswith(b"\n") else text + b"\n", np.uint8)
        self.cells = Cells.ended_at(data, np.flatnonzero(data == ord("\n")))

    def __len__(self) -> int:
        return len(self.cells)

    def __iter__(self) -> Iterator[str]:
        return iter(self.cells.tolist())

    @overload
    def __getitem__(self, index: int) -> str: ...
    @overload
    def __getitem__(self, index: slice) -> list[str]: ...
    def __getitem__(self, index: int | slice) -> str | list[str]:
        if isinstance(index, slice):
            return self.cells[index].tolist()
        return self.cells[np.array([index])].tolist()[0]

    def __repr__(self) -> str:
        return repr(list(self))


def with_their_ends(written: bytes) -> Cells:
    """The same lines as `TextLines` has, each with the LF, CRLF or CR that ends it."""
    data = np.frombuffer(written, np.uint8)
    is_last = data == ord("\n")
    is_last[:-1] |= (data[:-1] == ord("\r")) & ~is_last[1:]
    is_last[-1] = True
    bounds = np.append(0, np.flatnonzero(is_last) + 1)
    return Cells(data, bounds[:-1], np.diff(bounds))

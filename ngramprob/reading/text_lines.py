"""`TextLines`: the lines of some text, which become strings only if they are asked for."""

from collections.abc import Iterable, Iterator, Sequence
from typing import overload

import numpy as np

from ngramprob.core.cells import Cells
from ngramprob.reading.decoding import with_newlines


class TextLines(Sequence[str]):
    """Scoring takes their `cells` and makes no string, which saves a quarter of `score`."""

    def __init__(self, pieces: Iterable[str]) -> None:
        """Each piece is whole lines. The last line may lack its end."""
        encoded = [with_newlines(piece).encode(errors="replace") for piece in pieces]
        end = b"" if encoded[-1].endswith(b"\n") else b"\n"
        data = np.frombuffer(b"".join([*encoded, end]), np.uint8)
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

"""Shapes in; what the text rules make of each out, as arrays. The rules see each shape once."""

import threading
from functools import lru_cache
from typing import NamedTuple

import numpy as np

from ngramprob.core import strings
from ngramprob.core.arrays import Array, bounds_of, slabs
from ngramprob.core.settings import GAP, Settings
from ngramprob.core.strings import Strings
from ngramprob.tokens.tokenizers import Chunk, tokenize_cleaned

_REMEMBERED = 100_000  # shapes


class Templates(NamedTuple):
    """For `chars`, each shape's tokens are followed by a gap, to be used where a space follows."""

    shapes: Strings
    lines: Strings
    """Each shape's tokens, each with a newline after it."""
    sizes: Array
    flags: Array
    breaks: Array
    """For each token of each shape in turn, whether prose has a sentence end after it."""


class TemplateStore:
    """Get one from `template_store`.

    It keeps the shapes of recent blocks, which saves a tenth of counting 20 MB of manuals.
    """

    def __init__(self, settings: Settings) -> None:
        self._settings, self._lock = settings, threading.Lock()
        self._known = self._none = self._templates(strings.from_list([]), [])

    def of(self, shapes: Strings) -> tuple[Templates, Array]:
        """Templates that include these shapes', and the row of each."""
        distinct, indices = strings.intern(shapes)
        with self._lock:  # one thread at a time: the rules are Python
            known = self._known if len(self._known.shapes) < _REMEMBERED else self._none
            together, rows = strings.intern(strings.concatenate([known.shapes, distinct]))
            new, parts = together[len(known.shapes) :], [known]
            for part in slabs(len(new), 1 << 14):
                chunks = tokenize_cleaned(new[part].to_pylist(), self._settings)
                parts.append(self._templates(new[part], chunks))
            self._known = _joined(parts)
            return self._known, rows[len(known.shapes) :].take(indices)

    def _templates(self, shapes: Strings, chunks: list[Chunk]) -> Templates:
        ending = [GAP, ""] if self._settings.tokenizer == "chars" else [""]
        sizes = np.array([len(chunk.tokens) for chunk in chunks], np.int32) + (len(ending) - 1)
        firsts = bounds_of(sizes)
        breaks = np.zeros(firsts[-1], bool)
        breaks[[firsts[i] + at for i, chunk in enumerate(chunks) for at in chunk.breaks]] = True
        text = "".join(["\n".join(chunk.tokens + ending) for chunk in chunks]).encode()
        line_starts = np.append(0, np.flatnonzero(np.frombuffer(text, np.uint8) == ord("\n")) + 1)
        flags = np.array([chunk.flags for chunk in chunks], np.uint32)
        return Templates(shapes, strings.cut(text, line_starts.take(firsts)), sizes, flags, breaks)


def _joined(parts: list[Templates]) -> Templates:
    shapes, lines, *arrays = map(list, zip(*parts, strict=True))
    return Templates(
        strings.concatenate(shapes), strings.concatenate(lines), *map(np.concatenate, arrays)
    )


@lru_cache(maxsize=1)
def template_store(settings: Settings) -> TemplateStore:
    return TemplateStore(settings)

"""A back-off table or a Kneser-Ney model in; the bytes of an ARPA file out, slab by slab."""

from collections.abc import Callable, Iterator
from functools import cache, partial

import numpy as np
import pyarrow.compute as pc

from ngramprob.core import strings
from ngramprob.core.arrays import Array, slabs
from ngramprob.core.cells import Cells
from ngramprob.core.parallel import map_on_threads
from ngramprob.core.strings import Strings
from ngramprob.lm.backoff import LOG10_OF_ZERO, Backoff
from ngramprob.lm.cutoffs import Pruned
from ngramprob.lm.language_model import LanguageModel
from ngramprob.lm.linked import nodes_in
from ngramprob.lm.tables import backoff_log10, stored_log10

_SLAB = 1 << 17


def arpa_bytes(model: Backoff | Pruned) -> Iterator[bytes | Array]:
    # A NUL would end the word for a reader written in C.
    bare = pc.replace_substring(model.vocabulary.strings, "\0", "␀")
    words = cache(lambda separator: strings.join(bare, separator))
    orders = range(1, model.order + 1)
    yield b"\\data\\\n"
    for k in orders:
        size = sum(len(_stored(model, k, part)) for part in slabs(model.trie.sizes[k], _SLAB))
        yield f"ngram {k}={size}\n".encode()
    for k in orders:
        yield f"\n\\{k}-grams:\n".encode()
        parts = slabs(model.trie.sizes[k], _SLAB)
        yield from map_on_threads(partial(_lines, model, words, k), parts)
    yield b"\n\\end\\\n"


def _stored(model: LanguageModel, k: int, part: slice) -> Array:
    nodes = nodes_in(part)
    return np.asarray(nodes[model.is_stored(k, nodes)])


def _lines(model: LanguageModel, words: Callable[[str], Strings], k: int, part: slice) -> Array:
    nodes = _stored(model, k, part)
    # Joining costs by the column, so each field comes with the separator after it.
    separators = [*" " * (k - 1), "\t" if k < model.order else "\n"]
    columns = [_numbers(stored_log10(model, k, nodes), "\t")]
    columns += map(strings.take, map(words, separators), model.trie.ngrams(k, nodes).T, strict=True)
    if k < model.order:
        columns.append(_numbers(backoff_log10(model, k, nodes), "\n"))
    return strings.uncut(strings.join(*columns))[0]


def _numbers(log10: Array, separator: str) -> Strings:
    """As text, with the separator after each."""
    cells = Cells.of_numbers(np.where(np.isneginf(log10), LOG10_OF_ZERO, log10))
    data = cells.data.copy()
    data[cells.starts + cells.sizes] = ord(separator)
    return strings.cut(data, np.append(cells.starts, len(data)))

"""Another text and the corpus in; the other's longest stretches that the corpus has, out.

One pass finds the corpus's windows that the other text has. Both are then written as *pieces*,
which are runs of windows that always go together, and only those few are matched one by one.
"""

from collections.abc import Iterator
from typing import NamedTuple

import numpy as np

from ngramprob.analysis.overlap.automaton import Automaton
from ngramprob.building.resources import Resources
from ngramprob.building.scratch import Scratch, Stored, consume_all
from ngramprob.core.arrays import Array, bounds_of, ranges, run_lengths
from ngramprob.corpus.running import Running
from ngramprob.corpus.windows import WindowIndex

_HELD = 16 << 20  # bytes of what the pass finds; the rest waits on disk
_APART = -1  # a symbol between two pieces that are not neighbours


class Stretches(NamedTuple):
    """Those of n tokens or more that cannot grow at either end, in the other text's order."""

    starts: Array
    sizes: Array
    kinds: Array
    """Equal for equal stretches."""
    counts: Array
    """How often the corpus has each."""
    matches: Array
    """The first place at which it does."""


class _Runs(NamedTuple):
    """Run i has the windows named `names[i]`, `names[i] + 1`, … at `places[i]` and on."""

    places: Array
    names: Array
    sizes: Array

    @classmethod
    def of(cls, places: Array, names: Array) -> "_Runs":
        is_new = np.ones(len(places), bool)
        is_new[1:] = (np.diff(places) != 1) | (np.diff(names) != 1)
        heads = np.flatnonzero(is_new)
        return cls(places[heads], names[heads], run_lengths(heads, len(places)))

    def cut_at(self, cuts: Array) -> "_Runs":
        """Cut before each of some sorted names, among which are those at the runs' edges."""
        firsts = cuts.searchsorted(self.names)
        counts = cuts.searchsorted(self.names + self.sizes) - firsts
        indices = ranges(firsts, counts)
        names = cuts[indices]
        places = names + np.repeat(self.places - self.names, counts)
        return _Runs(places, names, cuts[indices + 1] - names)

    def follow(self, stop: int) -> Array:
        """Whether each starts where the one before it stops, which for the first is `stop`."""
        return np.asarray(self.places == np.append(stop, self.places + self.sizes)[:-1])


def shared_stretches(other: Running, corpus: Running, n: int, resources: Resources) -> Stretches:
    index = WindowIndex(np.concatenate(list(other.pieces())), n)
    own, scratch = _Runs.of(index.places, index.names), Scratch(resources.scratch.folder, _HELD)
    # By name: the windows that the corpus has, and those before which some run starts or stops.
    is_found, is_cut = np.zeros((2, len(index.codes) + 1), bool)
    is_cut[own.names] = is_cut[own.names + own.sizes] = True
    waiting: list[Stored] = []
    for runs in _found_runs(index, corpus, resources):
        is_found[ranges(runs.names, runs.sizes)] = True
        is_cut[runs.names] = is_cut[runs.names + runs.sizes] = True
        waiting.append(scratch.keep(np.array(runs)))

    cuts = np.flatnonzero(is_cut)
    pieces = own.cut_at(cuts)
    pieces = _Runs._make(column[is_found[pieces.names]] for column in pieces)
    gaps = np.flatnonzero(~pieces.follow(-1))
    automaton, stop = Automaton(np.insert(pieces.names, gaps, _APART)), -1
    for runs in (_Runs(*columns).cut_at(cuts) for columns in consume_all(waiting)):
        automaton.read(runs.names, runs.follow(stop), runs.places + runs.sizes)
        stop = runs.places[-1] + runs.sizes[-1]
    at_gaps = gaps + np.arange(len(gaps))
    lengths, kinds, counts, ends = (np.delete(column, at_gaps) for column in automaton.longest())

    # A stretch is left out if the one that ends at the next piece holds it.
    lasts = np.flatnonzero(np.append(lengths[1:], 0) <= lengths)
    firsts, before = lasts + 1 - lengths[lasts], bounds_of(pieces.sizes)
    windows = before[lasts + 1] - before[firsts]
    return Stretches(
        pieces.places[firsts], windows + n - 1, kinds[lasts], counts[lasts], ends[lasts] - windows
    )


def _found_runs(index: WindowIndex, corpus: Running, resources: Resources) -> Iterator[_Runs]:
    def find(task: tuple[int, Array]) -> _Runs:
        first, block = task
        places, names = index.find(block)
        return _Runs.of(first + places, names)

    for (first, _), runs in resources.workers.pairs(find, corpus.blocks(index.n)):
        resources.progress("scanning", first, corpus.text.tokens)
        if len(runs.places):
            yield runs

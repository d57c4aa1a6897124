"""Another text and the corpus in; the other's longest stretches that the corpus has, out.

One pass finds the corpus's windows that the other text has. Both are then written as *pieces*,
which are runs of windows that always go together, and only those few are matched one by one.
"""

from collections.abc import Iterator
from typing import NamedTuple

import numpy as np

from ngramprob.analysis.overlap.automaton import Automaton, Longest
from ngramprob.building.resources import Resources
from ngramprob.building.scratch import Scratch, Stored, consume_all
from ngramprob.core.arrays import Array, bounds_of, ranges
from ngramprob.corpus.running import Running
from ngramprob.corpus.windows import WindowIndex

_HELD = 16 << 20  # bytes of what the pass finds; the rest waits on disk
_APART = 0  # stands between pieces that are not neighbours. It names none: place 0 is a BREAK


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
    def of_windows(cls, places: Array, names: Array) -> _Runs:
        return cls(places, names, np.ones(len(places), np.int64)).joined()

    def joined(self) -> _Runs:
        """With each that goes on from the one before it, in place and in name, added to that."""
        is_new = ~self.follow(-1)
        is_new[1:] |= np.diff(self.names) != self.sizes[:-1]
        heads = np.flatnonzero(is_new)
        return _Runs(self.places[heads], self.names[heads], np.add.reduceat(self.sizes, heads))

    def cut_at(self, cuts: Array) -> _Runs:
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


def _in_pieces(
    other: Running, corpus: Running, n: int, resources: Resources
) -> tuple[_Runs, Iterator[_Runs]]:
    """What each text shares with the other, cut so that two pieces are equal or share no window."""
    index = WindowIndex(np.concatenate(list(other.parts())), n)
    own = _Runs.of_windows(index.places, index.names)
    # By name: the windows that the corpus has, and those before which some run starts or stops.
    is_found, is_cut = np.zeros((2, len(index.codes) + 1), bool)
    is_cut[own.names] = is_cut[own.names + own.sizes] = True
    scratch, waiting = Scratch(resources.scratch.folder, _HELD), list[Stored]()
    for runs in _found_runs(index, corpus, resources):
        is_found[ranges(runs.names, runs.sizes)] = True
        is_cut[runs.names] = is_cut[runs.names + runs.sizes] = True
        if len(runs.places):
            waiting.append(scratch.keep(np.array(runs)))
    cuts = np.flatnonzero(is_cut)
    own = own.cut_at(cuts)
    theirs = (_Runs(*columns).cut_at(cuts) for columns in consume_all(waiting))
    return _Runs._make(column[is_found[own.names]] for column in own), theirs


def _matched(pieces: _Runs, theirs: Iterator[_Runs]) -> Longest:
    gaps = np.flatnonzero(~pieces.follow(-1))
    automaton, stop = Automaton(np.insert(pieces.names, gaps, _APART)), -1
    for runs in theirs:
        automaton.read(runs.names, runs.follow(stop), runs.places + runs.sizes)
        stop = runs.places[-1] + runs.sizes[-1]
    at_gaps = gaps + np.arange(len(gaps))
    return Longest._make(np.delete(column, at_gaps) for column in automaton.longest())


def shared_stretches(other: Running, corpus: Running, n: int, resources: Resources) -> Stretches:
    pieces, theirs = _in_pieces(other, corpus, n, resources)
    lengths, kinds, counts, ends = _matched(pieces, theirs)
    # A stretch is left out if the one that ends at the next piece holds it.
    lasts = np.flatnonzero(np.append(lengths[1:], 0) <= lengths)
    firsts, before = lasts + 1 - lengths[lasts], bounds_of(pieces.sizes)
    windows = before[lasts + 1] - before[firsts]
    return Stretches(
        pieces.places[firsts], windows + n - 1, kinds[lasts], counts[lasts], ends[lasts] - windows
    )


def _found_runs(index: WindowIndex, corpus: Running, resources: Resources) -> Iterator[_Runs]:
    """The corpus's runs, some at a time. None is cut by a block's edge, which would cut pieces."""

    def find(task: tuple[int, Array]) -> _Runs:
        first, block = task
        places, names = index.find(block)
        return _Runs.of_windows(first + places, names)

    last = np.empty((3, 0), np.int64)  # it waits to see whether the next block goes on with it
    for (first, _), found in resources.workers.pairs(find, corpus.blocks(index.n)):
        resources.progress("scanning", first, corpus.text.tokens)
        runs = np.array(_Runs(*np.hstack([last, found])).joined())
        last = runs[:, -1:]
        yield _Runs(*runs[:, :-1])
    yield _Runs(*last)

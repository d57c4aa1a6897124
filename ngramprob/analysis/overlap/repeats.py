"""The corpus in; the passages that it repeats out, each with all its places.

A repeated window's *passage* reaches to either side for as long as all the window's occurrences
agree. Many windows have the same one, so only *seeds* are grown: the windows whose occurrences are
not simply those of the window before them.
"""

from collections.abc import Iterator
from functools import partial
from typing import NamedTuple

import numpy as np

from ngramprob.analysis.overlap.groups import Groups, Shelf, repeated_windows
from ngramprob.building.resources import Resources
from ngramprob.core.arrays import Array, locate, owners_of, ranges, sort_with_origins
from ngramprob.core.paging import release
from ngramprob.corpus.running import BREAK, Running

_FAR_COMMONER = 10
_COMPARED = 1 << 19  # codes at a time


class Repeated(NamedTuple):
    """Some passages: the places at which each starts, and how many tokens it has."""

    starts: Groups
    tokens: Array

    def only(self, is_kept: Array) -> Repeated:
        return Repeated(self.starts.only(is_kept), self.tokens[is_kept])


def repeated_passages(corpus: Running, n: int, resources: Resources) -> Iterator[Repeated]:
    most = len(corpus.text.stream.ids)
    codes = resources.scratch.keep_mapped(corpus.parts(), corpus.codes.dtype, most)
    seeds = _seeds(codes, n, resources)
    firsts, seconds, counts = seeds.gather(lambda own: (own.firsts, own.seconds, own.sizes))
    gaps = _gaps(firsts, seconds - firsts, counts, len(codes))
    before, tokens = seeds.gather(partial(_grown, codes, n), gaps)
    release(codes)

    def passages(groups: Groups, before: Array, tokens: Array) -> Repeated:
        starts = groups._replace(places=groups.places - groups.spread(before))
        return Repeated(starts, tokens).only(tokens > 0)

    variants = _Variants(firsts - before, tokens, counts, n)
    tokens[seeds.gather(lambda *seed: variants.of(passages(*seed)), before, tokens)] = 0
    return seeds.map(passages, before, tokens)


def _seeds(codes: Array, n: int, resources: Resources) -> Shelf:
    """A seed has different tokens before it, or follows a window with different ones after it."""

    def after_forks(groups: Groups) -> Array:
        forks = groups.only(~_agree(codes, groups, n))
        nexts = codes[forks.places + n]
        branches = owners_of(forks.sizes) * (int(nexts.max(initial=0)) + 1) + nexts
        return Groups.by(branches, forks.places + 1).firsts

    def seeds(groups: Groups) -> Groups:
        return groups.only(~_agree(codes, groups, -1) | (locate(branches, groups.firsts) >= 0))

    repeated = Shelf(repeated_windows(codes, n, resources), resources)
    branches = np.sort(repeated.gather(after_forks))
    found = Shelf(repeated.map(seeds), resources)
    repeated.clear()
    return found


def _agree(codes: Array, groups: Groups, offset: int) -> Array:
    """Whether each group has one and the same token this far from all its places."""
    return _agreeing(groups, codes[groups.places + offset, None]) > 0


def _agreeing(groups: Groups, rows: Array) -> Array:
    """With a row of codes for each place: how many columns, from the first, each group shares."""
    differs = (rows != groups.spread(rows[groups.heads])) | (rows == BREAK)
    alike = np.where(differs.any(axis=1), differs.argmax(axis=1), rows.shape[1])
    return np.minimum.reduceat(alike, groups.heads)


def _reach(codes: Array, groups: Groups, offset: int, step: int, limits: Array) -> Array:
    """For how many tokens each group agrees, from `offset` on in one direction, up to a limit."""
    reach = np.zeros(len(limits), np.int64)
    going, done = np.arange(len(limits)), 0
    while len(going):
        width = max(min(done + 8, _COMPARED // len(groups.places)), 1)
        distances = offset + step * np.arange(done, done + width)
        reach[going] += _agreeing(
            groups, codes.take(groups.places[:, None] + distances, mode="clip")
        )
        done += width
        goes_on = (reach[going] == done) & (done < limits[going])
        going, groups = going[goes_on], groups.only(goes_on)
    return np.minimum(reach, limits)


def _gaps(firsts: Array, spacings: Array, counts: Array, none: int) -> Array:
    """How far before each seed the last one starts that may have the same passage.

    That one would occur as often, with its first two places as far apart.
    """
    ranking = np.lexsort((firsts, spacings, counts))
    is_alike = (np.diff(spacings[ranking]) == 0) & (np.diff(counts[ranking]) == 0)
    gaps = np.full(len(firsts), none)
    gaps[ranking[1:][is_alike]] = np.diff(firsts[ranking])[is_alike]
    return gaps


def _grown(codes: Array, n: int, seeds: Groups, gaps: Array) -> tuple[Array, Array]:
    """How many tokens each seed's passage has before it, and in all.

    A seed that reaches back over its gap has the earlier seed's passage, and is given 0 tokens.
    So each passage is compared twice at most, however many seeds it has.
    """
    before, tokens = _reach(codes, seeds, -1, -1, gaps), np.zeros(len(gaps), np.int64)
    is_first = before < gaps
    unlimited = np.full(np.count_nonzero(is_first), len(codes))
    tokens[is_first] = before[is_first] + n + _reach(codes, seeds.only(is_first), n, 1, unlimited)
    return before, tokens


class _Variants:
    """Finds the passages that only add fewer than n tokens to a far commoner one.

    Among thousands of copies of a licence, many have the same word before or after it by chance.
    """

    def __init__(self, starts: Array, tokens: Array, counts: Array, n: int) -> None:
        """Of all passages, where `starts` has the first place of each."""
        self._starts, self._ranking = sort_with_origins(starts)
        self._tokens, self._counts, self._n = tokens[self._ranking], counts[self._ranking], n

    def of(self, cores: Repeated) -> Array:
        """The indices of those that are variants of these.

        `outer`, `occurrences` and `core` have an item for each candidate: a passage, by its rank,
        and the occurrence and the core that it may hold.
        """
        groups, tokens = cores.only(cores.starts.sizes >= 2 * _FAR_COMMONER)
        # Pair each occurrence of a core with the passages that start up to n − 1 places earlier.
        lows = self._starts.searchsorted(groups.places - self._n, "right")
        nearby = self._starts.searchsorted(groups.places, "right") - lows
        outer, occurrences = ranges(lows, nearby), owners_of(nearby)
        core = owners_of(groups.sizes)[occurrences]
        added = self._tokens[outer] - tokens[core]
        added_before = groups.places[occurrences] - self._starts[outer]
        is_rare = self._counts[outer] * _FAR_COMMONER <= groups.sizes[core]
        return self._ranking[outer[is_rare & (added_before <= added) & (added < self._n)]]

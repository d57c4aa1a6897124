"""All words in order of their probability after a context, without listing them all.

A *ranking* has a rank for each word, likeliest first, and then one more that ends it. Words that
never followed a context have their probability at the next lower order, times a factor that is the
same for all, and so keep their order. A ranking is therefore written as *entries*: one for each
word that did follow, and between those, one for each stretch of the *lower* ranking.

Rankings are numbered as they are added, and rank r of ranking i has the *place* i · width + r. A
word's weight is its probability to some power. A place's *tail* is the logarithm of the weights
from there to the ranking's end, so that no power makes it overflow and no small weight is lost.
"""

from collections.abc import Callable
from typing import NamedTuple

import numpy as np

from ngramprob.core.arrays import Array, bounds_of, locate, ratio, sort_with_origins, tally
from ngramprob.lm.growing import Growing

_STRETCH = -1  # in place of an entry's word


class Ranked(NamedTuple):
    """What stands at some places."""

    words: Array
    probabilities: Array
    tails: Array


class Followers(NamedTuple):
    """The words after some contexts, sorted by context and then by word."""

    owners: Array
    """The index of each one's context."""
    words: Array
    own: Array
    rest: Array
    """Its probability is own + rest · its probability in the lower ranking."""


class _Entries(NamedTuple):
    sizes: Array
    words: Array
    probabilities: Array
    """Of the first word."""
    log_weights: Array
    """Of all the words together."""
    lower_starts: Array
    """The place in the lower ranking at which it starts, or at which a follower would fit in."""
    lower_stop_tails: Array
    """The tail in the lower ranking where a stretch stops."""


class Rankings:
    """Ranking 0 is given, and has an entry for each word. Every other has a lower ranking."""

    def __init__(self, words: Array, probabilities: Array, power: float) -> None:
        """`words` are all that there are, likeliest first."""
        self.width, self._power = len(words) + 1, power
        self._end = int(words.max()) + 1  # stands as the word that ends each ranking
        # For each ranking: its lower one, the factor, and the bounds of its entries.
        self._lowers, self._factors = Growing([0]), Growing([1.0])
        self._bounds = Growing([0, self.width])
        # For each entry: its first place, the tail there, and as in `_Entries`.
        words, probabilities = np.append(words, self._end), np.append(probabilities, 0)
        self._places = Growing(np.arange(self.width))
        self._tails = Growing(_tails(self._log_weights(probabilities), np.array([self.width])))
        self._words, self._probabilities = Growing(words.astype(np.int32)), Growing(probabilities)
        self._lower_starts = Growing(np.zeros(self.width, np.int64))
        self._lower_stop_tails = Growing(np.zeros(self.width))
        # For each follower, which in ranking 0 is each word: its key, and its place.
        self._follower_keys, self._follower_places = map(Growing, sort_with_origins(words))

    def at(self, places: Array) -> Ranked:
        entries = self._places.values.searchsorted(places, "right") - 1
        found = Ranked(self._words[entries], self._probabilities[entries], self._tails[entries])
        if len(rows := np.flatnonzero(found.words == _STRETCH)):
            entries, factors = entries[rows], self._factors[places[rows] // self.width]
            lower = self.at(self._lower_starts[entries] + places[rows] - self._places[entries])
            found.words[rows] = lower.words
            found.probabilities[rows] = factors * lower.probabilities
            # Weights: tail = factor ** power · (what is left of the stretch) + the next one's tail
            left = log_minus(lower.tails, self._lower_stop_tails[entries])
            scaled = self._log_weights(factors) + left
            found.tails[rows] = np.logaddexp(scaled, self._tails[entries + 1])
        return found

    def last_with_tail(self, rankings: Array, tails: Array) -> Array:
        """The last place of each ranking whose tail is at least so large, or else its first."""
        entries = self._last_entry(rankings, lambda some: self._tails[some] >= tails)
        places = self._places[entries]
        if len(rows := np.flatnonzero(self._words[entries] == _STRETCH)):
            entries, rankings = entries[rows], rankings[rows]
            # The equation in `at`, solved for the tail in the lower ranking.
            scaled = log_minus(tails[rows], self._tails[entries + 1])
            left = scaled - self._log_weights(self._factors[rankings])
            lower_tails = np.logaddexp(left, self._lower_stop_tails[entries])
            lower = self.last_with_tail(self._lowers[rankings], lower_tails)
            places[rows] = self._lifted(entries, lower)
        return places

    def _last_above(self, rankings: Array, probabilities: Array) -> Array:
        """The last place of each ranking with a higher probability, or else the one before it."""
        entries = self._last_entry(rankings, lambda some: self._probabilities[some] > probabilities)
        places, is_above = self._places[entries], self._probabilities[entries] > probabilities
        if len(rows := np.flatnonzero(is_above & (self._words[entries] == _STRETCH))):
            rankings = rankings[rows]
            unscaled = probabilities[rows] / self._factors[rankings]
            lower = self._last_above(self._lowers[rankings], unscaled)
            places[rows] = self._lifted(entries[rows], lower)
        return np.where(is_above, places, places - 1)

    def _place_of(self, rankings: Array, words: Array) -> Array:
        followers = locate(self._follower_keys.values, self._keys(rankings, words))
        places = self._follower_places[followers]
        if len(rows := np.flatnonzero(followers < 0)):
            rankings = rankings[rows]
            lower = self._place_of(self._lowers[rankings], words[rows])
            entries = self._last_entry(rankings, lambda some: self._lower_starts[some] <= lower)
            places[rows] = self._lifted(entries, lower)
        return places

    def _lifted(self, entries: Array, lower: Array) -> Array:
        """From places in the lower ranking to the nearest ones in these entries."""
        starts, stops = self._places[entries], self._places[entries + 1]
        return np.asarray(np.clip(starts + lower - self._lower_starts[entries], starts, stops - 1))

    def _last_entry(self, rankings: Array, holds: Callable[[Array], Array]) -> Array:
        """Bisect each ranking for the last entry of which something holds, or else its first."""
        found, lasts = self._bounds[rankings], self._bounds[rankings + 1] - 1
        for bit in reversed(range(int((lasts - found).max(initial=0)).bit_length())):
            tried = np.minimum(found + (1 << bit), lasts)
            found = np.where(holds(tried), tried, found)
        return found

    def _keys(self, rankings: Array, words: Array) -> Array:
        return np.asarray(rankings * (self._end + 1) + words)

    def _log_weights(self, probabilities: Array) -> Array:
        with np.errstate(divide="ignore"):
            return np.asarray(self._power * np.log(probabilities))

    def add(self, lowers: Array, factors: Array, followers: Followers) -> Array:
        """Add a ranking for each of some contexts. Returns their numbers.

        `taken` has each follower's place in the lower ranking, and `fits` the place there before
        which it now belongs. `merged` has each new entry's index among the followers and then the
        stretches. It is sorted by cut, and at one cut has the followers, likeliest first, before
        the stretch.
        """
        width, numbers = self.width, len(self._lowers) + np.arange(len(lowers))
        owners, words, own, rest = followers
        taken = self._place_of(lowers[owners], words)
        probabilities = own + rest * self.at(taken).probabilities
        # A follower fits in after the likelier words, and so before equally likely ones.
        fits = self._last_above(lowers[owners], ratio(probabilities, factors[owners], np.inf)) + 1
        ones, log_weights = np.ones(len(words), np.int64), self._log_weights(probabilities)
        singles = _Entries(ones, words, probabilities, log_weights, fits, np.zeros(len(words)))

        # A *cut* is the index of a context · width + a rank in its lower ranking.
        taken_cuts, fit_cuts = owners * width + taken % width, owners * width + fits % width
        cuts, stretches = self._stretches(lowers, factors, taken_cuts, fit_cuts)
        likeliest_first = np.argsort(-probabilities, kind="stable")
        cuts, merged = sort_with_origins(np.append(fit_cuts[likeliest_first], cuts))
        is_follower = merged < len(words)
        merged[is_follower] = likeliest_first[merged[is_follower]]
        entries = _Entries._make(
            np.append(*both)[merged] for both in zip(singles, stretches, strict=True)
        )

        counts = np.bincount(cuts // width)  # of each ranking's entries
        places = numbers[0] * width + bounds_of(entries.sizes)[:-1]
        follower_places = np.empty(len(words), np.int64)
        follower_places[merged[is_follower]] = places[is_follower]
        self._lowers.extend(lowers)
        self._factors.extend(factors)
        self._bounds.extend(len(self._places) + np.cumsum(counts))
        self._places.extend(places)
        self._tails.extend(_tails(entries.log_weights, counts))
        self._words.extend(entries.words)
        self._probabilities.extend(entries.probabilities)
        self._lower_starts.extend(entries.lower_starts)
        self._lower_stop_tails.extend(entries.lower_stop_tails)
        self._follower_keys.extend(self._keys(numbers[owners], words))
        self._follower_places.extend(follower_places)
        return numbers

    def _stretches(
        self, lowers: Array, factors: Array, taken: Array, fits: Array
    ) -> tuple[Array, _Entries]:
        """What is left of lower rankings, cut where followers are taken out and where they fit in.

        Returns the cut at which each stretch starts, and the stretches.
        """
        width = self.width
        firsts = np.arange(len(lowers)) * width
        cuts, _ = tally(np.concatenate([firsts, firsts + width - 1, taken, taken + 1, fits]))
        owners, sizes = cuts // width, np.diff(cuts, append=len(lowers) * width)
        starts = lowers[owners] * width + cuts % width
        lower = self.at(starts)
        stop_tails = np.roll(lower.tails, -1)
        stretches = _Entries(
            sizes,
            np.where(sizes > 1, _STRETCH, lower.words),
            factors[owners] * lower.probabilities,
            self._log_weights(factors)[owners] + log_minus(lower.tails, stop_tails),
            starts,
            stop_tails,
        )
        is_left = np.ones(len(cuts), bool)
        is_left[cuts.searchsorted(taken)] = False
        return cuts[is_left], _Entries._make(column[is_left] for column in stretches)


def log_minus(larger: Array, smaller: Array) -> Array:
    """log(exp(larger) − exp(smaller)), and −∞ where that is not above 0."""
    with np.errstate(all="ignore"):
        difference = larger + np.log(-np.expm1(smaller - larger))
    return np.asarray(np.where(larger > smaller, difference, -np.inf))


def _tails(log_weights: Array, sizes: Array) -> Array:
    """For rankings of so many entries, end to end. All those of one size are summed together."""
    tails, lasts = np.empty(len(log_weights)), np.cumsum(sizes) - 1
    for size in tally(sizes)[0].tolist():
        backwards = lasts[sizes == size, None] - np.arange(size)
        tails[backwards] = np.logaddexp.accumulate(log_weights[backwards], axis=1)
    return tails

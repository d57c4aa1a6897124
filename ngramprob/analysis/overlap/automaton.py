"""For each symbol of one sequence, the longest stretch ending there that another sequence has.

The first becomes a suffix automaton (Blumer and others 1985), and the second is read through it
once. That takes linear time however either repeats itself, and memory for the first alone.
"""

from array import array
from typing import NamedTuple

import numpy as np

from ngramprob.core.arrays import Array

_ROOT, _NONE = 0, -1
_NOWHERE = np.iinfo(np.int64).max


class Longest(NamedTuple):
    """A stretch for each symbol of the first sequence."""

    lengths: Array
    """In symbols; 0 if the second sequence lacks the symbol."""
    states: Array
    """Equal for equal stretches."""
    counts: Array
    """How often the second sequence has it."""
    ends: Array
    """The place at which it first ends there."""


class _Moves:
    """Where each symbol leads from each state. Most have one move, and need no dict for it."""

    def __init__(self) -> None:
        self._symbols, self._targets = array("q"), array("q")
        self._others: dict[int, dict[int, int]] = {}

    def add_state(self, like: int) -> None:
        """With the moves of another, unless that is _NONE."""
        self._symbols.append(_NONE if like == _NONE else self._symbols[like])
        self._targets.append(_NONE if like == _NONE else self._targets[like])
        if like in self._others:
            self._others[len(self._symbols) - 1] = self._others[like].copy()

    def get(self, state: int, symbol: int) -> int:
        if self._symbols[state] == symbol:
            return self._targets[state]
        return self._others[state].get(symbol, _NONE) if state in self._others else _NONE

    def set(self, state: int, symbol: int, target: int) -> None:
        if self._symbols[state] in (_NONE, symbol):
            self._symbols[state], self._targets[state] = symbol, target
        else:
            self._others.setdefault(state, {})[symbol] = target


class Automaton:
    """A *state* stands for all the stretches that end at the same indices of the sequence.

    They are the longest one, of `lengths[state]` symbols, and its suffixes down to the next that
    ends elsewhere too. That one is the longest of `links[state]`.
    """

    def __init__(self, symbols: Array) -> None:
        """The symbols are 0 or more."""
        self._moves, self._links, self._lengths = _Moves(), array("q"), array("q")
        self._prefixes = array("q", [self._add(_NONE, _NONE, 0)])  # the state of each beginning
        for symbol in symbols.data:
            self._prefixes.append(self._extend(self._prefixes[-1], symbol))

        size = len(self._links)
        self._at = _ROOT, 0
        # How often reading stopped at each state, and where first.
        self._visits, self._first_visits = np.zeros(size, np.int64), np.full(size, _NOWHERE)
        # The same for only those visits that had matched the most symbols, and that number.
        self._bests, self._first_bests = np.zeros(size, np.int64), np.full(size, _NOWHERE)
        self._most = np.zeros(size, np.int64)

    def _add(self, like: int, link: int, length: int) -> int:
        self._moves.add_state(like)
        self._links.append(link)
        self._lengths.append(length)
        return len(self._links) - 1

    def _extend(self, state: int, symbol: int) -> int:
        """The state of the whole sequence, once the symbol is added to it."""
        moves, links, lengths = self._moves, self._links, self._lengths
        new = self._add(_NONE, _ROOT, lengths[state] + 1)
        while state != _NONE and moves.get(state, symbol) == _NONE:
            moves.set(state, symbol, new)
            state = links[state]
        if state == _NONE:
            return new
        target = links[new] = moves.get(state, symbol)
        if lengths[target] > lengths[state] + 1:  # only its shorter stretches end here too
            shorter = self._add(target, links[target], lengths[state] + 1)
            links[new] = links[target] = shorter
            while state != _NONE and moves.get(state, symbol) == target:
                moves.set(state, symbol, shorter)
                state = links[state]
        return new

    def read(self, symbols: Array, follows: Array, ends: Array) -> None:
        """More of the second sequence, all of whose symbols the first has.

        `follows` says whether each goes on from the one before, and `ends` has their places.
        """
        move, links, lengths = self._moves.get, self._links, self._lengths
        (state, matched), states, matches = self._at, array("q"), array("q")
        for symbol, goes_on in zip(symbols.data, follows.data, strict=True):
            if not goes_on:
                state, matched = _ROOT, 0
            while (target := move(state, symbol)) == _NONE:
                state = links[state]
                matched = lengths[state]
            state, matched = target, matched + 1
            states.append(state)
            matches.append(matched)
        self._at = state, matched
        visited, once = np.asarray(states), np.ones(len(states), np.int64)
        np.add.at(self._visits, visited, once)
        np.minimum.at(self._first_visits, visited, ends)
        self._note_bests(visited, np.asarray(matches), once, ends)

    def _note_bests(self, states: Array, matched: Array, counts: Array, ends: Array) -> None:
        beaten = states[matched > self._most[states]]
        self._bests[beaten], self._first_bests[beaten] = 0, _NOWHERE
        np.maximum.at(self._most, states, matched)
        is_best = matched == self._most[states]
        np.add.at(self._bests, states[is_best], counts[is_best])
        np.minimum.at(self._first_bests, states[is_best], ends[is_best])

    def longest(self) -> Longest:
        """Call it once, when all is read."""
        links, lengths = self._links, np.asarray(self._lengths)
        shortest_first = np.argsort(lengths, kind="stable")[1:]
        # A visit to a state is also one to its link, with all of that matched.
        visits, first_visits = self._visits.data, self._first_visits.data
        for state in shortest_first[::-1].data:
            visits[links[state]] += visits[state]
            first_visits[links[state]] = min(first_visits[links[state]], first_visits[state])
        seen = shortest_first[self._visits[shortest_first] > 0]
        above = np.asarray(links)[seen]
        self._note_bests(above, lengths[above], self._visits[seen], self._first_visits[seen])

        # A state that had no visit takes the answer of its link.
        answers = np.arange(len(lengths))
        answer_of = answers.data
        for state in shortest_first[self._visits[shortest_first] == 0].data:
            answer_of[state] = answer_of[links[state]]
        states = answers[np.asarray(self._prefixes)[1:]]
        return Longest(self._most[states], states, self._bests[states], self._first_bests[states])

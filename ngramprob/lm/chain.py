"""A language model as a Markov chain that many sentences walk side by side.

Every random number is a hash of the seed, the sentence's number and the step, and each context's
distribution is worked out by itself. So a sentence depends on nothing else: not on how many are
drawn with it, the machine, or NumPy's version.
"""

from collections.abc import Callable
from functools import partial

import numpy as np

from ngramprob.core.arrays import Array, ranges
from ngramprob.core.errors import NoAnswerError
from ngramprob.core.hashing import GOLDEN, mix
from ngramprob.corpus.vocabulary import MISSING
from ngramprob.lm.language_model import Fallback, LanguageModel
from ngramprob.lm.reshaped import Reshaped
from ngramprob.lm.urns import TICKET_BITS, Contents, Shape, Urns, ticket

_ESCAPE = -1  # drawn in place of a word: draw again, with a shorter context
_MOST_TRIES = 20_000


class Chain:
    """A walker's state is, for each length up to order − 1, the node of its last so many words."""

    def __init__(self, model: LanguageModel, shape: Shape) -> None:
        self._model, self._shape, self._trie = model, shape, model.trie
        vocabulary = model.vocabulary
        self._hidden = vocabulary.mask([vocabulary.bos])
        self._hidden[vocabulary.unk] = not model.has_seen_unknown
        orders = range(1, model.order + 1)
        self._urns = {
            k: Urns(self._trie.sizes.get(k - 1, 1), partial(self._contents, k)) for k in orders
        }
        # Reshaping a smoothed distribution, or normalising scores, takes all of it at once.
        is_smoothed = model.fallback is not Fallback.NOWHERE
        needs_whole = is_smoothed and (shape != Shape() or not model.is_proper)
        self.reshaped = Reshaped(model, shape, self._hidden) if needs_whole else None

    def start(self, context: list[int], walkers: int) -> list[Array]:
        nodes = self._model.contexts(self._model.known(np.array(context)).tolist())
        return [np.full(walkers, node) for node in nodes]

    def step(self, state: list[Array], randoms: Array) -> tuple[Array, list[Array]]:
        """The next word of each walker, and its state after that."""
        if self.reshaped:
            words = self.reshaped.draw(state, randoms)
        else:
            words = _retrying(partial(self._draw_shown, state), randoms)
        shorter = enumerate(state[: max(self._model.order - 2, 0)], 2)
        longer = [self._trie.find(k, nodes, words) for k, nodes in shorter]
        return words, [words, *longer][: self._model.order - 1]

    def _draw_shown(self, state: list[Array], walkers: Array | slice, randoms: Array) -> Array:
        words = _retrying(partial(self._draw, [nodes[walkers] for nodes in state]), ~randoms)
        words[self._hidden.take(words)] = _ESCAPE
        return words

    def _draw(self, state: list[Array], walkers: Array | slice, randoms: Array) -> Array:
        """Follow the recursion: a seen word by its `own` term, or else one from the order below."""
        k, model = len(state) + 1, self._model
        contexts = state[-1][walkers] if state else np.zeros(len(randoms), np.int64)
        words = self._urns[k].draw(contexts, randoms)
        if len(escaped := np.flatnonzero(words == _ESCAPE)):
            fresh = mix(randoms[escaped] ^ GOLDEN)
            if model.fallback is Fallback.UNIFORM:  # any id but that of <s>
                lower = ticket(fresh) * model.outcomes >> TICKET_BITS
                lower += lower >= model.vocabulary.bos
            else:
                shorter = [nodes[walkers][escaped] for nodes in state[:-1]]
                lower = _retrying(partial(self._draw, shorter), fresh)
            if not model.is_mixture:  # a word that has an entry here gets nothing from below
                lower[model.is_stored(k, self._trie.find(k, contexts[escaped], lower))] = _ESCAPE
            words[escaped] = lower
        return words

    def _contents(self, k: int, contexts: Array) -> Contents:
        """What goes into the urns of some contexts of order k.

        Each has an entry for every word w that follows its context h, weighing own(h w), and
        then _ESCAPE. That weighs what all words get as if they had never followed h:
        V · own(h, unseen) + rest(h). A context that nothing follows has only _ESCAPE.
        """
        model, trie = self._model, self._trie
        if k == 1:
            sizes = np.array([trie.sizes[1]])
            return Contents(np.arange(sizes[0]), self._shape.apply(model.unigrams, sizes), sizes)
        if trie.sizes[k - 1] == 0:  # no sentence is so long, and every context is MISSING
            return Contents(np.array([_ESCAPE]), np.ones(1), np.ones(1, np.int64))
        starts, followers = trie.children(k, contexts)
        sizes = followers + 1
        nodes, escapes = ranges(starts, sizes), np.cumsum(sizes) - 1
        nodes[escapes] = MISSING
        # Any context can stand in for a MISSING one here, since its only weight is set to 1.
        weights, rest = model.terms(k, np.repeat(np.maximum(contexts, 0), sizes), nodes)
        unseen_mass = model.outcomes * weights[escapes] + rest[escapes]
        weights[escapes] = np.where(followers > 0, unseen_mass, 1)
        words, is_word = np.full(len(nodes), _ESCAPE), nodes != MISSING
        words[is_word] = trie.last_words(k, nodes[is_word])
        return Contents(words, self._shape.apply(weights, sizes), sizes)


def _retrying(draw: Callable[[Array | slice, Array], Array], randoms: Array) -> Array:
    """Rejection sampling: draw again for the walkers that got _ESCAPE."""
    words = draw(slice(None), randoms)
    rejected = np.flatnonzero(words == _ESCAPE)
    for attempt in range(1, _MOST_TRIES):
        if len(rejected) == 0:
            return words
        words[rejected] = draw(rejected, mix(randoms[rejected] + np.uint64(attempt)))
        rejected = rejected[words[rejected] == _ESCAPE]
    raise NoAnswerError("This model leaves almost no probability for any word that can be drawn.")

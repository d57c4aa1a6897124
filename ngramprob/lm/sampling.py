"""Drawing sentences from a chain until enough of them meet the user's conditions."""

import math
from collections.abc import Iterator
from dataclasses import dataclass
from itertools import pairwise
from typing import TYPE_CHECKING, NamedTuple

import numpy as np

from ngramprob.core.arrays import Array, bounds_of, owners_of, ranges
from ngramprob.core.cells import Cells
from ngramprob.core.errors import NoAnswerError, require
from ngramprob.core.hashing import mix, seed_of
from ngramprob.core.rows import Answer, Rows
from ngramprob.core.settings import BOS, EOS, Settings
from ngramprob.core.wording import counted
from ngramprob.corpus.queries import Query
from ngramprob.corpus.stream import Phrases, Stream
from ngramprob.corpus.vocabulary import MISSING
from ngramprob.lm.chain import Chain
from ngramprob.lm.language_model import LanguageModel
from ngramprob.lm.urns import Shape
from ngramprob.reading.report import Report
from ngramprob.tokens.detokenize import Detokenizer

if TYPE_CHECKING:
    from ngramprob.lm.copying import CopyLimit

_LONGEST = 1000  # where a sentence is cut off, unless told otherwise
_LONGEST_STREAM = 100  # the same for text that was counted without sentences
_MOST_TOKENS = 100_000
_MOST_SENTENCES = 10_000_000
_BATCH_TOKENS = 1 << 22
_WALKERS = 1 << 17
_PATIENCE = 20_000  # rejections in a row


@dataclass(frozen=True)
class Sample(Answer):
    text: str
    tokens: list[str]


class Conditions(NamedTuple):
    min_tokens: int = 1
    max_tokens: int | None = None
    absent_from: Stream | None = None
    """A corpus that must not have the sentence."""
    copy_limit: CopyLimit | None = None


class _Drawn(NamedTuple):
    """Sentences without the start phrase and the markers, end to end."""

    ids: Array
    sizes: Array

    def only(self, chosen: Array) -> _Drawn:
        starts = bounds_of(self.sizes)[chosen]
        return _Drawn(self.ids[ranges(starts, self.sizes[chosen])], self.sizes[chosen])


class Sampler:
    def __init__(
        self,
        model: LanguageModel,
        settings: Settings,
        start: Query,
        shape: Shape,
        conditions: Conditions,
    ) -> None:
        require(0 <= shape.temperature < math.inf, "The temperature must be finite, and 0 or more.")
        require(0 < shape.top_p <= 1, "--top-p must be above 0 and at most 1.")
        context = start.as_context().last_sentence().checked()
        require(EOS not in context.tokens, f"Nothing follows {EOS}. Leave it out of the start.")
        self._vocabulary, self._settings = model.vocabulary, settings
        self._chain = Chain(model, shape)
        # Earlier sentences of the start are written out, and have no part in the chain.
        self._start_words = [token for token in start.tokens if token not in (BOS, EOS)]
        self._start_ids = context.ids[1:] if context.tokens[:1] == [BOS] else context.ids
        self._written_ids = self._vocabulary.ids_of_all(self._start_words)
        self._conditions = conditions
        # Reshaped, or with long sentences, a batch must allow for all running on to the limit.
        self._ends_soon = shape == Shape() and model.sentence_length < 100

        is_stream = self._settings.sentences == "none"
        shortest, longest = conditions.min_tokens, conditions.max_tokens
        self._cuts = longest is None or is_stream
        if longest is None:
            usual = _LONGEST_STREAM if is_stream else _LONGEST
            longest = max(usual + len(self._start_ids), shortest)
        require(1 <= longest <= _MOST_TOKENS, f"A sample can have 1 to {_MOST_TOKENS:,} tokens.")
        require(shortest <= longest, "--min-tokens is more than --max-tokens.")
        require(len(self._start_ids) <= longest, "The start phrase is longer than --max-tokens.")
        self._steps = longest - len(self._start_ids)
        if limit := conditions.copy_limit:
            ids = np.array(self._written_ids, np.int64)
            if limit.is_exceeded(ids, np.array([len(ids)])).any():
                raise NoAnswerError(
                    f"The start phrase alone copies more than {counted(limit.most, 'token')} in a "
                    "row from the corpus. Shorten it, or raise --max-copy."
                )

    def sample(self, count: int, seed: int | None, report: Report) -> Rows[Sample]:
        """The first `count` acceptable ones of the seed's endless series of sentences."""
        require(
            1 <= count <= _MOST_SENTENCES,
            f"One call draws 1 to {_MOST_SENTENCES:,} sentences (-k).",
        )
        batches = zip(*self._batches(count, seed), strict=True)
        drawn = _Drawn._make(map(np.concatenate, batches))
        if self._cuts and (cut := int(np.count_nonzero(drawn.sizes == self._steps))):
            longest = self._steps + len(self._start_ids)
            report.remarks.append(
                f"Cut off {counted(cut, 'sample')} that had not ended after {longest:,} tokens."
            )
        return self._rows(drawn)

    def _batches(self, count: int, seed: int | None) -> Iterator[_Drawn]:
        origin = seed_of(seed)
        tried = made = since_success = 0
        length = min(self._steps, 32) + 1 if self._ends_soon else self._steps + 1
        # How many tokens may be drawn in vain before giving up.
        most_tokens = _BATCH_TOKENS // 2 if self._chain.reshaped else 4 * _BATCH_TOKENS
        while made < count:
            wanted = math.ceil((count - made) * (tried + 1) / (made + 1))
            size = min(wanted, max(_BATCH_TOKENS // length, 1), _WALKERS)
            drawn = self._walk(mix(origin + np.arange(tried, tried + size, dtype=np.uint64)))
            accepted = self._acceptable(drawn)[: count - made]
            tried, made = tried + size, made + len(accepted)
            length = len(drawn.ids) // size + 1
            since_success = 0 if len(accepted) else since_success + size
            if since_success > min(_PATIENCE, most_tokens // length):
                raise NoAnswerError(self._why_not(since_success))
            if len(accepted):
                yield drawn if len(accepted) == size else drawn.only(accepted)

    def _walk(self, seeds: Array) -> _Drawn:
        """One sentence for each seed. One that is too long has one token too many, or is cut.

        `walkers` are the sentences that have not ended. `steps[i]` has those that got a word at
        step i, and their words, which go to place i of each sentence.
        """
        vocabulary = self._vocabulary
        state = self._chain.start([vocabulary.bos, *self._start_ids], len(seeds))
        walkers = np.arange(len(seeds), dtype=np.int32)
        sizes = np.full(len(seeds), self._steps if self._cuts else self._steps + 1)
        steps = []
        for step in range(sizes[0]):
            words, state = self._chain.step(state, seeds + np.uint64(step << 32))
            has_ended = words == vocabulary.eos
            sizes[walkers[has_ended]] = step
            if len(going := np.flatnonzero(~has_ended)) == 0:
                break
            walkers, seeds = walkers.take(going), seeds.take(going)
            state = [nodes.take(going) for nodes in state]
            steps.append((walkers, words.take(going).astype(np.int32)))
        starts = bounds_of(sizes)
        ids = np.empty(starts[-1], np.int32)
        for step, (walkers, words) in enumerate(steps):
            ids[step:][starts.take(walkers)] = words
        return _Drawn(ids, sizes)

    def _acceptable(self, drawn: _Drawn) -> Array:
        lengths = drawn.sizes + len(self._start_ids)
        fits = (lengths >= max(self._conditions.min_tokens, 1)) & (drawn.sizes <= self._steps)
        if (corpus := self._conditions.absent_from) and MISSING not in self._start_ids:
            before = [self._vocabulary.bos, *self._start_ids]
            ids, sizes = _framed(drawn, before, [self._vocabulary.eos])
            fits &= corpus.match(Phrases(ids, bounds_of(sizes))).counts() == 0
        fitting = np.flatnonzero(fits)
        if limit := self._conditions.copy_limit:
            return fitting[~limit.is_exceeded(*_framed(drawn.only(fitting), self._written_ids, []))]
        return fitting

    def _rows(self, drawn: _Drawn) -> Rows[Sample]:
        vocabulary = self._vocabulary
        # The start may hold words that the corpus lacks, so its words get ids of their own.
        start_ids = list(range(len(vocabulary), len(vocabulary) + len(self._start_words)))
        ids, sizes = _framed(drawn, start_ids, [])
        bounds = bounds_of(sizes)
        used = np.zeros(len(vocabulary) + len(start_ids), bool)
        used[ids] = True
        words = vocabulary.decode(np.flatnonzero(used[: len(vocabulary)])) + self._start_words
        places, table = np.cumsum(used) - 1, np.array(words, object)
        detokenizer = Detokenizer(words, self._settings)

        def sentences(part: slice) -> tuple[Array, Array]:
            """Some sentences as places in `words`, and their sizes."""
            return places.take(ids.take(ranges(bounds[:-1][part], sizes[part]))), sizes[part]

        def tokens(part: slice) -> list[list[str]]:
            own, own_sizes = sentences(part)
            flat = table.take(own).tolist()
            return [flat[start:stop] for start, stop in pairwise(bounds_of(own_sizes).tolist())]

        def texts(part: slice) -> Cells:
            return detokenizer.sentences(*sentences(part))

        return Rows(Sample, len(sizes), {"text": texts, "tokens": tokens})

    def _why_not(self, tries: int) -> str:
        shortest, longest, absent_from, copy_limit = self._conditions
        conditions = {
            f"at least {shortest} tokens long": shortest > 1,
            f"at most {longest} tokens long": not self._cuts,
            "absent from the corpus": absent_from is not None,
        }
        wanted = [condition for condition, applies in conditions.items() if applies]
        if copy_limit:
            wanted.append(f"free of copied runs of more than {counted(copy_limit.most, 'token')}")
        return (
            f"None of {tries:,} sentences drawn in a row was "
            f"{' and '.join(wanted) or 'non-empty'}. "
            "Relax that, lower the order with -n, or raise --temperature."
        )


def _framed(drawn: _Drawn, before: list[int], after: list[int]) -> _Drawn:
    """Put the same ids before and after every sentence."""
    if not before and not after:
        return drawn
    added = len(before) + len(after)
    sizes = drawn.sizes + added
    bounds = bounds_of(sizes)
    ids = np.empty(bounds[-1], np.int64)
    ids[np.arange(len(drawn.ids)) + owners_of(drawn.sizes) * added + len(before)] = drawn.ids
    ids[bounds[:-1, None] + np.arange(len(before))] = before
    ids[bounds[1:, None] + np.arange(-len(after), 0)] = after
    return _Drawn(ids, sizes)

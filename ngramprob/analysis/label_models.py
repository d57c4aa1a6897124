"""A language model for each label, as the likelihood of a classifier."""

from collections.abc import Callable

import numpy as np

from ngramprob.analysis.naive_bayes import Batch, labelled
from ngramprob.building.recount import counts_of
from ngramprob.core.arrays import Array, owners_of
from ngramprob.core.errors import require
from ngramprob.corpus.counts import Counts
from ngramprob.corpus.stream import Stream
from ngramprob.corpus.text import Text
from ngramprob.corpus.vocabulary import MISSING
from ngramprob.lm.language_model import LanguageModel

_MOST_LABELS = 1000


class LabelModels:
    """They share the whole text's vocabulary, so that their probabilities compare. As in naive
    Bayes, a word that no label has is passed over, though it still breaks the context."""

    likelihood_formula = "Π P(word | context, {0})"

    def __init__(self, text: Text, order: int, smoothed: Callable[[Counts], LanguageModel]) -> None:
        self.labels, owners = labelled(text)
        require(len(self.labels) <= _MOST_LABELS, f"-s takes up to {_MOST_LABELS:,} labels.")
        self.documents = np.bincount(owners[owners >= 0])
        self._vocabulary, self._order, self._models = text.vocabulary, order, []
        for index, label in enumerate(self.labels):
            ids = text.stream.ids[text.positions_of(np.flatnonzero(owners == index))]
            require(len(ids), f"The label {label} has no text to make a language model of.")
            self._models.append(smoothed(counts_of(Stream(ids, text.vocabulary), order)))

    def _scored(self, texts: Batch) -> tuple[Array, Array]:
        """The ids with <unk> for unknown words, and the places that are scored."""
        is_scored = (texts.ids != MISSING) & (texts.ids != self._vocabulary.bos)
        return self._models[0].known(texts.ids), np.flatnonzero(is_scored)

    def log_likelihoods(self, texts: Batch) -> Array:
        """ln P(text | label), a row for each text."""
        (ids, scored), size = self._scored(texts), len(texts.starts)
        holders = owners_of(texts.sizes)[scored]
        with np.errstate(divide="ignore"):
            logs = (np.log(model.along(ids)[scored]) for model in self._models)
            return np.column_stack([np.bincount(holders, own, size) for own in logs])

    def feature_probabilities(self, texts: Batch) -> tuple[list[str], Array, Array]:
        """One text's tokens after their contexts, their counts, and their probabilities in rows."""
        ids, scored = self._scored(texts)
        words, openings = self._vocabulary.decode(ids), np.flatnonzero(ids == self._vocabulary.bos)
        firsts = np.maximum(openings[openings.searchsorted(scored) - 1], scored - self._order + 1)
        names = [
            f"{words[place]} after {' '.join(words[first:place])}"
            if first < place
            else words[place]
            for first, place in zip(firsts.tolist(), scored.tolist(), strict=True)
        ]
        table = np.column_stack([model.along(ids)[scored] for model in self._models])
        return names, np.ones(len(names)), table

    def fraction(self, probability: float, label: int) -> str:
        return ""

"""What a model has of Text, Counts and language models: the one place that says what it lacks."""

import os
from collections.abc import Callable, Iterable
from functools import cached_property, lru_cache, partial
from typing import Any

from ngramprob.analysis.estimators import ByDefinition, ByModel
from ngramprob.analysis.single import Lookup
from ngramprob.core.errors import ModelError, require
from ngramprob.core.files import Path
from ngramprob.core.settings import MLE
from ngramprob.corpus.counts import Counts
from ngramprob.corpus.occurrences import Occurrences, TabledOccurrences
from ngramprob.corpus.queries import QueryParser
from ngramprob.corpus.text import StoredText, Text
from ngramprob.corpus.trie import Trie
from ngramprob.corpus.vocabulary import Vocabulary
from ngramprob.lm.backoff import Backoff
from ngramprob.lm.language_model import LanguageModel
from ngramprob.lm.smoothers import JelinekMercer, MaximumLikelihood
from ngramprob.lm.smoothing import Family, Smoothing, Tuned, parse_smoothing
from ngramprob.store.packing import Package, packed, unpacked
from ngramprob.store.schema import Contents


class Holdings:
    """A `purpose` is what an error calls the question that cannot be answered."""

    contents_are_whole = True
    """Whether `contents` has the text too, if there is one."""

    def __init__(self, contents: Contents) -> None:
        self.name, self.manifest = contents.name, contents.manifest
        self.file, self.permissions = contents.container, contents.permissions
        self.has_counts, self.has_text = contents.counts is not None, contents.text is not None
        self._contents = contents
        self.vocabulary = Vocabulary(*contents.vocabulary, contents.indexes.get(1))
        self._prepare()

    def __reduce__(self) -> tuple[Any, ...]:
        return _unpacked, (packed(self._contents),)

    def _prepare(self) -> None:
        self.parser = QueryParser(self.vocabulary, self.manifest, self._is_attested)
        self._families: Callable[..., Family] = lru_cache(16)(self._family)
        self._estimators: Callable[..., ByDefinition | ByModel] = lru_cache(16)(self._estimator)

    @property
    def contents(self) -> Contents:
        return self._contents

    @cached_property
    def trie(self) -> Trie:
        return Trie(self.contents.keys, len(self.vocabulary), self.contents.indexes)

    @property
    def title(self) -> str:
        return self._text.title if self._text else self.name

    def counts(self, purpose: str = "This", order: int | None = None) -> Counts:
        """`order` is as far as they are needed. They may go further."""
        if not self.has_counts:
            raise ModelError(
                f"{purpose} needs counts, and {self.name} holds only probabilities, as an ARPA "
                "file does. Build a model from the text with `ngramprob count`."
            )
        return self._counts

    def text(self, purpose: str = "This") -> Text:
        if self._text is None:
            held = "counts without its text" if self.has_counts else "only probabilities"
            raise ModelError(
                f"{purpose} needs the corpus, and {self.name} holds {held}. "
                "Use a model that was counted from the text."
            )
        return self._text

    def text_if_any(self) -> Text | None:
        return self._text

    def occurrences(self) -> Occurrences:
        return self._occurrences

    @cached_property
    def lookup(self) -> Lookup | None:
        """None unless the tables are at hand."""
        is_stored = self.has_counts and self.contents_are_whole
        return Lookup(self._counts, self.parser) if is_stored else None

    def order(self, asked: int | None) -> int:
        """The order that was asked for, or else the model's."""
        own = self.manifest.order
        require(
            asked is None or 1 <= asked <= own,
            f"{self.name} has order {own}, so -n can be 1 to {own}. "
            "For a higher order, count the text again with that -n.",
        )
        return asked or own

    def family(self, smoothing: Smoothing, order: int | None, default: str) -> Family:
        """With no `smoothing`, an ARPA model is its own family, and counts get the default."""
        if smoothing is None and self.has_counts:
            smoothing = default
        version = _version_of(smoothing.path) if isinstance(smoothing, Tuned) else None
        return self._families(smoothing, self.order(order), version)

    def estimator(self, smoothing: Smoothing, order: int | None) -> ByDefinition | ByModel:
        if type(smoothing) is Tuned:  # its file may have changed
            return self._estimator(smoothing, order)
        return self._estimators(smoothing, order)

    def _estimator(self, smoothing: Smoothing, order: int | None) -> ByDefinition | ByModel:
        """With no smoother and no order, nothing is assumed, and no language model is needed."""
        is_unsmoothed = smoothing is None or (
            isinstance(smoothing, str) and parse_smoothing(smoothing)[0] is MaximumLikelihood
        )
        if is_unsmoothed and order is None and self.has_counts:
            return ByDefinition(self.occurrences())
        family = self.family(smoothing, order, MLE)
        return ByModel(family, self.counts(order=family.order) if self.has_counts else None)

    def _family(self, smoothing: Smoothing, order: int, _version: object) -> Family:
        if smoothing is None:
            return Family(
                partial(Backoff, self.vocabulary, self.trie, self.contents.backoff), order
            )
        counts = self.counts("Choosing a smoother", order)
        if isinstance(smoothing, str):
            smoother, values = parse_smoothing(smoothing)
            return Family(lambda k: smoother(counts, k, values), order)
        from ngramprob.corpus.held_out import held_out_reader
        from ngramprob.lm.tuning import fit_weights, held_out_ids
        from ngramprob.reading.options import Reading

        reader = held_out_reader(self.manifest, smoothing.path, None, Reading(smoothing.encoding))
        ids = held_out_ids(reader, self.vocabulary)

        def tuned(k: int) -> LanguageModel:
            return JelinekMercer(counts, k, fit_weights(counts, k, ids))

        return Family(tuned, order)

    @cached_property
    def _counts(self) -> Counts:
        return Counts.stored_in(self.contents, self.vocabulary)

    @cached_property
    def _occurrences(self) -> Occurrences:
        return TabledOccurrences(self.counts(), self.text)

    @cached_property
    def _text(self) -> Text | None:
        arrays = self.contents.text
        return arrays and StoredText(self.name, self.manifest, self.vocabulary, arrays)

    def _is_attested(self, phrases: list[list[int]]) -> Iterable[object]:
        if self.has_text:
            return self.occurrences().count(phrases)
        if not self.has_counts:
            return [False] * len(phrases)
        counts = self.counts().of_beginnings(phrases)
        return [
            n and len(ids) <= self.manifest.order for ids, n in zip(phrases, counts, strict=True)
        ]


def _unpacked(package: Package) -> Holdings:
    return Holdings(unpacked(package))


def _version_of(path: Path) -> object:
    """Differs once a file, or one in a folder, has changed. A pipe can be read only once."""
    from ngramprob.reading.report import Report
    from ngramprob.reading.sources import find_sources

    sources = find_sources(path, Report())
    statuses = (os.stat(source.path) for source in sources if os.path.isfile(source.path))
    return tuple((status.st_ino, status.st_size, status.st_mtime_ns) for status in statuses)

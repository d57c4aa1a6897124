"""`Text`: a corpus in running order, as tokens with their layers, and as documents.

`StoredText` is all that a model holds, with the text as it was written. Selecting gives a Text of
some of its documents, seen through one layer, on which every question can be asked alike.
"""

from collections.abc import Callable, Iterator, Mapping
from dataclasses import replace
from functools import cache, cached_property

import numpy as np

from ngramprob.core.arrays import Array, bounds_of, ranges
from ngramprob.core.errors import require_choice
from ngramprob.core.settings import WORD
from ngramprob.corpus.documents import Documents, SomeDocuments
from ngramprob.corpus.stream import Stream
from ngramprob.corpus.vocabulary import Vocabulary
from ngramprob.store.schema import Manifest, TextArrays


class Layers(Mapping[str, Stream]):
    """Streams with their markers at the same positions. Each is made when it is first asked for."""

    def __init__(self, names: list[str], make: Callable[[str], Stream]) -> None:
        self._names, self._make = names, cache(make)

    def __getitem__(self, name: str) -> Stream:
        require_choice("layer", name, self._names)
        return self._make(name)

    def __contains__(self, name: object) -> bool:
        return name in self._names

    def __iter__(self) -> Iterator[str]:
        return iter(self._names)

    def __len__(self) -> int:
        return len(self._names)


class Text:
    def __init__(
        self,
        stored: StoredText,
        origins: Array | None,
        documents: Documents,
        layers: Layers,
        unit: str,
        stream: Stream | None = None,
    ) -> None:
        self.stored, self.documents, self.layers, self.unit = stored, documents, layers, unit
        self.origins = origins
        """As `stored_documents`; None if they are all here."""
        self.stream = stream or layers[unit]
        self.vocabulary = self.stream.vocabulary

    @property
    def name(self) -> str:
        return self.stored.file_name

    @cached_property
    def manifest(self) -> Manifest:
        """As if this text had been counted alone. A layer's values are tokens as they stand."""
        manifest = replace(self.stored.manifest, tokens=self.tokens, documents=len(self.documents))
        if self.unit == WORD:
            return manifest
        settings = replace(
            manifest.settings, tokenizer="whitespace", sentences="lines", lower=False
        )
        return replace(
            manifest,
            settings=settings,
            modes=["lines"],
            nltk=None,
            unit=self.unit,
            fixed_vocabulary=False,
        )

    @cached_property
    def tokens(self) -> int:
        return len(self.stream.ids) - 2 * len(self.sentence_starts)

    @property
    def title(self) -> str:
        sources = self.documents.sources
        more = f" and {len(sources) - 1:,} more" if len(sources) > 1 else ""
        return ("standard input" if sources[0] == "-" else sources[0]) + more

    @cached_property
    def sentence_starts(self) -> Array:
        """The position of each <s>."""
        return self.stream.find([self.vocabulary.bos])

    def tokens_before(self, positions: Array) -> Array:
        """Positions count the markers too."""
        starts = self.sentence_starts
        ends = np.append(starts[1:], len(self.stream.ids)) - 1
        before: Array = positions - starts.searchsorted(positions) - ends.searchsorted(positions)
        return before

    @cached_property
    def sizes(self) -> Array:
        """The tokens of each document."""
        sizes: Array = self._lengths - 2 * self.documents.tally(self.sentence_starts)
        return sizes

    @cached_property
    def _lengths(self) -> Array:
        return np.diff(self.documents.starts, append=len(self.stream.ids))

    @property
    def stored_documents(self) -> Array:
        """The index of each document among the stored ones."""
        return np.arange(len(self.documents)) if self.origins is None else self.origins

    def positions_of(self, documents: Array) -> Array:
        return ranges(self.documents.starts[documents], self._lengths[documents])

    def select(self, chosen: Array) -> Text:
        """The documents that a mask has chosen."""
        indices, is_kept = np.flatnonzero(chosen), np.repeat(chosen, self._lengths)
        origins = self.stored_documents[indices]
        starts = bounds_of(self._lengths[indices])[:-1]
        documents = SomeDocuments(self.stored.documents, origins, starts)

        def layer(name: str) -> Stream:
            stream = self.layers[name]
            if name == WORD and self.stored.manifest.fixed_vocabulary:
                return Stream(stream.ids[is_kept], stream.vocabulary)
            return stream.only(is_kept)

        return Text(self.stored, origins, documents, Layers(list(self.layers), layer), self.unit)

    def through(self, unit: str) -> Text:
        """The same with another layer's values as its tokens."""
        return Text(self.stored, self.origins, self.documents, self.layers, unit)

    def folded(self) -> Text:
        """The same with its tokens in lower case. Patterns still see the layers as they are."""
        stream = self.stream.folded()
        return Text(self.stored, self.origins, self.documents, self.layers, self.unit, stream)

    def in_stored(self, positions: Array) -> Array:
        """Where some positions are in the stored text."""
        if self.origins is None:
            return positions
        shifts = self.stored.documents.starts[self.origins] - self.documents.starts
        moved: Array = positions + shifts[self.documents.holding(positions)]
        return moved


class StoredText(Text):
    def __init__(
        self, name: str, manifest: Manifest, vocabulary: Vocabulary, arrays: TextArrays
    ) -> None:
        def layer(name: str) -> Stream:
            if name == WORD:
                return Stream(arrays.stream, vocabulary)
            values, codes = arrays.layers[name]
            return Stream(codes, Vocabulary(*values))

        documents = Documents(arrays, manifest.label_by)
        super().__init__(self, None, documents, Layers([WORD, *arrays.layers], layer), WORD)
        self.file_name, self.manifest, self.tokens = name, manifest, manifest.tokens or 0
        self.written = arrays.written
        """UTF-8 with LF line ends."""
        self.offsets = arrays.offsets
        """For each position of the stream, the byte of `written` at which its chunk starts."""

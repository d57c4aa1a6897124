"""A model in the making: stretches of tokens in, from texts or from other models; its file out."""

from collections import deque
from collections.abc import Callable, Iterator
from dataclasses import asdict, replace
from typing import NamedTuple

import numpy as np

from ngramprob.building.completing import totals
from ngramprob.building.documents import DocumentsBuilder
from ngramprob.building.resources import Resources
from ngramprob.building.restriction import Restriction
from ngramprob.building.scratch import Stored, consume, consume_all, load
from ngramprob.building.tables import Tables
from ngramprob.building.words import VocabularyBuilder
from ngramprob.core import strings
from ngramprob.core.arrays import Array, narrow, narrowest
from ngramprob.core.settings import WORD
from ngramprob.reading.passages import NO_VALUE
from ngramprob.reading.report import Report
from ngramprob.store.container import Writer
from ngramprob.store.offsets import write_places
from ngramprob.store.schema import Manifest, Name


class Numbered(NamedTuple):
    """Some tokens in one layer."""

    ticket: int
    """Of the vocabulary that `ids` refer to."""
    ids: Stored


class Stretch(NamedTuple):
    """Consecutive tokens. The model gets their `ids[kept]`, and `offsets[kept] + first_byte`."""

    layers: dict[str, Numbered]
    """The words, and whatever other layers these tokens have."""
    markers: tuple[int, int]
    """The ids of <s> and </s> among the words."""
    offsets: Stored
    kept: slice
    first_byte: int


class _Piece(NamedTuple):
    layers: dict[str, Numbered]
    markers: tuple[int, int]
    kept: slice


class Draft:
    """The caller writes the text and adds to the parts here; `finish` writes all the rest."""

    def __init__(self, writer: Writer, resources: Resources) -> None:
        self.writer, self.resources = writer, resources
        self.documents = DocumentsBuilder()
        self.stream_size = 0
        self.text_size = 0
        self._layers = {WORD: VocabularyBuilder(resources.scratch)}
        self._offsets: list[Stored] = []
        self._placings: list[tuple[slice, int]] = []
        self._pieces: deque[_Piece] = deque()

    def layer(self, name: str) -> VocabularyBuilder:
        if name not in self._layers:
            self._layers[name] = VocabularyBuilder(self.resources.scratch)
        return self._layers[name]

    def add(self, stretch: Stretch) -> None:
        self._pieces.append(_Piece(stretch.layers, stretch.markers, stretch.kept))
        self._offsets.append(stretch.offsets)
        self._placings.append((stretch.kept, stretch.first_byte))
        self.stream_size += stretch.kept.stop - stretch.kept.start

    def partial_layers(self) -> list[str]:
        """Those that some tokens lack."""
        filled = [piece for piece in self._pieces if piece.kept.stop > piece.kept.start]
        return [name for name in self._layers if any(name not in p.layers for p in filled)]

    def finish(self, manifest: Manifest, restriction: Restriction, report: Report) -> None:
        """Count to the manifest's order. Its sizes, fields and layers are filled in here."""
        writer = self.writer
        self._save_offsets()
        fields = self.documents.save(writer)
        layers = [name for name in self._layers if name != WORD]
        for index, name in enumerate(layers):
            self._save_layer(index, name)

        vocabulary, counts = self._layers[WORD].finish(restriction.words)
        if not restriction.is_open:
            vocabulary, ids = restriction.apply(vocabulary, counts, report)
            counts = totals(ids, counts, len(vocabulary))
            self._layers[WORD].renumber(ids)
        writer.add_all(vocabulary.arrays.named(Name.VOCABULARY))
        # Blocks were counted with markers at both edges, some of which were then cut off.
        markers = [vocabulary.bos, vocabulary.eos]
        counts[markers] -= (int(counts.sum()) - self.stream_size) // 2
        tables = Tables(vocabulary, counts, manifest.order, self.resources)
        with writer.appending(Name.STREAM, narrowest(len(vocabulary))) as append:
            tables.scatter(self._stream(append))
        finished = replace(
            manifest,
            tokens=self.stream_size - int(counts[markers].sum()),
            documents=len(self.documents),
            fields=fields,
            layers=layers,
            tallies=tables.write(writer),
        )
        writer.finish(asdict(finished))

    def _save_offsets(self) -> None:
        stretches = zip(consume_all(self._offsets), self._placings, strict=True)
        pieces = (np.add(own[kept], first, dtype=np.int64) for own, (kept, first) in stretches)
        with self.writer.appending(Name.OFFSETS, np.dtype(np.uint8)) as append:
            pages = write_places(pieces, append)
        self.writer.add(Name.PAGES, pages)

    def _save_layer(self, index: int, name: str) -> None:
        """Tokens that lack the layer get NO_VALUE."""
        builder, uses = self._layers[name], int(name in self.partial_layers())
        blank = builder.add(strings.from_list([NO_VALUE]), np.array([uses]))
        values, _ = builder.finish()
        (no_value,) = builder.ids(blank)
        self.writer.add_all(values.arrays.named(Name.LAYERS.values_at(index)))
        final_ids = _renumbering(builder)
        with self.writer.appending(Name.LAYERS.at(index), narrowest(len(values))) as append:
            for layers, (bos, eos), kept in self._pieces:
                if name in layers:
                    append(final_ids(layers.pop(name), kept))
                else:
                    words = load(layers[WORD].ids)[kept]
                    markers = [values.bos, values.eos]
                    append(np.select([words == bos, words == eos], markers, int(no_value)))

    def _stream(self, append: Callable[[Array], None]) -> Iterator[Array]:
        """The stretches in their final ids, each written as it passes."""
        final_ids = _renumbering(self._layers[WORD])
        while self._pieces:
            layers, _, kept = self._pieces.popleft()
            ids = final_ids(layers.pop(WORD), kept)
            append(ids)
            yield ids


def _renumbering(builder: VocabularyBuilder) -> Callable[[Numbered, slice], Array]:
    """Gives the final ids of one stretch after another. Neighbours may share a ticket."""
    ticket, table = None, narrow(np.empty(0))

    def final_ids(tokens: Numbered, kept: slice) -> Array:
        nonlocal ticket, table
        if tokens.ticket != ticket:
            ticket, table = tokens.ticket, builder.ids(tokens.ticket)
        return table.take(consume(tokens.ids)[kept])

    return final_ids

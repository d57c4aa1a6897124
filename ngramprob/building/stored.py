"""A model's text, or a selection of it, in; its tokens, or its passages to tokenize anew, out."""

import os
from collections.abc import Iterator
from itertools import pairwise

import numpy as np

from ngramprob.building.draft import Draft, Numbered, Stretch
from ngramprob.core import strings
from ngramprob.core.arrays import Array, bounds_of, narrow, slabs
from ngramprob.core.settings import WORD, Settings
from ngramprob.corpus.documents import default_labels
from ngramprob.corpus.text import Text
from ngramprob.reading.passages import Annotation, Passage, takes_given_tokens
from ngramprob.reading.streams import PIECE_SIZE


class Written:
    """Where the documents of a Text are written in its model."""

    def __init__(self, text: Text) -> None:
        self.text, self._stored = text, text.stored
        firsts = self._stored.documents.columns.bytes.astype(np.int64)
        edges = np.append(firsts, len(self._stored.written))
        origins = np.arange(len(firsts)) if text.origins is None else text.origins
        self._starts, self._stops = edges[origins], edges[origins + 1]
        self.bounds = bounds_of(self._stops - self._starts)
        """Their bounds once they stand end to end."""
        self._has_tokens = text.documents.columns.has_tokens.astype(bool)
        self.is_annotated = bool(self._has_tokens.any())

    def runs(self, kinds: Array) -> Iterator[tuple[int, int, int]]:
        """The first document, first byte and end of each run of neighbours of one kind."""
        is_new = (self._starts[1:] != self._stops[:-1]) | (kinds[1:] != kinds[:-1])
        heads = [0, *(np.flatnonzero(is_new) + 1).tolist(), len(kinds)]
        for first, stop in pairwise(heads):
            yield first, int(self._starts[first]), int(self._stops[stop - 1])

    def pieces(self) -> Iterator[Array]:
        for _, start, stop in self.runs(self._has_tokens):
            yield self._stored.written[start:stop]

    def stretches(self, draft: Draft) -> Iterator[Stretch]:
        """The tokens as they are. Call it before the text is added to the draft."""
        text, first_byte = self.text, draft.text_size
        names = [name for name in text.layers if name != WORD and self.is_annotated]
        streams = {WORD: text.stream} | {name: text.layers[name] for name in names}
        tickets = {
            name: draft.layer(name).add(stream.vocabulary.strings, stream.word_counts)
            for name, stream in streams.items()
        }
        markers = text.vocabulary.bos, text.vocabulary.eos
        shifts = self.bounds[:-1] - self._starts
        for part in slabs(len(text.stream.ids), draft.resources.block_size // 4):
            layers = {name: Numbered(tickets[name], streams[name].ids[part]) for name in streams}
            positions = np.arange(part.start, part.stop)
            offsets = self._stored.offsets.at(text.in_stored(positions))
            if text.origins is not None:
                offsets += shifts[text.documents.holding(positions)]
            stored = draft.resources.scratch.keep(narrow(offsets))
            yield Stretch(layers, markers, stored, slice(0, len(offsets)), first_byte)

    def passages(self, settings: Settings) -> Iterator[Passage]:
        """With only what tokenizing needs: no sources, labels or fields."""
        written = self._stored.written
        for first, start, end in self.runs(self._has_tokens):
            has_tokens = bool(self._has_tokens[first])
            while start < end:
                stop = _line_end(written[:end], start + PIECE_SIZE)
                starts = self._starts[slice(*self._starts.searchsorted([start, stop]))] - start
                is_given = has_tokens and takes_given_tokens(settings)
                yield Passage(
                    self.text.name,
                    written[start:stop].tobytes(),
                    starts.tolist(),
                    lines=(),
                    has_tokens=has_tokens,
                    annotation=self._annotation(start, stop) if is_given else None,
                )
                start = stop

    def _annotation(self, start: int, stop: int) -> Annotation:
        """Of some whole lines of the stored text."""
        stored, vocabulary = self._stored, self._stored.vocabulary
        span = stored.offsets.first_from(np.array([start, stop]))
        ids = stored.stream.ids[slice(*span)]
        positions = span[0] + np.flatnonzero((ids != vocabulary.bos) & (ids != vocabulary.eos))
        layers = {
            name: strings.take(stream.vocabulary.strings, stream.ids[positions])
            for name, stream in stored.layers.items()
        }
        return Annotation(stored.offsets.at(positions) - start, layers)


def _line_end(text: Array, at: int) -> int:
    """Where the line ends that holds this byte, or else the text."""
    for start in range(at, len(text), 1 << 12):
        if (found := text[start : start + (1 << 12)].tobytes().find(b"\n")) >= 0:
            return start + found + 1
    return len(text)


def lost_labels(text: Text) -> dict[str, str]:
    """The label of each source of a selection that would get another if it were counted alone."""
    if text.origins is None:
        return {}
    stored, sources = text.stored.documents, text.documents.sources.all()
    all_sources = stored.sources.all()
    before = dict(zip(all_sources, default_labels(all_sources, stored.label_by), strict=True))
    in_one_folder = len(set(map(os.path.dirname, sources))) == 1
    alone = default_labels(
        sources, text.manifest.label_by or ("file" if in_one_folder else "folder")
    )
    return {s: before[s] for s, label in zip(sources, alone, strict=True) if before[s] != label}

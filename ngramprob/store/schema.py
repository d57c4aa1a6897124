"""What a model file holds: the name of every array, the manifest, and typed views of both."""

import os
from dataclasses import asdict, dataclass, field, replace
from enum import StrEnum
from functools import cached_property
from itertools import count, takewhile
from typing import Any, BinaryIO, NamedTuple

import numpy as np

from ngramprob.core.arrays import Array
from ngramprob.core.errors import require
from ngramprob.core.files import PUBLIC
from ngramprob.core.hash_index import WIDEST_KEY, HashIndex
from ngramprob.core.hashing import digests
from ngramprob.core.parallel import map_on_threads
from ngramprob.core.settings import TEXT_RULES, WORD, Settings
from ngramprob.store import format1
from ngramprob.store.container import Container, Writer, damaged
from ngramprob.store.offsets import Offsets


class Name(StrEnum):
    """docs/architecture.md says what each array holds. Those of one order end in `.k`."""

    VOCABULARY = "vocabulary"
    KEYS = "keys"
    # Counts
    COUNTS = "counts"
    FOLLOWERS = "counts.followers"
    ADJUSTED = "adjusted"
    ADJUSTED_FOLLOWERS = "adjusted.followers"
    ADJUSTED_TOTALS = "adjusted.totals"
    # A back-off table
    LOG10 = "log10"
    BACKOFF = "backoff"
    INDEX = "index"
    # Text
    TEXT = "text"
    OFFSETS = "offsets"
    PAGES = "offsets.pages"
    STREAM = "stream"
    DOCUMENTS = "documents"
    SOURCES = "sources"
    LABELS = "labels"
    FIELDS = "fields"
    LAYERS = "layers"

    def at(self, part: int | str) -> str:
        return f"{self}.{part}"

    def values_at(self, index: int) -> str:
        """Of the distinct strings that the array `at(index)` has the codes of."""
        return f"{self}.{index}.values"


_OF_TEXT = (
    Name.TEXT,
    Name.OFFSETS,
    Name.STREAM,
    Name.DOCUMENTS,
    Name.SOURCES,
    Name.LABELS,
    Name.FIELDS,
    Name.LAYERS,
)


@dataclass(frozen=True)
class Manifest:
    settings: Settings
    order: int
    modes: list[str]
    """The sentence modes in which the text was read: what `auto` came to."""
    text_rules: int = TEXT_RULES
    nltk: str | None = None
    """NLTK's version, if it made the tokens."""
    label_by: str | None = None
    text_field: str | None = None
    label_field: str | None = None
    columns: list[str] = field(default_factory=list)
    """Those of vertical files, if they were named."""
    tokens: int | None = None
    documents: int | None = None
    unit: str = WORD
    """The layer of annotated files whose values are the tokens."""
    fields: list[str] = field(default_factory=list)
    """The names of the arrays `fields.0`, `fields.1` and so on."""
    layers: list[str] = field(default_factory=list)
    """Likewise."""
    fixed_vocabulary: bool = False
    """Whether the words were chosen, so that others are <unk>, and some may never occur."""
    tallies: dict[str, list[int]] = field(default_factory=dict)
    """For each array of counts, how many of them are 1, 2, 3 and 4."""


class StringArrays(NamedTuple):
    """String i is the UTF-8 in `data[bounds[i] : bounds[i + 1]]`."""

    data: Array
    bounds: Array

    def named(self, name: str) -> dict[str, Array]:
        return {name: self.data, f"{name}.bounds": self.bounds}

    def hash_index(self) -> HashIndex:
        """It finds a string by its digest."""
        return HashIndex.of(digests(self.data, self.bounds[:-1], np.diff(self.bounds)))


class CountLevel(NamedTuple):
    """One kind of count, raw or adjusted, for the k-grams of one order."""

    counts: Array
    followers: Array
    """For each (k − 1)-gram, how many continuations have the count 1, 2, and more."""
    tallies: list[int]
    """How many k-grams have the count 1, 2, 3 and 4."""


class CountArrays(NamedTuple):
    """Each is keyed by the order. Adjusted counts stop below the top one."""

    raw: dict[int, CountLevel]
    adjusted: dict[int, CountLevel]
    adjusted_totals: dict[int, Array]


class BackoffArrays(NamedTuple):
    """Each is keyed by the order. Back-off weights stop below the top one."""

    log10: dict[int, Array]
    backoffs: dict[int, Array]


class DocumentArrays(NamedTuple):
    """A value for each document. A document may have no tokens."""

    starts: Array
    """Its position in the stream."""
    bytes: Array
    """Its first byte in the text."""
    lines: Array
    """A record's line, or 0 for a whole file."""
    sources: Array
    """The index of its source's name."""
    labels: Array
    """The index of its given label plus 1, or 0 for none."""
    has_tokens: Array
    """1 if its format gave its tokens and sentences."""


class Coded(NamedTuple):
    """A column of strings: item i is `values[codes[i]]`. The values are distinct and sorted."""

    values: StringArrays
    codes: Array


class TextArrays(NamedTuple):
    written: Array
    offsets: Offsets
    stream: Array
    documents: DocumentArrays
    sources: StringArrays
    labels: StringArrays
    fields: dict[str, Coded]
    """A value for each document; "" where it has none."""
    layers: dict[str, Coded]
    """A value for each position of the stream. The values are a vocabulary, with its markers."""


@dataclass(frozen=True, eq=False)
class Contents:
    """A model's arrays and manifest in today's format, whether or not a file holds them yet."""

    name: str
    arrays: dict[str, Array]
    manifest: Manifest
    permissions: int = PUBLIC
    """The most that a file with this text may allow."""
    container: Container | None = None

    @classmethod
    def of(cls, container: Container, permissions: int) -> Contents:
        arrays, manifest = container.arrays, container.manifest
        try:
            if container.version == 1:
                arrays, manifest = format1.upgraded(arrays, manifest)
            values: dict[str, Any] = manifest | {"settings": Settings(**manifest["settings"])}
            return cls(container.name, arrays, Manifest(**values), permissions, container)
        except KeyError, TypeError:
            raise damaged(container.name) from None

    @classmethod
    def of_backoff(
        cls,
        name: str,
        manifest: Manifest,
        vocabulary: StringArrays,
        keys: dict[int, Array],
        table: BackoffArrays,
    ) -> Contents:
        arrays = vocabulary.named(Name.VOCABULARY)
        families = {Name.KEYS: keys, Name.LOG10: table.log10, Name.BACKOFF: table.backoffs}
        for family, by_order in families.items():
            arrays |= {family.at(k): values for k, values in by_order.items()}
        return cls(name, arrays, manifest)

    @property
    def vocabulary(self) -> StringArrays:
        return self._strings(Name.VOCABULARY)

    @property
    def keys(self) -> dict[int, Array]:
        return self._by_order(Name.KEYS)

    @cached_property
    def counts(self) -> CountArrays | None:
        def levels(name: Name, followers: Name) -> dict[int, CountLevel]:
            tallies = self.manifest.tallies
            return {
                k: CountLevel(counts, self.arrays[followers.at(k)], tallies[name.at(k)])
                for k, counts in self._by_order(name).items()
            }

        if Name.COUNTS.at(1) not in self.arrays:
            return None
        return CountArrays(
            levels(Name.COUNTS, Name.FOLLOWERS),
            levels(Name.ADJUSTED, Name.ADJUSTED_FOLLOWERS),
            self._by_order(Name.ADJUSTED_TOTALS),
        )

    @property
    def backoff(self) -> BackoffArrays:
        """Empty where there are counts."""
        return BackoffArrays(self._by_order(Name.LOG10), self._by_order(Name.BACKOFF))

    @cached_property
    def indexes(self) -> dict[int, HashIndex]:
        """For each order, what finds its words or keys. Only a back-off table can have them."""
        indexes = {}
        for k, log10 in self.backoff.log10.items():
            names = (Name.INDEX.at(f"{k}.{tier}") for tier in count())
            if tiers := [self.arrays[name] for name in takewhile(self.arrays.__contains__, names)]:
                indexes[k] = HashIndex(tiers, len(log10))
        return indexes

    def indexed(self) -> Contents:
        """A back-off table with indexes, which save a third of `perplexity`."""
        require(
            all(int(keys.max(initial=0)) < 1 << WIDEST_KEY for keys in self.keys.values()),
            "This model has too many contexts and words for an index. Prune it, or do without one.",
        )
        levels = map_on_threads(HashIndex.of, self.keys.values())
        indexes = [self.vocabulary.hash_index(), *levels]
        arrays = {
            Name.INDEX.at(f"{k}.{tier}"): slots.view(np.int64)
            for k, index in enumerate(indexes, 1)
            for tier, slots in enumerate(index.tiers)
        }
        return replace(self, arrays=self.arrays | arrays, container=None)

    @cached_property
    def text(self) -> TextArrays | None:
        if Name.STREAM not in self.arrays:
            return None
        columns = (self.arrays[Name.DOCUMENTS.at(column)] for column in DocumentArrays._fields)
        return TextArrays(
            self.arrays[Name.TEXT],
            Offsets(self.arrays[Name.OFFSETS], self.arrays[Name.PAGES]),
            self.arrays[Name.STREAM],
            DocumentArrays._make(columns),
            self._strings(Name.SOURCES),
            self._strings(Name.LABELS),
            self._coded(Name.FIELDS, self.manifest.fields),
            self._coded(Name.LAYERS, self.manifest.layers),
        )

    def _coded(self, family: Name, names: list[str]) -> dict[str, Coded]:
        return {
            name: Coded(self._strings(family.values_at(index)), self.arrays[family.at(index)])
            for index, name in enumerate(names)
        }

    def _strings(self, name: str) -> StringArrays:
        return StringArrays(self.arrays[name], self.arrays[f"{name}.bounds"])

    def _by_order(self, name: Name) -> dict[int, Array]:
        orders = range(1, self.manifest.order + 1)
        return {k: self.arrays[name.at(k)] for k in orders if name.at(k) in self.arrays}

    def bare(self) -> Contents:
        """Without text or indexes."""
        kept = {
            name: array
            for name, array in self.arrays.items()
            if name.partition(".")[0] not in (*_OF_TEXT, Name.INDEX)
        }
        manifest = replace(self.manifest, fields=[], layers=[])
        return replace(self, arrays=kept, manifest=manifest, permissions=PUBLIC, container=None)

    def write(self, file: BinaryIO) -> str:
        """Returns the checksum."""
        writer = Writer(file)
        writer.add_all(self.arrays)
        return writer.finish(asdict(self.manifest))

    @cached_property
    def checksum(self) -> str:
        if self.container:
            return self.container.checksum
        with open(os.devnull, "r+b") as nowhere:
            return self.write(nowhere)

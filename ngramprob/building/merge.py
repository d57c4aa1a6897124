"""Which stored texts can be counted together, and under which settings."""

import os
from collections.abc import Iterable, Iterator, Sequence
from itertools import groupby

import xxhash

from ngramprob.building.restriction import Restriction, words_of
from ngramprob.building.stored import Written
from ngramprob.core.errors import InputError, require
from ngramprob.core.settings import Settings, require_same_settings
from ngramprob.corpus.text import Text
from ngramprob.reading.passages import Passage, takes_given_tokens


def check_mergeable(texts: Sequence[Text]) -> None:
    first = texts[0]
    for text in texts:
        ours, theirs = first.manifest, text.manifest
        require(
            ours.label_by == theirs.label_by,
            f"{first.name} and {text.name} differ in --label-by. Count them alike.",
        )
        require_same_settings((first.name, text.name), ours.settings, theirs.settings)
        require(
            restriction_of(first, ours.settings) == restriction_of(text, theirs.settings),
            f"{first.name} and {text.name} differ in their vocabulary. Count both again, with "
            "--from and the same --vocabulary, or with --max-types 0 for all their words.",
        )


def restriction_of(text: Text, wanted: Settings) -> Restriction:
    """A vocabulary that was fixed stays so."""
    is_fixed = text.manifest.fixed_vocabulary
    return Restriction(words_of(text.vocabulary, wanted.lower) if is_fixed else None)


def has_wanted_words(text: Text, wanted: Settings, restriction: Restriction) -> bool:
    """Whether no wanted word can be among the tokens that were replaced by <unk>."""
    if not text.manifest.fixed_vocabulary:
        return True
    has_same_case = wanted.lower == text.manifest.settings.lower
    listed = restriction.listed
    return has_same_case and listed is not None and listed <= words_of(text.vocabulary)


def check_recountable(text: Text, wanted: Settings, restriction: Restriction) -> None:
    """Refuse settings that need more of the files than the model holds."""
    own, name = text.manifest.settings, text.name
    again = "Count the files again."
    require(
        own.keep_boilerplate == wanted.keep_boilerplate,
        f"{name} holds its text as it was read, with --keep-boilerplate "
        f"{'on' if own.keep_boilerplate else 'off'}. {again}",
    )
    if text.documents.columns.has_tokens.any() and takes_given_tokens(wanted):
        require(
            takes_given_tokens(own), f"{name} does not hold its annotated files' tokens. {again}"
        )
        require(
            wanted.lower or not own.lower,
            f"{name} holds its annotated files' words in lower case only. {again}",
        )
        require(
            has_wanted_words(text, wanted, restriction),
            f"Of its annotated files' words, {name} holds only those in its vocabulary. {again}",
        )


def loses_anything(text: Text, wanted: Settings, restriction: Restriction) -> bool:
    """Whether a count of this text holds less than its model does."""
    own = text.stored.manifest
    if len(text.documents) < len(text.stored.documents):
        return True
    if text.documents.columns.has_tokens.any() and restriction != restriction_of(text, wanted):
        return True
    changes_words = not takes_given_tokens(wanted) or (wanted.lower and not own.settings.lower)
    return bool(own.layers) and changes_words


class HeldSources:
    """Two sources are one if they have the same name and the same text."""

    def __init__(self) -> None:
        self._holders: dict[tuple[str, bytes], Text] = {}

    def add(self, written: Written) -> None:
        text, found = written.text, {}
        sources = text.documents.columns.sources
        for index, runs in groupby(written.runs(sources), lambda run: int(sources[run[0]])):
            identity = _Identity(text.documents.sources[index])
            for _, start, stop in runs:
                identity.update(text.stored.written[start:stop].data)
            if earlier := self._holders.get(identity.key()):
                raise InputError(
                    f"{earlier.name} and {text.name} both hold {identity.source}, which would "
                    "be counted twice. Give each source to one model only."
                )
            found[identity.key()] = text
        self._holders |= found

    def refusing(self, passages: Iterable[Passage]) -> Iterator[Passage]:
        """Pass them on, unless they turn out to be a source that is held."""
        if not self._holders:
            yield from passages
            return
        for source, own in groupby(passages, lambda passage: passage.source):
            identity = _Identity(source)
            for passage in own:
                identity.update(passage.text)
                yield passage
            if holder := self._holders.get(identity.key()):
                raise InputError(
                    f"{holder.name} already holds {source}, which would be counted twice. "
                    "Give only the files that are new."
                )


class _Identity:
    def __init__(self, source: str) -> None:
        self.source, self._size, self._hash = source, 0, xxhash.xxh3_128()

    def update(self, text: bytes | memoryview) -> None:
        self._size += len(text)
        self._hash.update(text)

    def key(self) -> tuple[str, bytes]:
        # Short namesakes in different folders can well be equal and still be two documents.
        name = os.path.basename(self.source) if self._size > 4096 else self.source
        return name, self._hash.digest()

"""What a user can choose about tokenizing and counting. Imports nothing heavy."""

import os
import unicodedata
from collections.abc import Callable, Iterable
from dataclasses import asdict, dataclass
from typing import NamedTuple

from ngramprob.core.errors import require, require_choice

BOS, EOS, UNK = "<s>", "</s>", "<unk>"
WORD = "word"  # the layer that every text has
GAP = "▁"  # a run of whitespace, to the `chars` tokenizer

MAX_ORDER = 12
TEXT_RULES = 2
"""The version of the rules that make tokens and sentences. Raise it when they give other ones."""
TOKENIZERS = ("nltk", "words", "whitespace", "chars")
SENTENCE_MODES = ("auto", "prose", "lines", "none")
LABEL_RULES = ("file", "folder")
EVENTS = ("multinomial", "binary", "bernoulli")
MEASURES = ("logdice", "pmi", "t", "chi2", "g2", "count")
SIDES = ("both", "left", "right")
PLOTS = ("zipf", "growth", "next", "table", "dispersion", "trend", "chain")
MLE, KNESER_NEY, JELINEK_MERCER = "mle", "kneser-ney", "jelinek-mercer"
EXPORT_KINDS = ("arpa", "tsv", "csv", "parquet", "model")


@dataclass(frozen=True)
class Settings:
    """How text becomes sentences of tokens. These travel with a model and apply to its queries."""

    tokenizer: str = "nltk"
    sentences: str = "auto"
    lower: bool = False
    abbreviations: tuple[str, ...] = ()
    """Words that keep their period, besides the built-in ones."""
    keep_boilerplate: bool = False

    def __post_init__(self) -> None:
        require_choice("tokenizer", self.tokenizer, TOKENIZERS)
        require_choice("sentence mode", self.sentences, SENTENCE_MODES)
        # One spelling for each meaning, so that equal settings compare and save as equal.
        words = {word.lower().removesuffix(".") for word in as_words(self.abbreviations)}
        object.__setattr__(self, "abbreviations", tuple(sorted(words)))
        if self.pretokenized and self.sentences == "auto":
            object.__setattr__(self, "sentences", "lines")

    @property
    def pretokenized(self) -> bool:
        """Whether the text is taken as it is, split at whitespace alone."""
        return self.tokenizer == "whitespace"

    def spelled(self, text: str) -> str:
        """Text that is not cleaned, with the accents, apostrophes and case of cleaned tokens."""
        if not self.pretokenized:
            text = unicodedata.normalize("NFC", text).replace("’", "'")
        return lowercase(text) if self.lower else text


def require_same_settings(names: tuple[str, str], one: Settings, other: Settings) -> None:
    ours, theirs = asdict(one), asdict(other)
    differences = [
        f"--{name.replace('_', '-')} ({_show(value)} against {_show(theirs[name])})"
        for name, value in ours.items()
        if value != theirs[name]
    ]
    require(
        not differences,
        f"{' and '.join(names)} differ in {', '.join(differences)}. "
        "Count both with the same settings.",
    )


def _show(value: object) -> str:
    if isinstance(value, tuple):
        return " ".join(value[:8]) or "none"
    return {True: "on", False: "off"}[value] if isinstance(value, bool) else str(value)


type Progress = Callable[[str, int, int | None], None]
"""Told the stage (`reading`, in bytes; then `sorting` and `counting`, in tokens), how much of it
is done, and its size if that is known."""


class Limits(NamedTuple):
    """What a count may use of the machine, and whom it tells how far it has come."""

    memory: int | str | None = None
    temp_dir: str | os.PathLike[str] | None = None
    jobs: int | None = None
    scheduler: str | None = None
    progress: Progress | None = None


def as_words(words: Iterable[str], separator: str | None = None) -> tuple[str, ...]:
    """One string stands for the words in it, and not for its letters."""
    return tuple(map(str.strip, words.split(separator)) if isinstance(words, str) else words)


def lowercase(text: str) -> str:
    """`str.lower`, which keeps ß and places final sigma, but with a plain i for İ."""
    return text.replace("İ", "i").lower()

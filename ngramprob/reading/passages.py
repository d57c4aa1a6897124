"""What reading gives: documents as stretches of UTF-8."""

from collections.abc import Mapping, Sequence
from typing import TYPE_CHECKING, NamedTuple

from ngramprob.core.arrays import Array
from ngramprob.core.settings import Settings

if TYPE_CHECKING:
    from ngramprob.core.strings import Strings

NO_VALUE = "_"  # of a token in a layer, as in CoNLL-U


class Annotation(NamedTuple):
    """The tokens that a format gives for some whole sentences."""

    offsets: Array
    """The byte of the text at which each is written. The words of `du` share one."""
    layers: dict[str, Strings]
    """A value for each token. The words are the first layer."""


class Passage(NamedTuple):
    """Consecutive text of one source: whole documents, or a stretch of a long one."""

    source: str
    text: bytes
    """UTF-8 with LF line ends. Every document ends in one."""
    starts: Sequence[int]
    """The byte at which each document that begins here does so."""
    lines: Sequence[int]
    """The line of each that is a record; 0 for a whole file."""
    labels: Sequence[str] | None = None
    fields: Mapping[str, Sequence[str]] = {}
    """A value for each of those documents."""
    has_tokens: bool = False
    """The format gives its own tokens, and each line is a sentence."""
    annotation: Annotation | None = None
    """Those tokens, unless they are simply what stands between spaces."""


class TokenLine(str):
    """A sentence whose format gave its tokens, which stand between spaces."""


class Opening(NamedTuple):
    """The beginning of a document in an annotated file."""

    line: int
    """0 in a file that marks none."""
    fields: dict[str, str]


class Sentence(NamedTuple):
    document: Opening
    rows: list[list[str]]
    """For each token, its columns."""


def takes_given_tokens(settings: Settings) -> bool:
    """A format's own tokens stand in for the default ones, and yield to others."""
    return settings.tokenizer in ("nltk", "whitespace")

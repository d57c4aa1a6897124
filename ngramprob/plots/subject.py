"""What a picture is to show, and how its labels are written."""

import re
from collections.abc import Callable, Sequence
from typing import NamedTuple

from ngramprob.analysis.probability import Estimator
from ngramprob.analysis.results import Neighbour
from ngramprob.core.errors import require
from ngramprob.core.escaping import shortened, visible
from ngramprob.core.rows import Rows
from ngramprob.corpus.counts import Counts
from ngramprob.corpus.matching import Pattern
from ngramprob.corpus.queries import QueryParser
from ngramprob.corpus.text import Text


class Subject(NamedTuple):
    parser: QueryParser
    words: Sequence[str]
    pattern: Callable[[str], Pattern]
    limit: int | None
    per: str | None
    estimator: Estimator
    next: Callable[..., Rows[Neighbour]]
    """Takes a context and `limit=`. Plain counts come with their intervals."""
    counts: Callable[[], Counts]
    text: Callable[[], Text]
    corpus_title: str
    smoother: str | None

    @property
    def caption(self) -> str:
        source, where, conditions = self.corpus_title.partition(" where ")
        title = label(re.split(r"[/\\]", source)[-1], 50) + where + label(conditions, 50)
        return f"{title}, {self.smoother}" if self.smoother else title

    def some_words(self, most: int, split: bool = True) -> list[str]:
        given = self.parser.split(" ".join(self.words)) if split else self.words
        words = list(dict.fromkeys(given))
        require(1 <= len(words) <= most, f"This picture takes 1 to {most} words.")
        return words


def label(text: str, most: int = 24) -> str:
    return shortened(visible(text), most)

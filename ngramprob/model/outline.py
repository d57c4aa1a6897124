"""What the report says: its sections, each made of the model's own answers."""

from __future__ import annotations

import os
import warnings
from collections.abc import Iterator, Sequence
from contextlib import suppress
from functools import cached_property
from typing import TYPE_CHECKING, Any

import numpy as np

from ngramprob.analysis.parts import divide
from ngramprob.analysis.results import Ngram
from ngramprob.core.arrays import best_first
from ngramprob.core.errors import NoAnswerError, require
from ngramprob.core.escaping import shortened
from ngramprob.core.files import Path
from ngramprob.core.rows import Rows
from ngramprob.core.settings import BOS, EOS, WORD
from ngramprob.core.shell import command_line
from ngramprob.core.version import __version__
from ngramprob.core.wording import counted, some_of
from ngramprob.model.holdings import Holdings
from ngramprob.model.selection import Selection
from ngramprob.output.blocks import Block, Caption, More, Pairs
from ngramprob.output.groups import keywords_of_groups
from ngramprob.output.page import Page, Part, Section
from ngramprob.output.usage import usages
from ngramprob.output.views import view
from ngramprob.plots.saving import NEEDS_MATPLOTLIB, can_draw
from ngramprob.store.mapped import MappedFile

if TYPE_CHECKING:
    from ngramprob.model import Model

MOST_WORDS, MOST_GROUPS = 10, 48
_MOST_POINTS = 300  # of a trend along numbers or dates
_CLOSE_UPS, _CANDIDATES = 4, 30
_WORDS, _PHRASES, _FEW, _LINES = 100, 50, 20, 6  # rows
_MEASURES = ("t", "chi2", "g2")  # which the page leaves to the command


class Outline:
    def __init__(
        self, model: Model, held: Holdings, words: Sequence[str], per: str | None, seed: int
    ) -> None:
        require(len(words) <= MOST_WORDS, f"A report looks closely at up to {MOST_WORDS} words.")
        self._model, self._held, self._text = model, held, held.text("A report")
        self._typed, self._per, self._seed = words, per, seed
        self._given = list(dict.fromkeys(map(self._found, words)))
        self._division = divide(self._text, per) if per else None
        self._groups = int(np.count_nonzero(self._division.sizes)) if self._division else 0
        require(not per or self._groups > 1, f"--per {per} makes one group, so nothing compares.")
        self.remarks = [] if can_draw() else [f"The report has no pictures. {NEEDS_MATPLOTLIB}"]

    def _found(self, word: str) -> str:
        """A word or phrase as the corpus has it."""
        answer = self._model.prob(word)
        require({BOS, EOS}.isdisjoint(answer.ngram.split(" ")), f"Leave out {BOS} and {EOS}.")
        if not answer.count:
            raise NoAnswerError(f"{word} never occurs, so there is nothing to report on it.")
        return answer.ngram

    def page(self, output: Path) -> Page:
        text, statistics = self._text, self._model.statistics()
        sentences = len(text.sentence_starts)
        figures: dict[str, float | None] = {
            "tokens": text.tokens,
            "distinct tokens": int(np.count_nonzero(text.stream.word_counts)) - 2,
            "that occur once": statistics.hapaxes,
            "sentence" if sentences == 1 else "sentences": sentences,
            "tokens a sentence": statistics.mean_sentence_length,
            "document" if len(text.documents) == 1 else "documents": len(text.documents),
        }
        sections = [
            self._words(),
            self._phrases(),
            self._keywords(),
            self._close_up(),
            self._facts(),
        ]
        return Page(
            shortened(self._title(), 200),
            figures,
            [section for section in sections if section],
            shortened(self._command(output), 5000),
            [Pairs(self._settings())],
        )

    def _title(self) -> str:
        """The name of the file, or of the folder that has them all, with what was selected."""
        stored, name = self._text.stored, ""
        with suppress(ValueError):  # of absolute and relative paths together
            name = os.path.basename(os.path.commonpath(stored.documents.sources.all()))
        selected = self._held.title.removeprefix(stored.title)
        return (name if name.strip("-.") else stored.title) + selected

    def entries(self, phrases: Sequence[str]) -> Iterator[tuple[str, list[Block]]]:
        """What a click on each phrase shows."""
        found = usages(self._text, phrases, _LINES, self._seed)
        for phrase, (following, lines) in zip(phrases, found, strict=True):
            name = shortened(phrase, 50)
            size = "" if len(lines) == lines.total else f"{len(lines)} of "
            yield (
                phrase,
                [
                    Caption(f"What follows it: P(word | {name})"),
                    *_bare(following),
                    Caption(f"In context: {size}{counted(lines.total, 'occurrence')}"),
                    *_bare(lines),
                ],
            )

    @cached_property
    def _commonest(self) -> Rows[Ngram]:
        return self._model.top(limit=_WORDS, punctuation=False)

    @cached_property
    def _content(self) -> Rows[Ngram] | None:
        """The commonest without stop words, where the tokens are words."""
        if self._text.unit not in (WORD, "lemma") or self._model.settings.tokenizer == "chars":
            return None
        return self._model.top(limit=_WORDS, punctuation=False, stop_words=True)

    def _words(self) -> Section:
        parts = [_listed("All words", self._commonest)]
        if self._content:
            parts.append(_listed("Without stop words", self._content))
        parts += self._picture(
            "Zipf's law",
            "A few words are very common and most are rare: on logarithmic axes, count against "
            "rank is close to a straight line.",
            "zipf",
        )
        parts += self._picture(
            "Heaps's law", "New words keep coming as the text goes on, ever more slowly.", "growth"
        )
        lead = (
            "The commonest words. A word's probability is its count divided by the number of "
            "tokens. Punctuation is counted, and not listed."
        )
        return Section("Words", lead, parts)

    def _phrases(self) -> Section:
        # In a large text, thousands of rare names have the highest logDice there is.
        model, least = self._model, max(5, self._text.tokens // 50_000)
        parts = [
            _listed(title, model.top(n, limit=_PHRASES, punctuation=False), hide=["probability"])
            for n, title in ((2, "Two words"), (3, "Three words"))
        ]
        for n, title in ((2, "Collocations"), (3, "Collocations of three")):
            if n <= model.order:
                rows = model.collocations(order=n, limit=_PHRASES, min_count=least)
                parts.append(_listed(title, rows, hide=_MEASURES))
        lead = (
            "The commonest phrases, and the collocations: words that keep to each other, seen "
            f"together at least {least:,} times. Two that never occur apart have logDice 14. "
            "Each 1 of PMI doubles how often they meet, compared with chance."
        )
        return Section("Phrases", lead, parts)

    def _keywords(self) -> Section | None:
        if not (division := self._division):
            return None
        groups = np.sort(best_first(division.sizes, min(MOST_GROUPS, self._groups)))
        listings = keywords_of_groups(self._text, division, groups, _FEW)
        parts = [
            _listed(
                shortened(name or "(none)", 100),
                rows,
                counted(size, "token"),
                hide=("p", "docs", "ref. docs"),
            )
            for name, size, rows in zip(
                division.names(groups), division.sizes[groups].tolist(), listings, strict=True
            )
        ]
        lead = (
            f"What sets each group of {self._per} apart from all the others, which are its "
            "reference. G² measures the evidence, and each 1 of log ratio doubles the rate."
        )
        if len(groups) < self._groups:
            lead += f" These are the {len(groups)} largest of {self._groups:,} groups."
        return Section("Keywords", lead, parts)

    def _most_uneven(self) -> list[str]:
        """Of the commonest words, those that are spread most unevenly."""
        words = (self._content or self._commonest).column("ngram", slice(_CANDIDATES))
        parts = None if self._per else min(10, self._text.tokens)
        spreads = self._model.dispersion_each(words, per=self._per, parts=parts).column("dp")
        return [words[i] for i in best_first(np.array(spreads, float), _CLOSE_UPS)]

    def _close_up(self) -> Section | None:
        words = self._given or self._most_uneven()
        if not words:
            return None
        parts = [part._replace(is_wide=True) for part in self._spread(words)]
        for word in words:
            rows = self._model.collocations(word, limit=_FEW, stop_words=bool(self._content))
            parts.append(_listed(f"Near “{shortened(word, 50)}”", rows, hide=_MEASURES))
            parts += self._chain(word)
        names = ", ".join(f"“{shortened(word, 50)}”" for word in words)
        lead = (
            f"A closer look at {names}{'' if self._given else ': common, and unevenly spread'}. "
            "The words near each are those found at least 5 times within 5 tokens of it."
        )
        return Section("Close up", lead, parts)

    def _chain(self, phrase: str) -> list[Part]:
        """Of its last tokens, and then the words that most often come next: three in all."""
        tokens = phrase.split(" ")[-3:]
        following = self._model.next(tokens[-1], limit=_FEW).column("word")
        tokens += [word for word in following if word.isalnum()]
        return self._picture(
            f"The Markov chain from “{shortened(phrase, 50)}”",
            "An arrow has the probability that the next word is the one it points to.",
            "chain",
            list(dict.fromkeys(tokens))[:3],
        )

    def _spread(self, words: list[str]) -> list[Part]:
        is_text = self._division and self._division.kind == "text"
        if 0 < self._groups <= (MOST_GROUPS if is_text else _MOST_POINTS):
            remark = f"Each word's rate by {self._per}, with its 95% credible interval."
            return self._picture("Trend", remark, "trend", words, per=self._per)
        remark = "A mark for each place where the word stands. DP is 0 for an even spread, up to 1."
        return self._picture("Dispersion", remark, "dispersion", words)

    def _facts(self) -> Section:
        sources, fields = self._text.documents.sources, self._model.fields()
        names = [shortened(os.path.basename(name), 100) for name in sources.all()]
        title, listing = "What is known of the documents", view(fields, limit=30)
        part = Part(title, listing, lists_phrases=False, is_wide=True)
        return Section("Corpus", f"Counted from {some_of(names)}.", [part] if fields else [])

    def _picture(
        self, title: str, remark: str, kind: str, words: Sequence[str] = (), **options: Any
    ) -> list[Part]:
        if not can_draw():
            return []
        with warnings.catch_warnings():
            warnings.simplefilter("ignore")  # of missing glyphs: the browser has its own fonts
            figure: Any = self._model.plot(kind, words=words, **options)
            return [Part(title, remark=remark, picture=figure.for_page())]

    def _command(self, output: Path) -> str:
        """No command can name a model in memory, so that gets the call."""
        held = self._held
        conditions = list(held.conditions) if isinstance(held, Selection) else []
        unit = None if self._text.unit == WORD else self._text.unit
        if not isinstance(held.file, MappedFile):
            selection = f".select({conditions!r}, {unit!r})" if conditions or unit else ""
            arguments = f"{os.fspath(output)!r}, {list(self._typed)!r}, per={self._per!r}"
            return f"model{selection}.write_report({arguments}, seed={self._seed})"
        options = [
            ("-m", held.name),
            *(("--where", condition) for condition in conditions),
            ("--unit", unit),
            ("--per", self._per),
            ("--seed", str(self._seed)),
            ("-o", os.fspath(output)),
        ]
        given = [text for name, value in options if value for text in (name, value)]
        end = ["--"] if any(word.startswith("-") for word in self._typed) else []
        return command_line(["report", *given, *end, *self._typed])

    def _settings(self) -> dict[str, object]:
        manifest = self._text.stored.manifest
        settings = manifest.settings
        return {
            "version": f"ngramprob {__version__}",
            "tokenizer": settings.tokenizer,
            "sentences": "+".join(manifest.modes),
            "lower case": settings.lower,
            **({"abbreviations": list(settings.abbreviations)} if settings.abbreviations else {}),
            "unit": self._text.unit,
            "order": manifest.order,
            "seed of the lines in context": str(self._seed),
        }


def _bare(rows: Rows[Any], hide: Sequence[str] = ()) -> list[Block]:
    """The view without its captions, since the page has headings of its own."""
    return [block for block in view(rows, hide=hide) if not isinstance(block, Caption | More)]


def _listed(title: str, rows: Rows[Any], remark: str = "", hide: Sequence[str] = ()) -> Part:
    return Part(title, _bare(rows, hide) if rows else [Caption("None.")], remark)

"""What every part of `Model` shares, and its methods about the model itself."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Sequence
from dataclasses import fields
from numbers import Integral
from typing import TYPE_CHECKING, Self

from ngramprob.core.errors import InputError, NoAnswerError, require
from ngramprob.core.files import Path, refuse_overwrite
from ngramprob.core.rows import AnyRow, Rows
from ngramprob.core.settings import MLE, TEXT_RULES, WORD, Limits, Settings, lowercase
from ngramprob.core.shell import quoted
from ngramprob.corpus.vocabulary import MISSING
from ngramprob.lm.smoothers import KneserNey
from ngramprob.lm.smoothing import Description, Smoothing
from ngramprob.model.holdings import Holdings
from ngramprob.reading.notes import Notes
from ngramprob.reading.report import Report
from ngramprob.store.container import is_model
from ngramprob.store.mapped import write_file
from ngramprob.store.schema import Contents

if TYPE_CHECKING:
    from ngramprob.analysis.summary import Document, FieldSummary, Info, Statistics


def require_limit(limit: int | None) -> None:
    require(
        limit is None or (isinstance(limit, Integral) and int(limit) >= 0),
        "A limit is a whole number, 0 or more.",
    )


def each_or_empty[Row: AnyRow](
    kind: type[Row], name: str, queries: Sequence[str], answer: Callable[[str], Iterable[Row]]
) -> Rows[Row]:
    """The rows for each query in turn; for one with no answer, a row that holds only its text."""
    require(not isinstance(queries, str), "Give a list of queries, not one string.")
    rows: list[Row] = []
    for query in queries:
        try:
            rows += answer(query)
        except InputError, NoAnswerError:
            rows.append(kind(**dict.fromkeys(field.name for field in fields(kind)) | {name: query}))
    return Rows.of(kind, rows)


class Base:
    def __init__(self, holdings: Holdings, report: Report | None = None) -> None:
        self._holdings = holdings
        self._notes = Notes(report)

    def __repr__(self) -> str:
        return f"<ngramprob.Model of order {self.order}: {self.title}>"

    @property
    def report(self) -> Report:
        """What this thread's last call that read files, sampled or plotted has to tell."""
        return self._notes.report

    @report.setter
    def report(self, report: Report) -> None:
        self._notes.report = report

    def __contains__(self, word: str) -> bool:
        """Whether a token is in the vocabulary."""
        require(isinstance(word, str), "A word is a string.")
        token = lowercase(word) if self.settings.lower else word
        return self._held().vocabulary.id_of(token) != MISSING

    @property
    def order(self) -> int:
        """The length of the longest n-grams in the tables."""
        return self._holdings.manifest.order

    @property
    def settings(self) -> Settings:
        """How the corpus was tokenized, and so how queries are."""
        return self._holdings.manifest.settings

    @property
    def has_counts(self) -> bool:
        """False for an ARPA model, which holds only probabilities."""
        return self._holdings.has_counts

    @property
    def title(self) -> str:
        """What the corpus is, in a few words."""
        return self._held().title

    @property
    def document_count(self) -> int | None:
        """None for an ARPA model."""
        return self._holdings.manifest.documents

    @property
    def source_count(self) -> int:
        """How many files or other sources the text came from; 0 without the text."""
        text = self._held().text_if_any()
        return len(text.documents.sources) if text else 0

    def _held(self) -> Holdings:
        """Each question starts here, since another program may have written into the file."""
        if container := self._holdings.file:
            container.require_unchanged()
        return self._holdings

    def _new_report(self) -> Report:
        self.report = Report()
        return self.report

    def select(self, where: str | Sequence[str] = (), unit: str | None = None) -> Self:
        """The model of the documents that meet all conditions, with a layer's values as tokens.

        It answers as counting those documents alone would. A condition is like `party=Whig`,
        `party!=Whig`, `year=1900..1950` or `source=*emma*`.
        """
        from ngramprob.model.selection import selected

        conditions = [where] if isinstance(where, str) else list(where)
        require(all(isinstance(c, str) for c in conditions), 'A condition is like "year=1900".')
        return type(self)(selected(self._held(), conditions, unit)) if conditions or unit else self

    def fields(self) -> Rows[FieldSummary]:
        """What is known of the documents, besides their source and label."""
        from ngramprob.analysis.summary import FieldSummary, field_summary

        text = self._held().text_if_any()
        found = map(text.documents.field, text.documents.field_names) if text else ()
        return Rows.of(FieldSummary, list(map(field_summary, found)))

    @property
    def layers(self) -> list[str]:
        """The annotation beside the words, such as `lemma`."""
        return list(self._holdings.manifest.layers)

    def _older_rules(self) -> str | None:
        held = self._holdings
        if held.manifest.text_rules >= TEXT_RULES or self.settings.pretokenized:
            return None
        step = f" with: ngramprob count --from {quoted(held.name)}" if held.has_text else "."
        return (
            f"{held.name} was counted by older text rules than new text is read by. "
            f"Count its text anew{step}"
        )

    def _note_older_rules(self) -> None:
        note = self._older_rules()
        if note and note not in self.report.remarks:
            self.report.remarks.append(note)

    def info(self) -> Info:
        """The model's sizes and settings."""
        from ngramprob.analysis.summary import Info

        held = self._held()
        counts, text = held.counts() if held.has_counts else None, held.text_if_any()
        smoother = counts and KneserNey(counts, self.order)
        # A fixed vocabulary may have words that never occur, and they are no types of the text.
        types = int((counts.of(1) > 0).sum()) - 2 if counts else len(held.vocabulary) - 3
        return Info(
            tokens=held.manifest.tokens,
            types=types,
            sentences=counts.sentences if counts else None,
            documents=held.manifest.documents,
            order=self.order,
            tokenizer=self.settings.tokenizer,
            sentence_mode="+".join(held.manifest.modes),
            lower=self.settings.lower,
            ngrams=list(held.trie.sizes.values()),
            discounts=[list(d) for d in smoother.discounts.values()] if smoother else [],
            sources=text.documents.sources.all() if text else [],
        )

    def statistics(self) -> Statistics:
        """Hapaxes, type-token ratio, sentence length, and the exponents of Zipf and Heaps."""
        from ngramprob.analysis.summary import statistics

        held = self._held()
        return statistics(held.counts(order=1), held.text_if_any())

    def documents(self, fields: Iterable[str] = ()) -> Rows[Document]:
        """Each document's name, label and sizes, and these of its fields."""
        from ngramprob.analysis.summary import documents

        return documents(self._held().text(), fields)

    def verify(self) -> None:
        """Raise `ModelError` if any byte of the model differs from what was written."""
        if container := self._holdings.file:
            container.verify()

    def save(self, path: Path) -> None:
        """Write the whole model, with its text and settings."""
        held = self._held()
        if held.contents_are_whole:
            refuse_overwrite(path, "a model", is_model)
            self._write(held.contents, path)
            return
        from ngramprob.building.run import merged_contents

        require(
            held.manifest.unit == WORD,
            "A layer is saved with its words. Use `export` for it alone.",
        )
        merged_contents([held.text()], held.permissions, None, path, Limits())

    def _write(self, contents: Contents, path: Path) -> None:
        self.verify()  # or damage could live on under a fresh checksum
        write_file(path, contents.permissions, contents.write)

    def unknown_words(self, query: str) -> dict[str, list[str]]:
        """The tokens of a query that the corpus lacks, each with its near matches."""
        held = self._held()
        parsed = held.parser.parse(query)
        unknown = [t for t, id_ in zip(parsed.tokens, parsed.ids, strict=True) if id_ == MISSING]
        if not unknown:
            return {}
        from ngramprob.corpus.spelling import near_matches

        weights = held.occurrences().of_words if held.has_counts else held.contents.backoff.log10[1]
        return {token: near_matches(held.vocabulary, weights, token) for token in unknown[:5]}

    def hint(self, query: str, *, glob: bool = False, cql: bool = False) -> str | None:
        """What to try for a query that has no hits, if anything suggests itself."""
        from ngramprob.corpus.matching import cql_pattern, hint, unmet_test

        held = self._held()
        if advice := hint(query, glob, cql):
            return advice
        if cql:
            pattern = cql_pattern(query, self.settings.lower)
            return unmet_test(pattern.tree, held.text().layers, held.manifest.unit)
        if held.manifest.unit != WORD and self.unknown_words(query) and not glob:
            unit, example = held.manifest.unit, quoted('[word="…"]')
            return f"The query is looked for in the layer {unit}. For a word, use --cql {example}."
        if self.layers and self.unknown_words(query) and not glob:
            return "Annotated text keeps its own tokens. `top --glob` shows how it splits a word."
        return None if query.replace(" ", "").isalnum() else self._older_rules()

    def describe(
        self, smoothing: Smoothing = None, order: int | None = None, default: str = MLE
    ) -> Description:
        """The smoother and order that these arguments come to. It prints as a few words."""
        return self._held().family(smoothing, order, default).description

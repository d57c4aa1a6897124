"""`Model`: the one door between callers and the parts below.

Methods import what they need when they are first called, so that a cold query loads little more
than NumPy.
"""

from __future__ import annotations

from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from dataclasses import fields
from functools import lru_cache, partial, wraps
from typing import TYPE_CHECKING, Concatenate, ParamSpec, TypeVar

from ngramprob.analysis import probability
from ngramprob.counts.corpus import Corpus
from ngramprob.counts.queries import QueryParser
from ngramprob.counts.vocabulary import MISSING
from ngramprob.errors import InputError, NgramprobError, NoAnswerError, require
from ngramprob.files import Path, refuse_overwrite, replacing
from ngramprob.lm.smoothing import KNESER_NEY, MLE, Estimator, Smoothing
from ngramprob.results import Conditional, Neighbour, Probability, Sample, Step
from ngramprob.rows import Row, Rows
from ngramprob.settings import Reading, Settings
from ngramprob.storage import is_model

if TYPE_CHECKING:
    from ngramprob.analysis.bayes import Bayes
    from ngramprob.analysis.classify import Classifier, Verdict
    from ngramprob.analysis.collocations import Collocation
    from ngramprob.analysis.concordance import Concordance
    from ngramprob.analysis.dispersion import Dispersion
    from ngramprob.analysis.intervals import Interval
    from ngramprob.analysis.keyness import Keyword
    from ngramprob.analysis.patterns import StopWords
    from ngramprob.analysis.summary import Document, Statistics
    from ngramprob.results import Factor, Info, Ngram, Perplexity, Score
    from ngramprob.text.reader import Report

Arguments = ParamSpec("Arguments")
Result = TypeVar("Result")


def _guarded(
    method: Callable[Concatenate[Model, Arguments], Result],
) -> Callable[Concatenate[Model, Arguments], Result]:
    """A large model is not verified when it opens. If a method then fails, see if that is why."""

    @wraps(method)
    def guarded(model: Model, /, *args: Arguments.args, **kwargs: Arguments.kwargs) -> Result:
        try:
            return method(model, *args, **kwargs)
        except NgramprobError:
            raise
        except Exception:
            model.verify()
            raise

    return guarded


def _with(interval: Interval | None, rows: Rows[Row]) -> Rows[Row]:
    return interval.add_to(rows) if interval else rows


def _each(
    kind: type[Row], name: str, queries: Sequence[str], answer: Callable[[str], Iterable[Row]]
) -> Rows[Row]:
    """The rows for each query in turn; for one with no answer, a row that holds only its text."""
    rows: list[Row] = []
    for query in queries:
        try:
            rows += answer(query)
        except (InputError, NoAnswerError):
            rows.append(kind(**dict.fromkeys(field.name for field in fields(kind)) | {name: query}))
    return Rows.of(kind, rows)


class Model:
    """A counted corpus or an ARPA model. Get one from `count`, `load` or `merge`.

    Methods are named as the commands, and their arguments as the options; `order` is `-n` and
    `limit` is `-k`. A method ending in `_each` answers many queries at once, far faster than a
    loop, with empty fields where one has no answer.
    """

    def __init__(self, corpus: Corpus) -> None:
        self.corpus = corpus
        self.report: Report | None = None
        """What the last reading of files left out."""
        self._parser = QueryParser(corpus)
        self._estimators: Callable[..., Estimator] = lru_cache(16)(partial(Estimator, corpus))

    def __repr__(self) -> str:
        return f"<ngramprob.Model of order {self.order}: {self.title}>"

    @property
    def order(self) -> int:
        return self.corpus.order

    @property
    def settings(self) -> Settings:
        return self.corpus.settings

    @property
    def has_counts(self) -> bool:
        """False for an ARPA model, which holds only probabilities."""
        return self.corpus.has_counts

    @property
    def title(self) -> str:
        """What the corpus is, in a few words."""
        if not self.corpus.has_text:
            return self.corpus.name
        sources = self.corpus.documents.sources
        more = f" and {len(sources) - 1:,} more" if len(sources) > 1 else ""
        return ("standard input" if sources[0] == "-" else sources[0]) + more

    def _estimator(self, smoothing: Smoothing, order: int | None, default: str) -> Estimator:
        return self._estimators(smoothing or (default if self.corpus.has_counts else None), order)

    def _unless_exact(self, smoothing: Smoothing, order: int | None) -> Estimator | None:
        """No estimator is needed where counts are asked for as they are."""
        is_exact = smoothing in (None, MLE) and order is None and self.corpus.has_counts
        return None if is_exact else self._estimator(smoothing, order, MLE)

    # The model itself

    @_guarded
    def info(self) -> Info:
        from ngramprob.analysis.summary import info

        return info(self.corpus)

    @_guarded
    def statistics(self) -> Statistics:
        """Hapaxes, type-token ratio, sentence length, and the exponents of Zipf and Heaps."""
        from ngramprob.analysis.summary import statistics

        return statistics(self.corpus)

    @_guarded
    def documents(self) -> Rows[Document]:
        from ngramprob.analysis.summary import documents

        return documents(self.corpus)

    def verify(self) -> None:
        """Raise `ModelError` if any byte of the model differs from what was written."""
        self.corpus.container.verify()

    def save(self, path: Path) -> None:
        refuse_overwrite(path, "a model", is_model)
        with replacing(path) as file:
            file.write(self.corpus.container.data)

    @_guarded
    def export(
        self,
        output: Path,
        *,
        to: str | None = None,
        order: int | None = None,
        prune: Sequence[int] = (),
    ) -> None:
        """Write ARPA, count tables or a model without its text, as the name or `to` says."""
        from ngramprob.export import export

        export(self.corpus, output, to, order, prune)

    @_guarded
    def unknown_words(self, query: str) -> dict[str, list[str]]:
        """The tokens of a query that the corpus lacks, each with its near matches."""
        parsed = self._parser.parse(query)
        unknown = [t for t, id_ in zip(parsed.tokens, parsed.ids, strict=True) if id_ == MISSING]
        if not unknown:
            return {}
        from ngramprob.counts.spelling import near_matches

        return {token: near_matches(self.corpus, token) for token in unknown[:5]}

    # Probabilities

    @_guarded
    def prob(
        self,
        query: str,
        *,
        any_of: bool = False,
        given: str | None = None,
        glob: bool = False,
        ignore_case: bool = False,
        interval: Interval | None = None,
    ) -> Probability:
        """P(phrase). With `any_of` the words are a set, as are those of `given`."""
        if any_of or given is not None or glob or ignore_case:
            from ngramprob.analysis.events import Event

            event = Event(self._parser, query, any_of, given, glob, ignore_case)
            rows = Rows.of(Probability, [event.probability()])
        else:
            rows = probability.probabilities(self._parser, parsed := [self._parser.parse(query)])
            parsed[0].checked()
        return _with(interval, rows)[0]

    @_guarded
    def prob_each(
        self, queries: Sequence[str], *, interval: Interval | None = None
    ) -> Rows[Probability]:
        return _with(
            interval, probability.probabilities(self._parser, self._parser.parse_all(queries))
        )

    @_guarded
    def prob_per(
        self,
        query: str,
        per: str,
        *,
        any_of: bool = False,
        given: str | None = None,
        glob: bool = False,
        ignore_case: bool = False,
        interval: Interval | None = None,
    ) -> Rows[Probability]:
        """`prob` within each `document` or `label`."""
        from ngramprob.analysis.events import Event

        return _with(
            interval, Event(self._parser, query, any_of, given, glob, ignore_case).within(per)
        )

    @_guarded
    def cond(
        self,
        query: str,
        *,
        smoothing: Smoothing = None,
        order: int | None = None,
        interval: Interval | None = None,
    ) -> Conditional:
        """P(last word | the rest). Raises `NoAnswerError` if the context never occurs."""
        parsed, estimator = [self._parser.parse(query)], self._unless_exact(smoothing, order)
        answer = _with(interval, probability.conditionals(self._parser, parsed, estimator))[0]
        parsed[0].checked()
        if answer.probability is None:
            raise probability.never_occurs(answer.context)
        return answer

    @_guarded
    def cond_each(
        self,
        queries: Sequence[str],
        *,
        smoothing: Smoothing = None,
        order: int | None = None,
        interval: Interval | None = None,
    ) -> Rows[Conditional]:
        parsed, estimator = self._parser.parse_all(queries), self._unless_exact(smoothing, order)
        return _with(interval, probability.conditionals(self._parser, parsed, estimator))

    @_guarded
    def cond_per(
        self, query: str, per: str, *, interval: Interval | None = None
    ) -> Rows[Conditional]:
        """`cond` within each `document` or `label`."""
        from ngramprob.analysis.parts import conditional_within, divide

        self._parser.require_one_sentence(parsed := self._parser.parse(query))
        return _with(interval, conditional_within(self.corpus, divide(self.corpus, per), parsed))

    @_guarded
    def next(
        self,
        context: str = "",
        *,
        limit: int | None = None,
        smoothing: Smoothing = None,
        order: int | None = None,
        per: str | None = None,
        interval: Interval | None = None,
    ) -> Rows[Neighbour]:
        """What follows a context, likeliest first; with none, what opens a sentence."""
        query = probability.context_of(self._parser, context, "next")
        estimator = self._unless_exact(smoothing, order)
        if per:
            from ngramprob.analysis.parts import divide, next_within

            require(not estimator, "--per compares plain counts, so leave out -s and -n.")
            self._parser.require_one_sentence(query)
            rows = next_within(self.corpus, divide(self.corpus, per), query, limit)
        elif estimator:
            rows = probability.smoothed_next(self._parser, query, estimator, limit)
        else:
            rows = probability.neighbours(self._parser, query, "next", limit)
        return _with(interval, rows)

    @_guarded
    def prev(self, phrase: str = "", *, limit: int | None = None) -> Rows[Neighbour]:
        """What comes before a phrase, likeliest first; with none, what closes a sentence."""
        query = probability.context_of(self._parser, phrase, "prev")
        return probability.neighbours(self._parser, query, "prev", limit)

    def next_each(
        self,
        contexts: Sequence[str],
        *,
        limit: int = 1,
        interval: Interval | None = None,
        smoothing: Smoothing = None,
        order: int | None = None,
    ) -> Rows[Neighbour]:
        self._unless_exact(smoothing, order)  # a bad option is an error, not an empty row
        answer = partial(self.next, limit=limit, smoothing=smoothing, order=order)
        return _with(interval, _each(Neighbour, "context", contexts, answer))

    def prev_each(self, phrases: Sequence[str], *, limit: int = 1) -> Rows[Neighbour]:
        return _each(Neighbour, "context", phrases, partial(self.prev, limit=limit))

    @_guarded
    def table(self, words: Sequence[str], *, smoothing: Smoothing = None) -> Rows[Conditional]:
        """The bigram matrix: P(column | row) for each pair of these words, row by row."""
        return probability.bigram_table(self._parser, words, self._unless_exact(smoothing, None))

    @_guarded
    def bayes(self, first: str, second: str) -> Bayes:
        """Bayes' rule for P(first before | second), and whether the two are independent."""
        from ngramprob.analysis.bayes import bayes

        return bayes(self._parser, first, second)

    def bayes_each(self, pairs: Sequence[str]) -> Rows[Bayes]:
        """`bayes` for the last word of each query and the words before it."""
        from ngramprob.analysis.bayes import Bayes

        return _each(
            Bayes, "first", pairs, lambda pair: [self.bayes(*pair.strip().rpartition(" ")[::2])]
        )

    @_guarded
    def explain_prob(
        self, query: str, *, any_of: bool = False, given: str | None = None
    ) -> Rows[Step]:
        from ngramprob.analysis import explain

        answer = self.prob(query, any_of=any_of, given=given)
        if any_of or given is not None:
            return Rows.of(Step, list(explain.set_steps(answer, given)))
        whole = self._parser.parse(query)._replace(split=0)
        return Rows.of(Step, list(explain.counted_steps(self.corpus, whole)))

    @_guarded
    def explain_cond(
        self, query: str, *, smoothing: Smoothing = None, order: int | None = None
    ) -> Rows[Step]:
        from ngramprob.analysis import explain

        self.cond(query, smoothing=smoothing, order=order)
        parsed, estimator = self._parser.parse(query), self._unless_exact(smoothing, order)
        if estimator and estimator.model.name != MLE:
            return Rows.of(Step, list(explain.smoothed_steps(estimator, parsed)))
        parsed = parsed.shortened(estimator.order - 1) if estimator else parsed
        return Rows.of(Step, list(explain.counted_steps(self.corpus, parsed)))

    @_guarded
    def explain_next(
        self,
        context: str = "",
        *,
        limit: int | None = None,
        smoothing: Smoothing = None,
        order: int | None = None,
    ) -> Rows[Step]:
        from ngramprob.analysis import explain

        rows = self.next(context, smoothing=smoothing, order=order)
        name = self._estimator(smoothing, order, MLE).model.name
        return Rows.of(
            Step, list(explain.distribution_steps(rows, None if name == MLE else name, limit))
        )

    @_guarded
    def explain_prev(self, phrase: str = "", *, limit: int | None = None) -> Rows[Step]:
        """The law of total probability."""
        from ngramprob.analysis import explain

        self.prev(phrase, limit=1)
        query = probability.context_of(self._parser, phrase, "prev")
        return Rows.of(Step, list(explain.total_probability_steps(self.corpus, query, limit)))

    # The language model

    def describe(
        self, smoothing: Smoothing = None, order: int | None = None, default: str = MLE
    ) -> str:
        """The smoother and order that these arguments come to, in words."""
        model = self._estimator(smoothing, order, default).model
        return f"{model.name}, order {model.order}" + " (scores, not probabilities)" * (
            not model.is_proper
        )

    @_guarded
    def sample(
        self,
        start: str = "",
        *,
        limit: int = 5,
        seed: int | None = None,
        smoothing: Smoothing = None,
        order: int | None = None,
        temperature: float = 1.0,
        top_p: float = 1.0,
        min_tokens: int = 1,
        max_tokens: int | None = None,
        novel: bool = False,
    ) -> Rows[Sample]:
        """Sentences from the Markov chain. A seed gives the same ones on every machine."""
        from ngramprob.lm.chain import Shape
        from ngramprob.lm.sampling import Conditions, Sampler

        query = self._parser.parse(start if start.strip() else "<s>")
        self._parser.require_one_sentence(query)
        model = self._estimator(smoothing, order, MLE).model
        sampler = Sampler(
            model, query, Shape(temperature, top_p), Conditions(min_tokens, max_tokens, novel)
        )
        return sampler.sample(limit, seed)

    @_guarded
    def score(
        self, lines: str | Sequence[str], *, smoothing: Smoothing = None, order: int | None = None
    ) -> Rows[Score]:
        """The chain-rule probability of each line, or of one text."""
        from ngramprob.lm.scoring import score_lines

        model = self._estimator(smoothing, order, KNESER_NEY).model
        return score_lines(model, [lines] if isinstance(lines, str) else lines)

    @_guarded
    def explain_score(
        self,
        lines: str | Sequence[str],
        *,
        smoothing: Smoothing = None,
        order: int | None = None,
        first_line: int = 1,
    ) -> Rows[Factor]:
        from ngramprob.lm.scoring import explain_lines

        model = self._estimator(smoothing, order, KNESER_NEY).model
        return explain_lines(model, [lines] if isinstance(lines, str) else lines, first_line)

    def lines(
        self, paths: Path | Iterable[Path], *, reading: Reading | None = None
    ) -> Iterator[list[str]]:
        """The lines of files, or the texts of JSON Lines, in batches to give to `score`."""
        from ngramprob.lm.scoring import held_out_reading
        from ngramprob.text.lines import line_files, line_texts
        from ngramprob.text.reader import Report

        reading, self.report = held_out_reading(self.corpus, reading), Report()
        for file in line_files(paths, reading.encoding):
            yield from (texts for _, texts, _ in line_texts(file, reading, self.report))

    def perplexity(
        self,
        paths: Path | Iterable[Path] = (),
        *,
        texts: str | Iterable[str] | None = None,
        smoothing: Smoothing = None,
        order: int | None = None,
        reading: Reading | None = None,
    ) -> Perplexity:
        """Of held-out files or texts, read as the corpus was."""
        return self.compare(
            paths, texts=texts, smoothings=[smoothing], orders=[order], reading=reading
        )[0]

    @_guarded
    def compare(
        self,
        paths: Path | Iterable[Path] = (),
        *,
        texts: str | Iterable[str] | None = None,
        smoothings: Sequence[Smoothing] = (),
        orders: Sequence[int | None] = (),
        reading: Reading | None = None,
    ) -> Rows[Perplexity]:
        """`perplexity` under each smoother at each order, in one pass over the text."""
        from ngramprob.lm.scoring import held_out_reader, perplexities

        estimators = [
            self._estimator(s, n, KNESER_NEY)
            for s in smoothings or [None]
            for n in orders or [None]
        ]
        for estimator in estimators:
            estimator.require_proper("perplexity")
        reader = held_out_reader(self.corpus, paths, texts, reading)
        self.report = reader.report
        return perplexities([estimator.model for estimator in estimators], reader)

    def filter(
        self,
        paths: Path | Iterable[Path],
        *,
        min_perplexity: float = 0,
        max_perplexity: float = float("inf"),
        add_score: bool = False,
        smoothing: Smoothing = None,
        order: int | None = None,
        reading: Reading | None = None,
    ) -> Iterator[bytes]:
        """The lines or JSON Lines records within a range of perplexity, byte for byte."""
        from ngramprob.lm.filtering import filter_lines
        from ngramprob.lm.scoring import held_out_reading
        from ngramprob.text.reader import Report

        estimator = self._estimator(smoothing, order, KNESER_NEY)
        estimator.require_proper("perplexity")
        reading, self.report = held_out_reading(self.corpus, reading), Report()
        bounds = (min_perplexity, max_perplexity)
        return filter_lines(estimator.model, paths, reading, self.report, bounds, add_score)

    # The corpus

    @_guarded
    def top(
        self,
        order: int | None = None,
        *,
        limit: int | None = None,
        pattern: str | None = None,
        glob: bool = False,
        ignore_case: bool = False,
        min_count: int = 1,
        min_documents: int = 1,
        markers: bool = False,
        punctuation: bool = True,
        stop_words: StopWords = False,
        per: str | None = None,
    ) -> Rows[Ngram]:
        """The most frequent n-grams: words, unless an order or a pattern says otherwise."""
        from ngramprob.analysis.frequency import Selection, top

        selection = Selection(
            order,
            pattern,
            glob,
            ignore_case,
            min_count,
            min_documents,
            markers,
            punctuation,
            stop_words,
        )
        return top(self._parser, selection, per, limit)

    @_guarded
    def dispersion(
        self, query: str, *, parts: int | None = None, per: str | None = None
    ) -> Dispersion:
        """The estimate in each document, label or equal part, and Gries's DP."""
        from ngramprob.analysis.dispersion import dispersion, division_for

        return dispersion(self._parser, query, division_for(self.corpus, parts, per))

    @_guarded
    def dispersion_each(
        self, queries: Sequence[str], *, parts: int | None = None, per: str | None = None
    ) -> Rows[Dispersion]:
        from ngramprob.analysis.dispersion import Dispersion, dispersion, division_for

        division = division_for(self.corpus, parts, per)
        return _each(
            Dispersion, "ngram", queries, lambda query: [dispersion(self._parser, query, division)]
        )

    @_guarded
    def kwic(
        self,
        query: str,
        *,
        limit: int | None = None,
        glob: bool = False,
        ignore_case: bool = False,
        width: int = 40,
        sentence: bool = False,
        sort: str | None = None,
        sample: int | None = None,
        seed: int | None = None,
    ) -> Rows[Concordance]:
        """Every occurrence in its context, as it was written."""
        from ngramprob.analysis.concordance import concordance, sampled, sorted_by
        from ngramprob.analysis.patterns import parse_pattern

        self.corpus.need_text()
        masks = parse_pattern(self._parser, query, glob, ignore_case).masks
        total = len(positions := self.corpus.stream.search(masks))
        positions = positions if sample is None else sampled(positions, sample, seed)
        positions = sorted_by(self.corpus, positions, len(masks), sort) if sort else positions
        return concordance(
            self.corpus, positions[: limit or None], len(masks), None if sentence else width, total
        )

    @_guarded
    def collocations(
        self,
        word: str = "",
        *,
        limit: int | None = None,
        order: int = 2,
        window: int = 5,
        side: str = "both",
        by: str = "logdice",
        min_count: int = 5,
        punctuation: bool = False,
        stop_words: StopWords = False,
    ) -> Rows[Collocation]:
        """The most associated bigrams or trigrams; or the collocates of a word or phrase."""
        from ngramprob.analysis.collocations import associated_ngrams, collocates
        from ngramprob.analysis.patterns import shown_words

        self.corpus.need_counts()
        shown = shown_words(self.corpus.vocabulary, punctuation, stop_words)
        if not word.strip():
            return associated_ngrams(self.corpus, order, shown, min_count, by, limit)
        self._parser.require_one_sentence(query := self._parser.parse(word))
        if len(positions := self.corpus.stream.find(query.ids)) == 0:
            raise NoAnswerError(f"{query.text} never occurs, so it has no collocates.")
        return collocates(
            self.corpus, positions, len(query.ids), (window, side), shown, min_count, by, limit
        )

    @_guarded
    def keyness(
        self,
        reference: Model | Path | None = None,
        *,
        label: str | None = None,
        limit: int | None = None,
        order: int = 1,
        negative: bool = False,
        min_count: int = 1,
        punctuation: bool = False,
        stop_words: StopWords = False,
        reading: Reading | None = None,
    ) -> Rows[Keyword]:
        """What is typical of this corpus against a model, text or frequency list, or of a label."""
        from ngramprob.analysis import keyness
        from ngramprob.analysis.reference import reference_frequencies

        self.corpus.need_counts()
        require(1 <= order <= 12, f"-n is the n-gram order. For {order} rows, use -k {order}.")
        if reference is not None and label is None:
            other = reference.corpus if isinstance(reference, Model) else reference
            theirs = reference_frequencies(self.corpus, other, order, reading)
            ours = keyness.corpus_frequencies(self.corpus, order)
        elif label is not None and reference is None:
            ours, theirs = keyness.label_frequencies(self.corpus, order, label)
        else:
            raise InputError("Give either --reference or --label.")
        return keyness.keywords(ours, theirs, negative, min_count, (punctuation, stop_words), limit)

    @_guarded
    def classifier(
        self,
        *,
        event: str = "multinomial",
        alpha: float = 1.0,
        priors: Mapping[str, float] | None = None,
        order: int = 1,
    ) -> Classifier:
        """Train naive Bayes on the labels, to `classify`, `classify_each`, `explain` or `test`."""
        from ngramprob.analysis.classify import Classifier
        from ngramprob.analysis.naive_bayes import NaiveBayes

        return Classifier(self.corpus, NaiveBayes(self.corpus, event, alpha, order), priors)

    def classify(
        self,
        text: str,
        *,
        event: str = "multinomial",
        alpha: float = 1.0,
        priors: Mapping[str, float] | None = None,
        order: int = 1,
    ) -> Rows[Verdict]:
        """The posterior of each label, best first. For many texts, keep a `classifier`."""
        return self.classifier(event=event, alpha=alpha, priors=priors, order=order).classify(text)

    @_guarded
    def plot(
        self,
        kind: str,
        output: Path,
        words: Sequence[str] = (),
        *,
        limit: int | None = None,
        smoothing: Smoothing = None,
    ) -> None:
        """Draw a picture as PNG, SVG or PDF, or the `chain` as Graphviz DOT."""
        from ngramprob.plots.saving import plot
        from ngramprob.plots.subject import Subject

        estimator = self._unless_exact(smoothing, None)
        plot(kind, output, Subject(self._parser, words, limit, estimator, self.title))

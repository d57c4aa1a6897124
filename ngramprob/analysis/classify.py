"""Texts in; a classifier's verdicts, its working, or its score on a test set out."""

import math
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from typing import Any, Protocol

import numpy as np

from ngramprob.analysis.naive_bayes import Batch
from ngramprob.analysis.results import Step
from ngramprob.core.arrays import Array, best_first, bounds_of, ratio
from ngramprob.core.errors import NoAnswerError, require, require_choice
from ngramprob.core.files import Path
from ngramprob.core.rows import Answer, Column, Rows
from ngramprob.core.wording import number, some_of
from ngramprob.corpus.documents import default_labels
from ngramprob.corpus.held_out import held_out_reading
from ngramprob.corpus.text import Text
from ngramprob.corpus.vocabulary import MISSING
from ngramprob.reading.notes import Notes
from ngramprob.reading.options import Reading
from ngramprob.reading.passages import Passage
from ngramprob.reading.reader import Reader, line_passages
from ngramprob.reading.report import Report
from ngramprob.reading.sources import suffix_of
from ngramprob.tokens.framing import token_stream

_LN10 = math.log(10)
_SHOWN_FEATURES = 10  # the strongest ones; also the longest text whose every factor is shown
_CELLS = 1 << 20  # texts times labels that are weighed at once
_MOST_CONFUSED = 1000
_PRIOR_SLACK = 0.011  # so that 0.33 three times adds up to 1
type Features = tuple[list[str], Array, Array]
"""One text's features: their names, their counts, and a row of P(feature | label) for each."""


@dataclass(frozen=True)
class Verdict(Answer):
    label: str
    probability: float | None
    prior: float | None
    log10_likelihood: float | None
    log10_joint: float | None
    unknown: int
    """How many tokens of the text were dropped because the corpus lacks them."""
    text: str | None = None


@dataclass(frozen=True)
class Evaluation(Answer):
    accuracy: float
    documents: int
    labels: list[str]
    precision: list[float | None]
    recall: list[float | None]
    confusion: list[list[int]] | None
    """A row for each true label and a column for each predicted one; None past 1,000 labels."""


class Likelihood(Protocol):
    """P(text | label): by naive Bayes, or by a language model for each label."""

    labels: list[str]
    documents: Array
    """How many each label has."""
    likelihood_formula: str

    def log_likelihoods(self, texts: Batch) -> Array: ...
    def feature_probabilities(self, texts: Batch) -> Features: ...
    def fraction(self, probability: float, label: int) -> str: ...


class Classifier:
    """Bayes' rule over a model's labels. Get one from `Model.classifier`."""

    def __init__(
        self,
        training: Text,
        model: Likelihood,
        priors: Mapping[str, float] | None,
        retrain: Callable[[], Classifier],
    ) -> None:
        self._training, self._model, self._priors = training, model, _priors(model, priors)
        self.labels = model.labels
        self._retrain, self._notes = retrain, Notes()
        with np.errstate(divide="ignore"):
            self._log_priors = np.log(self._priors)

    def __reduce__(self) -> tuple[Any, ...]:
        """It is pickled as its model and its arguments, so that a saved corpus goes as its path."""
        return self._retrain, ()

    @property
    def report(self) -> Report:
        """What this thread's last `test` left out."""
        return self._notes.report

    def classify(self, text: str) -> Rows[Verdict]:
        """A row for each label, best first."""
        texts = self._read_texts([text])
        require(len(texts.ids), "The text holds no token.")
        likelihoods, posteriors = self._weigh(texts)
        if np.isnan(posteriors).all():
            raise NoAnswerError(
                "The text is impossible under every label. Smooth with --alpha 1, or -s."
            )
        labels = best_first(likelihoods[0] + self._log_priors, None)
        unknown = np.repeat(_unknown(texts), len(labels))
        return self._rows(labels, posteriors[0, labels], likelihoods[0, labels], unknown)

    def classify_each(self, texts: Sequence[str]) -> Rows[Verdict]:
        """A row for each text, with its best label; that is empty where no label is possible."""
        require(not isinstance(texts, str), "Give a list of texts, not one string.")
        read = self._read_texts(texts)
        labels, posteriors, likelihoods = self._best(read)
        is_blank = read.sizes == 0
        labels[is_blank], posteriors[is_blank], likelihoods[is_blank] = MISSING, np.nan, np.nan
        return self._rows(labels, posteriors, likelihoods, _unknown(read)).with_columns(
            text=list(texts)
        )

    def explain(self, text: str) -> Rows[Step]:
        """Prior, likelihood, evidence and posterior for each label, then the most telling words."""
        verdicts = list(self.classify(text))
        evidence = (
            float(np.logaddexp.reduce([(v.log10_joint or 0) * _LN10 for v in verdicts])) / _LN10
        )
        features = self._model.feature_probabilities(self._read_texts([text]))
        steps = [step for verdict in verdicts for step in self._joint_steps(verdict, features)]
        joints = " + ".join(_power(verdict.log10_joint) for verdict in verdicts)
        steps.append(Step("P(text)", "Σ P(text, label)", joints, 10**evidence))
        for verdict in verdicts:
            formula = f"P(text, {verdict.label}) / P(text)"
            numbers = f"{_power(verdict.log10_joint)} / {_power(evidence)}"
            steps.append(Step(f"P({verdict.label} | text)", formula, numbers, verdict.probability))
        return Rows.of(
            Step,
            [
                *steps,
                *self._strongest_feature_steps(features, verdicts[0].label, verdicts[1].label),
            ],
        )

    def test(self, paths: Path | Iterable[Path], reading: Reading | None = None) -> Evaluation:
        """Classify labelled documents, which are labelled as the corpus's were."""
        training = self._training
        label_by = training.documents.label_by
        reading = held_out_reading(training.manifest, reading)
        reading = replace(reading, label_field=reading.label_field or training.manifest.label_field)
        reader = Reader(training.manifest.settings, reading, paths, label_by=label_by)
        self._notes.report = reader.report
        sources, given = list[str](), list[str | None]()  # for each document

        def noting_labels() -> Iterator[Passage]:
            for passage in reader:
                sources.extend([passage.source] * len(passage.starts))
                given.extend(passage.labels or [None] * len(passage.starts))
                yield passage

        texts = self._read(noting_labels())
        if len(texts.ids) == 0:
            raise reader.no_tokens()
        defaults = self._default_labels(sorted(set(sources)), label_by)
        truth = [defaults[s] if g is None else g for s, g in zip(sources, given, strict=True)]
        strangers = sorted(set(truth) - {*self.labels, ""})
        require(
            set(truth) & set(self.labels),
            f"The test documents' labels ({some_of(strangers)}) are none of the model's "
            f"({some_of(self.labels)}). Name their files or folders alike, or give --label-field.",
        )
        if strangers:
            self.report.remarks.append(
                f"The model lacks the label {some_of(strangers)}, so its documents count as wrong."
            )
        return _evaluate(self.labels, truth, self._best(texts)[0])

    def _default_labels(self, sources: list[str], label_by: str) -> dict[str, str]:
        """`reviews.pos` keeps its suffix if the model's label does, whatever stands beside it."""
        labels, known = {}, set(self.labels)
        for source, label in zip(sources, default_labels(sources, label_by), strict=True):
            whole = label + suffix_of(source)
            labels[source] = whole if whole in known else label
        return labels

    def _read_texts(self, texts: Sequence[str]) -> Batch:
        return self._read(line_passages(texts, self._training.manifest.settings))

    def _read(self, passages: Iterable[Passage]) -> Batch:
        training, empty = self._training, np.empty(0, np.int32)
        blocks = list(token_stream(passages, training.manifest.settings, training.vocabulary))
        bounds = bounds_of(np.array([len(block.ids) for block in blocks], np.int64))
        starts = [np.minimum(b.documents + bounds[i], bounds[i + 1]) for i, b in enumerate(blocks)]
        return Batch(
            np.concatenate([empty, *(b.ids for b in blocks)]), np.concatenate([empty, *starts])
        )

    def _weigh(self, texts: Batch) -> tuple[Array, Array]:
        """ln P(text | label) and P(label | text), a row for each text."""
        likelihoods = self._model.log_likelihoods(texts)
        joint = likelihoods + self._log_priors
        with np.errstate(invalid="ignore"):
            relative = np.exp(joint - joint.max(1, keepdims=True))
        return likelihoods, relative / relative.sum(1, keepdims=True)

    def _best(self, texts: Batch) -> tuple[Array, Array, Array]:
        """Each text's best label or MISSING, with its posterior and its log likelihood."""
        labels, values = np.empty(len(texts.starts), np.int64), np.empty((2, len(texts.starts)))
        for first, some in texts.slabs(max(_CELLS // len(self.labels), 1)):
            likelihoods, posteriors = self._weigh(some)
            rows, best = np.arange(len(posteriors)), posteriors.argmax(1)
            labels[first + rows] = np.where(np.isnan(posteriors[:, 0]), MISSING, best)
            values[:, first + rows] = posteriors[rows, best], likelihoods[rows, best]
        return labels, values[0], values[1]

    def _rows(
        self, labels: Array, posteriors: Array, likelihoods: Array, unknown: Array
    ) -> Rows[Verdict]:
        columns: dict[str, Column] = {
            "label": np.array([*self.labels, ""], object)[labels].tolist(),
            "probability": posteriors,
            "prior": np.append(self._priors, np.nan)[labels],
            "log10_likelihood": likelihoods / _LN10,
            "log10_joint": (likelihoods + self._log_priors[labels]) / _LN10,
            "unknown": unknown,
        }
        return Rows(Verdict, len(labels), columns)

    def _joint_steps(self, verdict: Verdict, features: Features) -> Iterator[Step]:
        label, likelihood = verdict.label, _power(verdict.log10_likelihood)
        formula = self._model.likelihood_formula.format(label)
        yield Step(f"P({label})", "prior", "", verdict.prior)
        names, _, table = features
        column = self.labels.index(label)
        if len(names) <= _SHOWN_FEATURES:
            for name, share in zip(names, table[:, column].tolist(), strict=True):
                yield Step(f"P({name} | {label})", "", self._model.fraction(share, column), share)
        yield Step(f"P(text | {label})", formula, likelihood, 10 ** (verdict.log10_likelihood or 0))
        numbers = f"{number(verdict.prior)} × {likelihood}"
        yield Step(
            f"P(text, {label})",
            f"P({label}) × P(text | {label})",
            numbers,
            10 ** (verdict.log10_joint or 0),
        )

    def _strongest_feature_steps(
        self, features: Features, best: str, second: str
    ) -> Iterator[Step]:
        """The features that do most to part the best label from the runner-up."""
        names, counts, table = features
        ours, theirs = (table[:, self.labels.index(label)] for label in (best, second))
        odds = ratio(ours, theirs, np.inf)
        with np.errstate(divide="ignore"):
            strengths = np.abs(np.log(odds)) * counts
        for i in best_first(strengths, _SHOWN_FEATURES).tolist():
            formula = f"P({names[i]} | {best}) / P({names[i]} | {second})"
            numbers = f"{number(ours[i])} / {number(theirs[i])}"
            side = "for" if odds[i] >= 1 else "against"
            yield Step(f"{names[i]} tells {side} {best}", formula, numbers, float(odds[i]))


def _priors(model: Likelihood, given: Mapping[str, float] | None) -> Array:
    """Labels that are given no prior share what is left as they share the documents."""
    labels, documents = model.labels, model.documents
    priors, is_open = np.zeros(len(labels)), np.ones(len(labels), bool)
    for name, prior in (given or {}).items():
        label = str(name)  # as `count` stores labels that are numbers
        require_choice("label", label, labels)
        require(0 <= prior <= 1, f"The prior of {label} must lie between 0 and 1.")
        priors[labels.index(label)], is_open[labels.index(label)] = prior, False
    left = 1 - priors.sum()
    require(
        left > -_PRIOR_SLACK and (is_open.any() or left < _PRIOR_SLACK),
        f"The priors add up to {priors.sum():g}, and must add up to 1.",
    )
    priors[is_open] = max(left, 0) * documents[is_open] / documents[is_open].sum()
    return np.asarray(priors / priors.sum())


def _unknown(texts: Batch) -> Array:
    """How many unknown tokens each text has."""
    places = np.flatnonzero(texts.ids == MISSING)
    return np.diff(places.searchsorted(texts.starts), append=len(places))


def _power(log10: float | None) -> str:
    """Ten to a power that may be far below what a float can hold."""
    exponent = log10 or 0
    if exponent > -300 or exponent == -math.inf:
        return number(10**exponent)
    return f"{10 ** (exponent % 1):.5f}e{math.floor(exponent)}"


def _evaluate(known: list[str], truth: list[str], predicted: Array) -> Evaluation:
    labels = [*known, *sorted(set(truth) - {*known, ""})]
    indices = {label: index for index, label in enumerate(labels)}
    actual = np.array([indices.get(label, MISSING) for label in truth])
    actual, predicted = actual[actual != MISSING], predicted[actual != MISSING]
    size, has_verdict = len(labels), predicted != MISSING
    hits = np.bincount(actual[actual == predicted], minlength=size)
    confusion = None
    if size <= _MOST_CONFUSED:
        cells = (actual * size + predicted)[has_verdict]
        confusion = np.bincount(cells, minlength=size * size).reshape(size, size).tolist()

    def shares(totals: Array) -> list[float | None]:
        return [
            int(hit) / int(total) if total else None
            for hit, total in zip(hits, totals, strict=True)
        ]

    return Evaluation(
        accuracy=float(hits.sum() / len(actual)),
        documents=len(actual),
        labels=labels,
        precision=shares(np.bincount(predicted[has_verdict], minlength=size)),
        recall=shares(np.bincount(actual, minlength=size)),
        confusion=confusion,
    )

"""`Model`'s methods for telling texts apart: keywords and classifiers."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from functools import partial
from typing import TYPE_CHECKING

from ngramprob.core.errors import require, require_choice
from ngramprob.core.files import Path
from ngramprob.core.rows import Rows, answering
from ngramprob.core.settings import MAX_ORDER
from ngramprob.lm.smoothing import parse_smoothing
from ngramprob.model.base import Base, require_limit
from ngramprob.model.study import Study
from ngramprob.reading.options import Reading

if TYPE_CHECKING:
    from ngramprob.analysis.classify import Classifier, Verdict
    from ngramprob.analysis.keyness import Keyword
    from ngramprob.corpus.stop_words import StopWords
    from ngramprob.model.holdings import Holdings


class Comparing(Study):
    def keyness(
        self,
        reference: Base | Path | None = None,
        *,
        label: str | None = None,
        against: str | Sequence[str] = (),
        limit: int | None = None,
        order: int = 1,
        negative: bool = False,
        min_count: int = 1,
        min_documents: int = 1,
        punctuation: bool = False,
        stop_words: StopWords = False,
        reading: Reading | None = None,
    ) -> Rows[Keyword]:
        """What is typical of this corpus, or of a label's documents.

        They are compared with a `reference` model, text or frequency list; with the documents that
        meet the conditions `against`; or, for a label or a selection, with all the others.
        """
        from ngramprob.analysis.keyness import keywords
        from ngramprob.model.reference import both_frequencies, counterpart
        from ngramprob.model.selection import Selection

        require_limit(limit)
        require(
            1 <= order <= MAX_ORDER, f"-n is the n-gram order. For {order} rows, use -k {order}."
        )
        require(reference is None or not against, "Give either --reference or --against.")
        self._new_report()
        held, hiding = self._held(), self._hiding(punctuation, stop_words)
        if label is not None:
            labels, owners = held.text().documents.labels
            require_choice("label", label, labels)
            is_labelled = owners == labels.index(label)
            require(held.text().sizes[is_labelled].any(), f"The label {label} has no text.")
            held = Selection(held, held.text().select(is_labelled))
        conditions = [against] if isinstance(against, str) else against
        other: Holdings | Path
        if reference is None:
            other = counterpart(held, conditions, self.report)
        else:
            other = reference._held() if isinstance(reference, Base) else reference
        ours, theirs = both_frequencies(held, other, order, reading, self.report)
        rows = keywords(ours, theirs, negative, min_count, min_documents, hiding, limit)
        name = reference.title if isinstance(reference, Base) else reference
        others = name or " and ".join(conditions) or "the rest"
        return answering(rows, title=f"{label or self.title} against {others}")

    def labels(self) -> list[str]:
        """The documents' labels, in sorted order."""
        return [label for label in self._held().text().documents.labels[0] if label]

    def classifier(
        self,
        *,
        event: str = "multinomial",
        alpha: float = 1.0,
        priors: Mapping[str, float] | None = None,
        order: int | None = None,
        features: int | None = None,
        smoothing: str | None = None,
    ) -> Classifier:
        """Train on the labels, to `classify`, `classify_each`, `explain` or `test`.

        It is naive Bayes, on words unless `order` is 2. With `smoothing`, each label gets a
        language model, of this model's order unless another is given.
        """
        from ngramprob.analysis.classify import Classifier
        from ngramprob.analysis.label_models import LabelModels
        from ngramprob.analysis.naive_bayes import NaiveBayes

        text = self._held().text()
        self._note_older_rules()
        retrain = partial(
            self.classifier,
            event=event,
            alpha=alpha,
            priors=priors and dict(priors),
            order=order,
            features=features,
            smoothing=smoothing,
        )
        if smoothing is None:
            bayes = NaiveBayes(text, event, alpha, order or 1, features)
            return Classifier(text, bayes, priors, retrain)
        require(
            (event, alpha, features) == ("multinomial", 1, None),
            "--event, --alpha and --features belong to naive Bayes, so leave them out with -s.",
        )
        (smoother, values), n = parse_smoothing(smoothing), order or self.order
        require(smoother.is_proper, f"{smoother.name} gives no probabilities. Try -s kneser-ney.")
        require(1 <= n <= MAX_ORDER, f"The order (-n) can be 1 to {MAX_ORDER}, not {n}.")
        models = LabelModels(text, n, lambda own: smoother(own, n, values))
        return Classifier(text, models, priors, retrain)

    def classify(
        self,
        text: str,
        *,
        event: str = "multinomial",
        alpha: float = 1.0,
        priors: Mapping[str, float] | None = None,
        order: int | None = None,
        features: int | None = None,
        smoothing: str | None = None,
    ) -> Rows[Verdict]:
        """The posterior of each label, best first. For many texts, keep a `classifier`."""
        classifier = self.classifier(
            event=event,
            alpha=alpha,
            priors=priors,
            order=order,
            features=features,
            smoothing=smoothing,
        )
        return classifier.classify(text)

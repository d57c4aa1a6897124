"""Bayes' rule for two neighbouring words, and whether they are independent."""

from dataclasses import dataclass

import numpy as np

from ngramprob.analysis.association import Contingency, p_value
from ngramprob.analysis.probability import never_occurs
from ngramprob.analysis.results import Step
from ngramprob.core.rows import Answer
from ngramprob.core.wording import counted, number
from ngramprob.corpus.occurrences import Occurrences
from ngramprob.corpus.queries import QueryParser

_ENOUGH = 5  # the usual rule of thumb for trusting a χ² approximation
_SIGNIFICANT = 0.05


@dataclass(frozen=True)
class Bayes(Answer):
    prior: float
    """P(W1)"""
    likelihood: float
    """P(W2 | W1)"""
    evidence: float
    """P(W2)"""
    posterior: float
    """P(W1 before | W2), by Bayes' rule."""
    pmi: float
    g2: float
    p_value: float
    direct: float
    """The posterior by counting: c(W1 W2) / c(W2)."""
    joint: float
    independent: float
    """P(W1) · P(W2)"""
    verdict: str
    first: str
    second: str
    count: int
    first_count: int
    second_count: int
    total: int

    def steps(self) -> list[Step]:
        """The working, term by term."""
        a, b = self.first, self.second
        both, of_a, of_b, n = (
            f"{c:,}" for c in (self.count, self.first_count, self.second_count, self.total)
        )
        rule = f"{number(self.likelihood)} × {number(self.prior)} / {number(self.evidence)}"
        return [
            Step(f"prior P({a})", "", f"{of_a} / {n}", self.prior),
            Step(f"likelihood P({b} | {a})", "", f"{both} / {of_a}", self.likelihood),
            Step(f"evidence P({b})", "", f"{of_b} / {n}", self.evidence),
            Step(
                f"posterior P({a} before | {b})",
                f"P({b} | {a}) × P({a}) / P({b})",
                rule,
                self.posterior,
            ),
            Step("by direct count", f"c({a} {b}) / c({b})", f"{both} / {of_b}", self.direct),
            Step(f"P({a} {b})", "", f"{both} / {n}", self.joint),
            Step(f"P({a}) × P({b})", "", "", self.independent),
            Step("PMI in bits", f"log2(P({a} {b}) / (P({a}) × P({b})))", "", self.pmi),
            Step("G²", "", "", self.g2),
            Step("p-value" if self.p_value else "p-value (below 1e-300)", "", "", self.p_value),
        ]


def bayes(parser: QueryParser, occurrences: Occurrences, first: str, second: str) -> Bayes:
    one, two = (parser.parse(text).checked() for text in (first, second))
    (both,) = parser.joined([(one, two)])
    phrases = [one.ids, two.ids, both.checked().ids]
    first_count, second_count, count = occurrences.count(phrases).tolist()
    if not (first_count and second_count):
        raise never_occurs(two.text if first_count else one.text)
    total = occurrences.tokens
    prior, likelihood, evidence = first_count / total, count / first_count, second_count / total
    table = Contingency(
        {(1, 1): np.array([count]), (1, 0): first_count, (0, 1): second_count, (0, 0): total}
    )
    g2, independent = float(table.g2()[0]), prior * evidence
    with np.errstate(divide="ignore"):
        pmi = float(np.log2(count / total / independent))
    return Bayes(
        prior=prior,
        likelihood=likelihood,
        evidence=evidence,
        posterior=likelihood * prior / evidence,
        pmi=pmi,
        g2=g2,
        p_value=p_value(g2),
        direct=count / second_count,
        joint=count / total,
        independent=independent,
        verdict=_verdict(count, independent * total, p_value(g2)),
        first=one.text,
        second=two.text,
        count=count,
        first_count=first_count,
        second_count=second_count,
        total=total,
    )


def _verdict(count: int, expected: float, p: float) -> str:
    shown = f"{expected:,.0f}" if expected >= 100 else f"{expected:.3g}"
    figures = f"seen together {counted(count, 'time')}, where chance would give {shown}"
    if p < _SIGNIFICANT and max(count, expected) >= _ENOUGH:
        tendency = "attract" if count > expected else "avoid"
        return f"Not independent: they {tendency} each other, {figures}."
    if expected < _ENOUGH:
        return f"The counts are too small to tell: {figures}."
    return f"No evidence against independence: {figures}."

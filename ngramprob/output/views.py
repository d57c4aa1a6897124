"""An answer in; what a person is shown of it out, alike on a terminal, in a notebook and a report.

A view is found by the name of the answer's class, so that showing one answer imports no others.
A class that has none is shown with all its fields.
"""

import math
import os
from collections.abc import Callable, Iterator, Sequence
from typing import TYPE_CHECKING, Any

from ngramprob.core.escaping import shortened
from ngramprob.core.rows import Rows, asked_of
from ngramprob.core.settings import BOS
from ngramprob.core.wording import counted
from ngramprob.output import blocks
from ngramprob.output.blocks import Block, Caption, Equation, Line, More, Pairs, Table, show
from ngramprob.output.listings import WIDENED, Asked, joined, listing, probability_name

if TYPE_CHECKING:
    from ngramprob.analysis.bayes import Bayes
    from ngramprob.analysis.classify import Evaluation
    from ngramprob.analysis.concordance import Concordance
    from ngramprob.analysis.dispersion import Dispersion
    from ngramprob.analysis.results import Conditional, Probability, Step

type View = Iterator[Block]


def view(answer: Any, **told: Any) -> list[Block]:
    """Of rows or a single answer. `told` are fields of `Asked`, besides those that rows bring."""
    own: Callable[[Any, Asked], View]
    if isinstance(answer, Rows):
        asked = Asked(**{**asked_of(answer), **told})
        rows, own = answer, _OF_ROWS.get(answer.kind.__name__, listing)
    else:
        asked = Asked(**told)
        rows, own = Rows.of(type(answer), [answer]), _OF_ONE.get(type(answer).__name__, _pairs)
    shown = listing(rows, asked) if asked.fields or asked.is_plain else own(answer, asked)
    return [block for block in shown if not isinstance(block, Caption) or block.text]


def _pairs(answer: Any, asked: Asked) -> View:
    rows = Rows.of(type(answer), [answer])
    values = {field.replace("_", " "): rows.column(field)[0] for field in rows.fields}
    values |= values.pop("fields", {})
    yield Caption(asked.title)
    yield Pairs({name: value for name, value in values.items() if value is not None})


def _is_ratio(answer: Probability | Conditional) -> bool:
    """Whether the fraction of its counts is the answer, as it is without a smoother."""
    if answer.count is None or not answer.total or answer.probability is None:
        return False
    return math.isclose(answer.probability, answer.count / answer.total, rel_tol=1e-12)


def _estimate(answer: Probability | Conditional, asked: Asked) -> View:
    is_ratio = _is_ratio(answer) and (asked.description is None or asked.description.is_ratio)
    fraction = f"{show(answer.count)} / {show(answer.total)} = " if is_ratio else ""
    name = probability_name(answer, asked)
    yield Caption(joined(asked.title, answer.source))
    yield Line(f"{name} = {fraction}{show(answer.probability)}", is_strong=True)
    if answer.low is None:
        return
    prior, level = "", "Credible"
    if asked.interval:
        prior = f" under Beta({', '.join(map(show, asked.interval.prior))})"
        level = f"{asked.interval.level * 100:g}% credible"
    yield Line(f"Posterior mean {show(answer.posterior_mean)}{prior}")
    yield Line(f"{level} interval {show(answer.low)} to {show(answer.high)}")
    if (answer.design_effect or 1) > 1:
        yield Caption(f"It is {WIDENED} (design effect {answer.design_effect:.3g}).")


def _equation(step: Step) -> Equation:
    value = show(step.value)
    sides = [step.term, *(side for side in (step.formula, step.numbers) if side not in ("", value))]
    # A value too small for a float is shown by the numbers alone.
    is_lost = step.value == 0 and "e-" in step.numbers and " 0 " not in f" {step.numbers} "
    return Equation(sides if is_lost else [*sides, value])


def _working(steps: Rows[Step], asked: Asked) -> View:
    shown = steps.head(asked.limit)
    yield Caption(asked.title)
    yield from map(_equation, shown)
    if len(shown) < steps.total:
        yield More(len(shown), steps.total, "steps")


def _bayes(answer: Bayes, asked: Asked) -> View:
    if answer.count is None:  # a query of `bayes_each` that has no answer
        yield from _pairs(answer, asked)
        return
    yield Caption(asked.title)
    yield from map(_equation, answer.steps())
    yield Line(answer.verdict, is_strong=True)


def _matrix(
    corner: str,
    labels: Sequence[str],
    values: Sequence[Sequence[float | None]],
    others: Sequence[float | None] = (),
) -> blocks.Matrix:
    def rounded(value: float | None) -> float | None:
        return float(f"{value:.3g}") if isinstance(value, float) else value

    highest = max(value or 0 for row in values for value in row) or 1
    rows = [list(map(rounded, [*row, *others[i : i + 1]])) for i, row in enumerate(values)]
    return blocks.Matrix(corner, labels, rows, highest)


def _conditionals(rows: Rows[Conditional], asked: Asked) -> View:
    """Each of some words after each of them is a matrix."""
    labels = asked.labels or _paired_words(rows)
    if not labels:
        yield from listing(rows, asked)
        return
    size, is_counts = len(labels), asked.by == "count"
    shown = labels[: asked.limit]
    square = [rows[row * size : row * size + len(shown)] for row in range(len(shown))]
    values = [[cell.count if is_counts else cell.probability for cell in row] for row in square]
    if asked.description:
        is_proper = asked.description.is_proper
    else:
        is_proper = all(c.probability is None or _is_ratio(c) for row in square for c in row)
    wholes = [row[0].total if is_counts else 1 for row in square]
    others = [_left_of(whole, row, shown) for whole, row in zip(wholes, values, strict=True)]
    yield Caption(joined("c(row column)" if is_counts else "P(column | row)", asked.title))
    yield _matrix("", shown, values, others if is_proper else ())
    if len(shown) < size:
        yield More(len(shown), size, "words")


def _paired_words(rows: Rows[Conditional]) -> list[str]:
    """The words of which these are all pairs, row by row; none if they are other rows."""
    size = math.isqrt(len(rows))
    if size < 2 or "source" in rows.fields or "low" in rows.fields:
        return []
    words = rows.column("word", slice(size))
    firsts = [word for word in words for _ in range(size)]
    is_square = rows.column("word") == words * size and all(
        context == first or (context == BOS and not first.isalnum())  # it ended a sentence
        for first, context in zip(firsts, rows.column("context"), strict=True)
    )
    return words if is_square else []


def _left_of(whole: float | None, row: list[float | None], labels: Sequence[str]) -> float | None:
    """What a row leaves for all other words. A word that was named twice counts once."""
    known = [cell for cell in dict(zip(labels, row, strict=True)).values() if cell is not None]
    return None if whole is None or not known else max(round(whole - sum(known), 12), 0)


def _evaluation(result: Evaluation, asked: Asked) -> View:
    documents = counted(result.documents, "document")
    yield Caption(asked.title)
    yield Line(f"Accuracy {result.accuracy:.4g} on {documents}", is_strong=True)
    columns: list[Sequence[Any]] = [result.labels, result.precision, result.recall]
    shown = slice(asked.limit)
    yield Table(["label", "precision", "recall"], [column[shown] for column in columns])
    if result.confusion:
        yield Line("")
        confusion = [row[shown] for row in result.confusion[shown]]
        yield _matrix("true \\ predicted", result.labels[shown], confusion)
    if asked.limit and asked.limit < len(result.labels):
        yield More(asked.limit, len(result.labels), "labels")


def _sparkline(values: Sequence[float | None]) -> str:
    highest = max(filter(None, values), default=1)
    return "".join("▁▂▃▄▅▆▇█"[round(value / highest * 7)] if value else "·" for value in values)


def _dispersion(answer: Dispersion, asked: Asked) -> View:
    if answer.count is None:  # a query of `dispersion_each` that has no answer
        yield from _pairs(answer, asked)
        return
    size = len(answer.parts)
    columns: list[Sequence[Any]] = [answer.names, answer.parts, answer.sizes, answer.ratios]
    yield Caption(asked.title)
    yield Line(f"{answer.ngram}  {_sparkline(answer.ratios[:400])}", is_strong=True)
    yield Table(["part", "count", "tokens", "ratio"], [own[: asked.limit] for own in columns])
    if asked.limit and asked.limit < size:
        yield More(asked.limit, size, "parts")
    ends = f"from {show(answer.lowest)} to {show(answer.highest)}"
    yield Pairs(
        {
            "pooled": f"{answer.count:,} / {sum(answer.sizes):,} = {show(answer.probability)}",
            "range": f"in {answer.range:,} of {size:,} parts, {ends}",
            "Gries's DP": answer.dp,
        }
    )


def _concordance(rows: Rows[Concordance], asked: Asked) -> View:
    rows, context = rows.head(asked.limit), asked.context
    gap = "" if context and context.is_spaced else " "
    yield Caption(joined(asked.title, f"{rows.total:,} match{'' if rows.total == 1 else 'es'}"))
    yield blocks.Lines(
        _places(rows, asked),
        [left + gap for left in rows.column("left")],
        rows.column("match"),
        [gap + right for right in rows.column("right")],
        is_whole=context is not None and context.width is None,
    )
    if len(rows) < rows.total:
        yield More(len(rows), rows.total)
    elif not rows:
        yield Caption("No rows.")


def _places(rows: Rows[Concordance], asked: Asked) -> list[str]:
    """The fields that were asked for; or else the line, with its file if there are several."""
    if fields := rows.fields[rows.fields.index("position") + 1 :]:
        return [
            " ".join(shortened("–" if value is None else str(value), 20) for value in values)
            for values in zip(*map(rows.column, fields), strict=True)
        ]
    if asked.sources == 1:
        return list(map(str, rows.column("line")))
    names = (os.path.basename(source).removesuffix(".txt") for source in rows.column("source"))
    lines = zip(names, rows.column("line"), strict=True)
    return [f"{shortened(name, 16)}:{line}" for name, line in lines]


_OF_ONE: dict[str, Callable[[Any, Asked], View]] = {
    "Probability": _estimate,
    "Conditional": _estimate,
    "Bayes": _bayes,
    "Dispersion": _dispersion,
    "Evaluation": _evaluation,
}
_OF_ROWS: dict[str, Callable[[Any, Asked], View]] = {
    "Step": _working,
    "Conditional": _conditionals,
    "Concordance": _concordance,
}

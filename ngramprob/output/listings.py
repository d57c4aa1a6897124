"""Rows in; the table that a person is shown of them out: its caption, columns and bars."""

import dataclasses
import math
import os
from collections.abc import Callable, Iterator, Sequence
from typing import TYPE_CHECKING, Any, NamedTuple

from ngramprob.analysis.results import Conditional, Neighbour, Probability
from ngramprob.core.escaping import shortened
from ngramprob.core.rows import Rows
from ngramprob.output.blocks import Block, Caption, More, Table

if TYPE_CHECKING:
    from ngramprob.analysis.concordance import Context
    from ngramprob.analysis.intervals import Interval
    from ngramprob.lm.smoothing import Description

WIDENED = "widened by the spread between documents"


class Asked(NamedTuple):
    """What a view may be told of the question. Told nothing, it says less, and nothing false."""

    title: str = ""
    limit: int | None = None
    """The most rows to show."""
    fields: Sequence[str] | None = None
    """The columns that the user picked."""
    hide: Sequence[str] = ()
    is_plain: bool = False
    """Whether to show a table as it is, whatever the kind of row, with `bars` and a `footer`."""
    bars: str | None = None
    footer: str = ""
    per: str | None = None
    by: str | None = None
    """The field that ranks collocations, or that fills a matrix."""
    word: str = ""
    """Whose collocates they are."""
    event: str | None = None
    """As `Probability.event`, for rows."""
    side: str | None = None
    """`next` or `prev`, for the neighbours of one context."""
    starting: str = ""
    labels: Sequence[str] = ()
    """A matrix's words as they were typed."""
    hides_markers: bool = False
    interval: Interval | None = None
    description: Description | None = None
    context: Context | None = None
    documents: int | None = None
    """How many the corpus has."""
    sources: int | None = None


class Layout(NamedTuple):
    caption: str
    columns: dict[str, list[Any]]
    """Under their headings."""
    bars: str | None = None
    """The field that they show."""
    footer: str = ""


def listing(rows: Rows[Any], asked: Asked) -> Iterator[Block]:
    rows = rows.head(asked.limit) if asked.limit else rows
    lay_out = _plain if asked.is_plain else _LAYOUTS.get(rows.kind.__name__, _by_default)
    caption, columns, bars, footer = lay_out(rows, asked)
    if asked.fields:
        columns = _columns(rows, asked.fields)
    columns = {name: own for name, own in columns.items() if asked.fields or name not in asked.hide}
    # A year or an id is no quantity, and gets no comma.
    added = set(rows.fields) - {field.name for field in dataclasses.fields(rows.kind)}
    for name in added.intersection(columns):
        columns[name] = ["" if value is None else str(value) for value in columns[name]]
    values = [value or 0 for value in rows.column(bars)] if bars else []
    highest = max(values, default=0) or 1
    yield Caption(caption)
    yield Table(list(columns), list(columns.values()), [value / highest for value in values])
    if len(rows) < rows.total:
        yield More(len(rows), rows.total)
    elif not rows:
        yield Caption("No rows.")
    yield Caption(footer)


def joined(*parts: str | None) -> str:
    return " · ".join(filter(None, parts))


def probability_name(answer: Probability | Conditional, asked: Asked) -> str:
    """It has an S for a score that is no probability."""
    if isinstance(answer, Probability):
        return f"P({asked.event or answer.event or answer.ngram})"
    letter = "S" if answer.is_score else "P"
    given = f" | {answer.context}" if answer.context else ""
    return f"{letter}({answer.word}{given})"


def _columns(rows: Rows[Any], fields: Sequence[str]) -> dict[str, list[Any]]:
    """Those of some fields that the rows have."""
    return {field: rows.column(field) for field in fields if field in rows.fields}


def _without(rows: Rows[Any], *hidden: str) -> dict[str, list[Any]]:
    return _columns(rows, [field for field in rows.fields if field not in hidden])


def _grouped(rows: Rows[Any], asked: Asked, *fields: str) -> dict[str, list[Any]]:
    """The group comes first, under its field's name."""
    name = f"{asked.per} " if asked.per in rows.fields else asked.per or "source"
    return {name: [group or "(none)" for group in rows.column("source")]} | _columns(rows, fields)


def _plain(rows: Rows[Any], asked: Asked) -> Layout:
    return Layout(asked.title, _without(rows), asked.bars, asked.footer)


def _by_default(rows: Rows[Any], asked: Asked) -> Layout:
    return Layout(asked.title, _without(rows))


def _hiding(*hidden: str) -> Callable[[Rows[Any], Asked], Layout]:
    return lambda rows, asked: Layout(asked.title, _without(rows, *hidden))


def _estimates_caption(name: str, rows: Rows[Any], asked: Asked) -> str:
    effects = rows.column("design_effect") if "design_effect" in rows.fields else []
    is_widened = any((effect or 1) > 1 for effect in effects)
    return joined(
        f"{name} by {asked.per}" if asked.per else name,
        asked.title,
        f"intervals {WIDENED}, where there are 5 or more" if is_widened else "",
    )


def _estimate_fields(rows: Rows[Any]) -> list[str]:
    if "low" in rows.fields:
        return ["count", "probability", "low", "high"]
    return ["count", "total", "probability", "documents"]


def _estimates(rows: Rows[Any], asked: Asked) -> Layout:
    """Of many queries, or of one in each group. A share of all tokens is shown as a rate."""
    if "source" not in rows.fields:
        return _plain(rows, asked)
    caption = _estimates_caption(probability_name(rows[0], asked), rows, asked)
    if rows.kind is Conditional or not _are_rates(rows):
        return Layout(caption, _grouped(rows, asked, *_estimate_fields(rows)), "probability")
    fields = ["count", "total", "per_million", "documents"]
    if "low" in rows.fields:
        fields = ["count", "per_million", "low", "high", "documents"]
        ends = {end: [p and p * 1e6 for p in rows.column(end)] for end in ("low", "high")}
        rows = rows.with_columns(**ends)
    return Layout(caption, _grouped(rows, asked, *fields), "probability")


def _are_rates(rows: Rows[Probability]) -> bool:
    """Whether they are seen to be shares of all tokens, and not of some that were given."""
    pairs = zip(rows.column("per_million"), rows.column("probability"), strict=True)
    agreements = [math.isclose(rate, share * 1e6) for rate, share in pairs if rate]
    return bool(agreements) and all(agreements)


def _neighbours(rows: Rows[Neighbour], asked: Asked) -> Layout:
    contexts = set(rows.column("context"))
    if len(contexts) != 1:
        return _plain(rows, asked)
    given = contexts.pop() + (f", {asked.starting}…" if asked.starting else "")
    names = {"next": f"P(word | {given})", "prev": f"P(word before | {given})"}
    caption = _estimates_caption(names.get(asked.side or "", f"Beside {given}"), rows, asked)
    if "source" in rows.fields:
        columns = _grouped(rows, asked, "word", *_estimate_fields(rows))
    else:
        unknown = ["count", "total"] if set(rows.column("count")) == {None} else []
        columns = _without(rows, "context", "design_effect", *unknown)
    return Layout(caption, columns, "probability")


def _ngrams(rows: Rows[Any], asked: Asked) -> Layout:
    if "source" in rows.fields:
        columns = _grouped(rows, asked, "ngram", "count", "per_million", "documents")
        return Layout(asked.title, columns, "probability")
    columns = _without(rows, "documents") if asked.documents == 1 else _without(rows)
    footer = "N-grams with <s> or </s> are hidden (--markers), so these sum to less than 1."
    return Layout(asked.title, columns, "count", footer if asked.hides_markers else "")


def _collocations(rows: Rows[Any], asked: Asked) -> Layout:
    by = asked.by or "logdice"
    caption = joined(asked.word and f"Collocates of {asked.word}", asked.title, f"by {by}")
    if "source" in rows.fields:
        shown = ("ngram", "count", "left", "right", by, "per_million", "documents")
        return Layout(caption, _grouped(rows, asked, *shown))
    unranked = ["chi2"] if asked.word and by != "chi2" else []  # to leave room for the sides
    return Layout(caption, _without(rows, "expected", "word_counts", *unranked))


def _keywords(rows: Rows[Any], asked: Asked) -> Layout:
    columns = _columns(rows, ["ngram", "count"]) | {
        "reference": rows.column("reference_count"),
        "g2": rows.column("g2"),
        "p": [f"{p:.1g}" if p > 1e-99 else "<1e-99" for p in rows.column("p_value")],
        "log ratio": rows.column("log_ratio"),
        "docs": rows.column("documents"),
        "ref. docs": rows.column("reference_documents"),
    }
    return Layout(asked.title, columns)


def _dispersions(rows: Rows[Any], asked: Asked) -> Layout:
    is_long = any(len(parts or ()) > 100 for parts in rows.column("parts"))
    hidden = ["parts"] if is_long else []
    return Layout(asked.title, _without(rows, "ratios", "sizes", "names", *hidden))


def _verdicts(rows: Rows[Any], asked: Asked) -> Layout:
    """The best label of each text, or every label of one."""
    if "text" in rows.fields:
        return Layout(asked.title, _without(rows, "prior", "log10_likelihood", "log10_joint"))
    return Layout(asked.title, _without(rows, "unknown", "log10_joint"), "probability")


def _factors(rows: Rows[Any], asked: Asked) -> Layout:
    hidden = ["line"] if set(rows.column("line")) <= {1} else []
    return Layout(asked.title, _without(rows, "log10_probability", *hidden))


def _perplexities(rows: Rows[Any], asked: Asked) -> Layout:
    if asked.fields:  # the caption and the footer only stand in for columns
        return Layout("", {})
    first = rows[0]
    columns = _columns(rows, ["smoothing", "order", "perplexity"]) | {
        "excluding OOV": rows.column("perplexity_excluding_oov"),
        "bits/token": rows.column("cross_entropy_bits"),
    }
    signature = first.signature.split("|")
    shared = signature if len(rows) == 1 else signature[2:]  # less the smoother and the order
    caption = joined(asked.title, f"{first.tokens:,} tokens scored, {first.oov:,} unknown")
    return Layout(caption, columns, footer=" ".join(shared))


def _overlaps(rows: Rows[Any], asked: Asked) -> Layout:
    """A source and its line are one column, and a long passage is cut short."""
    columns = _without(rows, "line", "match_line")
    for name, line in (("source", "line"), ("match_source", "match_line")):
        # Folders are shown only where they tell files apart.
        is_in_one = len({os.path.dirname(source) for source in columns[name] if source}) == 1
        columns[name] = [
            source and f"{os.path.basename(source) if is_in_one else source}:{number}"
            for source, number in zip(columns[name], rows.column(line), strict=True)
        ]
    if "text" in columns:
        columns["text"] = [shortened(text, 120) for text in columns["text"]]
    return Layout(asked.title, columns, footer=asked.footer)


_LAYOUTS: dict[str, Callable[[Rows[Any], Asked], Layout]] = {
    "Probability": _estimates,
    "Conditional": _estimates,
    "Neighbour": _neighbours,
    "Ngram": _ngrams,
    "Collocation": _collocations,
    "Keyword": _keywords,
    "Dispersion": _dispersions,
    "Verdict": _verdicts,
    "Factor": _factors,
    "Perplexity": _perplexities,
    "Overlap": _overlaps,
    "SharedPassage": _overlaps,
    "Sample": _hiding("tokens"),
    "Bayes": _hiding(
        "direct", "joint", "independent", "verdict", "first_count", "second_count", "total"
    ),
}

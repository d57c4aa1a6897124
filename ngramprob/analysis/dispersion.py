"""How evenly a phrase is spread over the parts of a corpus."""

import math
from collections.abc import Callable, Sequence
from dataclasses import dataclass, fields
from functools import cache, lru_cache
from typing import Any

import numpy as np

from ngramprob.analysis.parts import Division, divide, divide_equally
from ngramprob.core.arrays import Array, ratio
from ngramprob.core.errors import require
from ngramprob.core.rows import SLAB, Answer, Column, Rows
from ngramprob.corpus.matching import Pattern
from ngramprob.corpus.text import Text


@dataclass(frozen=True)
class Dispersion(Answer):
    ngram: str
    count: int | None
    probability: float | None
    """The pooled estimate."""
    dp: float | None
    parts: list[int]
    """The count in each part."""
    range: int
    """How many parts have it."""
    lowest: float | None
    highest: float | None
    ratios: list[float | None]
    sizes: list[int]
    names: list[str]


def division_for(text: Text, parts: int | None, per: str | None) -> Division:
    require(parts is None or per is None, "Give --parts or --per, not both.")
    if parts is None and (per or len(text.documents) > 1):
        return divide(text, per or "document")
    return divide_equally(text, min(10, text.tokens) if parts is None else parts)


def deviation_of_proportions(counts: Array, sizes: Array) -> float:
    """Gries's DP: 0 when a word is spread as the corpus is, near 1 when it is all in one place."""
    return float(np.abs(counts / counts.sum() - sizes / sizes.sum()).sum() / 2)


def dispersions(
    text: Text, queries: Sequence[Pattern | str], division: Division
) -> Rows[Dispersion]:
    """A row for each pattern, and an empty one for the text of a query that is none.

    A row's lists are as long as the parts, and are made when they are read.
    """
    sizes = division.sizes
    patterns = {row: query for row, query in enumerate(queries) if isinstance(query, Pattern)}

    @lru_cache(maxsize=4)
    def counts_of(row: int) -> Array:
        return division.tally(patterns[row].find(text.layers).starts)

    def lists(of_row: Callable[[int], list[Any]]) -> Column:
        rows = range(len(queries))
        return lambda some: [of_row(row) if row in patterns else None for row in rows[some]]

    found = [
        _figures(counts_of(row), sizes) if row in patterns else {} for row in range(len(queries))
    ]
    names = cache(lambda: division.names(np.arange(len(sizes))))
    columns: dict[str, Column] = {
        field.name: [figures.get(field.name) for figures in found] for field in fields(Dispersion)
    }
    columns |= {
        "ngram": [query if isinstance(query, str) else query.text for query in queries],
        "parts": lists(lambda row: counts_of(row).tolist()),
        "ratios": lists(lambda row: _with_none(ratio(counts_of(row), sizes))),
        "sizes": lists(lambda _: sizes.tolist()),
        "names": lists(lambda _: names()),
    }
    return Rows(Dispersion, len(queries), columns, slab=max(SLAB // len(sizes), 1))


def _figures(counts: Array, sizes: Array) -> dict[str, float | None]:
    """The fields of `Dispersion` that are single numbers."""
    count, ratios = int(counts.sum()), ratio(counts, sizes)
    return {
        "count": count,
        "probability": count / int(sizes.sum()),
        "dp": deviation_of_proportions(counts, sizes) if count else None,
        "range": int(np.count_nonzero(counts)),
        "lowest": float(np.nanmin(ratios)),
        "highest": float(np.nanmax(ratios)),
    }


def _with_none(values: Array) -> list[float | None]:
    return [None if math.isnan(value) else value for value in values.tolist()]

"""A count and its total in; the Beta posterior's mean and credible interval out."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import cache

import numpy as np

from ngramprob.analysis.beta import beta_quantiles
from ngramprob.core.arrays import Array
from ngramprob.core.errors import require
from ngramprob.core.rows import AnyRow, Rows

type Effects = Callable[[float], Array]


@dataclass(frozen=True)
class Interval:
    """An equal-tailed credible interval under a Beta prior; by default, Jeffreys's."""

    level: float = 0.95
    prior: tuple[float, float] = (0.5, 0.5)

    def __post_init__(self) -> None:
        require(0 < self.level <= 0.999999, "The level must lie between 0 and 1, as 0.95 does.")
        require(
            np.shape(self.prior) == (2,) and all(0.01 <= value <= 1e12 for value in self.prior),
            "The prior takes two numbers of at least 0.01, as in --beta 1,1.",
        )

    def of(self, counts: Array, totals: Array) -> tuple[Array, Array, Array]:
        """The posterior mean and the interval's two ends, for `counts` successes in `totals`."""
        a, b = counts + self.prior[0], totals - counts + self.prior[1]
        tail = (1 - self.level) / 2
        low, high = beta_quantiles(a, b, [tail, 1 - tail])
        return a / (a + b), low, high

    def add_to[Row: AnyRow](self, rows: Rows[Row], effects: Effects | None = None) -> Rows[Row]:
        """Rows that have a count and a total, with the posterior's columns after their own.

        `effects` gives, for the level, what each row's count and total are to be divided by.
        """

        @cache
        def columns() -> Array:
            counts, totals = (np.array(rows.column(name), float) for name in ("count", "total"))
            known, d = totals > 0, effects(self.level) if effects else np.ones(len(rows))
            values = np.full((4, len(rows)), np.nan)
            values[:, known] = *self.of((counts / d)[known], (totals / d)[known]), d[known]
            return values

        return rows.with_columns(
            posterior_mean=lambda part: columns()[0, part],
            low=lambda part: columns()[1, part],
            high=lambda part: columns()[2, part],
            design_effect=lambda part: columns()[3, part],
        )

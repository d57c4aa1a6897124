"""Quantiles of the Beta distribution, by integrating its density numerically."""

import numpy as np

from ngramprob.core.arrays import Array, slabs
from ngramprob.core.parallel import map_on_threads

_GRID = np.linspace(-1, 1, 2001)


def beta_quantiles(a: Array, b: Array, shares: list[float]) -> Array:
    """Of each Beta(a, b): a row for each of the shares."""
    pairs, places = np.unique(a + 1j * b, return_inverse=True)  # a complex number sorts as a pair

    def of_some(part: slice) -> Array:
        return _quantiles(pairs[part, None].real, pairs[part, None].imag, shares)

    found = map_on_threads(of_some, slabs(len(pairs), 64))
    return np.concatenate([np.empty((0, len(shares))), *found])[places].T


def _quantiles(a: Array, b: Array, shares: list[float]) -> Array:
    """`a` and `b` are columns. In log-odds the density is smooth and always has one peak.

    The grid is dense at that peak and spreads out, as sinh does, to take in the long tails.
    `steps`, `density` and `masses` have a row for each Beta and a column for each grid point.
    `targets` and `cells` have a column for each share: its mass, and the last point short of that.
    """
    spread = np.sqrt(1 / a + 1 / b)
    scale = np.minimum(spread, 1)
    steps = np.arcsinh(30 * spread * np.maximum(spread, 1) / scale) * _GRID
    offsets = scale * np.sinh(steps)  # from the peak, at log(a / b)
    peak = np.log(a / b)
    # a · log p + b · log(1 − p), written so that nothing overflows or cancels
    x = peak + offsets
    log_density = np.minimum(a * x, -b * x) - (a + b) * np.log1p(np.exp(-np.abs(x)))
    density = np.exp(log_density - log_density.max(1, keepdims=True)) * np.cosh(steps)
    # The trapezoid rule, with the Euler-Maclaurin correction for where the sum stops.
    masses = np.cumsum(density, 1) - density / 2 - np.gradient(density, axis=1) / 12
    targets = masses[:, -1:] * shares
    cells = (masses[:, None] < targets[..., None]).sum(2) - 1
    (mass, next_mass), (height, next_height), (step, next_step) = (
        [np.take_along_axis(values, cells + i, 1) for i in (0, 1)]
        for values in (masses, density, steps)
    )
    # Within its cell the density is a straight line, so the mass is a parabola.
    t = (targets - mass) / (next_mass - mass)
    t += t * (1 - t) * (next_height - height) / (next_height + height)
    log_odds = peak + scale * np.sinh(step + t * (next_step - step))
    quantiles: Array = np.exp(-np.logaddexp(0, -log_odds))
    return quantiles

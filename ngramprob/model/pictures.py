"""`Model`'s method for drawing."""

from __future__ import annotations

import os
from collections.abc import Sequence
from functools import partial
from typing import TYPE_CHECKING

from ngramprob.analysis.estimators import ByDefinition
from ngramprob.core.errors import require, require_choice
from ngramprob.core.files import Path
from ngramprob.core.settings import PLOTS
from ngramprob.lm.smoothing import Smoothing
from ngramprob.model.base import require_limit
from ngramprob.model.probabilities import Probabilities

if TYPE_CHECKING:
    from matplotlib.figure import Figure


class Pictures(Probabilities):
    def plot(
        self,
        kind: str,
        output: Path | None = None,
        words: Sequence[str] = (),
        *,
        limit: int | None = None,
        smoothing: Smoothing = None,
        per: str | None = None,
        any_of: bool = False,
        glob: bool = False,
        ignore_case: bool = False,
        cql: bool = False,
    ) -> Figure | None:
        """Draw a picture as PNG, SVG or PDF, or the `chain` as Graphviz DOT.

        With no `output`, return its matplotlib figure: `plot("chain", words="I am not")`.
        """
        from ngramprob.analysis.intervals import Interval
        from ngramprob.model.naming import Naming
        from ngramprob.plots.saving import figure_of, save
        from ngramprob.plots.subject import Subject

        require_limit(limit)
        require_choice("picture", kind, PLOTS)
        require(
            isinstance(output, str | os.PathLike | None),
            f"The second argument names a file. For words, write: plot({kind!r}, words={output!r})",
        )
        require(not words or kind not in ("zipf", "growth"), f"The {kind} picture takes no words.")
        require(
            limit is None or kind in ("next", "chain"), "-k goes with the pictures next and chain."
        )
        held, naming = self._held(), Naming(any_of, glob, ignore_case, cql)
        require(
            kind in ("trend", "dispersion") or (naming == Naming() and not per),
            "--per and patterns go with the pictures trend and dispersion.",
        )
        estimator = held.estimator(smoothing, None)
        is_plain = isinstance(estimator, ByDefinition)
        require(
            is_plain or kind in ("next", "table", "chain") or not self.has_counts,
            "-s goes with the pictures next, table and chain.",
        )
        subject = Subject(
            parser=held.parser,
            words=[words] if isinstance(words, str) else words,
            pattern=partial(naming.pattern, held),
            limit=limit,
            per=per,
            estimator=estimator,
            next=partial(self.next, smoothing=smoothing, interval=Interval() if is_plain else None),
            counts=partial(held.counts, order=1),
            text=held.text,
            corpus_title=held.title,
            smoother=None if is_plain else self.describe(smoothing).name,
        )
        report = self._new_report()
        if output is None:
            return figure_of(kind, subject)
        report.remarks += save(kind, output, subject)
        return None

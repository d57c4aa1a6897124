"""`Model`'s method that draws sentences."""

from __future__ import annotations

from numbers import Integral
from typing import TYPE_CHECKING

from ngramprob.core.errors import require
from ngramprob.core.rows import Rows
from ngramprob.core.settings import BOS, MLE
from ngramprob.lm.language_model import Fallback
from ngramprob.lm.smoothing import Smoothing
from ngramprob.model.base import Base, require_limit

if TYPE_CHECKING:
    from ngramprob.lm.sampling import Sample


class Sampling(Base):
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
        max_copy: int | None = None,
    ) -> Rows[Sample]:
        """Sentences from the Markov chain. A seed gives the same ones on every machine.

        With `max_copy`, none has a run of more tokens than that from the corpus.
        """
        from ngramprob.lm.sampling import Conditions, Sampler
        from ngramprob.lm.urns import Shape

        require_limit(limit)
        require(
            all(isinstance(size, Integral | None) for size in (min_tokens, max_tokens, max_copy)),
            "min_tokens, max_tokens and max_copy are whole numbers.",
        )
        held = self._held()
        query = held.parser.parse(start if held.parser.split(start) else BOS)
        model = held.family(smoothing, order, MLE).model
        conditions = Conditions(
            min_tokens, max_tokens, held.text("--novel").stream if novel else None
        )
        if max_copy is not None:
            from ngramprob.lm.copying import CopyLimit

            conditions = conditions._replace(
                copy_limit=CopyLimit(held.text("--max-copy"), max_copy)
            )
        sampler = Sampler(model, self.settings, query, Shape(temperature, top_p), conditions)
        report = self._new_report()
        if max_copy and max_copy < model.order and model.fallback is Fallback.NOWHERE:
            report.remarks.append(
                f"An unsmoothed chain of order {model.order} copies that many tokens at a time, "
                f"so only the shortest sentences pass --max-copy {max_copy}. Raise that, lower "
                "the order with -n, or smooth with -s."
            )
        return sampler.sample(limit, seed, report)

"""Part of a model, or one layer of it: a Text whose Counts are made when a question needs them."""

from collections.abc import Sequence
from functools import cached_property
from typing import Any

from ngramprob.core.settings import WORD
from ngramprob.corpus.counts import Counts
from ngramprob.corpus.occurrences import Occurrences
from ngramprob.corpus.text import Text
from ngramprob.model.holdings import Holdings
from ngramprob.store.schema import Contents


class Selection(Holdings):
    contents_are_whole = False

    def __init__(self, source: Holdings, text: Text, conditions: Sequence[str] = ()) -> None:
        earlier = source.conditions if isinstance(source, Selection) else []
        self.source = source
        """What it was selected from."""
        self._own_conditions = list(conditions)
        self.conditions: list[str] = [*earlier, *conditions]
        self.name, self.file, self.permissions = source.name, source.file, source.permissions
        self.has_counts = self.has_text = True
        self._text = self._selected = text
        self.manifest, self.vocabulary = text.manifest, text.vocabulary
        self._lower_orders: dict[int, Counts] = {}
        self._prepare()

    def __reduce__(self) -> tuple[Any, ...]:
        unit = self._selected.unit
        return selected, (
            self.source,
            self._own_conditions,
            None if unit == self.source.manifest.unit else unit,
        )

    @property
    def title(self) -> str:
        where = f" where {' and '.join(self.conditions)}" if self.conditions else ""
        unit = "" if self._selected.unit == WORD else f", by {self._selected.unit}"
        return self._selected.stored.title + where + unit

    @cached_property
    def contents(self) -> Contents:
        from ngramprob.building.recount import recounted

        return recounted(self._selected.stream, self.manifest, self.name)

    def counts(self, purpose: str = "This", order: int | None = None) -> Counts:
        from ngramprob.building.recount import counts_of

        if order is None or order == self.manifest.order:
            return self._counts
        if order not in self._lower_orders:
            self._lower_orders[order] = counts_of(self._selected.stream, order)
        return self._lower_orders[order]

    @cached_property
    def _occurrences(self) -> Occurrences:
        return Occurrences(self._selected)


def selected(held: Holdings, conditions: Sequence[str], unit: str | None = None) -> Selection:
    from ngramprob.corpus.conditions import meeting

    text = held.text("--where" if conditions else "--unit")
    if conditions:
        text = text.select(meeting(text.documents, conditions, text.sizes))
    return Selection(held, text.through(unit.lower()) if unit else text, conditions)

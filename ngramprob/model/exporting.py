"""`Model`'s method for writing itself for other programs."""

from collections.abc import Sequence
from numbers import Integral

from ngramprob.core.errors import require
from ngramprob.core.files import Path
from ngramprob.lm.backoff import Backoff
from ngramprob.lm.cutoffs import Pruned
from ngramprob.model.base import Base


class Exporting(Base):
    def export(
        self,
        output: Path,
        *,
        to: str | None = None,
        order: int | None = None,
        prune: Sequence[int] = (),
        max_ngrams: int | None = None,
        index: bool = False,
    ) -> None:
        """Write ARPA, count tables or a model without its text, as the name or `to` says.

        `prune` drops n-grams by their counts, and `max_ngrams` by relative entropy. A pruned model
        holds probabilities, as an ARPA file does. So does one with an `index`, which is for scoring
        in bulk.
        """
        from ngramprob.output.export import export_arpa, export_counts, export_kind

        require(
            isinstance(max_ngrams, Integral | None),
            "max_ngrams is a whole number, as in 2_000_000.",
        )
        require(
            not prune
            or (isinstance(prune, Sequence) and all(isinstance(each, Integral) for each in prune)),
            "prune is a list of whole numbers, as in [0, 1, 2].",
        )
        held = self._held()
        kind, highest = export_kind(output, to, [held.name]), held.order(order)
        is_pruned = bool(prune) or max_ngrams is not None
        require(
            kind in ("arpa", "model") or not is_pruned, "Only ARPA and .ngp files can be pruned."
        )
        require(kind == "model" or not index, "Only an .ngp file can have an index.")
        if kind == "model" and (is_pruned or index):
            contents = self._table(highest, prune, max_ngrams).contents(held.name, held.manifest)
            self._write(contents.indexed() if index else contents, output)
        elif kind == "model":
            require(order is None, "A model is exported whole: leave out -n.")
            self._write(held.contents.bare(), output)
        else:
            self.verify()  # or damage would live on where no checksum shows it
            if kind != "arpa":
                orders = range(order or 1, highest + 1)
                export_counts(held.counts("A count table"), orders, output, kind)
            elif max_ngrams is None:  # written as it is worked out, with no table in memory
                export_arpa(self._cut(highest, prune), held.manifest, output)
            else:
                export_arpa(self._table(highest, prune, max_ngrams), held.manifest, output)

    def _cut(self, order: int, cutoffs: Sequence[int]) -> Backoff | Pruned:
        """The model's own table, or else Kneser-Ney with any cut-offs."""
        held = self._holdings
        if cutoffs or held.has_counts:
            return Pruned(held.counts("Pruning by count", order), order, cutoffs or [0])
        return Backoff(held.vocabulary, held.trie, held.contents.backoff, order)

    def _table(self, order: int, cutoffs: Sequence[int], size: int | None) -> Backoff:
        from ngramprob.lm.pruning import prune
        from ngramprob.lm.tables import reopened, tabulate

        model = self._cut(order, cutoffs)
        counts = None if cutoffs or isinstance(model, Backoff) else model.counts
        if isinstance(model, Pruned):
            model = tabulate(model, model.kept() if cutoffs else None)
        if size is None:
            return model
        table = reopened(model)
        del model  # its memory serves for pruning
        return prune(table, size, counts).finished()

"""`Model`'s methods that score text."""

from __future__ import annotations

from collections.abc import Iterable, Iterator, Mapping, Sequence
from typing import TYPE_CHECKING

from ngramprob.core.errors import require
from ngramprob.core.files import Path
from ngramprob.core.rows import Rows
from ngramprob.core.settings import KNESER_NEY
from ngramprob.lm.smoothing import Smoothing
from ngramprob.model.base import Base
from ngramprob.model.holdings import Holdings
from ngramprob.model.opening import open_contents
from ngramprob.reading.options import Reading, as_names

if TYPE_CHECKING:
    from ngramprob.lm.results import Factor, Perplexity, Score
    from ngramprob.model.scorer import Scorer


class Language(Base):
    def score(
        self,
        lines: str | Iterable[str],
        *,
        smoothing: Smoothing = None,
        order: int | None = None,
        bos: bool = True,
        eos: bool = True,
        fields: Mapping[str, Iterable[object]] | None = None,
    ) -> Rows[Score]:
        """The chain-rule probability of each line, or of one text.

        For a fragment, `bos=False` leaves out a line's first <s>, and `eos=False` its last </s>.
        Each of the `fields` has a value for each line, and becomes a column.
        """
        family, settings = self._held().family(smoothing, order, KNESER_NEY), self.settings
        self._note_older_rules()
        scores = None
        if isinstance(lines, str):
            from ngramprob.lm.score_one import score_one

            scores = score_one(family.stepper(), settings, lines, bos, eos)
        if scores is None:
            from ngramprob.lm.scoring import score_lines

            scores = score_lines(family.model, settings, _listed(lines), bos, eos)
        if not fields:
            return scores
        taken, columns = {*scores.fields, "fields"}, {}
        for name, values in fields.items():
            column = list(values)
            require(len(column) == len(scores), f"The field {name} needs a value for each line.")
            columns[f"document_{name}" if name in taken else name] = column
        return scores.with_columns(**columns)

    def scorer(self, smoothing: Smoothing = None, order: int | None = None) -> Scorer:
        """For decoders: it takes a token at a time. The default smoother is Kneser-Ney."""
        from ngramprob.model.scorer import Scorer

        return Scorer(self._held(), smoothing, order)

    def explain_score(
        self,
        lines: str | Iterable[str],
        *,
        smoothing: Smoothing = None,
        order: int | None = None,
        first_line: int = 1,
        bos: bool = True,
        eos: bool = True,
    ) -> Rows[Factor]:
        """A row for each factor of `score`. Lines are numbered from `first_line`."""
        from ngramprob.lm.scoring import explain_lines

        held = self._held()
        model = held.family(smoothing, order, KNESER_NEY).model
        self._note_older_rules()
        return explain_lines(model, held.manifest.settings, _listed(lines), first_line, bos, eos)

    def lines(
        self, paths: Path | Iterable[Path], *, reading: Reading | None = None
    ) -> Iterator[Sequence[str]]:
        """The lines of files, or the texts of records, in batches to give to `score`."""
        from ngramprob.corpus.held_out import held_out_reading
        from ngramprob.reading.file import Job
        from ngramprob.reading.lines import line_texts

        reading, report = held_out_reading(self._holdings.manifest, reading), self._new_report()
        self._note_older_rules()
        return line_texts(paths, Job(self.settings, reading, report))

    def records(
        self, paths: Path | Iterable[Path], fields: Iterable[str], *, reading: Reading | None = None
    ) -> Iterator[tuple[Sequence[str], dict[str, list[object]]]]:
        """Batches of records, as their texts and a column for each field, to give to `score`."""
        from ngramprob.corpus.held_out import held_out_reading
        from ngramprob.reading.file import Job
        from ngramprob.reading.lines import record_texts

        names = as_names(fields)
        require(names, "Name the fields that are wanted.")
        reading, report = held_out_reading(self._holdings.manifest, reading), self._new_report()
        self._note_older_rules()
        return record_texts(paths, Job(self.settings, reading, report, keep=names))

    def perplexity(
        self,
        paths: Path | Iterable[Path] = (),
        *,
        texts: str | Iterable[str] | None = None,
        smoothing: Smoothing = None,
        order: int | None = None,
        reading: Reading | None = None,
    ) -> Perplexity:
        """Of held-out files or texts, read as the corpus was."""
        return self.compare(
            paths, texts=texts, smoothings=[smoothing], orders=[order], reading=reading
        )[0]

    def compare(
        self,
        paths: Path | Iterable[Path] = (),
        *,
        texts: str | Iterable[str] | None = None,
        smoothings: Sequence[Smoothing] = (),
        orders: Sequence[int | None] = (),
        reading: Reading | None = None,
    ) -> Rows[Perplexity]:
        """`perplexity` under each smoother at each order, in one pass over the text."""
        from ngramprob.corpus.held_out import held_out_reader
        from ngramprob.lm.scoring import perplexities

        held = self._held()
        models = [
            held.family(smoothing, order, KNESER_NEY).proper_model("perplexity")
            for smoothing in smoothings or [None]
            for order in orders or [None]
        ]
        reader = held_out_reader(held.manifest, paths, texts, reading)
        self.report = reader.report
        self._note_older_rules()
        return perplexities(models, reader, held.contents)

    def filter(
        self,
        paths: Path | Iterable[Path],
        *,
        min_perplexity: float = 0,
        max_perplexity: float = float("inf"),
        reference: Base | Path | None = None,
        best: int | str | None = None,
        add_score: bool = False,
        score_field: str | None = None,
        smoothing: Smoothing = None,
        order: int | None = None,
        reading: Reading | None = None,
    ) -> Iterator[bytes]:
        """The lines or JSON Lines records within a range of perplexity, byte for byte.

        Of those, `best` keeps a number, or a share such as "10%", with the lowest scores. The score
        is the perplexity or, with a `reference` model, the cross-entropy difference from that.
        `add_score` adds it to each, as does naming a `score_field`.
        """
        from ngramprob.corpus.held_out import held_out_reading
        from ngramprob.lm.filtering import Criteria, filter_lines
        from ngramprob.lm.ranking import Quota
        from ngramprob.model.together import families_of
        from ngramprob.reading.file import Job

        quota = None if best is None else Quota.parse(best)
        held, other = self._held(), None
        if reference is None:
            family = held.family(smoothing, order, KNESER_NEY)
        else:
            family, other = families_of([held, _holdings_of(reference)], smoothing, order)
        criteria = Criteria(
            family.proper_model("perplexity"),
            other.proper_model("perplexity") if other else None,
            (min_perplexity, max_perplexity),
            quota,
            add_score or score_field is not None,
            score_field,
        )
        job = Job(self.settings, held_out_reading(held.manifest, reading), self._new_report())
        self._note_older_rules()
        return filter_lines(paths, job, criteria)

    def case_hint(self) -> str | None:
        """What to tell the user of an ARPA model whose words are all in upper case."""
        vocabulary = self._holdings.vocabulary
        if self.has_counts:
            return None
        spread = range(0, len(vocabulary), len(vocabulary) // 200 + 1)
        words = [word for word in map(vocabulary.__getitem__, spread) if word[:1] not in "<["]
        if not "".join(words).isupper():
            return None
        return "This model's words are in upper case, so any in lower case are unknown to it."


def _holdings_of(model: Base | Path) -> Holdings:
    return model._held() if isinstance(model, Base) else Holdings(open_contents(model))


def _listed(lines: str | Iterable[str]) -> Sequence[str]:
    from ngramprob.reading.text_lines import TextLines

    if isinstance(lines, str):
        return [lines]
    require(isinstance(lines, Iterable), "Give a text, or a list of lines.")
    return lines if isinstance(lines, TextLines) else list(lines)

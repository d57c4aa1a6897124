"""`Model`'s method that finds shared passages."""

import os
from collections.abc import Iterable
from numbers import Integral
from typing import Any

from ngramprob.core.errors import require
from ngramprob.core.files import Path
from ngramprob.core.rows import Rows, answering
from ngramprob.core.settings import UNK, Limits, Progress
from ngramprob.core.wording import counted
from ngramprob.model.base import Base, require_limit
from ngramprob.reading.options import Reading, as_names


class Overlapping(Base):
    def overlap(
        self,
        paths: Path | Iterable[Path] | None = None,
        *,
        texts: str | Iterable[str] | None = None,
        order: int = 13,
        passages: bool = False,
        per: str | None = None,
        ignore_case: bool = False,
        punctuation: bool = True,
        fields: Iterable[str] = (),
        limit: int | None = None,
        reading: Reading | None = None,
        memory: int | str | None = None,
        temp_dir: Path | None = None,
        jobs: int | None = None,
        progress: Progress | None = None,
    ) -> Rows[Any]:
        """What files or texts share with the corpus, in runs of at least `order` tokens.

        There is an `Overlap` for each of their documents or, with `passages`, a `SharedPassage`
        for each longest run. Given neither, the passages are those that the corpus repeats. `per`
        then keeps those that different groups share, and sums them into a `SharingPair` for each
        two groups unless `passages` is set.
        """
        from ngramprob.analysis.overlap.answers import Question, in_corpus, with_corpus
        from ngramprob.building.resources import allocate
        from ngramprob.corpus.held_out import held_out_reading
        from ngramprob.corpus.running import Likeness
        from ngramprob.corpus.windows import LONGEST_WINDOW

        require_limit(limit)
        require(
            isinstance(order, Integral) and 1 <= order <= LONGEST_WINDOW,
            f"-n is the least number of tokens in a run, from 1 to {LONGEST_WINDOW:,}.",
        )
        held, names = self._held(), as_names(fields)
        question = Question(int(order), Likeness(ignore_case, punctuation), passages, names, limit)
        corpus, limits = held.text("overlap"), Limits(memory, temp_dir, jobs, None, progress)
        can_write_beside = held.file and os.access(os.path.dirname(held.name) or os.curdir, os.W_OK)
        machine = allocate(limits, held.name if can_write_beside else None)

        if paths is None and texts is None:
            with machine as resources:
                rows = in_corpus(corpus, per, question, resources, self._new_report())
        else:
            from ngramprob.analysis.overlap.other import text_of
            from ngramprob.reading.reader import Reader

            require(not per, "--per compares parts of the corpus, so give it no file.")
            reading = held_out_reading(held.manifest, reading)
            reader = Reader(self.settings, reading, paths or (), texts, keep=names)
            self.report = reader.report
            self._note_older_rules()
            other = text_of(reader, names, limits)
            with machine as resources:
                rows = with_corpus(other, corpus, question, resources, self.report)
        if held.manifest.fixed_vocabulary:
            self.report.remarks.append(
                f"Words outside the model's vocabulary are all {UNK}, and so match each other."
            )
        return answering(rows, title=f"{held.title} · runs of {counted(order, 'token')} or more")

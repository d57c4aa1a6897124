"""The two questions of `overlap`, from their texts to their rows."""

from collections.abc import Sequence
from typing import Any, NamedTuple

import numpy as np

from ngramprob.analysis.overlap.pairs import MOST_SHARERS, Parting, summed
from ngramprob.analysis.overlap.repeats import repeated_passages
from ngramprob.analysis.overlap.rows import Listing, document_rows, pair_rows, passage_rows
from ngramprob.analysis.overlap.shared import shared_stretches
from ngramprob.analysis.parts import divide
from ngramprob.building.resources import Resources
from ngramprob.core.arrays import Array
from ngramprob.core.errors import require
from ngramprob.core.rows import Rows, answering
from ngramprob.core.settings import WORD
from ngramprob.core.wording import counted
from ngramprob.corpus.running import Likeness, running, running_beside
from ngramprob.corpus.text import Text
from ngramprob.reading.report import Report


class Question(NamedTuple):
    n: int
    likeness: Likeness
    passages: bool
    """Whether they are listed, and not summed for each document or pair."""
    fields: Sequence[str]
    limit: int | None


def with_corpus(
    text: Text, corpus_text: Text, question: Question, resources: Resources, report: Report
) -> Rows[Any]:
    """What another text shares with the corpus."""
    n, likeness, passages, fields, limit = question
    corpus = running(corpus_text, likeness)
    other = running_beside(text, corpus, likeness)
    report.remarks += _on_short(other.sizes, n)
    if corpus_text.unit != WORD and not text.documents.columns.has_tokens.all():
        report.remarks.append(
            f"Text without annotation has no {corpus_text.unit} layer, so its words stood for that."
        )
    found = shared_stretches(other, corpus, n, resources)
    if passages:
        return passage_rows(Listing.of_shared(found), other, corpus, fields, limit)
    rows = document_rows(other, corpus, found, fields)
    return answering(rows, footer=_totals(rows)).head(limit)


def _on_short(sizes: Array, n: int) -> list[str]:
    """`sizes` has the tokens of each document."""
    short = int(np.count_nonzero(sizes < n))
    remark = (
        f"Nothing can be found in {counted(short, 'document')} of fewer than "
        f"{counted(n, 'token')}. A lower -n finds shorter runs."
    )
    return [remark] if short else []


def _totals(rows: Rows[Any]) -> str:
    covered, tokens = rows.column("covered"), sum(rows.column("tokens"))
    return (
        f"Overlap in {len(covered) - covered.count(0):,} of {counted(len(rows), 'document')}, "
        f"and in {sum(covered):,} of {counted(tokens, 'token')} "
        f"({sum(covered) / max(tokens, 1):.2%})."
    )


def in_corpus(
    text: Text, per: str | None, question: Question, resources: Resources, report: Report
) -> Rows[Any]:
    """What the corpus repeats, or what its groups share."""
    n, likeness, passages, fields, limit = question
    require(passages or not (per and fields), "With --per, --with needs --passages.")
    for name in fields:  # an unknown one is refused before the work, and not after it
        text.documents.field(name)
    report.remarks += _on_short(text.sizes, n)
    corpus = running(text, likeness)
    parting = Parting(corpus, divide(text, per)) if per else None
    repeated = repeated_passages(corpus, n, resources)
    if passages or parting is None:
        return passage_rows(Listing.of_repeated(repeated, parting), corpus, corpus, fields, limit)
    sums = summed(repeated, parting)
    if sums.left_out:
        report.remarks.append(
            f"The sums leave out {counted(sums.left_out, 'passage')} that more than "
            f"{MOST_SHARERS} groups have. --passages lists all."
        )
    return pair_rows(sums, parting.division, limit)

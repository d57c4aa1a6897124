"""What `keyness` compares: the corpus, and another model, a word-frequency list or a text."""

import os
from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from ngramprob.analysis.keyness import Frequencies, folded, table_frequencies, text_frequencies
from ngramprob.analysis.reference import has_one_case, list_frequencies
from ngramprob.building.listing import Listing, ListingBuilder
from ngramprob.building.resources import allocate
from ngramprob.building.run import counted_contents
from ngramprob.core.errors import require
from ngramprob.core.files import Path
from ngramprob.core.settings import WORD, Limits, require_same_settings
from ngramprob.core.wording import counted
from ngramprob.corpus.held_out import held_out_reading
from ngramprob.lm.arpa.signature import is_arpa
from ngramprob.model.holdings import Holdings
from ngramprob.model.opening import open_contents
from ngramprob.model.selection import Selection, selected
from ngramprob.reading.options import Reading
from ngramprob.reading.reader import NoTokensError, Reader
from ngramprob.reading.report import Report
from ngramprob.reading.sources import display_name
from ngramprob.store.container import is_model


def frequencies_of(held: Holdings, n: int, purpose: str = "This") -> Frequencies:
    if n <= held.manifest.order:
        return table_frequencies(held.counts(purpose, n), held.text_if_any(), n)
    return text_frequencies(held.text(purpose), n)


def counterpart(held: Holdings, conditions: Sequence[str], report: Report) -> Holdings:
    """The documents that meet some conditions, or else those that a selection left out."""
    source = held.source if isinstance(held, Selection) else held
    require(conditions or source is not held, "Give --reference, --label, --where or --against.")
    ours = held.text()
    if conditions:
        theirs = selected(source, conditions, ours.unit)
        if shared := int(np.isin(theirs.text().stored_documents, ours.stored_documents).sum()):
            report.remarks.append(
                f"The two sides share {counted(shared, 'document')}, which makes them look more "
                "alike. Further conditions can keep them apart."
            )
        return theirs
    text = source.text()
    is_other = ~np.isin(text.stored_documents, ours.stored_documents)
    require(text.sizes[is_other].any(), "No other text is left to compare with. Give --reference.")
    return Selection(source, text.select(is_other).through(ours.unit))


def both_frequencies(
    held: Holdings, reference: Holdings | Path, n: int, reading: Reading | None, report: Report
) -> tuple[Frequencies, Frequencies]:
    """The corpus's and the reference's. `report` is told how a file was read."""
    ours, settings = frequencies_of(held, n), held.manifest.settings
    if not isinstance(reference, Holdings):
        name = display_name(os.fspath(reference))
        found = _open(held, os.fspath(reference), n, reading, report)
        if isinstance(found, Listing):
            if has_one_case(found) and not settings.lower:
                ours, settings = folded(ours), replace(settings, lower=True)
                report.remarks.append(f"Case is folded, since {name} has all its words in one.")
            theirs = list_frequencies(found, n, settings, held.vocabulary, name)
            report.remarks.append(f"Read {name} as a frequency list of {theirs.tokens:,} tokens.")
            return ours, theirs
        reference = found
    unit = held.manifest.unit
    if reference.manifest.unit != unit:
        require(unit in (WORD, *reference.manifest.layers), _lacks(reference.name, unit))
        reference = selected(reference, [], unit)
    theirs = frequencies_of(reference, n, "A reference")
    require_same_settings((held.name, reference.name), settings, reference.manifest.settings)
    return ours, theirs


def _lacks(name: str, unit: str) -> str:
    return f"The reference, {name}, has no {unit} to compare with. Give one that is annotated."


def _open(
    held: Holdings, path: str, n: int, reading: Reading | None, report: Report
) -> Holdings | Listing:
    """A model, the model of a text, or the entries of a list."""
    if os.path.isfile(path) and (is_model(path) or is_arpa(path)):
        return Holdings(open_contents(path))
    name, reading = display_name(path), held_out_reading(held.manifest, reading)
    reader = Reader(held.manifest.settings, reading, path)
    with allocate(Limits(), None) as resources:
        lists = ListingBuilder(reader, resources)
        try:
            text = Holdings(counted_contents(reader, n))
        except NoTokensError:
            if lists.is_empty:
                raise
            report.remarks += reader.report.notes()
            return lists.finish()
    is_annotated = text.text().documents.columns.has_tokens.all()
    require(reading.unit == WORD or is_annotated, _lacks(name, reading.unit))
    require(lists.is_empty, f"{name} holds both texts and frequency lists. Name one or the other.")
    report.remarks += reader.report.notes()
    report.remarks.append(f"Read {name} as a text of {text.manifest.tokens:,} tokens.")
    return text

"""Stored texts and files in; one draft of them all out. `count`, `--from` and `merge` are this."""

import os
from collections.abc import Callable, Iterator, Sequence
from dataclasses import replace
from typing import NamedTuple

import numpy as np

from ngramprob.building.count import add_passages
from ngramprob.building.draft import Draft
from ngramprob.building.merge import HeldSources, has_wanted_words
from ngramprob.building.resources import Resources
from ngramprob.building.restriction import Restriction
from ngramprob.building.stored import Written, lost_labels
from ngramprob.core.arrays import Array
from ngramprob.core.errors import InputError
from ngramprob.core.escaping import shortened
from ngramprob.core.wording import some_of
from ngramprob.corpus.fields import near
from ngramprob.corpus.text import Text
from ngramprob.reading.fields import folded
from ngramprob.reading.keeping import ALL
from ngramprob.reading.metadata import Metadata
from ngramprob.reading.passages import NO_VALUE, Passage, takes_given_tokens
from ngramprob.reading.reader import Reader
from ngramprob.reading.report import Report
from ngramprob.reading.sources import suffix_of
from ngramprob.store.container import Writer
from ngramprob.store.schema import Manifest, Name
from ngramprob.tokens.segmented import noting_segmented

# Files that format 1 could hold only with their markup.
_MARKED_UP = (".html", ".htm", ".xhtml", ".xml", ".tei", ".srt", ".vtt", ".conllu", ".vrt", ".vert")


class Inputs(NamedTuple):
    """What goes into a model, in this order."""

    texts: Sequence[Text]
    reader: Reader | None = None
    metadata: Metadata | None = None
    required_fields: Sequence[str] = ()
    restriction: Restriction = Restriction()


def fill(
    inputs: Inputs, report: Report, writer: Writer, resources: Resources, manifest: Manifest
) -> None:
    texts, reader, metadata, required_fields, restriction = inputs
    draft = Draft(writer, resources)
    held, modes = HeldSources(), set[str]()
    if len(texts) > 1 or (reader and reader.has_input):
        for text in texts:
            held.add(Written(text))
    with draft.writer.appending(Name.TEXT, np.dtype(np.uint8)) as write:
        for text in texts:
            modes |= _add_text(draft, text, manifest, restriction, write, report)
        if reader:
            modes |= _add_files(draft, reader, held, write)
        if reader and texts:
            draft.documents.label_sources(reader.folder_label)
            manifest = _keeping_labels(manifest, texts[0], draft.documents.sources, report)
    if metadata:
        draft.documents.add_source_fields(metadata.fields_of(draft.documents.sources, report))
    _check_fields(draft, required_fields, report)
    if partial := draft.partial_layers():
        report.remarks.append(
            f"Some of the text has no {', '.join(partial)}. Its tokens have {NO_VALUE} there."
        )
    draft.finish(replace(manifest, modes=sorted(modes)), restriction, report)


def _keeping_labels(wanted: Manifest, text: Text, sources: list[str], report: Report) -> Manifest:
    """A second folder would make the folders the labels, in place of those that a model has."""
    has_one_folder = len(set(map(os.path.dirname, sources))) == 1
    if wanted.label_by or has_one_folder or text.documents.label_by != "file":
        return wanted
    if not wanted.label_field:
        report.remarks.append(
            f"Files are labelled by their names, as in {text.name}. For their folders, give "
            "--label-by folder."
        )
    return replace(wanted, label_by="file")


def _add_text(
    draft: Draft,
    text: Text,
    wanted: Manifest,
    restriction: Restriction,
    write: Callable[[Array], None],
    report: Report,
) -> set[str]:
    """Its tokens if they are the wanted ones, and otherwise its passages. Returns its modes."""
    written, own = Written(text), text.manifest
    labels = lost_labels(text) if wanted.label_by == own.label_by else {}
    draft.documents.add_stored(text.documents, written.bounds[:-1] + draft.text_size, labels)
    if own.text_rules < wanted.text_rules:
        report.remarks.append(_recounted(text))
    has_same_rules = (own.text_rules, own.nltk) == (wanted.text_rules, wanted.nltk)
    # Which of several sentence modes a selection has shows only when it is read.
    has_own_modes = text.origins is None or len(own.modes) == 1
    has_words = has_wanted_words(text, wanted.settings, restriction)
    if not (has_same_rules and own.settings == wanted.settings and has_own_modes and has_words):
        passages, size = written.passages(wanted.settings), int(written.bounds[-1])
        return add_passages(draft, passages, size, wanted.settings, write)
    draft.documents.add_starts(text.documents.starts + draft.stream_size)
    for stretch in written.stretches(draft):
        draft.add(stretch)
    for piece in written.pieces():
        write(piece)
        draft.text_size += len(piece)
    return set(own.modes)


def _recounted(text: Text) -> str:
    note = f"Counted the text of {text.name} anew, under today's rules for tokens and sentences."
    sources = text.documents.sources.all()
    if marked_up := [source for source in sources if suffix_of(source) in _MARKED_UP]:
        note += f" It holds {some_of(marked_up)} with the markup; to drop that, count the files."
    return note


def _add_files(
    draft: Draft, reader: Reader, held: HeldSources, write: Callable[[Array], None]
) -> set[str]:
    size, tokens_before, report = reader.size, draft.stream_size, reader.report
    retokenized: dict[str, None] = {}

    def recorded(first_byte: int) -> Iterator[Passage]:
        """The reader's passages, with their documents noted as they pass."""
        for passage in held.refusing(noting_segmented(reader)):
            draft.documents.add_passage(passage, first_byte)
            first_byte += len(passage.text)
            if passage.has_tokens and not takes_given_tokens(reader.settings):
                retokenized[passage.source] = None
            yield passage

    def write_and_tell(text: Array) -> None:
        write(text)
        draft.resources.progress("reading", report.bytes_read, size)

    modes = add_passages(draft, recorded(draft.text_size), size, reader.settings, write_and_tell)
    if draft.stream_size == tokens_before and (reader.has_input or not tokens_before):
        raise reader.no_tokens()
    reading = reader.reading
    if (reading.text_field or reading.label_field) and not (reader.has_records or tokens_before):
        report.remarks.append("No field was used, since every input was read as plain text.")
    if retokenized:
        report.remarks.append(
            f"Kept no layers of {some_of(list(retokenized))}, since --tokenizer "
            f"{reader.settings.tokenizer} makes other tokens."
        )
    return modes


def _check_fields(draft: Draft, required: Sequence[str], report: Report) -> None:
    kept, seen = draft.documents.fields, list(report.fields)
    for name in required:
        if name != ALL and name not in kept:
            if folded(name) not in map(folded, seen):
                hint = near(name, seen) if seen else "For files, give a table as --metadata."
                raise InputError(f"No record has a field {name!r} to keep. {hint}")
            report.remarks.append(f"The field {name} is empty in every record.")
    asked = {folded(name).partition(".")[0] for name in required}
    dropped = [name for name in seen if name not in kept and folded(name) not in asked]
    if dropped and ALL not in required:
        report.remarks.append(
            f"Fields not kept: {_listed(dropped)}. To ask about them, count with --keep."
        )


def _listed(names: list[str]) -> str:
    more = f" and {len(names) - 12:,} more" if len(names) > 12 else ""
    return ", ".join(shortened(" ".join(name.split()), 40) for name in names[:12]) + more

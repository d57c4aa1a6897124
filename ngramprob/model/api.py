"""The ways to get a model, and to read text without one."""

import os
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from contextlib import suppress
from dataclasses import replace
from typing import TYPE_CHECKING, Any

from ngramprob.core.errors import NgramprobError, require
from ngramprob.core.files import PUBLIC, Path, permissions_for
from ngramprob.core.settings import WORD, Limits, Progress, Settings, as_words
from ngramprob.corpus.text import Text
from ngramprob.model import Model
from ngramprob.model.holdings import Holdings
from ngramprob.model.opening import open_contents, with_settings
from ngramprob.reading.options import Frame, Reading, as_names
from ngramprob.reading.report import Report
from ngramprob.store.container import is_model
from ngramprob.store.schema import Manifest

if TYPE_CHECKING:
    from ngramprob.building.restriction import Restriction

DEFAULT_ORDER = 3


def count(
    paths: Path | Iterable[Path] | Frame = (),
    *,
    texts: str | Iterable[str] | None = None,
    labels: Iterable[str] | None = None,
    fields: Mapping[str, Iterable[object]] | None = None,
    output: Path | None = None,
    order: int | None = None,
    tokenizer: str | None = None,
    sentences: str | None = None,
    lower: bool | None = None,
    abbreviations: Iterable[str] | None = None,
    keep_boilerplate: bool | None = None,
    vocabulary: Path | Iterable[str] | None = None,
    max_types: int | None = None,
    reading: Reading | None = None,
    label_by: str | None = None,
    keep: Iterable[str] = (),
    metadata: Path | None = None,
    from_model: Model | Path | None = None,
    where: str | Sequence[str] = (),
    memory: int | str | None = None,
    temp_dir: Path | None = None,
    jobs: int | None = None,
    scheduler: str | None = None,
    progress: Progress | None = None,
) -> Model:
    """Count files and folders, or `texts` in memory, a document each.

    In place of the files may stand a data frame or an Arrow table, which is read as a file of
    records is.

    `labels` has a value for each of the texts, and so has each of the `fields`. The model is
    written to `output` if that is given, and otherwise held in memory. The other arguments are the
    options of `ngramprob count`, with its defaults, or else with those of `from_model`.
    `vocabulary` is a file's name, or the words themselves.
    """
    from ngramprob.building.run import counted_contents, imported_contents
    from ngramprob.corpus.held_out import held_out_reading
    from ngramprob.reading.metadata import read_metadata
    from ngramprob.reading.reader import Reader

    side_files = [path for path in (metadata, vocabulary) if isinstance(path, str | os.PathLike)]
    stored, permissions = [], permissions_for(0 if path == "-" else path for path in side_files)
    base = Manifest(Settings(), DEFAULT_ORDER, modes=[])
    if from_model is None:
        require(not where, "--where chooses among the documents of a model. Name it with --from.")
    else:
        text, allowed = _text_of(from_model, "--from", where)
        stored, permissions = [text], permissions & allowed
        base = text.manifest
        require(
            not keep or isinstance(paths, Frame) or paths,
            "--keep chooses among the fields of new files. A model keeps the fields that it has.",
        )
    given = {
        "tokenizer": tokenizer,
        "sentences": sentences,
        "lower": lower,
        "abbreviations": None if abbreviations is None else as_words(abbreviations),
        "keep_boilerplate": keep_boilerplate,
    }
    reading = held_out_reading(base, reading)
    reading = replace(reading, label_field=reading.label_field or base.label_field)
    label_by, keep = label_by or base.label_by, as_names(keep)
    reader = Reader(
        _overridden(base.settings, given),
        reading,
        paths,
        texts,
        labels,
        label_by or ("file" if stored and stored[0].documents.label_by == "file" else None),
        fields=fields,
        keep=keep or base.fields,
        beside=[source for text in stored for source in text.documents.sources.all()],
    )
    table = None if metadata is None else read_metadata(metadata, reading.encoding)
    limits = Limits(memory, temp_dir, jobs, scheduler, progress)
    replaced = _replacement(output)
    restriction = _restriction(vocabulary, max_types, stored, reader.settings, reading.encoding)
    if reading.input_format == "counts":
        require(
            texts is None and not (stored or table or keep or label_by or reading.label_field),
            "Tables of counts hold no text, so they go with no texts, --from, fields or labels. "
            "To add counts up, give all their tables.",
        )
        contents = imported_contents(reader, order, restriction, output, limits, permissions)
    else:
        contents = counted_contents(
            reader,
            base.order if order is None else order,
            label_by,
            output,
            limits,
            texts=stored,
            metadata=table,
            required_fields=keep,
            permissions=permissions,
            restriction=restriction,
        )
    reader.report.remarks += replaced
    return Model(Holdings(contents), reader.report)


def _restriction(
    vocabulary: Path | Iterable[str] | None,
    max_types: int | None,
    stored: list[Text],
    settings: Settings,
    encoding: str,
) -> Restriction:
    from ngramprob.building.merge import restriction_of
    from ngramprob.building.restriction import Restriction, as_tokens, first_column

    require((max_types or 0) >= 0, "--max-types is a number of words, or 0 for all.")
    if vocabulary is None:
        is_inherited = stored and max_types is None
        return restriction_of(stored[0], settings) if is_inherited else Restriction(None, max_types)
    if isinstance(vocabulary, str | os.PathLike):
        batches = read_lines(os.fspath(vocabulary), encoding)
        vocabulary = first_column(line for batch in batches for line in batch)
    listed = as_tokens(vocabulary, settings)
    require(listed, "The --vocabulary lists no words.")
    return Restriction(listed, max_types)


def _overridden(settings: Settings, given: dict[str, Any]) -> Settings:
    """`lines` is what `auto` means to the whitespace tokenizer, so another does not inherit it."""
    is_default = settings.pretokenized and settings.sentences == "lines"
    changes: dict[str, Any] = {"sentences": "auto"} if is_default else {}
    changes |= {name: value for name, value in given.items() if value is not None}
    return replace(settings, **changes)


def _text_of(
    model: Model | Path, purpose: str, where: str | Sequence[str] = ()
) -> tuple[Text, int]:
    """A model's text, and the most that a file with that text may allow."""
    opened = model if isinstance(model, Model) else load(model)
    opened.verify()  # or damage could come out under a fresh checksum
    held = opened.select(where)._held()
    text = held.text(purpose)
    require(text.unit == WORD, "Count the words, which keep their layers, and then choose a unit.")
    return text, held.permissions


def _replacement(output: Path | None) -> list[str]:
    """What to tell the user about the model at `output`, if there is one, once it is replaced."""
    with suppress(NgramprobError, OSError):
        if output is not None and os.path.isfile(output) and is_model(output):
            held = Holdings(open_contents(output))
            return [f"Replaced {output}, which held {held.title if held.has_text else 'no text'}."]
    return []


def load(
    path: Path = "model.ngp",
    *,
    tokenizer: str | None = None,
    sentences: str | None = None,
    lower: bool | None = None,
    encoding: str = "utf-8",
) -> Model:
    """Open a model or an ARPA file. The settings say how an ARPA model is to read text.

    `encoding` is that of an ARPA file that is not valid UTF-8.
    """
    contents = open_contents(path, Reading(encoding).encoding)
    return Model(Holdings(with_settings(contents, tokenizer, sentences, lower)))


def merge(
    models: Iterable[Model | Path],
    *,
    output: Path | None = None,
    order: int | None = None,
    memory: int | str | None = None,
    temp_dir: Path | None = None,
    jobs: int | None = None,
    progress: Progress | None = None,
) -> Model:
    """The model that counting all these models' texts together would give."""
    from ngramprob.building.run import merged_contents

    permissions, texts = PUBLIC, []
    for model in models:
        text, allowed = _text_of(model, "Merging")
        permissions &= allowed
        texts.append(text)
    limits = Limits(memory, temp_dir, jobs, None, progress)
    report = Report(remarks=_replacement(output))
    contents = merged_contents(texts, permissions, order, output, limits, report)
    return Model(Holdings(contents), report)


def tokenize(
    paths: Path | Iterable[Path] = (),
    *,
    texts: str | Iterable[str] | None = None,
    settings: Settings | None = None,
    reading: Reading | None = None,
    note: Callable[[str], None] | None = None,
) -> Iterator[str]:
    """The text as `count` sees it: a sentence a line, tokens between spaces, in long pieces.

    At the end, `note` is told of anything that was left out.
    """
    from ngramprob.reading.reader import Reader
    from ngramprob.tokens.framing import sentence_lines
    from ngramprob.tokens.segmented import noting_segmented

    reader = Reader(settings or Settings(), reading or Reading(), paths, texts)
    piece = None
    for piece in sentence_lines(noting_segmented(reader), reader.settings):
        yield piece
    if piece is None:
        raise reader.no_tokens()
    for message in reader.report.notes():
        if note:
            note(message)


def read_lines(path: Path = "-", encoding: str = "utf-8") -> Iterator[list[str]]:
    """The lines of a file or of standard input, in batches of whatever has arrived."""
    from ngramprob.reading.file import Job
    from ngramprob.reading.lines import line_texts

    yield from map(list, line_texts([path], Job(Settings(), Reading(encoding, "text"), Report())))


def read_words(path: Path) -> list[str]:
    """A list of stop words or abbreviations: words between spaces, commas or line ends."""
    from ngramprob.tokens.cleaning import clean

    lines = [line for batch in read_lines(os.fspath(path)) for line in batch]
    words = clean("\n".join(line for line in lines if not line.startswith("# "))).split()
    return [part for word in words for part in word.replace(";", ",").split(",") if part] + [
        word for word in words if word in (",", ";")
    ]

"""Reading new text as a model's corpus was read."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace

from ngramprob.counts.corpus import Corpus
from ngramprob.files import Path
from ngramprob.settings import Reading, Settings
from ngramprob.text.blocks import Passage
from ngramprob.text.reader import Reader, line_passages


def _settings(corpus: Corpus) -> Settings:
    """The corpus's settings. Where `auto` found a sentence per line, new text is read so too."""
    by_lines = corpus.sentence_modes == ["lines"]
    return replace(corpus.settings, sentences="lines") if by_lines else corpus.settings


def held_out_reading(corpus: Corpus, reading: Reading | None) -> Reading:
    reading = reading or Reading()
    return replace(reading, text_field=reading.text_field or corpus.manifest.get("text_field"))


def held_out_reader(
    corpus: Corpus,
    paths: Path | Iterable[Path] = (),
    texts: str | Iterable[str] | None = None,
    reading: Reading | None = None,
) -> Reader:
    reader = Reader(_settings(corpus), held_out_reading(corpus, reading), paths, texts)
    reader.record_mode = _line_mode(corpus)  # so that a record scores as `score` scores it
    return reader


def _line_mode(corpus: Corpus) -> str:
    mode = _settings(corpus).sentences
    return "prose" if mode == "auto" else mode


def lines_as_passages(corpus: Corpus, lines: Sequence[str]) -> Iterator[Passage]:
    return line_passages(lines, corpus.settings, _line_mode(corpus))

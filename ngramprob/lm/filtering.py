"""Lines or JSON Lines records in; the bytes of those that score well enough out."""

import codecs
import json
import math
import re
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from functools import cache
from typing import NamedTuple

import numpy as np

from ngramprob.core.arrays import Array
from ngramprob.core.cells import Cells, join, number_cells
from ngramprob.core.errors import require
from ngramprob.core.files import Path
from ngramprob.core.parallel import map_as_they_come
from ngramprob.core.rows import held_values
from ngramprob.core.settings import Settings
from ngramprob.lm.language_model import Fallback, LanguageModel
from ngramprob.lm.ranking import Quota, lowest
from ngramprob.lm.scoring import cross_entropy_differences, score_lines
from ngramprob.reading.decoding import as_written
from ngramprob.reading.fields import folded, text_field
from ngramprob.reading.file import Job
from ngramprob.reading.lines import Batch, written_lines
from ngramprob.reading.text_lines import with_their_ends

_JSON_STRUCTURE = re.compile(r'(?P<string>"(?:[^"\\]|\\.)*+")(?P<colon>\s*:\s*)?|[][{}]')


@dataclass(frozen=True)
class Criteria:
    """Which lines to keep, and what to add to them."""

    model: LanguageModel
    reference: LanguageModel | None
    bounds: tuple[float, float]
    """Of the perplexity under `model`."""
    best: Quota | None
    add_score: bool
    score_field: str | None

    def __post_init__(self) -> None:
        low, high = self.bounds
        require(low <= high, "The perplexity range is empty: give numbers, the minimum first.")
        require(self.score_field != "", "--score-field takes a name.")
        if self.reference:
            require(
                self.best is not None or self.add_score,
                "--reference ranks the lines. Keep some with --best, as in --best 10%, "
                "or see the scores with --add-score.",
            )
            require(
                Fallback.NOWHERE not in (self.model.fallback, self.reference.fallback),
                "Unsmoothed, most lines have probability 0, so --reference cannot rank them. "
                "Leave out -s.",
            )

    def scores(self, texts: Sequence[str], settings: Settings) -> Array:
        """Lower is better. Lines that are blank or out of bounds get NaN."""
        if not self.reference:
            return self._perplexities(texts, settings)
        differences = cross_entropy_differences(self.model, self.reference, settings, texts)
        if self.bounds != (0, math.inf):
            differences[np.isnan(self._perplexities(texts, settings))] = np.nan
        return differences

    def _perplexities(self, texts: Sequence[str], settings: Settings) -> Array:
        low, high = self.bounds
        found = np.asarray(held_values(score_lines(self.model, settings, texts), "perplexity"))
        return np.where((low <= found) & (found <= high), found, np.nan)

    def field_in(self, batch: Batch) -> str | None:
        """The name of the score in the batch's records; None for plain lines."""
        if not batch.is_json:
            require(
                self.score_field is None,
                f"--score-field names a field of JSON Lines records, and {batch.file.shown} has "
                "plain lines. --add-score puts the score before each.",
            )
            return None
        name = self.score_field or ("cross_entropy_difference" if self.reference else "perplexity")
        source = text_field(batch.file)
        is_text = folded(name) in (folded(source), folded(source.partition(".")[0]))
        require(
            not (self.add_score and is_text),
            f"The score would replace the text in the field {name}. Give another --score-field.",
        )
        return name


class _Lines(NamedTuple):
    """What writing a batch takes."""

    written: bytes
    encoding: str
    file_start: bytes
    """Empty unless these are the file's first lines."""
    field: str | None


def filter_lines(paths: Path | Iterable[Path], job: Job, criteria: Criteria) -> Iterator[bytes]:
    def scored(batch: Batch) -> tuple[_Lines, Array]:
        decoder, start = batch.file.decoder, batch.file.start[:4] if batch.is_first else b""
        lines = _Lines(batch.written, decoder.unmarked_encoding, start, criteria.field_in(batch))
        return lines, criteria.scores(batch.texts, job.settings)

    batches = map_as_they_come(scored, written_lines(paths, job))
    unended = b""  # the line end that the last file's last line lacked
    for batch, scores in lowest(batches, criteria.best) if criteria.best else batches:
        is_kept = ~np.isnan(scores)
        lines = with_their_ends(batch.written)[is_kept]
        if criteria.add_score:
            lines = _with_scores(lines, scores[is_kept], batch.field)
        mark = _byte_order_mark(batch, is_kept[0])
        kept = join(lines).data.tobytes()
        if kept or mark:
            yield unended + mark + as_written(kept, batch.encoding)
            unended = b"" if kept[-1:] in b"\r\n" else as_written(b"\n", batch.encoding)


def _byte_order_mark(lines: _Lines, is_first_line_kept: bool) -> bytes:
    """UTF-8's is part of the first line; UTF-16 and UTF-32 cannot be read without theirs."""
    if lines.encoding.startswith("utf-32"):
        marks = [codecs.BOM_UTF32_LE, codecs.BOM_UTF32_BE]
    else:
        marks = [codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE]
        marks += [codecs.BOM_UTF8] if is_first_line_kept else []
    return next(filter(lines.file_start.startswith, marks), b"")


def _with_scores(lines: Cells, scores: Array, field: str | None) -> Cells:
    if field is None:
        return join(number_cells(scores), "\t", lines)
    pairs = zip(lines.tolist("surrogatepass"), scores.tolist(), strict=True)
    return Cells.of([_with_field(line, score, field) for line, score in pairs], "surrogatepass")


def _with_field(line: str, score: float, field: str) -> str:
    value = json.dumps(score if math.isfinite(score) else None)
    escaped, bare = _spellings(field)
    if (escaped in line or bare in line) and (earlier := _earlier_score(line, field)):
        return line[: earlier.start] + value + line[earlier.stop :]
    body, _, end = line.rpartition("}")
    return f"{body}, {escaped}: {value}}}{end}"


@cache
def _spellings(field: str) -> tuple[str, str]:
    """A name in JSON: in ASCII, which suits every encoding, and as it is."""
    return json.dumps(field), json.dumps(field, ensure_ascii=False)


def _earlier_score(record: str, field: str) -> slice | None:
    """Where the value of a JSON object's own field is, if it has one."""
    depth, found = 0, None
    for token in _JSON_STRUCTURE.finditer(record):
        depth += (token[0] in "[{") - (token[0] in "]}")
        if depth == 1 and token["colon"] and token["string"] in _spellings(field):
            _, stop = json.JSONDecoder(strict=False).raw_decode(record, token.end())
            found = slice(token.end(), stop)
    return found

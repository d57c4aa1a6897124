"""Lines or JSON Lines records in; the bytes of those within a range of perplexity out."""

import codecs
import json
import math
from collections.abc import Iterable, Iterator
from itertools import compress

from ngramprob.errors import require
from ngramprob.files import Path
from ngramprob.formats import plain
from ngramprob.lm.language_model import LanguageModel
from ngramprob.lm.scoring import score_lines
from ngramprob.settings import Reading
from ngramprob.text.lines import line_files, line_texts
from ngramprob.text.report import Report


def filter_lines(
    model: LanguageModel,
    paths: Path | Iterable[Path],
    reading: Reading,
    report: Report,
    bounds: tuple[float, float],
    add_score: bool,
) -> Iterator[bytes]:
    low, high = bounds
    require(low <= high, "The perplexity range is empty: give numbers, the minimum first.")
    unended = b""  # the line end that the last file's last line lacked
    for file in line_files(paths, reading):
        for number, (batch, texts, is_json) in enumerate(
            line_texts(file, model.corpus.settings, reading, report)
        ):
            lines, scores = batch.as_written(), score_lines(model, texts).column("perplexity")
            is_kept = [score is not None and low <= score <= high for score in scores]
            if add_score:
                lines = [_with_score(*pair, is_json) for pair in zip(lines, scores, strict=True)]
            # UTF-8's byte-order mark is part of the first line; UTF-16 cannot be read without its.
            marks = (codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE, codecs.BOM_UTF8 * is_kept[0])
            mark = next((mark for mark in marks if not number and file.start.startswith(mark)), b"")
            kept, encoding = "".join(compress(lines, is_kept)), file.decoder.encoding
            if kept or mark:
                yield unended + mark + kept.encode(encoding, "surrogateescape")
                unended = b"" if kept[-1:] in "\r\n" else "\n".encode(encoding)


def _with_score(line: str, score: float | None, is_json: bool) -> str:
    if not is_json:
        return f"{plain(score)}\t{line}"
    if score is None:
        return line
    body, _, end = line.rpartition("}")
    value = score if math.isfinite(score) else None
    if '"perplexity"' in body:  # an earlier score gives way
        record = json.loads(body.lstrip().lstrip("\ufeff") + "}", strict=False)
        return json.dumps(record | {"perplexity": value}) + end
    return f'{body}, "perplexity": {json.dumps(value)}}}{end}'

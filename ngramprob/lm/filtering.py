"""Lines or JSON Lines records in; the bytes of those within a range of perplexity out."""

import codecs
import math
from collections.abc import Iterable, Iterator

from ngramprob.errors import require
from ngramprob.files import Path
from ngramprob.formats import plain
from ngramprob.lm.language_model import LanguageModel
from ngramprob.lm.scoring import score_lines
from ngramprob.settings import Reading
from ngramprob.text.lines import line_files, line_texts
from ngramprob.text.reader import Report

_MARKS = (codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE, codecs.BOM_UTF8)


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
    for file in line_files(paths, reading.encoding):
        is_first = True
        for lines, texts, is_json in line_texts(file, reading, report):
            scores = score_lines(model, texts).column("perplexity")
            kept = [
                _with_score(line, score, is_json) if add_score else line
                for line, score in zip(lines, scores, strict=True)
                if score is not None and low <= score <= high
            ]
            if kept:
                mark = next((m for m in _MARKS if is_first and file.start.startswith(m)), b"")
                encoding, is_first = file.decoder.encoding, False
                yield unended + mark + "".join(kept).encode(encoding)
                unended = b"" if kept[-1].endswith(("\n", "\r")) else "\n".encode(encoding)


def _with_score(line: str, score: float, is_json: bool) -> str:
    if not is_json:
        return f"{plain(score)}\t{line}"
    body, brace, end = line.rpartition("}")
    return f'{body}, "perplexity": {score if math.isfinite(score) else "null"}{brace}{end}'

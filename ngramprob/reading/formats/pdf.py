"""PDF: the text layer. A wide gap between lines parts paragraphs, and page numbers go."""

import re
import zlib
from collections.abc import Iterator
from contextlib import closing
from itertools import pairwise
from pathlib import Path
from typing import Any

from ngramprob.core.wording import counted
from ngramprob.reading.contents import Document
from ngramprob.reading.file import File, NotTextError
from ngramprob.reading.streams import naming_faults

_LINE_END_HYPHEN = "\ufffe"  # as PDFium gives it, in place of the line end too
_LINE = re.compile(rf"\S[^\r\n{_LINE_END_HYPHEN}]*{_LINE_END_HYPHEN}?")
_PAGE_NUMBER = re.compile(r"[-–\s]*(?:Page )?\d{1,4}(?: (?:of|/) \d{1,4})?[-–\s]*")
_PARAGRAPH_GAP = 1.25  # times the page's usual distance between lines
_FULL_LINE = 0.75  # of the page's longest
_NARROWEST_COLUMN = 40  # characters
_ZLIB_STREAM = re.compile(rb"stream\r?\n(?=x[\x01^\x9c\xda])")
_MOST_CHECKED = 32 << 20  # bytes of one stream


def read(file: File) -> Iterator[Document]:
    pdfium, pages, scans = file.library("pypdfium2", "a PDF file"), [], 0
    with naming_faults(f"{file.shown} as PDF"), closing(pdfium.PdfDocument(file.seekable())) as pdf:
        for page in pdf:
            with closing(page):
                pages.append(_page_text(page.get_textpage(), pdfium))
                if not pages[-1] and any(page.get_objects([pdfium.raw.FPDF_PAGEOBJ_IMAGE])):
                    scans += 1
    _refuse_damage(file)
    if not any(pages):
        scan = "a scan: a PDF with no text layer. Add one with an OCR program such as ocrmypdf"
        raise NotTextError(file.shown, scan)
    if scans:
        file.report.remarks.append(f"{file.shown} has {counted(scans, 'scanned page')} unread.")
    yield Document.of(pages)


def _refuse_damage(file: File) -> None:
    """PDFium reads a damaged page as far as it can, and does not tell."""
    source = file.seekable()
    data = Path(source).read_bytes() if isinstance(source, str) else source.getvalue()
    starts = [found.end() for found in _ZLIB_STREAM.finditer(data)]
    for start, stop in pairwise([*starts, len(data)]):
        stream = data[start:stop].partition(b"endstream")[0]
        try:
            zlib.decompressobj().decompress(stream, _MOST_CHECKED)
        except zlib.error:
            file.bad(start, "the PDF is damaged, and text may be missing", "byte")


def _page_text(layer: Any, pdfium: Any) -> str:
    lines = list(_LINE.finditer(layer.get_text_range()))
    for edge in (0, -1):
        if lines and _PAGE_NUMBER.fullmatch(lines[edge][0]):
            del lines[edge]
    if not lines:
        return ""
    firsts = [pdfium.raw.FPDFText_GetCharIndexFromTextIndex(layer, line.start()) for line in lines]
    boxes = [layer.get_charbox(max(first, 0), loose=True) for first in firsts]
    gaps = [above[1] - below[1] for above, below in pairwise(boxes)]
    heights = [top - bottom for _, bottom, _, top in boxes]
    # The lower quartile, since a page of short paragraphs has more wide gaps than narrow ones.
    downward = sorted(gap for gap in gaps if gap > min(heights) / 2)
    usual = downward[len(downward) // 4] if downward else 0
    ends = ["\n\n" if gap > _PARAGRAPH_GAP * usual else " " for gap in gaps]
    last, longest = lines[-1][0], max(len(line[0]) for line in lines)
    runs_on = len(last) >= max(_FULL_LINE * longest, _NARROWEST_COLUMN) and not last.endswith("-")
    ends.append(" " if runs_on else "\n")
    text = "".join(line[0] + end for line, end in zip(lines, ends, strict=True))
    return text.replace(f"{_LINE_END_HYPHEN} ", "-\n").replace(_LINE_END_HYPHEN, "-")

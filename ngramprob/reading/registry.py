"""The input formats. Imports nothing heavy.

Each has a module of its name in `formats`, whose `read(file)` gives the file's contents. If it is
`tested`, the module's `fits(file)` says whether a file's beginning is of that format.
"""

from typing import NamedTuple

from ngramprob.reading.report import PLAIN_TEXT


class Format(NamedTuple):
    name: str
    title: str
    suffixes: tuple[str, ...] = ()
    signatures: tuple[bytes, ...] = ()
    """How every file of a binary format begins."""
    tested: bool = True


_ZIP = (b"PK\x03\x04", b"PK\x05\x06")
OLD_OFFICE = b"\xd0\xcf\x11\xe0"
_JSON = (".json", ".jsonl", ".ndjson")
_TABLES = (".csv", ".tsv")

TEXT = Format("text", PLAIN_TEXT, tested=False)
TAR = Format("tar", "a tar archive", tested=False)
ZIP = Format("zip", "a zip archive", signatures=_ZIP, tested=False)

# Where several claim a signature or a suffix, the first that fits is taken, or else the last.
BINARY_FORMATS = (
    Format("parquet", "Parquet", signatures=(b"PAR1\x15",), tested=False),
    Format("pdf", "PDF", signatures=(b"%PDF-",), tested=False),
    Format("docx", "Word", signatures=_ZIP),
    Format("odt", "OpenDocument text", signatures=_ZIP),
    Format("epub", "EPUB", signatures=_ZIP),
    Format("spreadsheet", "a spreadsheet", signatures=(*_ZIP, OLD_OFFICE)),
    ZIP,
)
TEXT_FORMATS = (
    Format("jsonl", "JSON Lines", _JSON),
    Format("json", "JSON", _JSON),
    Format("conllu", "CoNLL-U", (".conllu", ".conll", *_TABLES)),
    Format("vertical", "vertical text", (".vrt", ".vert", ".conll", ".xml")),
    Format("html", "HTML", (".html", ".htm", ".xhtml", ".xml")),
    Format("xml", "XML", (".xml", ".tei")),
    Format("subtitles", "subtitles", (".srt", ".vtt", ".sbv", ".ass", ".ssa")),
    Format("email", "e-mail", (".eml",)),
    Format("tagged", "tagged text"),
    Format("counts", "a table of counts", (".counts", *_TABLES)),
    Format("csv", "CSV or TSV", _TABLES),
)
FORMATS = {format_.name: format_ for format_ in (TEXT, *TEXT_FORMATS, *BINARY_FORMATS)}
del FORMATS[ZIP.name]  # an archive is a folder, whose files have formats
PLAIN_SUFFIXES = {".txt", ".text", ".md"}
KNOWN_SUFFIXES = {
    *PLAIN_SUFFIXES,
    *(".xlsx", ".xls", ".ods"),
    *(f".{format_.name}" for format_ in BINARY_FORMATS),
    *(suffix for format_ in TEXT_FORMATS for suffix in format_.suffixes),
}

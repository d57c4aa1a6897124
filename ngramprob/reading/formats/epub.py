"""EPUB books: the chapters in reading order, without the table of contents."""

import posixpath
from collections.abc import Iterator
from urllib.parse import unquote
from xml.parsers import expat

from ngramprob.reading.contents import Document
from ngramprob.reading.decoding import Decoder
from ngramprob.reading.file import File, NotTextError
from ngramprob.reading.formats.html import html_text
from ngramprob.reading.formats.odt import media_type
from ngramprob.reading.streams import naming_faults

_ENCRYPTION = "META-INF/encryption.xml"


def fits(file: File) -> bool:
    return "epub" in media_type(file)


def read(file: File) -> Iterator[Document]:
    with naming_faults(f"{file.shown} as EPUB"):
        chapters = _chapters(file)
        if _ENCRYPTION in file.zip.namelist():
            locked = _elements(file, _ENCRYPTION, "CipherReference")
            if {unquote(part["URI"]) for part in locked} & set(chapters):
                raise NotTextError(file.shown, "an EPUB book that is locked by DRM")
    yield Document.of(_text(file, chapters))


def _text(file: File, chapters: list[str]) -> Iterator[str]:
    for chapter in chapters:
        yield from html_text(Decoder(file.shown, "utf-8").decode(file.unzipped(chapter)))


def _chapters(file: File) -> list[str]:
    package = _elements(file, "META-INF/container.xml", "rootfile")[0]["full-path"]
    items = {item["id"]: item for item in _elements(file, package, "item")}
    spine = dict.fromkeys(entry["idref"] for entry in _elements(file, package, "itemref"))
    return [
        posixpath.normpath(posixpath.join(posixpath.dirname(package), unquote(item["href"])))
        for item in map(items.__getitem__, spine)
        if "html" in item["media-type"] and "nav" not in item.get("properties", "").split()
    ]


def _elements(file: File, member: str, name: str) -> list[dict[str, str]]:
    """The attributes of each element of that name."""
    found = []

    def start(tag: str, attributes: dict[str, str]) -> None:
        if tag.rpartition(":")[2] == name:
            found.append(attributes)

    def refuse_entity(*_: object) -> None:
        raise ValueError(f"{member} declares an entity, and those are never expanded")

    parser = expat.ParserCreate()
    parser.StartElementHandler, parser.EntityDeclHandler = start, refuse_entity
    parser.Parse(b"".join(file.unzipped(member)), True)
    return found

"""OpenDocument text: the body, with tracked changes accepted, and without notes or page headers."""

from collections.abc import Iterator

from ngramprob.reading.contents import Document
from ngramprob.reading.file import File
from ngramprob.reading.markup import Rules, blocks, names, zipped_text

RULES = Rules(
    around=blocks("p h"),
    skipped=names(
        "note annotation tracked-changes ruby-text binary-data frame/title frame/desc "
        "meta settings styles master-styles automatic-styles table-of-content-source"
    ),
    empty={"s": " ", "tab": " ", "line-break": "\n"},
    floating=names("text-box"),
)


def media_type(file: File) -> str:
    """What an OpenDocument or EPUB file says that it is."""
    if "mimetype" not in file.zip.namelist():
        return ""
    return next(file.unzipped("mimetype"), b"")[:100].decode("ascii", "replace")


def fits(file: File) -> bool:
    return "opendocument.text" in media_type(file)


def read(file: File) -> Iterator[Document]:
    yield Document.of(zipped_text(file, "content.xml", RULES))

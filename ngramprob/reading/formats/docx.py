"""Word documents: the body, with tracked changes accepted, and without notes or page headers."""

import re
from collections.abc import Iterator, Mapping

from ngramprob.reading.contents import Document
from ngramprob.reading.file import File
from ngramprob.reading.markup import Rules, blocks, names, zipped_text


def _hides(tag: str, attributes: Mapping[str, str]) -> int:
    """`<r><rPr><vanish/>` hides the run that is two elements further out."""
    return 3 if tag == "vanish" and attributes.get("w:val") not in ("0", "false", "off") else 0


_RULES = Rules(
    around=blocks("p"),
    # A text box is repeated in its Fallback. The properties are those of anything but a run.
    skipped=names("del moveFrom Fallback rt pPr sdtPr sdtEndPr ctrlPr rPrChange"),
    empty={"br": "\n", "cr": "\n", "tab": " ", "ptab": " ", "noBreakHyphen": "-"},
    only=names("t"),
    floating=names("txbxContent"),
    hides=_hides,
)


def _bodies(file: File) -> list[str]:
    return [name for name in file.zip.namelist() if re.fullmatch(r"word/document\d*\.xml", name)]


def fits(file: File) -> bool:
    return bool(_bodies(file))


def read(file: File) -> Iterator[Document]:
    yield Document.of(zipped_text(file, _bodies(file)[0], _RULES))

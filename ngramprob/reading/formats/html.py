"""HTML: the text that a browser shows."""

import re
from collections.abc import Iterable, Iterator, Mapping
from typing import Any

from ngramprob.reading.contents import Document
from ngramprob.reading.file import File
from ngramprob.reading.markup import Rules, RunningText, blocks, honour_declared_encoding, names

# The number or arrow that links a word to its footnote would cling to the word.
_NOTE_MARKS = names("doc-noteref doc-backlink noteref footnote-ref footnote-back")
_UNSEEN = re.compile(r"(?<![\w-])(?:display\s*:\s*none|visibility\s*:\s*hidden)", re.IGNORECASE)


def _hides(tag: str, attributes: Mapping[str, str]) -> int:
    if not attributes or tag in ("html", "body"):  # a script shows a page that begins hidden
        return 0
    role = attributes.get("role") or attributes.get("epub:type") or attributes.get("class")
    is_hidden = "hidden" in attributes and attributes["hidden"] != "until-found"
    is_unseen = "style" in attributes and _UNSEEN.search(attributes["style"]) is not None
    return 1 if role in _NOTE_MARKS or is_hidden or is_unseen else 0


RULES = Rules(
    around=blocks(
        "address article aside blockquote body button caption center dd details dialog div dl dt "
        "fieldset figcaption figure footer form h1 h2 h3 h4 h5 h6 header hr legend li main menu "
        "nav ol p pre section summary table td th tr ul"
    ),
    skipped=names(
        "title script style template noscript iframe noembed noframes svg select textarea rt rp "
        "annotation annotation-xml"
    ),
    empty={"br": "\n"},
    running=names("html"),
    clinging=names(
        "abbr b bdi bdo big cite code del dfn em font i ins kbd mark q rb ruby s samp small span "
        "strike strong sub sup tt u var wbr"
    ),
    hides=_hides,
)
_START = re.compile(
    r"\s*(?:<\?xml[^>]*>\s*)?(?:<!--.*?-->\s*)*+<(?:!doctype\s+html|html|head|body)"
    r"(?:\s[^<>]*)?>(?:\s*<|.*</(?:html|body)>\s*\Z)",
    re.IGNORECASE | re.DOTALL,
)
_DECLARATION = rb"""(?:<meta\s[^<>]*charset|\A\s*<\?xml[^>]*encoding)\s*=\s*["']?([\w.:-]+)"""


def fits(file: File) -> bool:
    """A page's first tag, and then another at once or else its last: a text may name a tag."""
    return _START.match(file.head) is not None


def read(file: File) -> Iterator[Document]:
    honour_declared_encoding(file, _DECLARATION)
    yield Document.of(html_text(file.text()))


def html_text(pieces: Iterable[str]) -> Iterator[str]:
    from lxml import etree

    text = RunningText(RULES)
    target: Any = text
    parser: Any = etree.HTMLParser(target=target, encoding="utf-8", huge_tree=True)
    for piece in pieces:
        parser.feed(piece.encode())
        yield text.take()
    parser.feed(b" ")  # an empty file would be an error
    yield parser.close()

"""XML: the running text. TEI's header, notes and rejected readings are no part of it."""

import re
from collections.abc import Iterator

from ngramprob.reading.contents import Document
from ngramprob.reading.file import File
from ngramprob.reading.formats import html, odt
from ngramprob.reading.markup import LINE, Rules, blocks, honour_declared_encoding, names, xml_text

_CLINGING = names("c pc punc hi emph b i em strong span sub sup italic bold")
_RUNNING = names("p para ab u s sentence l w mw wf tok token word a")
_ANY = Rules(
    around=blocks("p para div head ab item lg sp speaker u s sentence row cell li h1 h2 h3")
    | {"l": LINE},
    skipped=names("teiHeader script style"),
    empty={"br": LINE, "lb": LINE},
    running=_RUNNING,
    clinging=_CLINGING,
)
_FEED = _ANY._replace(
    around={**_ANY.around, **blocks("title description encoded summary content")},
    skipped=names(
        "author category comments creator date docs generator guid icon id image language "
        "lastBuildDate link logo pubDate published ttl updated script style"
    ),
    embedded=dict.fromkeys(names("description encoded summary content"), html.html_text),
)
_TEI = Rules(
    around={
        **_ANY.around,
        **blocks(
            "text front body back div1 div2 div3 div4 argument byline castItem closer dateline "
            "docAuthor docImprint epigraph label list opener salute signed stage titlePart trailer"
        ),
    },
    skipped=names(
        "teiHeader facsimile standOff note fw del figDesc desc rdg "
        "choice/sic choice/orig choice/abbr choice/am"
    ),
    empty={"lb": LINE, "pb": " ", "cb": " ", "space": " "},
    running=_RUNNING
    | names(
        "date foreign forename head mentioned name num orgName persName placeName q quote ref rs "
        "said soCalled surname term title"
    ),
    clinging=_CLINGING
    | names("add anchor choice corr ex expan g gap lem m milestone reg seg subst supplied unclear"),
)
_BY_ROOT = {
    **dict.fromkeys(["TEI", "TEI.2", "teiCorpus", "teiCorpus.2", "tei:TEI", "bncDoc"], _TEI),
    **dict.fromkeys(["rss", "feed"], _FEED),
    "html": html.RULES,
    "office:document": odt.RULES,
}
_START = re.compile(r"\s*<(?:\?xml\s|(?:TEI|TEI\.2|teiCorpus|rss(?= version))[\s>])")
_DECLARATION = rb"""\A\s*<\?xml[^>]*encoding\s*=\s*["']([\w.:-]+)"""


def fits(file: File) -> bool:
    return _START.match(file.head) is not None


def read(file: File) -> Iterator[Document]:
    honour_declared_encoding(file, _DECLARATION)
    if file.head.strip():
        yield Document.of(xml_text(file.shown, file.text(), lambda root: _BY_ROOT.get(root, _ANY)))

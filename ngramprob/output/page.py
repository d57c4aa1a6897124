"""A report's parts in; one page out, which loads nothing and has a bounded size."""

import base64
import hashlib
import math
import os
from collections.abc import Iterable, Sequence
from importlib.resources import files
from typing import NamedTuple

from markupsafe import Markup

from ngramprob.core.errors import require
from ngramprob.core.escaping import shortened, visible
from ngramprob.core.files import Path, refuse_overwrite
from ngramprob.lm.arpa.signature import first_bytes
from ngramprob.output.blocks import Block, Table, show
from ngramprob.output.html import render

MOST_BYTES = 5_000_000
_LONGEST_PHRASE, _LONGEST_CELL = 50, 300
_SIGNATURE = b'<meta name="generator" content="ngramprob report">'
_LINK = Markup('<button popovertarget="{}">{}</button>')


class Part(NamedTuple):
    title: str
    view: Sequence[Block] = ()
    remark: str = ""
    picture: bytes = b""
    """SVG."""
    lists_phrases: bool = True
    """Whether the first column of its table has phrases of the corpus."""
    is_wide: bool = False


class Section(NamedTuple):
    title: str
    lead: str
    parts: list[Part]


class Page(NamedTuple):
    title: str
    figures: dict[str, float | None]
    sections: list[Section]
    command: str
    settings: Sequence[Block]

    def phrases(self) -> list[str]:
        """All that its tables list, in the page's order."""
        parts = [part for section in self.sections for part in section.parts if part.lists_phrases]
        tables = [block for part in parts for block in part.view if isinstance(block, Table)]
        return list(dict.fromkeys(phrase for table in tables for phrase in table.columns[0]))


def require_writable(output: Path) -> None:
    """Any other web page may be somebody's work, or a part of the corpus."""
    is_page = os.fspath(output).lower().endswith((".html", ".htm"))
    require(is_page, f"End the name {output} in .html.")
    refuse_overwrite(output, "a report", lambda path: _SIGNATURE in first_bytes(path)[:1024])


def html_of(page: Page, entries: Iterable[tuple[str, Sequence[Block]]]) -> bytes:
    """A click on a phrase opens its entry. Entries that would pass `MOST_BYTES` are left out."""
    names = {phrase: f"w{index}" for index, phrase in enumerate(page.phrases())}
    room = MOST_BYTES - len(_rendered(page, names, []))
    kept: dict[str, Markup] = {}
    for phrase, view in entries:
        entry = render("entry.html", name=names[phrase], phrase=phrase, view=view, cell=_phrase)
        if (size := len(entry.encode())) <= room:
            kept[phrase] = Markup(entry)
            room -= size
    return _rendered(page, {phrase: names[phrase] for phrase in kept}, kept.values())


def _rendered(page: Page, names: dict[str, str], entries: Iterable[Markup]) -> bytes:
    def linked(value: object) -> str:
        name = names.get(value) if isinstance(value, str) else None
        return _LINK.format(name, visible(_phrase(value))) if name else _phrase(value)

    script = files("ngramprob.output").joinpath("templates/report.js").read_text("utf-8")
    html = render(
        "report.html",
        page=page,
        entries=entries,
        cell=_cell,
        linked=linked,
        encoded=_base64,
        script=Markup(script),
        script_digest=_base64(hashlib.sha256(script.encode()).digest()),
    )
    return html.encode()


def _cell(value: object) -> str:
    """Three digits are enough for a reader, who can ask the commands for more."""
    if isinstance(value, float) and value:
        decimals = 2 - math.floor(math.log10(max(abs(value), 1e-9)))
        return f"{value:,.{max(decimals, 0)}f}"
    return shortened(show(value), _LONGEST_CELL)


def _phrase(value: object) -> str:
    return shortened(_cell(value), _LONGEST_PHRASE)


def _base64(data: bytes) -> str:
    return base64.b64encode(data).decode()

"""`Model`'s method that writes the report."""

from __future__ import annotations

from collections.abc import Sequence
from typing import TYPE_CHECKING, cast

from ngramprob.core.files import Path, staged
from ngramprob.core.settings import as_words
from ngramprob.model.base import Base

if TYPE_CHECKING:
    from ngramprob.model import Model


class Reporting(Base):
    def write_report(
        self, output: Path, words: Sequence[str] = (), *, per: str | None = None, seed: int = 1
    ) -> None:
        """Write one web page about the corpus, for a reader without a terminal.

        It looks closely at some `words`, each a word or a phrase, or else at a few telling ones.
        `per` adds each group's keywords. The `seed` picks the concordance lines.
        """
        from ngramprob.model.outline import Outline
        from ngramprob.output.page import html_of, require_writable

        require_writable(output)
        outline = Outline(cast("Model", self), self._held(), as_words(words), per, seed)
        page = outline.page(output)
        html = html_of(page, outline.entries(page.phrases()))
        with staged(output, self._holdings.permissions) as temporary, open(temporary, "wb") as file:
            file.write(html)
        self._new_report().remarks += outline.remarks

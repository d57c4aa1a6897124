"""NLTK's Treebank word tokenizer, run over many pieces of text in one call."""

import re
from collections.abc import Callable
from functools import cache
from importlib import import_module
from types import ModuleType
from typing import Any

from ngramprob.core.errors import InputError
from ngramprob.tokens.wordlists import FUSED_WORDS

importer: Callable[[str], ModuleType] = import_module
"""How NLTK is imported. The command has a quicker way, which is not for a host's process."""

_SEPARATOR = "\ufeff"  # absent from cleaned text, and a token like any other to NLTK
_QUOTES = {"``": "“", "''": "”"}

# NLTK sets these marks apart wherever they stand, and only a quote cares whether one is beside it.
_MARKS = r"\]\[(){}<>;@#$%&*?!`"
_PIECE_END = rf"""(\n|[{_MARKS}](?<![{_MARKS}'"].)[{_MARKS}]*+(?!['"]))"""
# NLTK cuts nothing that has only these, with single periods and hyphens, unless it is a fused word.
_LEFT_ALONE = re.compile(r"(?:[\w =+|/\\^~]|\.(?!\.)|-(?!-))*+")
_FUSED = re.compile("|".join(FUSED_WORDS.split()), re.IGNORECASE)


def treebank_lines(text: str) -> str:
    """Each line with spaces between its tokens, as NLTK finds them in the middle of a sentence.

    NLTK sees each distinct piece between such marks once, and only if it might cut it. With the
    like in `addresses.hide`, that saves an eighth of counting technical text. It also spares a
    query of plain words the import of NLTK.
    """
    pieces = re.split(_PIECE_END, text)
    distinct = list(filter(_may_be_cut, set(pieces) - {"\n"}))
    spaced = dict(zip(distinct, _tokenized(distinct), strict=True)) if distinct else {}
    return " ".join(map(spaced.get, pieces, pieces, strict=True))


def _may_be_cut(piece: str) -> bool:
    return not _LEFT_ALONE.fullmatch(piece) or bool(_FUSED.search(piece))


def _tokenized(pieces: list[str]) -> list[str]:
    try:
        tokens = _tokenizer().tokenize(" " + f" {_SEPARATOR} ".join([*pieces, ""]))
    except TimeoutError:  # NLTK gives each expression a few seconds, which a busy machine can use
        if len(pieces) == 1:
            raise InputError(
                f"NLTK ran out of time on {len(pieces[0]):,} characters without a space. "
                "Remove them, or use --tokenizer words."
            ) from None
        return _tokenized(pieces[: len(pieces) // 2]) + _tokenized(pieces[len(pieces) // 2 :])
    return " ".join(map(_QUOTES.get, tokens, tokens, strict=True)).split(_SEPARATOR)[:-1]


@cache
def _tokenizer() -> Any:
    return importer("nltk.tokenize.destructive").NLTKWordTokenizer()

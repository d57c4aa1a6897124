"""Text as it was saved in; one spelling for what people type in several ways out."""

import re
import unicodedata

import regex

from ngramprob.core.scripts import UNICODE_SPACES, UNSPACED, WIDE_PUNCTUATION
from ngramprob.tokens.markup import COLOUR_CODE, ENTITIES, HTML_SPACE

# Cleaning removes these, which leaves them free to mark places in cleaned text.
SOFT_HYPHEN, BYTE_ORDER_MARK = "\xad", "\ufeff"
HYPHENS = f"-\u2010{SOFT_HYPHEN}"
FF, FI, FL, ALEF_LAMED = "\ufb00", "\ufb01", "\ufb02", "\ufb4f"  # ligatures, which are letters

MAY_CHANGE = r"[^ -~]|\b_[^_]|[^_]_\b|&#?\w+;|<[bB][rR]"
"""Cleaning leaves alone a chunk in which this finds nothing."""

_ENTITY = re.compile("|".join(ENTITIES))
_HTML_SPACE = re.compile(HTML_SPACE)
_INVISIBLE = re.compile(
    rf"[{SOFT_HYPHEN}{BYTE_ORDER_MARK}\u2060\u200e\u200f\u061c\x1a\0]|{COLOUR_CODE}"
)
_SPACE = re.compile(rf"[{UNICODE_SPACES}\x1c-\x1f]")
# A straight quote opens only after a space, and Chinese puts none there.
_UNSPACED_OPENING_QUOTE = regex.compile(rf"[“‘](?<=[{UNSPACED}{WIDE_PUNCTUATION}].)")
_PLAIN_FORMS = {"“": '"', "”": '"', "„": '"', "‟": '"', "‘": "'", "’": "'", "‚": "'", "…": "..."}
_PLAIN_FORMS |= {
    ligature: unicodedata.normalize("NFKC", ligature) for ligature in "ﬀﬁﬂﬃﬄﬅﬆ" + ALEF_LAMED
}
_UNDERSCORED = re.compile(r"^[^_\n]*+_.*", re.MULTILINE)
_HAS_ADDRESS = re.compile(r"[@#]\w|://|www\.")
_ITALIC_WORD = re.compile(r"_(?<!\w_)([^_\s]++)_(?!_)")
_ITALIC_EDGE = re.compile(r"_(?:(?<!\w_)(?=[^\s_])|(?<=[^\s_]_)(?!\w))")


def clean(text: str, keep_underscores: bool = False) -> str:
    """Clean each line of a text."""
    text = _HTML_SPACE.sub(" ", _ENTITY.sub(lambda entity: ENTITIES[entity[0]], text))
    text = _SPACE.sub(" ", _INVISIBLE.sub("", text))
    text = _UNSPACED_OPENING_QUOTE.sub(r" \g<0>", text, concurrent=False)
    for fancy, plain in _PLAIN_FORMS.items():
        text = text.replace(fancy, plain)
    text = compose(text)
    return text if keep_underscores else _UNDERSCORED.sub(_without_italics, text)


def _without_italics(line: re.Match[str]) -> str:
    if _HAS_ADDRESS.search(line[0]):
        return line[0]
    return _ITALIC_EDGE.sub("", _ITALIC_WORD.sub(lambda word: word[1], line[0]))


def compose(text: str) -> str:
    return unicodedata.normalize("NFC", text)

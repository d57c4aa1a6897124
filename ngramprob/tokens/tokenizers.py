"""The four tokenizers. Chunks of text in; the tokens and sentence flags of each out."""

from collections.abc import Callable
from typing import NamedTuple

import regex

from ngramprob.core.scripts import ASCII_SPACES, UNICODE_SPACES, UNSPACED
from ngramprob.core.settings import BOS, EOS, UNK, Settings, lowercase
from ngramprob.tokens import addresses, wordlists
from ngramprob.tokens.cleaning import FF, FL, clean
from ngramprob.tokens.flags import MARKER
from ngramprob.tokens.marking import BREAK, FULL_STOP, describe, mark
from ngramprob.tokens.treebank import treebank_lines


class Chunk(NamedTuple):
    tokens: list[str]
    breaks: tuple[int, ...]
    """The indices of the tokens after which prose has a sentence end inside the chunk."""
    flags: int


def tokenize_chunks(chunks: list[str], settings: Settings) -> list[Chunk]:
    """Tokenize chunks as they were written, without the whitespace after them."""
    if not chunks:
        return []
    found = tokenize_cleaned(clean_for("\n".join(chunks), settings).split("\n"), settings)
    if settings.lower:
        return [chunk._replace(tokens=list(map(lowercase, chunk.tokens))) for chunk in found]
    return found


def as_given(token: str) -> Chunk:
    """A chunk of pre-tokenized text, where punctuation ends no sentence."""
    return Chunk([], (), MARKER) if token in (BOS, EOS) else Chunk([token], (), 0)


def clean_for(text: str, settings: Settings) -> str:
    if settings.pretokenized:
        return text
    return clean(text, keep_underscores=settings.tokenizer == "chars")


def spaces_of(settings: Settings) -> str:
    return ASCII_SPACES if settings.pretokenized else ASCII_SPACES + UNICODE_SPACES


def tokenize_cleaned(chunks: list[str], settings: Settings) -> list[Chunk]:
    """Tokenize some chunks that have been through `clean_for`. Their tokens keep their case."""
    joined = "\n".join(chunks)
    hidden, found_addresses = addresses.hide(clean(joined) if settings.pretokenized else joined)
    marked = mark(hidden, settings.abbreviations)
    if settings.pretokenized:
        pieces = iter([[chunk] for chunk in chunks])
    else:
        spaced = _TOKENIZERS[settings.tokenizer](marked.replace(BREAK, "\n"))
        lines = addresses.restore(spaced, found_addresses).split("\n")
        pieces = map(_characters if settings.tokenizer == "chars" else str.split, lines)

    results = []
    for chunk, text in zip(chunks, marked.split("\n"), strict=True):
        flags = describe(text, settings.abbreviations)
        tokens, breaks = next(pieces), []
        for _ in range(0 if settings.pretokenized else text.count(BREAK)):
            if tokens:
                breaks.append(len(tokens) - 1)
            tokens += next(pieces)
        symbol = chunk.lower() if settings.lower else chunk
        if symbol in (BOS, EOS):
            tokens, flags = [], flags | MARKER
        elif symbol == UNK:
            tokens = [UNK]
        results.append(Chunk(tokens, tuple(breaks), flags))
    return results


def _characters(line: str) -> list[str]:
    return list(line.replace(" ", ""))


# Letters that stand for an apostrophe and a double quote where those are part of a word.
_APOSTROPHE, _QUOTE = FF, FL
_ELIDED = "|".join(wordlists.ELIDED.split())
_TRUNCATED = "|".join(wordlists.TRUNCATED.split())
_ELISION = regex.compile(
    rf"""' (?: (?i: (?=[aeiouyhàâäéèêëíìîïóòôöúùûüœæ\d«]|"\w) (?!(?:ye|you|other)\b) )
               (?!(?<=\bD')\p{{Lu}}\p{{Ll}})      # D'Arcy is a name
               (?<=\b(?i:{_ELIDED})')
             | $ (?<=^(?:[cdjlmnstLJ]|[qQ]u|un|[dn]ell|dall|sull)')   # already split: l' école
             | (?!\w) (?<=(?<![\w'])(?:{_TRUNCATED})')
           )""",
    regex.VERBOSE | regex.MULTILINE,
)
_HEBREW_QUOTE = regex.compile(r'"(?<=[א-ת]")(?=[א-ת])')

# What NLTK would leave attached to a word: full stops, other scripts' punctuation, emoji, and
# Chinese and Japanese characters. A quote after one stays there, so that NLTK reads it as closing.
_STANDS_ALONE = regex.compile(
    rf"""(?V1) (?=[^\x00-\x7f])
         ( {FULL_STOP} | [{UNSPACED}]\p{{M}}* | [\p{{P}}--[·‐‑־׳״]] | ·(?!\pL)
         | (?=[\p{{Extended_Pictographic}}\p{{Regional_Indicator}}--[©®™]])\X ) (["']?)""",
    regex.VERBOSE,
)


def _with_quotes_as_letters(text: str) -> str:
    text = _ELISION.sub(f"{_APOSTROPHE} ", text, concurrent=False)
    return _HEBREW_QUOTE.sub(_QUOTE, text, concurrent=False)


def _with_quotes_again(text: str) -> str:
    return text.replace(_APOSTROPHE, "'").replace(_QUOTE, '"')


def _nltk(text: str) -> str:
    text = _STANDS_ALONE.sub(_set_apart, _with_quotes_as_letters(text), concurrent=False)
    return _with_quotes_again(treebank_lines(text.replace(FULL_STOP, ".")))


def _set_apart(match: regex.Match[str]) -> str:
    return f" {match[1]}{match[2] or ' '}"


_LETTERS = rf"[\pL\pN--[{UNSPACED}]][\w\pN--[{UNSPACED}]]*+"
_WORD_OR_LINE_END = regex.compile(
    rf"""(?V1) \n | [{UNSPACED}]\p{{M}}*
        | {_LETTERS} (?: (?:['\-‐‑·.] | (?<=\d)[,:](?=\d)) {_LETTERS} )*+ (?:\.(?!\.))?""",
    regex.VERBOSE,
)


def _words(text: str) -> str:
    words = _WORD_OR_LINE_END.findall(_with_quotes_as_letters(text), concurrent=False)
    return _with_quotes_again(" ".join(words))


def _chars(text: str) -> str:
    return text.replace(FULL_STOP, ".")


# Each takes marked text, and gives the same lines with spaces between their tokens.
_TOKENIZERS: dict[str, Callable[[str], str]] = {"nltk": _nltk, "words": _words, "chars": _chars}

"""Cleaned chunks in; the same with their full stops marked, and the flags of each, out."""

import re
from functools import cache

import regex

from ngramprob.tokens import flags, wordlists
from ngramprob.tokens.addresses import HIDDEN
from ngramprob.tokens.cleaning import BYTE_ORDER_MARK, FI, SOFT_HYPHEN

FULL_STOP = SOFT_HYPHEN  # a period that belongs to no abbreviation or number
BREAK = BYTE_ORDER_MARK  # a sentence end inside a chunk

_END = rf"[{FULL_STOP}\p{{Sentence_Terminal}}--.]"
_CLOSE = r"""["'»«›‹\p{Pe}]"""
_DASH = r"[\-‒-―]"
_CITATION = r"\[\d[\w./-]*\]"
_CITATIONS = rf"(?:{_CITATION})*+"
_OPENERS = "\"'([«»¿¡"

_PERIOD = regex.compile(r"\.(?![.\w])(?<=([\w.'°]{0,24})\.)")
_DOTTED = regex.compile(
    r"\p{Lu}(?<!I) | [а-ю] | \pL(?:\.\pL)+ | \p{Lu}\p{Ll}?(?:\.\p{Lu}\p{Ll}?)+", regex.VERBOSE
)
# A whole chunk of two words with only a period between them: cold.We
_UNSPACED_PERIOD = regex.compile(
    rf"""(?V1) \. (?=(\p{{Lu}}[\p{{Ll}}\pM--{FI}]*+) (?:'(?:s|m|d|ll|re|ve|t))?
               (,?|[.!?]++["')]*+) $)
        (?<=(?:^["'(]*+|\w['\-]) ([\pL\pM]++)\.)""",
    regex.VERBOSE | regex.MULTILINE,
)
_INNER_END = regex.compile(
    rf"""(?V1) {_END} (?<!{_END}.)
        (?: (?<=[。！？]) [。！？]*+ {_CLOSE}*+ (?=[^\n,，、])
          | {_END}*+ {_CLOSE}*+ {_CITATIONS} (?=[{_DASH}"'(\[]*+ [\p{{Lu}}\p{{Lo}}]) )""",
    regex.VERBOSE,
)
_ENDING = regex.compile(  # matched backwards from the chunk's end
    rf"(?V1r)(?:({_END}|(?<=\p{{Greek}});)|\.\.)({_CLOSE}*+){_CITATIONS}({_DASH}*+)"
)
_BEGINNING = regex.compile(
    rf"""(?V1)(?P<closer>(?:[»›'\p{{Pe}}]|{_CITATION})++$) | (?P<dash>{_DASH}++$)
        | (?P<joins>[,;:\p{{Pe}}] | (?:»|{_END})(?![\w]))
        | {_DASH}*+ \(? (?P<lower>[\p{{Ll}}と]) | (?P<digit>\d)
        | (?P<caseless>[\p{{Lo}}--{HIDDEN}])""",
    regex.VERBOSE,
)
_BEGINNING_FLAGS = {
    "closer": flags.CLOSER | flags.JOINS,
    "dash": flags.DASH,
    "joins": flags.JOINS,
    "lower": flags.LOWER,
    "digit": flags.DIGIT,
    "caseless": flags.CASELESS,
}
_PAUSES = (*",;:—–،，、；：", "--")
_WORD_CHARACTER = re.compile(rf"[^\W{HIDDEN}]")
_NUMBER = re.compile(r"\d{1,3}|\d\d?[-–./]\d\d?|[IVX]{2}")
_ANY_CASE_FLAGS = (
    {f"{number}{FULL_STOP}": flags.ITEM_NUMBER for number in range(100)}
    | dict.fromkeys(wordlists.BEFORE_ORDINALS.split(), flags.BEFORE_ORDINAL)
    | {
        verb + mark: flags.SPEECH_VERB
        for verb in wordlists.SPEECH_VERBS.split()
        for mark in ("", ",", ";", FULL_STOP)
    }
)
_NUMBERED = frozenset(wordlists.NUMBERED.split())
_STARTERS = frozenset(wordlists.STARTERS.split())
_CAPITALIZED_FLAGS = {word + mark: flags.STARTER for word in _STARTERS for mark in ("", ",")} | {
    word + mark: flags.AFTER_ORDINAL
    for word in wordlists.AFTER_ORDINALS.split()
    for mark in ("", ",", ";", ":", ")", ".", FULL_STOP)
}


def _spellings(words: list[str]) -> frozenset[str]:
    capitalized = (word[:1].upper() + word[1:] for word in words)
    return frozenset([*words, *capitalized, *map(str.upper, words)])


@cache
def _leading(extra: tuple[str, ...]) -> frozenset[str]:
    """The abbreviations that never end a sentence, which a user's own are among."""
    return _spellings([*wordlists.LEADING_ABBREVIATIONS.split(), *extra])


@cache
def abbreviations(extra: tuple[str, ...]) -> frozenset[str]:
    """Every listed spelling that keeps its period."""
    return _leading(extra) | _spellings(wordlists.ABBREVIATIONS.split())


def mark(text: str, extra_abbreviations: tuple[str, ...]) -> str:
    """Put FULL_STOP and BREAK into cleaned chunks, one chunk a line."""
    known = abbreviations(extra_abbreviations)

    def period(match: regex.Match[str]) -> str:
        word = match[1].rpartition("..")[2].lstrip("'")
        is_listed = word.rpartition("'")[2] in known  # l'avv.
        stays = match[1].endswith(".") or is_listed or _DOTTED.fullmatch(word, concurrent=False)
        return "." if stays else FULL_STOP

    def unspaced_period(match: regex.Match[str]) -> str:
        """Names in code look the same (`System.Console`, `os.P.`), so one side must be plain."""
        second, after, first = match.groups()
        is_plain = second in _STARTERS or (first.islower() and len(second) > 2)
        is_abbreviated = (
            first in known or len(first) < 2 or (len(second) < 3 and after.startswith("."))
        )
        return FULL_STOP if is_plain and not is_abbreviated else "."

    text = _UNSPACED_PERIOD.sub(unspaced_period, text, concurrent=False)
    text = _PERIOD.sub(period, text, concurrent=False)
    return _INNER_END.sub(rf"\g<0>{BREAK}", text, concurrent=False)


def describe(chunk: str, extra_abbreviations: tuple[str, ...]) -> int:
    """The flags of a marked chunk."""
    found = _ANY_CASE_FLAGS.get(chunk.lower().lstrip("("), 0)
    if beginning := _BEGINNING.match(chunk, concurrent=False):
        found |= _BEGINNING_FLAGS[beginning.lastgroup or ""]
    if ending := _ENDING.match(chunk, concurrent=False):
        stop, closers, dashes = ending.groups()
        found |= flags.STOP if stop and not closers and not dashes else flags.SOFT_STOP
        if closers and stop in ("?", "!"):
            found |= flags.QUOTED_CRY
    elif chunk.rstrip("\"'").endswith(_PAUSES):
        found |= flags.PAUSE
    if not _WORD_CHARACTER.search(chunk):
        found |= flags.WORDLESS
    return found | _describe_word(chunk.lstrip(_OPENERS), extra_abbreviations)


def _describe_word(word: str, extra_abbreviations: tuple[str, ...]) -> int:
    found = _CAPITALIZED_FLAGS.get(word.partition("'")[0], 0)  # It's
    if not word.endswith((".", FULL_STOP)):
        return found
    stem = word[:-1]
    last_word = stem.rpartition("-")[2].rpartition("'")[2]  # ex-Gov.  l'art.
    if len(stem) == 1 and stem.isalpha() and stem not in "iяЯ":
        found |= flags.LETTER
    if word.endswith(FULL_STOP):
        if _NUMBER.fullmatch(stem):
            found |= flags.NUMBER
        if last_word.lower() in _NUMBERED:
            found |= flags.NUMBERED
    elif last_word not in _leading(extra_abbreviations):
        found |= flags.ABBREVIATED
    return found


def describe_space(space: str) -> int:
    """The flags for the whitespace after a chunk."""
    line_ends = sum(map(space.count, "\n\x85\u2028")) + 2 * space.count("\u2029")
    if line_ends > 1:
        return flags.SPACED | flags.LINE_END | flags.PARAGRAPH_END
    if line_ends:
        return flags.SPACED | flags.LINE_END
    return flags.SPACED if space else 0

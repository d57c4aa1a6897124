"""Web addresses, e-mail addresses, @names and #tags, which no other text rule may look into."""

import re

import regex

from ngramprob.tokens.cleaning import ALEF_LAMED

HIDDEN = ALEF_LAMED  # stands for an address: a word that is neither upper nor lower case
DOMAINS = ("com", "org", "net", "edu", "gov", "io", "co", "be", "ly", "me", "uk", "de", "fr", "ru")

_ADDRESS = regex.compile(
    rf"""
      (?: (?<!\w) (?: \pL\w*+:// | (?i:www)\.(?=\w) )
        | (?<![\w./-]) \w[\w./-]*? \.(?:{"|".join(DOMAINS)}) (?=/) )
      # Punctuation belongs to it only if more of it follows, and brackets only in pairs.
      (?: [.,;:!?'*]*+ (?: [\w/\#@$%&+=~-] | \([\w.,%-]*+\) ) )++
    | (?<!\w|\w[.+%'-]) \w++ (?:[.+%'-]\w++)*+ @ \w[\w-]*+ (?:\.\w[\w-]*+)++
    | (?: (?<![\w&]) | \G ) (?: @\w++ | \#[\pL_]\w*+ | \#\d\w*+(?<!\d) )
    """,
    regex.VERBOSE,
)
_SIGN = re.compile(r"@|#|://|\.(?:[a-z]++/|(?<=[wW]{3}\.))")
"""Every address has one, so other chunks are passed over: see `treebank_lines` for the gain."""


def hide(text: str) -> tuple[str, list[str]]:
    """Cleaned chunks, one a line, with HIDDEN for each address; and the addresses in order."""
    addresses = []

    def hidden(address: regex.Match[str]) -> str:
        addresses.append(address[0])
        # A quote stays attached, so that it is still read as closing, or as the start of 's.
        is_quoted = address.string.startswith(("'", '"'), address.end())
        return f" {HIDDEN}" if is_quoted else f" {HIDDEN} "

    lines = [
        _ADDRESS.sub(hidden, line, concurrent=False) if _SIGN.search(line) else line
        for line in text.split("\n")
    ]
    return "\n".join(map(str.strip, lines)), addresses


def restore(text: str, addresses: list[str]) -> str:
    pieces = zip(text.split(HIDDEN), [*addresses, ""], strict=True)
    return "".join(before + address for before, address in pieces)

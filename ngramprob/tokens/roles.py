"""The words that the text rules know by name. The rules treat all other words alike."""

from collections import defaultdict
from functools import lru_cache

import regex

from ngramprob.tokens import addresses, marking, wordlists

# The roles in which the rules know a word by name.
ANYWHERE, FIRST, FIRST_CAPITALIZED, DOTTED, CLITIC, NEGATION, ELIDED, DOMAIN = (
    1 << bit for bit in range(8)
)


@lru_cache(maxsize=1)
def word_roles(extra_abbreviations: tuple[str, ...]) -> dict[str, int]:
    """Those words in lower case, and for each a bit for every role that it has."""
    by_role = {
        ANYWHERE: [wordlists.FUSED_WORDS, "www more"],  # NLTK knows more'n
        FIRST: [wordlists.SPEECH_VERBS, wordlists.BEFORE_ORDINALS],
        FIRST_CAPITALIZED: [wordlists.STARTERS, wordlists.AFTER_ORDINALS],
        DOTTED: [*marking.abbreviations(extra_abbreviations), wordlists.NUMBERED],
        CLITIC: ["s m d ll re ve t n ye tis twas unk"],
        NEGATION: ["t"],
        ELIDED: [wordlists.ELIDED, wordlists.TRUNCATED],
        DOMAIN: list(addresses.DOMAINS),
    }
    roles: dict[str, int] = defaultdict(int)
    for role, lists in by_role.items():
        for word in regex.findall(r"[\pL\pM\d]+", " ".join(lists).lower()):
            roles[word] |= role
    return dict(roles)

"""Which words of a vocabulary a listing shows: with or without punctuation and stop words."""

import unicodedata
from collections.abc import Callable, Iterable
from functools import lru_cache
from typing import NamedTuple

import numpy as np

from ngramprob.core.arrays import Array, best_first
from ngramprob.core.errors import InputError
from ngramprob.core.settings import lowercase
from ngramprob.corpus.queries import QueryParser
from ngramprob.corpus.text import Text
from ngramprob.corpus.vocabulary import Vocabulary, lowercase_all

type StopWords = bool | str | Iterable[str]
"""True for the list that fits the corpus, a language's code or name, or the words themselves."""

_ENGLISH = """
    a an the this that these those some any no every each either neither both all such other
    another own same much many more most few less
    i me my mine myself we us our ours ourselves you your yours yourself yourselves he him his
    himself she her hers herself it its itself they them their theirs themselves
    who whom whose which what when where why how there here
    am is are was were be been being have has had having do does did doing
    can cannot could may might must shall should will would ought
    about above after against among at before below between by down during for from in into of
    off on onto out over through to under until up upon with within without
    and as because but if nor or since so than then though although whether while yet
    again also ever just not now once only too very
    's 'm 'd 'll 're 've n't ca wo
    i'm i'd i'll i've we're we'd we'll we've you're you'd you'll you've he's he'd he'll she's
    she'd she'll it's they're they'd they'll they've that's there's isn't aren't wasn't weren't
    hasn't haven't hadn't don't doesn't didn't can't couldn't won't wouldn't shan't shouldn't
"""
_MODERN_GREEK = """
    ο η το οι τα του της των τον την τη τους τις ένας μια μία ένα ενός μιας έναν
    στο στη στην στον στα στους στις στου στης στων σε από με για προς ως κατά μετά χωρίς μέχρι
    και κι ή αλλά όμως ούτε αν εάν όταν ότι πως που όπως ενώ επειδή γιατί να θα ας δεν δε μην μη
    εγώ εσύ εμείς εσείς μου σου μας σας αυτός αυτή αυτό αυτοί αυτές αυτά αυτού αυτής αυτών αυτόν
    αυτήν αυτούς οποίος οποία οποίο οποίοι οποίες τι ποιος πού πώς κάθε όλα όλοι όλες
    είμαι είσαι είναι είμαστε είστε ήταν έχω έχεις έχει έχουμε έχετε έχουν είχε είχαν
    εδώ εκεί τώρα τότε πολύ πιο μόνο επίσης ακόμα ακόμη
"""
# The package read these lists as Latin-1.
_MISREAD = {"turkish": str.maketrans("ýþð", "ışğ"), "hungarian": str.maketrans("õû", "őű")}
_LEAST_SHARE = 0.15  # a language's own list covers a third to a half of its words
# A further language must cover this share and this many words, which chance does not give.
_FURTHER_SHARE, _FEWEST_WORDS = 0.03, 20


class Hiding(NamedTuple):
    """Hiding drops rows. It changes no count and makes no new neighbours."""

    punctuation: bool
    """Whether tokens without a letter or digit are hidden."""
    words: frozenset[str]
    """In lower case."""

    def shown(self, vocabulary: Vocabulary, markers: bool = False) -> Array:
        """A mask over the vocabulary."""
        shown = np.ones(len(vocabulary), bool) if markers else vocabulary.non_markers()
        if self.punctuation:
            shown &= vocabulary.is_wordlike
        if self.words:
            shown &= ~vocabulary.is_listed(self.words)
        return shown


@lru_cache(64)
def list_for(language: str) -> frozenset[str]:
    """The stop words of a language, by its code or its name in English."""
    import stop_words

    name = stop_words.LANGUAGE_MAPPING.get(language.lower(), language.lower())
    if name == "english":  # the package's English list holds words such as "began" and "man"
        return frozenset(_ENGLISH.split())
    if name not in stop_words.AVAILABLE_LANGUAGES:
        codes = ", ".join(sorted(stop_words.LANGUAGE_MAPPING))
        raise InputError(f"{language!r} is neither a list of words nor a language of {codes}.")
    # Some of the package's entries have quotes and commas round them, or a byte-order mark.
    entries = [entry.strip('",\ufeff') or entry for entry in stop_words.get_stop_words(name)]
    listed = "\n".join(entries).translate(_MISREAD.get(name, {}))
    if name == "greek":  # the package's is Ancient Greek
        listed = "\n".join([listed, *_MODERN_GREEK.split()])
    words = lowercase(unicodedata.normalize("NFC", listed)).split("\n")
    return frozenset(form for word in words for form in (word, f"{word}'"))  # l is elided as l'


def fitting_languages(vocabulary: Vocabulary, counts: Array) -> list[str]:
    """The language whose list covers most of the commonest words, or English if none covers many.

    After it come those whose lists cover a good part of the words that are left.
    """
    import stop_words

    ids = best_first(counts, 1000)
    words = zip(lowercase_all(vocabulary.decode(ids)), counts[ids].tolist(), strict=True)
    left = [(word, count) for word, count in words if word[0].isalpha()]
    total = sum(count for _, count in left)
    lists = {name: list_for(name) for name in ("english", *stop_words.AVAILABLE_LANGUAGES)}

    def covered(language: str) -> int:
        return sum(count for word, count in left if word in lists[language])

    best = max(lists, key=covered)
    languages = [best if covered(best) > _LEAST_SHARE * total else "english"]
    while True:
        left = [(word, count) for word, count in left if word not in lists[languages[-1]]]
        best = max(lists, key=covered)
        if covered(best) <= max(_FURTHER_SHARE * total, _FEWEST_WORDS):
            return languages
        languages.append(best)


def best_lists(
    text: Text, tally: Callable[[Array], Array], sizes: Array, languages: list[str]
) -> Array:
    """For each group, which language's list covers most of it; the first, if none covers much.

    The groups have `sizes` tokens, and `tally` says how many of some positions each has.
    """
    listed = (text.vocabulary.is_listed(list_for(name)) for name in languages)
    covered = np.stack([tally(np.flatnonzero(mask.take(text.stream.ids))) for mask in listed])
    is_enough = covered.max(axis=0) > _LEAST_SHARE * sizes
    return np.asarray(np.where(is_enough, covered.argmax(axis=0), 0))


def remark(languages: list[str], used: list[int]) -> str:
    """Tells the user which of the fitting languages' lists were used."""
    names = [language.capitalize() for language in languages]
    if len(used) > 1:
        return f"Hid each group's own stop words: {', '.join(names[index] for index in used)}."
    hid, others = names.pop(used[0]), ", ".join(names)
    also = f" Those of {others} are common too: ask --per or --where a language." if names else ""
    return f"Hid {hid} stop words.{also}"


def tokens_of(parser: QueryParser, entries: Iterable[str]) -> frozenset[str]:
    """A user's list as the corpus would have it: `can't` hides `ca` and `n't`."""
    listed = list(entries)
    if parser.settings.tokenizer != "chars":  # there, any word would hide its letters
        listed += [token for query in parser.parse_all(listed) for token in query.tokens]
    return frozenset(map(lowercase, listed))

"""Advice for a query that was not read as it was meant."""

import re

from ngramprob.core.settings import UNK, WORD
from ngramprob.corpus.fields import near
from ngramprob.corpus.matching.tree import Node, Regex, Words, leaves
from ngramprob.corpus.matching.values import Layers, Values

_USE_CQL = "This looks like CQL, which needs --cql."

_LAYER_TEST = re.compile(r"""\[[\s!(]*+[^\W\d]\w++\s*+!?=\s*+["'“‘\w]""")  # [lemma="be"]
_OTHER_CQL = re.compile(r"""(?:^|\s)\[\](?:$|[\s{*+?])|"\s*%[cd]|"\s+"|^"[^\s"]+"$""")  # "a" [] "b"
_ALTERNATIVES = re.compile(r"[\w*)]\|[\w*(]")  # shall|will
_REGEX = re.compile(r"\.[*+]|\\[wd]|[\])][+{]|\)[?*]|^\^\w|\w\$$")  # re.*  \w+  walk(ed)?
_WILDCARD = re.compile(r"\*|\?\w|\w\[\w+\]|\[\w+\]\w")  # re*  s?ng  s[iau]ng
_WORDS_IN_SET = re.compile(r"\[\w\w++\|\w[\w|]*+\]")  # [shall|will]
_CARET_SET = re.compile(r"\[\^[^\]\[\s]++\]")  # [^aeiou]
_STRING = re.compile(r'"((?:\\.|[^"\\])*+)"')
_STAR_AS_WILDCARD = re.compile(r"\w\*")
_SENTENCE_END = re.compile(r"[.!] ")
_CONTRACTION = re.compile(r"’|\wn't|\w'(?!t)\w")  # don't  she's


def hint(text: str, glob: bool, cql: bool) -> str | None:
    """What to try when a query has no hits, if its looks suggest anything."""
    if cql:
        return _cql_hint(_STRING.findall(text))
    if _LAYER_TEST.search(text) or _OTHER_CQL.search(text):
        return _USE_CQL
    if _REGEX.search(text):
        return """A regular expression needs --cql, and quotes round each token: --cql '"re.*"'."""
    if _ALTERNATIVES.search(text):
        return """Alternatives need --cql, and quotes round each token: --cql '"shall|will"'."""
    if not glob and _WILDCARD.search(text):
        return "To read *, ? and [abc] as wildcards, add --glob."
    if glob and any(_WILDCARD.search(word) and _CONTRACTION.search(word) for word in text.split()):
        return "A word with a wildcard is not tokenized. Write it as `top` lists tokens: l' é*"
    if glob and _SENTENCE_END.search(text):
        return "With --glob, a match lies within one sentence."
    return None


def unmet_test(tree: Node, layers: Layers, unit: str) -> str | None:
    """Advice on the first of a pattern's strings that no value of its layer matches."""
    for test in leaves(tree):
        vocabulary = layers[test.layer].vocabulary
        if isinstance(test, Regex | Words) and not Values(vocabulary).mask(test).any():
            typed = test.typed if isinstance(test, Regex) else "|".join(test.words)
            missing = f'No {test.layer} is "{typed}".'
            if test.layer == WORD != unit:
                return f'{missing} For the {unit}, write [{unit}="{typed}"].'
            if test.layer == WORD:
                return missing
            values = vocabulary.decode(vocabulary.non_markers().nonzero()[0])
            if any(typed in value.split("|") for value in values):
                return f'{missing} For one feature of several, write ".*{typed}.*".'
            return f"{missing} {near(typed, (value for value in values if value != UNK))}"
    return None


def _cql_hint(strings: list[str]) -> str | None:
    if any(" " in string for string in strings):
        return 'In CQL, each token has its own quotes: "of" "the".'
    if any(map(_STAR_AS_WILDCARD.search, strings)):
        return 'In CQL, * repeats what stands before it. For any letters write .*, as in "re.*".'
    if any(map(_CONTRACTION.search, strings)):
        return """CQL is not tokenized. Write tokens as `top` lists them, such as "do" "n't"."""
    return None


def glob_misreading(text: str) -> str | None:
    """Advice, if wildcards would find hits that cannot be what was meant."""
    if _LAYER_TEST.search(text):
        return f"{_USE_CQL} To --glob, […] is one character out of a set."
    if _WORDS_IN_SET.search(text):
        return """To --glob, […] is one character. For one of some words: --cql '"shall|will"'."""
    if _CARET_SET.search(text):
        return "To --glob, any character but these is [!abc]. For a ^ in a set, put it last."
    return None

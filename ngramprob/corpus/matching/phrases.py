"""Words as they were typed, perhaps with wildcards, in; a pattern out."""

import re
from collections.abc import Sequence

from ngramprob.core.errors import InputError, require
from ngramprob.core.settings import BOS, EOS, lowercase
from ngramprob.corpus.matching.hints import glob_misreading
from ngramprob.corpus.matching.pattern import Pattern
from ngramprob.corpus.matching.tree import (
    MAX_TOKENS,
    Glob,
    Marker,
    Node,
    Words,
    choice,
    markers_of,
    series,
)
from ngramprob.corpus.queries import QueryParser
from ngramprob.corpus.vocabulary import MISSING, lowercase_all

_WILDCARD = re.compile(r"[*?]|\[.+\]")


def phrase_pattern(
    parser: QueryParser, text: str, layer: str, glob: bool = False, ignore_case: bool = False
) -> Pattern:
    """Without wildcards or `ignore_case`, this matches just what the query itself counts."""
    typed = parser.split(text)
    if glob and (advice := glob_misreading(text)):
        raise InputError(advice)
    wild = {word for word in typed if glob and _WILDCARD.search(word)}
    if ignore_case:
        typed = [word if word in wild else _as_listed(parser, word) for word in typed]
    if not wild:
        return tokens_pattern(parser.parse(" ".join(typed)).checked().tokens, layer, ignore_case)
    tokens: list[str] = []
    tests: list[Node] = []
    for word in typed:
        if word in wild:
            tokens.append(word)
            tests.append(Glob(layer, parser.settings.spelled(word), ignore_case))
        else:
            own = parser.parse(word).checked().tokens
            tokens += own
            tests += [_test_for(token, layer, ignore_case) for token in own]
    return _phrase(tokens, tests)


def _as_listed(parser: QueryParser, word: str) -> str:
    """A word that would fall into unknown tokens stays whole if it is one token in another case."""
    ids = parser.parse(word).ids
    if len(ids) == 1 or MISSING not in ids:
        return word
    listed = parser.vocabulary.all()
    return dict(zip(lowercase_all(listed), listed, strict=True)).get(lowercase(word), word)


def tokens_pattern(tokens: Sequence[str], layer: str, ignore_case: bool = False) -> Pattern:
    """These very tokens. With `</s> <s>` among them, a match runs over a sentence end."""
    return _phrase(tokens, [_test_for(token, layer, ignore_case) for token in tokens])


def any_pattern(patterns: Sequence[Pattern]) -> Pattern:
    """A token that matches any of some patterns, each of one token."""
    require(patterns, "Give a word.")
    for pattern in patterns:
        require(
            pattern.length == 1 and not markers_of(pattern.tree),
            f"A set holds single tokens of the text, and {pattern.text} is not one.",
        )
    names = dict.fromkeys(pattern.text for pattern in patterns)
    return Pattern(" ".join(names), choice([pattern.tree for pattern in patterns]))


def _test_for(token: str, layer: str, ignore_case: bool) -> Node:
    return Marker(layer, token) if token in (BOS, EOS) else Words(layer, (token,), ignore_case)


def _phrase(tokens: Sequence[str], tests: list[Node]) -> Pattern:
    require(tokens, "Give a word.")
    require(len(tokens) <= MAX_TOKENS, f"A pattern can have up to {MAX_TOKENS} tokens.")
    return Pattern(" ".join(tokens), series(tests))

"""A query in the Corpus Query Language in; a pattern out.

pattern     = series { "|" series }
series      = repeated { repeated }
repeated    = item [ "?" | "*" | "+" | "{m,n}" ]
item        = value | "[" [ disjunction ] "]" | "(" pattern ")" | "<s>" | "</s>"
disjunction = conjunction { "|" conjunction }
conjunction = condition { "&" condition }
condition   = "!" condition | "(" disjunction ")" | layer ( "=" | "!=" ) value
value       = string [ "%c" | "%d" | "%cd" ]
"""

import re
from collections.abc import Iterator
from contextlib import contextmanager, suppress

from ngramprob.core.errors import InputError, require
from ngramprob.core.settings import BOS, EOS, WORD
from ngramprob.corpus.matching import tree
from ngramprob.corpus.matching.pattern import Pattern
from ngramprob.corpus.matching.scanner import Scanner, Symbol
from ngramprob.corpus.matching.tree import MAX_TOKENS, Node, Test

MAX_CHARACTERS = 50_000
MAX_REPEATS = 1000
MAX_DEPTH = 20
MAX_LOOP_DEPTH = 2

_QUANTIFIERS = {"?": (0, 1), "*": (0, None), "+": (1, None)}
_COUNTS = re.compile(r"\{([0-9]{0,9})(,?)([0-9]{0,9})\}")
_PLAIN_WORDS = re.compile(r"[\w,'|-]+", re.ASCII)
_ONE_SENTENCE = f"A match lies within one sentence, so {BOS} must come first and {EOS} last."


def cql_pattern(text: str, ignore_case: bool = False) -> Pattern:
    """With `ignore_case`, every string is read as if it had `%c`."""
    require(isinstance(text, str), f"A query is one string, not {text!r}.")
    require(len(text) <= MAX_CHARACTERS, f"A pattern can have up to {MAX_CHARACTERS:,} characters.")
    with suppress(UnicodeError):  # under an ASCII locale, arguments arrive as escaped bytes
        text = text.encode(errors="surrogateescape").decode()
    require(not re.search("[\ud800-\udfff]", text), "The pattern is not valid UTF-8.")
    node = _Parser(text, ignore_case).query()
    require(
        tree.least_length(node) > 0,
        "Every part of this pattern is optional, so its shortest match would always be empty. "
        "Write + for *, or add a token that must be there.",
    )
    require(
        tree.least_length(node) <= MAX_REPEATS,
        f"A pattern can ask for up to {MAX_REPEATS:,} tokens in its shortest match.",
    )
    return Pattern(" ".join(text.split()), node)


def _loop_depth(node: Node) -> int:
    """How deeply repeated groups of varying length nest. Each level multiplies the time."""
    depth = max(map(_loop_depth, tree.children(node)), default=0)
    is_loop = isinstance(node, tree.Repeat) and node.most != 1 and not tree.is_fixed(node.body)
    return depth + 1 if is_loop else depth


class _Parser:
    """A method for each rule of the grammar."""

    def __init__(self, text: str, ignore_case: bool) -> None:
        self._scanner, self._ignore_case = Scanner(text), ignore_case
        self._depth = self._tests = 0

    def query(self) -> Node:
        node = self._pattern()
        self._scanner.skip(";")
        if self._scanner.next.kind != "end":
            raise self._scanner.unexpected("Expected the end of the pattern here.")
        return node

    def _pattern(self) -> Node:
        parts = [self._series()]
        while self._scanner.skip("|"):
            parts.append(self._series())
        return tree.choice(parts)

    def _series(self) -> Node:
        parts = [self._repeated()]
        while self._scanner.next.text not in ("|", ")", ";", ""):
            first = self._scanner.next
            parts.append(self._repeated())
            if EOS in tree.markers_of(parts[-2]) or BOS in tree.markers_of(parts[-1]):
                raise self._scanner.error(first, _ONE_SENTENCE)
        return tree.series(parts)

    def _repeated(self) -> Node:
        item = self._item()
        if self._scanner.next.kind != "counts" and self._scanner.next.text not in _QUANTIFIERS:
            return item
        symbol = self._scanner.take()
        with self._pointing_at(symbol):
            least, most = _QUANTIFIERS.get(symbol.text) or _parse_counts(symbol.text)
            require(most == 1 or not tree.markers_of(item), _ONE_SENTENCE)
            node = tree.repeat(item, least, most)
            require(
                _loop_depth(node) <= MAX_LOOP_DEPTH,
                f"Repeated groups of varying length can nest {MAX_LOOP_DEPTH} deep.",
            )
        return node

    def _item(self) -> Node:
        scanner, symbol = self._scanner, self._scanner.next
        if symbol.kind == "string":
            return self._value(WORD)
        if symbol.text in (BOS, EOS):
            self._count_test(scanner.take())
            return tree.Marker(WORD, symbol.text)
        if scanner.skip("["):
            if scanner.skip("]"):
                self._count_test(symbol)
                return tree.ANY_TOKEN
            test = self._disjunction()
            scanner.expect("]")
            return test
        if scanner.skip("("):
            with self._deeper(symbol):
                node = self._pattern()
            scanner.expect(")")
            return node
        raise scanner.unexpected(_not_an_item(symbol))

    def _disjunction(self) -> Test:
        parts = [self._conjunction()]
        while self._scanner.skip("|"):
            parts.append(self._conjunction())
        return parts[0] if len(parts) == 1 else tree.Or(tuple(parts))

    def _conjunction(self) -> Test:
        parts = [self._condition()]
        while self._scanner.skip("&"):
            parts.append(self._condition())
        return parts[0] if len(parts) == 1 else tree.And(tuple(parts))

    def _condition(self) -> Test:
        scanner, symbol = self._scanner, self._scanner.next
        if scanner.skip("!"):
            with self._deeper(symbol):
                return tree.Not((self._condition(),))
        if scanner.skip("("):
            with self._deeper(symbol):
                test = self._disjunction()
            scanner.expect(")")
            return test
        if symbol.kind != "name":
            raise scanner.unexpected('Expected a test here, such as word="the".')
        layer = scanner.take().text
        if scanner.skip("="):
            return self._value(layer)
        if scanner.skip("!="):
            return tree.Not((self._value(layer),))
        if scanner.next.text == "(":
            raise scanner.error(symbol, f"Functions such as {layer}() are not supported.")
        raise scanner.unexpected(f'Expected = or != here, as in [{layer}="…"].')

    def _value(self, layer: str) -> Test:
        if self._scanner.next.kind != "string":
            raise self._scanner.unexpected(_needs_quotes(f'[{layer}="…"]'))
        symbol = self._scanner.take()
        self._count_test(symbol)
        quote = symbol.text[0]
        typed = symbol.text[1:-1].replace(2 * quote, quote)
        flags = self._flags()
        ignore_case, ignore_accents = self._ignore_case or "c" in flags, "d" in flags
        # This spares most queries the import of Arrow: 0.07 s, of some 0.35 s in all.
        if _PLAIN_WORDS.fullmatch(typed) and not ignore_case and not ignore_accents:
            return tree.Words(layer, tuple(typed.split("|")))
        from ngramprob.corpus.matching.regexes import parse_regex

        with self._pointing_at(symbol):
            require(typed not in (BOS, EOS), f"For a sentence's edge, write {typed} unquoted.")
            return parse_regex(layer, typed, ignore_case, ignore_accents)

    def _flags(self) -> str:
        flags = ""
        while self._scanner.next.kind == "flags":
            symbol = self._scanner.take()
            if symbol.text not in ("%c", "%d", "%cd", "%dc"):
                message = f"The flag {symbol.text} is not supported, only %c, %d and %cd."
                raise self._scanner.error(symbol, message)
            flags += symbol.text
        return flags

    def _count_test(self, symbol: Symbol) -> None:
        self._tests += 1
        if self._tests > MAX_TOKENS:
            raise self._scanner.error(symbol, f"A pattern can have up to {MAX_TOKENS} tests.")

    @contextmanager
    def _deeper(self, symbol: Symbol) -> Iterator[None]:
        if self._depth == MAX_DEPTH:
            raise self._scanner.error(symbol, f"Brackets and ! can nest {MAX_DEPTH} deep.")
        self._depth += 1
        yield
        self._depth -= 1

    @contextmanager
    def _pointing_at(self, symbol: Symbol) -> Iterator[None]:
        try:
            yield
        except InputError as error:
            raise self._scanner.error(symbol, str(error)) from None


def _parse_counts(text: str) -> tuple[int, int | None]:
    """The least and the most of {n}, {m,n}, {m,} or {,n}."""
    counts = _COUNTS.fullmatch("".join(text.split()))
    if not counts or not (counts[1] or counts[3]):
        raise InputError(f"Write {{2}}, {{1,3}} or {{2,}}, with numbers up to {MAX_REPEATS:,}.")
    least = int(counts[1] or 0)
    most = int(counts[3]) if counts[3] else None
    if not counts[2]:
        most = least
    require(max(least, most or 0) <= MAX_REPEATS, f"A count can be up to {MAX_REPEATS:,}.")
    require(most is None or most >= max(least, 1), "The most must be 1 or more, and come second.")
    return least, most


def _not_an_item(symbol: Symbol) -> str:
    if symbol.kind == "name":
        return _needs_quotes(f'"{symbol.text[:40]}"')
    if symbol.kind == "tag":
        return f"Structures other than {BOS} and {EOS} are not supported."
    if symbol.text in ("&", "!"):
        return f"{symbol.text} is supported only between square brackets."
    return 'Expected a token here: "word", [layer="value"] or [].'


def _needs_quotes(example: str) -> str:
    return (
        "CQL needs double quotes round a word, and the shell needs single quotes round them: "
        f"--cql '{example}'."
    )

"""What every kind of query is parsed into: tests of one token, and ways to string them together."""

from collections.abc import Iterator
from dataclasses import dataclass

MAX_TOKENS = 100
"""How many tokens, or tests of a token, a query may spell out."""


@dataclass(frozen=True)
class Marker:
    """`<s>` or `</s>`. No other test accepts either."""

    layer: str
    text: str


@dataclass(frozen=True)
class Words:
    layer: str
    words: tuple[str, ...]
    ignore_case: bool = False


@dataclass(frozen=True)
class Glob:
    layer: str
    text: str
    ignore_case: bool


@dataclass(frozen=True)
class Regex:
    layer: str
    text: str
    """In RE2's syntax, for a whole value."""
    ignore_case: bool
    ignore_accents: bool
    typed: str


@dataclass(frozen=True)
class Not:
    parts: tuple[Test, ...]
    """None of these holds. With no parts, that is true of any token."""


@dataclass(frozen=True)
class And:
    parts: tuple[Test, ...]


@dataclass(frozen=True)
class Or:
    parts: tuple[Test, ...]


@dataclass(frozen=True)
class Series:
    parts: tuple[Node, ...]


@dataclass(frozen=True)
class Choice:
    parts: tuple[Node, ...]


@dataclass(frozen=True)
class Repeat:
    body: Node
    least: int
    most: int | None


# Plain unions, since `isinstance` takes no `type` alias.
Leaf = Marker | Words | Glob | Regex
Test = Leaf | Not | And | Or
Node = Test | Series | Choice | Repeat

ANY_TOKEN = Not(())


def series(parts: list[Node]) -> Node:
    """This, `choice` and `repeat` see to it that whatever matches just one token is a `Test`."""
    return parts[0] if len(parts) == 1 else Series(tuple(parts))


def choice(parts: list[Node]) -> Node:
    if len(parts) == 1:
        return parts[0]
    tests = [part for part in parts if isinstance(part, Test)]
    return Or(tuple(tests)) if len(tests) == len(parts) else Choice(tuple(parts))


def repeat(body: Node, least: int, most: int | None) -> Node:
    return body if least == most == 1 else Repeat(body, least, most)


def children(node: Node) -> tuple[Node, ...]:
    if isinstance(node, Leaf):
        return ()
    return (node.body,) if isinstance(node, Repeat) else node.parts


def leaves(node: Node) -> Iterator[Leaf]:
    if isinstance(node, Leaf):
        yield node
    for child in children(node):
        yield from leaves(child)


def layers_of(node: Node) -> set[str]:
    return {leaf.layer for leaf in leaves(node)}


def markers_of(node: Node) -> set[str]:
    return {leaf.text for leaf in leaves(node) if isinstance(leaf, Marker)}


def least_length(node: Node) -> int:
    """The tokens of the shortest match that there can be."""
    match node:
        case Series(parts):
            return sum(map(least_length, parts))
        case Choice(parts):
            return min(map(least_length, parts))
        case Repeat(body, least):
            return least * least_length(body)
    return 1


def is_fixed(node: Node) -> bool:
    """Whether all matches have the same length."""
    match node:
        case Series(parts):
            return all(map(is_fixed, parts))
        case Choice(parts):
            return all(map(is_fixed, parts)) and len(set(map(least_length, parts))) == 1
        case Repeat(body, least, most):
            return least == most and is_fixed(body)
    return True

"""The one way to name words: a phrase, any of some words, wildcards or CQL, in any case or not."""

from dataclasses import dataclass, replace

from ngramprob.core.errors import require
from ngramprob.corpus.matching import (
    Pattern,
    any_pattern,
    cql_pattern,
    phrase_pattern,
    tokens_pattern,
)
from ngramprob.model.holdings import Holdings


@dataclass(frozen=True)
class Naming:
    any_of: bool = False
    glob: bool = False
    ignore_case: bool = False
    cql: bool = False

    def __post_init__(self) -> None:
        has_clash = self.cql and (self.glob or self.any_of)
        require(not has_clash, "--cql goes with neither --glob nor --any.")

    def pattern(self, held: Holdings, query: str, may_cross: bool = False) -> Pattern:
        """`may_cross` lets a plain phrase run over a sentence end."""
        parser, unit = held.parser, held.manifest.unit
        if self.cql:
            parser.split(query)  # which refuses what is no text
            return cql_pattern(query, self.ignore_case or parser.settings.lower)
        if self.any_of:
            one = replace(self, any_of=False)
            return any_pattern([one.pattern(held, word) for word in parser.split(query)])
        if may_cross and not self.glob and (parsed := parser.parse(query)).has_ends:
            return tokens_pattern(parsed.tokens, unit, self.ignore_case)
        return phrase_pattern(parser, query, unit, self.glob, self.ignore_case)

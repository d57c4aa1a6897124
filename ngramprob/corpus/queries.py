"""What a user typed in; the tokens and ids that the corpus would have for it out."""

import re
from collections.abc import Callable, Iterable, Sequence
from contextlib import suppress
from functools import lru_cache
from itertools import chain, compress, pairwise
from typing import TYPE_CHECKING, NamedTuple

from ngramprob.core.errors import InputError, require
from ngramprob.core.scripts import ASCII_SPACES, is_unspaced
from ngramprob.core.settings import BOS, EOS, GAP, TEXT_RULES, lowercase
from ngramprob.corpus.vocabulary import MISSING, Vocabulary
from ngramprob.store.schema import Manifest

if TYPE_CHECKING:
    from ngramprob.tokens.tokenizers import Chunk

_WORDS_REMEMBERED = 1 << 18
_BY_THE_RULES = MISSING - 1  # in place of the id of a word that is not just one harmless token
_MAY_STOP = re.compile(r"[.!?]|[^\w\x00-\x7f“”‘’]|[^\x00-\x7f];")  # Greek's ; is a question mark


class Beginning(NamedTuple):
    """The first letters of a word, and the ids of the words that begin so."""

    letters: str
    ids: range


class Query(NamedTuple):
    typed: list[str]
    tokens: list[str]
    ids: list[int]
    split: int
    """How many of the tokens are context. The rest, from the last typed word, are the event."""
    fault: str | None
    """Why this cannot be asked, if it cannot."""
    has_ends: bool = False
    """It runs over sentence ends, and has `</s> <s>` at each. That is its only fault."""

    @property
    def text(self) -> str:
        return " ".join(self.tokens)

    @property
    def context(self) -> str:
        return " ".join(self.tokens[: self.split])

    @property
    def event(self) -> str:
        return " ".join(self.tokens[self.split :])

    def as_context(self) -> Query:
        return self._replace(split=len(self.ids))

    def shortened(self, context: int) -> Query:
        """With at most so many tokens of context."""
        if (cut := self.split - context) <= 0:
            return self
        return Query(self.typed, self.tokens[cut:], self.ids[cut:], context, self.fault)

    def last_sentence(self) -> Query:
        """With its context taken from the last sentence's start, where that leaves it an event."""
        if not self.has_ends:
            return self
        start = len(self.tokens) - 1 - self.tokens[::-1].index(BOS)
        if start >= self.split:
            return self
        return Query(self.typed, self.tokens[start:], self.ids[start:], self.split - start, None)

    def checked(self) -> Query:
        if self.fault:
            raise InputError(self.fault)
        return self


class QueryParser:
    def __init__(
        self,
        vocabulary: Vocabulary,
        manifest: Manifest,
        is_attested: Callable[[list[list[int]]], Iterable[object]],
    ) -> None:
        """`is_attested` says which phrases the corpus is known to have within one sentence."""
        self.vocabulary, self.settings = vocabulary, manifest.settings
        self._order = manifest.order
        self._is_prose = manifest.settings.sentences in ("auto", "prose")
        self._has_older_rules = manifest.text_rules < TEXT_RULES
        self._is_attested = is_attested
        self._known: dict[str, tuple[list[str], list[int]]] = {}
        self._plain_id = lru_cache(_WORDS_REMEMBERED)(self._id_if_plain)

    def parse(self, text: str) -> Query:
        if type(text) is str:
            typed = text.split(" ")
            ids = list(map(self._plain_id, typed))
            if _BY_THE_RULES not in ids:
                tokens = lowercase(text).split(" ") if self.settings.lower else typed
                return Query(typed, tokens, ids, len(ids) - 1, None)
        return self.parse_all([text])[0]

    def is_plain(self, text: str) -> bool:
        """Whether each word is one token, and the query has no fault."""
        return _BY_THE_RULES not in map(self._plain_id, text.split(" "))

    def _id_if_plain(self, word: str) -> int:
        """The id of a word that is one token, and gives no query a fault wherever it stands."""
        token = lowercase(word) if self.settings.lower else word
        if not word.isalnum() and (
            token in (BOS, EOS, '"', "") or not word.isprintable() or _MAY_STOP.search(word)
        ):
            return _BY_THE_RULES
        if (id_ := self.vocabulary.id_of(token)) != MISSING:
            return id_
        return MISSING if self._tokenize({word})[word][0] == [token] else _BY_THE_RULES

    def parse_all(self, texts: Sequence[str]) -> list[Query]:
        require(not isinstance(texts, str), "Give a list of queries, not one string.")
        typed = [self.split(text) for text in texts]
        known = self._known
        if len(known) > _WORDS_REMEMBERED:
            known = self._known = {}
        if new := set(chain.from_iterable(typed)).difference(known):
            known.update(self._tokenize(new))
        return self._within_sentences([self._assemble(words, known) for words in typed])

    def beginning(self, typed: str) -> Beginning | None:
        """Spelt as the corpus would have it; None for no letters.

        Where it may be spelt in two ways, `first` and `last` are neighbours in code-point order.
        """
        if not isinstance(typed, str):
            raise InputError(f"The letters that a word starts with are a string, not {typed!r}.")
        starting = self.vocabulary.starting
        if not (typed.isascii() or starting(typed)):
            from ngramprob.tokens.tokenizers import clean_for

            typed = clean_for(typed, self.settings)
        if not typed:
            return None
        letters = first = last = lowercase(typed) if self.settings.lower else typed
        if self.settings.lower and typed.endswith("Σ"):  # the word may end here, or go on
            first, last = letters[:-1] + "ς", letters[:-1] + "σ"
        elif typed == '"' and self.settings.tokenizer == "nltk":
            first, last = "“", "”"
        return Beginning(letters, range(starting(first).start, starting(last).stop))

    def split(self, text: str) -> list[str]:
        if not isinstance(text, str):
            raise InputError(f"A query is one string, with spaces between its words, not {text!r}.")
        # Then its only whitespace is the space, and it holds no surrogate. Saves 12% of `cond -`.
        if text.isprintable():
            return text.split()
        with suppress(UnicodeError):  # under an ASCII locale, arguments arrive as escaped bytes
            text = text.encode(errors="surrogateescape").decode()
        text = text.encode(errors="replace").decode()
        words = re.findall(f"[^{ASCII_SPACES}]+", text)
        if self.settings.pretokenized:
            return words
        # An annotated token may hold a no-break space.
        is_token = [id_ != MISSING for id_ in self.vocabulary.ids_of_all(words)]
        parts = ([w] if whole else w.split() for w, whole in zip(words, is_token, strict=True))
        return list(chain.from_iterable(parts))

    def _tokenize(self, words: set[str]) -> dict[str, tuple[list[str], list[int]]]:
        """A word in the vocabulary is taken as it is, so that any listed token can be asked."""
        vocabulary, typed = self.vocabulary, list(words)
        folded = list(map(lowercase, typed)) if self.settings.lower else typed
        found = zip(typed, folded, vocabulary.ids_of_all(folded), strict=True)
        known = {word: ([token], [id_]) for word, token, id_ in found if id_ != MISSING}
        if rest := [word for word in typed if word not in known]:
            for word, chunk in zip(rest, self._chunks(rest), strict=True):
                tokens = chunk.tokens
                if self._has_older_rules and MISSING in map(vocabulary.id_of, tokens):
                    tokens = self._in_known_tokens(word) or tokens
                known[word] = tokens, list(map(vocabulary.id_of, tokens))
        return known

    def _in_known_tokens(self, word: str) -> list[str]:
        """Older rules cut addresses and elisions otherwise, and the vocabulary shows where."""
        rest = (lowercase(word) if self.settings.lower else word).replace("’", "'")
        if len(rest) > 500 or not re.search(r"[@#]|://|\w'\w", rest):
            return []
        tokens = []
        while rest:
            cuts = [found.end() for found in re.finditer(r"\w+|\W", rest)]
            stop = max((n for n in cuts if self.vocabulary.id_of(rest[:n]) != MISSING), default=0)
            if not stop:
                return []
            tokens.append(rest[:stop])
            rest = rest[stop:]
        return tokens

    def _chunks(self, words: list[str]) -> list[Chunk]:
        from ngramprob.tokens import short, tokenizers

        if len(words) < 20:
            return list(map(short.short_texts(self.settings).chunk, words))
        return tokenizers.tokenize_chunks(words, self.settings)

    def _assemble(self, typed: list[str], known: dict[str, tuple[list[str], list[int]]]) -> Query:
        tokens: list[str] = []
        ids: list[int] = []
        split = 0
        by_character = self.settings.tokenizer == "chars"
        # `t h e` is three characters as `top` prints them; in `of the` the space is a token.
        has_gaps = by_character and any(len(known[word][0]) > 1 for word in typed)
        for word in typed:
            if has_gaps and tokens and tokens[-1] != BOS and word != EOS:
                tokens.append(GAP)
                ids.append(self.vocabulary.id_of(GAP))
            split = len(tokens)
            word_tokens, word_ids = known[word]
            tokens += word_tokens
            ids += word_ids
        if len(tokens) - split > 1 and (by_character or any(map(is_unspaced, tokens[split:]))):
            split = len(tokens) - 1

        fault, has_ends = None, False
        if split == len(tokens):
            fault = f"{typed[-1]} holds no token for this model." if typed else "Give a word."
        elif BOS in tokens[1:] or EOS in tokens[:-1]:
            fault = _runs_over_end(typed)
            has_ends = all((a == EOS) == (b == BOS) for a, b in pairwise(tokens))
        elif '"' in typed and self.settings.tokenizer == "nltk" and known['"'][0] != ['"']:
            fault = 'A lone " could open or close. Write “ or ”, or attach it to its word.'
        return Query(typed, tokens, ids, split, fault, has_ends)

    def joined(self, pairs: Iterable[tuple[Query, Query]]) -> list[Query]:
        """Each second query directly after the first, as its event."""
        queries = []
        for first, second in pairs:
            typed, tokens = first.typed + second.typed, first.tokens + second.tokens
            fault = _runs_over_end(typed) if BOS in tokens[1:] or EOS in tokens[:-1] else None
            queries.append(Query(typed, tokens, first.ids + second.ids, len(first.ids), fault))
        return self._within_sentences(queries)

    def _within_sentences(self, queries: list[Query]) -> list[Query]:
        """The queries, with markers and a fault in each that runs over a sentence end."""
        if not self._is_prose:
            return queries

        def unattested(rows: list[int]) -> list[int]:
            attested = self._is_attested([queries[row].ids for row in rows]) if rows else ()
            return [row for row, is_attested in zip(rows, attested, strict=True) if not is_attested]

        suspects = [row for row, query in enumerate(queries) if _may_cross(query)]
        # The tables clear a short phrase at once. A long one needs a search, which comes last.
        short = [row for row in suspects if len(queries[row].ids) <= self._order]
        long = [row for row in suspects if len(queries[row].ids) > self._order]
        crossing = {*self._holding_ends(queries, unattested(short))}
        crossing.update(unattested(self._holding_ends(queries, long)))
        marked = self._with_ends({row: queries[row] for row in crossing}) if crossing else {}
        return [marked.get(row, query) for row, query in enumerate(queries)]

    def _with_ends(self, queries: dict[int, Query]) -> dict[int, Query]:
        from ngramprob.tokens.sentences import ends_after

        phrases = [query.typed for query in queries.values()]
        words = list(set(chain.from_iterable(phrases)))
        known = self._tokenize({*words, BOS, EOS})
        for word, chunk in zip(words, self._chunks(words), strict=True):
            if chunk.breaks and known[word][0] == chunk.tokens:  # as in `day.--I`
                tokens = _with_markers(chunk.tokens, chunk.breaks)
                known[word] = tokens, list(map(self.vocabulary.id_of, tokens))
        marked = {}
        ends = ends_after(phrases, self.settings.abbreviations)
        for row, typed, places in zip(queries, phrases, ends, strict=True):
            query = self._assemble(_with_markers(typed, places), known)
            marked[row] = query._replace(typed=typed, fault=_runs_over_end(typed))
        return marked

    def _holding_ends(self, queries: list[Query], rows: list[int]) -> list[int]:
        if not rows:
            return []
        from ngramprob.tokens.sentences import hold_ends

        typed = [queries[row].typed for row in rows]
        return list(compress(rows, hold_ends(typed, self.settings.abbreviations)))


def _with_markers(words: Sequence[str], ends: Sequence[int]) -> list[str]:
    """With `</s> <s>` after the words at some rising indices."""
    marked = list(words)
    for place in reversed(ends):
        marked[place + 1 : place + 1] = EOS, BOS
    return marked


def _may_cross(query: Query) -> bool:
    """A sentence ends only after certain marks, and not inside a last word that is one token."""
    is_one_token = query.tokens[-1:] == query.typed[-1:]
    words = query.typed[:-1] if is_one_token else query.typed
    return len(query.tokens) > 1 and not query.fault and bool(_MAY_STOP.search(" ".join(words)))


def _runs_over_end(typed: list[str]) -> str:
    return (
        f"{' '.join(typed)} runs over a sentence end, and no n-gram does. "
        f"Ask about each sentence, using {BOS} and {EOS} for its edges."
    )

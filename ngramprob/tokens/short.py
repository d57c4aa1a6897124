"""A short text in; its sentences out, by the same rules as a block, but driven by plain Python.

Importing Arrow and setting up a block's arrays would take twenty times as long as this does.
"""

import re
from functools import lru_cache, reduce
from itertools import groupby, pairwise
from operator import or_
from typing import NamedTuple

import numpy as np

from ngramprob.core.scripts import ASCII_SPACES, UNICODE_SPACES, UNSPACED
from ngramprob.core.settings import BOS, EOS, GAP, Settings, lowercase
from ngramprob.tokens.cleaning import HYPHENS
from ngramprob.tokens.endings import mode_votes, sentence_ends
from ngramprob.tokens.flags import LINE_END, MARKER, MAY_STOP, PARAGRAPH_END, SPACED
from ngramprob.tokens.marking import describe_space
from ngramprob.tokens.markup import HTML_SPACE
from ngramprob.tokens.modes import modes_of
from ngramprob.tokens.roles import FIRST_CAPITALIZED, word_roles
from ngramprob.tokens.sentences import inner_ends
from ngramprob.tokens.tokenizers import Chunk, as_given, spaces_of, tokenize_chunks

_REMEMBERED = 1 << 15  # chunks, which take about 15 MB
_SPACES = ASCII_SPACES + UNICODE_SPACES
_CHUNK = f"[^{_SPACES}][^{_SPACES}{UNSPACED}]*+[{_SPACES}]*+"
_PRETOKENIZED_CHUNK = f"[^{ASCII_SPACES}]++[{ASCII_SPACES}]*+"
_TOKEN = re.compile(f"[^{ASCII_SPACES}]+")
_MARKERS = frozenset([BOS, EOS])
_NEEDS_A_BLOCK = re.compile(rf"[{HYPHENS}][ \t]*\n.|{HTML_SPACE}")
_ONE_WORD = re.compile("""(["'(“‘]*)([A-Za-zÀ-ÖØ-öø-ÿА-я]{3,})((?:['’]s)?[.,;:!?"')”’]*[ \n]?)""")


class Sentences(NamedTuple):
    tokens: list[list[str]]
    modes: frozenset[str]


class ShortTexts:
    """Get one from `short_texts`. It remembers the chunks that it has seen."""

    def __init__(self, settings: Settings) -> None:
        self._settings, self._spaces = settings, spaces_of(settings)
        chunk = _PRETOKENIZED_CHUNK if settings.pretokenized else _CHUNK
        self._chunks_in = re.compile(chunk).findall
        self._has_shapes = settings.tokenizer in ("nltk", "words")
        self._is_prose = settings.sentences in ("prose", "auto")
        self._is_given = settings.pretokenized and not self._is_prose  # no rule has a say
        self._has_gaps = settings.tokenizer == "chars"
        self._one_line = frozenset(
            ["prose" if settings.sentences == "auto" else settings.sentences]
        )
        self.chunk = lru_cache(_REMEMBERED)(self._chunk)

    def sentences(self, document: str) -> Sentences | None:
        """None if the document has a word broken at a line end, or HTML's spaces."""
        if self._is_given:
            return self._as_given(document)
        if _NEEDS_A_BLOCK.search(document):
            return None
        texts = self._chunks_in(document + "\n")
        if not texts:
            return Sentences([], frozenset())
        chunks = list(map(self.chunk, texts))
        ends, modes = self._ends(texts, [chunk.flags for chunk in chunks])
        sentences: list[list[str]] = [[]]
        for index, (tokens, breaks, flags) in enumerate(chunks):
            if breaks and self._is_prose:
                first, *others = (
                    tokens[a + 1 : b + 1] for a, b in pairwise([-1, *breaks, len(tokens)])
                )
                sentences[-1] += first
                sentences += others
            else:
                sentences[-1] += tokens
            if index in ends:
                sentences.append([])
            elif self._has_gaps and tokens and flags & SPACED and index < len(chunks) - 1:
                sentences[-1].append(GAP)
        return Sentences(list(filter(None, sentences)), modes)

    def _as_given(self, document: str) -> Sentences:
        """Making no chunks saves a tenth of `score` on tokenized text."""
        text = lowercase(document) if self._settings.lower else document
        lines = text.split("\n") if self._settings.sentences == "lines" else [text]
        sentences = [
            list(tokens)
            for line in lines
            for is_marker, tokens in groupby(_TOKEN.findall(line), _MARKERS.__contains__)
            if not is_marker
        ]
        return Sentences(sentences, self._one_line if sentences else frozenset())

    def _ends(self, texts: list[str], listed: list[int]) -> tuple[set[int], frozenset[str]]:
        """The chunks that end a sentence, though the last may be left out; and the mode."""
        mode = self._settings.sentences
        inner = reduce(or_, listed[:-1], listed[-1] & MARKER)
        if not inner & (LINE_END | MARKER):
            may_stop = self._is_prose and inner & MAY_STOP
            return set(inner_ends(listed) if may_stop else ()), self._one_line
        flags, last = np.array(listed, np.uint32), np.array([len(texts) - 1])
        flags[last] |= PARAGRAPH_END | LINE_END
        bodies = np.array([len(text.rstrip(self._spaces)) for text in texts])
        widths = np.minimum(bodies + (flags & SPACED != 0), 255)
        ends, meant = sentence_ends(flags, widths, last, last[:0], mode)
        votes = mode_votes(flags, ends, meant, np.array([0, len(texts)]))
        modes = modes_of(votes) if mode == "auto" else self._one_line
        return set(np.flatnonzero(ends).tolist()), modes

    def _chunk(self, text: str) -> Chunk:
        """Of a chunk with any whitespace after it.

        `"Netherfield,` is tokenized as `"Xqx,` was, which halves the time for new sentences.
        """
        settings = self._settings
        if self._is_given:
            return as_given(lowercase(text) if settings.lower else text)
        if self._has_shapes and (found := _ONE_WORD.fullmatch(text)):
            before, word, after = found.groups()
            roles, stand_in = word_roles(settings.abbreviations).get(word.lower(), 0), "Xqx"
            if not word[0].isupper():
                roles, stand_in = roles & ~FIRST_CAPITALIZED, "xqx"
            if word != stand_in and not roles:
                tokens, breaks, flags = self.chunk(before + stand_in + after)
                if settings.lower:
                    word, stand_in = lowercase(word), "xqx"
                return Chunk([token.replace(stand_in, word) for token in tokens], breaks, flags)
        if (body := text.rstrip(self._spaces)) != text:
            tokens, breaks, flags = self.chunk(body)
            return Chunk(tokens, breaks, flags | describe_space(text[len(body) :]))
        return tokenize_chunks([text], settings)[0]


@lru_cache(4)
def short_texts(settings: Settings) -> ShortTexts:
    return ShortTexts(settings)

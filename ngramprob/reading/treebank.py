"""CoNLL-U in; each sentence's syntactic words, their layers, and its text as written out.

`# newdoc` begins a document, whose `id` and `# meta::` comments are its fields.
"""

import re
from collections.abc import Iterable, Iterator

import numpy as np
import pyarrow.compute as pc

from ngramprob.core import strings
from ngramprob.core.arrays import Array
from ngramprob.core.settings import WORD
from ngramprob.core.strings import Strings
from ngramprob.reading.annotated import (
    LINE_END,
    NOTHING,
    SPACE,
    annotated_passage,
    filled,
    spelled_out,
)
from ngramprob.reading.file import File
from ngramprob.reading.formats.conllu import COLUMNS
from ngramprob.reading.grid import Grid, matching
from ngramprob.reading.passages import Annotation, Opening, Passage

_ID, _FORM, _MISC = 0, 1, 9
_LAYERS = {WORD: _FORM, "lemma": 2, "upos": 3, "xpos": 4, "feats": 5, "deprel": 7}
# A word's number; or a range, as for `du` = `de le`; or an empty node's number.
_NUMBER = re.compile(r"([0-9]{1,9})(?:-([0-9]{1,9})|(\.[0-9]+))?")
_NEW_DOCUMENT = r"#\s*newdoc\b"
_FIELD = re.compile(r"#\s*(?:newdoc\s+|meta::)([^=]*[^=\s])\s*=(.*)")
_JOINT = re.compile("^\ufeff", re.MULTILINE)  # where files were joined
_TEXT = r"^#\s*text\s*=\s*"


def treebank_passages(file: File) -> Iterator[Passage]:
    documents, first_line = _Documents(), 1
    for text in _whole_sentences(file.text()):
        grid = Grid(_JOINT.sub("", text) if "\ufeff" in text else text)
        rows = _Rows(file, grid, first_line)
        openings = documents.openings(rows)
        if len(rows.words):
            layers = {name: filled(grid.column(rows.words, at)) for name, at in _LAYERS.items()}
            written, offsets = _written(rows, layers[WORD])
            yield annotated_passage(file, written, Annotation(offsets, layers), openings)
        first_line += len(grid)


def _whole_sentences(pieces: Iterable[str]) -> Iterator[str]:
    """The same text, cut at blank lines."""
    held: list[str] = []
    for piece in pieces:
        before, blank, after = piece.rpartition("\n\n")
        if blank:
            yield "".join([*held, before, blank])
            held = []
        held.append(after)
    if rest := "".join(held):
        yield rest + "\n"


class _Rows:
    """What the lines of a grid are. Each array of lines has their indices, in order.

    `comments`, `new_documents`, `words` and `ranges` are such arrays. A range is a line such as
    `3-4 du`, and `range_sizes` has how many words each stands for.
    """

    def __init__(self, file: File, grid: Grid, first_line: int) -> None:
        self.grid, self.first_line = grid, first_line
        is_comment = grid.first_bytes == ord("#")
        self.comments = np.flatnonzero(is_comment)
        self.comment_texts = grid.lines(self.comments)
        self.new_documents = self.comments[matching(self.comment_texts, f"^{_NEW_DOCUMENT}")]

        full = np.flatnonzero(~is_comment & (grid.widths >= COLUMNS))
        ids, indices = strings.intern(grid.column(full, _ID))
        parsed = np.array([_numbers(id_) for id_ in ids.to_pylist()], np.int64).reshape(-1, 2)
        numbers, sizes = parsed[:, 0].take(indices), parsed[:, 1].take(indices)
        self.words, self.ranges = full[sizes == 1], full[sizes > 1]
        self.range_sizes = sizes[sizes > 1]

        is_other = ~is_comment
        is_other[full[sizes > 0]] = False
        others = np.flatnonzero(is_other)
        texts = grid.lines(others)
        is_blank = matching(texts, r"^[\s\pZ]*$")
        is_bad = ~is_blank & ~matching(texts, r"^\d+[-.]\d+\t")
        for line in (others[is_bad] + first_line).tolist():
            file.bad(line, f"expected a word's number and {COLUMNS - 1} more columns after tabs")

        # Joined files may lack the blank line between them.
        is_first = np.append(numbers[sizes == 1] == 1, True)
        is_first[self.words.searchsorted([0, *others[is_blank], *self.new_documents])] = True
        self.bounds = np.flatnonzero(is_first)
        """The index among the words at which each sentence starts, and their number."""


def _numbers(id_: str) -> tuple[int, int]:
    """The first word's number, and how many words the line stands for."""
    found = _NUMBER.fullmatch(id_)
    if not found or found[3] or (found[2] and int(found[2]) <= int(found[1])):
        return 0, 0
    return int(found[1]), int(found[2] or found[1]) - int(found[1]) + 1


class _Documents:
    """A document's fields are those that stand before its first word."""

    def __init__(self) -> None:
        self._waiting: Opening | None = Opening(0, {})

    def openings(self, rows: _Rows) -> dict[int, Opening]:
        found = {0: self._waiting} if self._waiting else {}
        wanted = np.flatnonzero(matching(rows.comment_texts, rf"^{_NEW_DOCUMENT}|^#\s*meta::"))
        lines, texts = rows.comments[wanted], strings.take(rows.comment_texts, wanted).to_pylist()
        next_words = rows.words.searchsorted(lines).tolist()
        for line, word, text in zip(lines.tolist(), next_words, texts, strict=True):
            if re.match(_NEW_DOCUMENT, text):
                found[word] = Opening(rows.first_line + line, {})
            if word in found and (field := _FIELD.match(text)):
                found[word].fields[field[1]] = field[2]
        self._waiting = found.pop(len(rows.words), None)
        return found


def _written(rows: _Rows, words: Strings) -> tuple[Array, Array]:
    """The sentences, each on a line; and the byte at which each word's written token starts.

    A word is a written token, unless a range is written for it. A range covers the words from
    `firsts` up to `stops`, within one sentence. `lines` comes to hold each token's line in the
    grid, `owners` each word's token, and `sentences` the bounds of the sentences in tokens.

        il 2-3:du de le pain   →   lines  0 1 4   owners  0 1 1 2
    """
    lines, is_written = rows.words.copy(), np.ones(len(words), bool)
    firsts = rows.words.searchsorted(rows.ranges)
    is_followed = firsts < len(words)
    firsts, sizes = firsts[is_followed], rows.range_sizes[is_followed]
    stops = np.minimum(firsts + sizes, rows.bounds[rows.bounds.searchsorted(firsts, "right")])
    for first, stop in zip(firsts.tolist(), stops.tolist(), strict=True):
        is_written[first + 1 : stop] = False
    lines[firsts] = rows.ranges[is_followed]
    lines, owners = lines[is_written], np.cumsum(is_written) - 1

    forms = filled(rows.grid.column(lines, _FORM)) if len(firsts) else words
    gaps = np.where(matching(rows.grid.column(lines, _MISC), "SpaceAfter=No"), NOTHING, SPACE)
    sentences = np.append(owners[rows.bounds[:-1]], len(lines))
    gaps[sentences[1:] - 1] = LINE_END
    text, bounds = spelled_out(forms, gaps)
    if other_texts := _other_texts(rows, strings.cut(text, bounds[sentences])):
        for sentence, given in other_texts.items():
            start, stop = sentences[sentence : sentence + 2].tolist()
            if (found := _gaps_in(given, forms[start:stop].to_pylist())) is not None:
                gaps[start : stop - 1] = found[:-1]
        text, bounds = spelled_out(forms, gaps)
    return text, bounds[owners]


def _other_texts(rows: _Rows, sentences: Strings) -> dict[int, str]:
    """Each `# text` that differs from its sentence, as where a tagger writes no `SpaceAfter`.

    They are keyed by the sentence. `owners` has the first sentence to start after each comment.
    """
    comments = np.flatnonzero(matching(rows.comment_texts, _TEXT))
    owners = rows.words[rows.bounds[:-1]].searchsorted(rows.comments[comments])
    comments, owners = comments[owners < len(sentences)], owners[owners < len(sentences)]
    given = strings.take(rows.comment_texts, comments)
    usual = strings.join("# text = ", pc.ascii_rtrim(strings.take(sentences, owners), "\n"))
    differing = np.flatnonzero(strings.to_numpy(pc.not_equal(given, usual)))
    texts = (text.partition("=")[2] for text in strings.take(given, differing).to_pylist())
    return dict(zip(owners[differing].tolist(), texts, strict=True))


def _gaps_in(text: str, forms: list[str]) -> list[int] | None:
    """What follows each form in a text; None unless the text consists of just these."""
    gaps, at, text = [], 0, " ".join(text.split())
    for form in forms:
        if not text.startswith(form, at):
            return None
        at += len(form)
        if text.startswith(" ", at):
            gaps.append(SPACE)
            at += 1
        else:
            gaps.append(NOTHING)
    return gaps if at == len(text) else None

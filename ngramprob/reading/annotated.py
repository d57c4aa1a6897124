"""A format's own tokens and their layers in; passages with the text as it was written out."""

from collections.abc import Iterable, Iterator, Sequence
from itertools import zip_longest

import numpy as np

from ngramprob.core import strings
from ngramprob.core.arrays import Array, bounds_of
from ngramprob.core.errors import require
from ngramprob.core.settings import WORD
from ngramprob.core.strings import Strings
from ngramprob.reading.file import File
from ngramprob.reading.keeping import field_values
from ngramprob.reading.limits import LONGEST_RUN, MOST_FIELDS
from ngramprob.reading.passages import NO_VALUE, Annotation, Opening, Passage, Sentence

NOTHING, SPACE, LINE_END = range(3)  # what is written after a token
_GAPS = ("", " ", "\n")
_BATCH_TOKENS = 1 << 15


def spelled_out(forms: Strings, gaps: Array) -> tuple[Array, Array]:
    """The bytes of some tokens with their gaps, and the bounds of each token in them."""
    ends = strings.take(strings.cut("".join(_GAPS).encode(), np.array([0, 0, 1, 2])), gaps)
    return strings.uncut(strings.join(forms, ends))


def annotated_passage(
    file: File, text: Array, annotation: Annotation, openings: dict[int, Opening]
) -> Passage:
    """`openings` has the documents that begin here, by their first tokens."""
    offsets, layers = annotation
    require(
        strings.lengths(layers[WORD]).max() <= LONGEST_RUN,
        f"{file.shown} has a token of more than 1 MB. If this is embedded data, remove it.",
    )
    unit = file.reading.unit
    require(
        unit in layers, f"{file.shown} has no layer {unit!r}. Its layers are: {', '.join(layers)}."
    )
    documents = openings.values()
    names = dict.fromkeys(name for document in documents for name in document.fields)
    require(len(names) <= MOST_FIELDS, f"{file.shown} has more than {MOST_FIELDS} fields.")
    return Passage(
        file.name,
        text.tobytes(),
        offsets[list(openings)].tolist(),
        [document.line for document in documents],
        fields={name: field_values([d.fields.get(name) for d in documents]) for name in names},
        has_tokens=True,
        annotation=Annotation(offsets, layers | {WORD: layers[unit]}),
    )


def passages_of(
    file: File, sentences: Iterable[Sentence], columns: Sequence[str]
) -> Iterator[Passage]:
    """For formats that do not say how tokens were spaced. A column named `_` is left out."""
    current, openings, rows, ends = None, dict[int, Opening](), list[list[str]](), list[int]()

    def passage() -> Passage:
        cells = zip_longest(*rows, fillvalue=NO_VALUE)
        found = {n: strings.from_list(c) for n, c in zip(columns, cells, strict=False)}
        require(WORD in found, f"{file.shown} has fewer columns than --columns names.")
        found.pop(NO_VALUE, None)
        gaps = np.full(len(rows), SPACE)
        gaps[np.array(ends) - 1] = LINE_END
        layers = {WORD: filled(found.pop(WORD))} | {n: filled(v) for n, v in found.items()}
        text, bounds = spelled_out(layers[WORD], gaps)
        return annotated_passage(file, text, Annotation(bounds[:-1], layers), openings)

    for document, tokens in sentences:
        if not tokens:
            continue
        if document is not current:
            openings[len(rows)] = current = document
        rows += tokens
        ends.append(len(rows))
        if len(rows) >= _BATCH_TOKENS:
            yield passage()
            openings, rows, ends = {}, [], []
    if rows:
        yield passage()


def filled(values: Strings) -> Strings:
    """With `_` for each empty one."""
    sizes = strings.lengths(values)
    if sizes.all():
        return values
    data = strings.uncut(values)[0]
    data = np.insert(data, bounds_of(sizes)[:-1][sizes == 0], ord(NO_VALUE))
    return strings.cut(data, bounds_of(np.maximum(sizes, 1)))


def unspaced(values: Strings) -> Strings:
    """A space within a token, as in `10 000`, becomes a no-break space."""
    return strings.transform(values, lambda text: text.replace(" ", "\xa0"))


def begins_line(text: Array, offsets: Array) -> Array:
    """Which tokens of an annotation are the first of their sentence.

    The text ends in a line end, which stands for one before byte 0. Of words that share an
    offset, only the first can be.
    """
    after_line_end = text.take(offsets - 1, mode="wrap") == ord("\n")
    is_first: Array = after_line_end & (np.diff(offsets, prepend=-1) > 0)
    return is_first


def token_lines(text: bytes, annotation: Annotation) -> str:
    """The sentences, each on a line with spaces between its tokens."""
    is_first = begins_line(np.frombuffer(text, np.uint8), annotation.offsets)
    gaps = np.where(np.append(is_first[1:], True), LINE_END, SPACE)
    return str(spelled_out(unspaced(annotation.layers[WORD]), gaps)[0].data, "utf-8")

"""Files or texts in; a Text of their own out, with its documents and the text as written."""

from collections.abc import Sequence

from ngramprob.building.run import counted_contents
from ngramprob.core.errors import InputError, require
from ngramprob.core.settings import Limits
from ngramprob.corpus.fields import near
from ngramprob.corpus.text import StoredText, Text
from ngramprob.corpus.vocabulary import Vocabulary
from ngramprob.reading.fields import folded
from ngramprob.reading.keeping import ALL
from ngramprob.reading.reader import Reader


def text_of(reader: Reader, fields: Sequence[str], limits: Limits) -> Text:
    """`fields` are those that the reader keeps, and some record must have a value of each."""
    if not reader.has_input:
        raise reader.no_tokens()
    # Requiring all fields that there are spares the user advice about `count --keep`.
    contents = counted_contents(reader, 1, limits=limits, required_fields=[ALL])
    assert contents.text
    known = [*contents.manifest.fields, "source", "label"]
    for name in fields:
        if folded(name) not in map(folded, known):
            seen = [other for other in reader.report.fields if folded(other) != folded(name)]
            require(
                reader.report.fields,
                "--with needs records that have fields, as in JSON Lines, tables and Parquet.",
            )
            hint = f" {near(name, seen)}" if seen else ""
            raise InputError(f"No record has a value in a field {name!r}.{hint}")
    vocabulary = Vocabulary(*contents.vocabulary)
    return StoredText(contents.name, contents.manifest, vocabulary, contents.text)

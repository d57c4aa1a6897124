"""A data frame is read as a file of records is."""

from datetime import date

import pyarrow as pa
import pyarrow.parquet as pq
import pytest

import ngramprob
from ngramprob import InputError, Reading
from tests.reading.files import fields_of, write
from tests.support import table_of

TABLE = pa.table(
    {
        "Body": pa.array(["One. Two", None, "Two"], pa.string_view()),
        "kind": pa.array(["a", None, "b"]).dictionary_encode(),
        "day": [date(2020, 1, 2), None, None],
        "user": [{"age": 3}, None, {"age": 4}],
    }
)


class Stream:
    """Has the interface and nothing else, and gives its rows once."""

    def __init__(self, table):
        self.__arrow_c_stream__ = table.to_reader(max_chunksize=2).__arrow_c_stream__


@pytest.mark.parametrize("kind", [pa.table, Stream])
def test_texts_labels_and_fields(kind):
    reading = Reading(text_field="body", label_field="kind")
    model = ngramprob.count(kind(TABLE), reading=reading, keep="day,user.age")
    assert table_of(model.top()) == {"Two": 2, "One": 1, ".": 1}
    assert model.labels() == ["a", "b"]
    assert fields_of(model) == {"day": ["2020-01-02", ""], "user.age": ["3", "4"]}
    assert model.report.notes() == ["Read a data frame (field body, labelled by kind)."]
    assert [row.line for row in model.kwic("Two")] == [1, 3]


@pytest.mark.parametrize(
    "options",
    [
        {},
        {"reading": Reading(text_field="body", label_field="knid")},
        {"reading": Reading(text_field="day")},
        {"reading": Reading(text_field="body"), "keep": "dya"},
    ],
)
def test_the_messages_are_those_of_a_file(options):
    pq.write_table(TABLE, "a.parquet")
    with pytest.raises(InputError) as of_file:
        ngramprob.count("a.parquet", **options)
    with pytest.raises(InputError) as of_frame:
        ngramprob.count(TABLE, **options)
    assert str(of_frame.value) == str(of_file.value).replace("a.parquet", "The data frame")


def test_a_frame_of_counts():
    frame = Stream(pa.table({"word": ["a", "b", None, "a"], "count": [3.0, 2.0, None, 1.0]}))
    model = ngramprob.count(frame, reading=Reading(input_format="counts"))
    assert table_of(model.top()) == {"a": 4, "b": 2}


def test_a_frame_is_no_list_of_texts_and_a_column_is_a_list():
    class Column(list):
        shape, __arrow_c_stream__ = (1,), TABLE.__arrow_c_stream__

    with pytest.raises(InputError, match="in place of the files"):
        ngramprob.count(texts=TABLE)
    assert table_of(ngramprob.count(texts=Column(["a"])).top()) == {"a": 1}
    assert table_of(ngramprob.count(Column([write("a.txt", "b")])).top()) == {"b": 1}

import json
import os
import unicodedata
from datetime import date, datetime

import numpy as np
import pyarrow as pa
import pyarrow.parquet as pq
import pytest

import ngramprob
from ngramprob import InputError
from tests.reading.files import fields_of, write, zipped
from tests.support import bytes_of, run

RECORDS = [
    {"text": "One.", "Year": 1900.0, "user": {"name": " A\u0301nn \n B", "age": 3}, "ok": True},
    {"text": "", "Year": 1},
    {"text": "Two.", "year": "1950", "user": None, "ok": 1},
]


def json_lines(name, records):
    return write(name, "".join(json.dumps(record) + "\n" for record in records))


def test_values_have_one_spelling_and_names_any_case():
    path = json_lines("a.jsonl", RECORDS)
    model = ngramprob.count(path, keep="YEAR,user.name")
    assert fields_of(model) == {"user.name": ["Ánn B", ""], "Year": ["1900", "1950"]}
    assert "Fields not kept: ok. To ask about them, count with --keep." in model.report.notes()
    assert fields_of(ngramprob.count(path, keep="*")) == fields_of(model) | {
        "ok": ["true", "1"],
        "user.age": ["3", ""],
    }
    assert fields_of(ngramprob.count(path)) == {}
    with pytest.raises(InputError, match=r"No record has a field 'yaer'.*year"):
        ngramprob.count(path, keep=["yaer"])


def test_tables_keep_their_columns():
    write("a.csv", "note,text,note,day\nx,One.,y,2020-01-02\n,Two.\n")
    assert fields_of(ngramprob.count("a.csv", keep="*")) == {
        "day": ["2020-01-02", ""],
        "note": ["x", ""],
        "note_2": ["y", ""],
    }
    assert "Fields not kept: note, note_2." in run("count", "a.csv", "--keep", "day").err
    os.makedirs("set/year=2020")
    moments = [datetime(2020, 1, 2), datetime(2020, 1, 2, 3, 4)]
    table = pa.table({"text": ["a", "b"], "at": moments, "day": [date(2020, 1, 2), None]})
    pq.write_table(table, "set/year=2020/0.parquet")
    assert fields_of(ngramprob.count("set", keep="at,day,year")) == {
        "at": ["2020-01-02", "2020-01-02T03:04:00"],
        "day": ["2020-01-02", ""],
        "year": ["2020", "2020"],
    }


def test_texts_in_memory_have_fields():
    model = ngramprob.count(texts=["a", "", "b"], fields={"year": np.array([1900, 1, 1950])})
    assert fields_of(model) == {"year": ["1900", "1950"]}
    assert model.select("year=..1920").prob("a").probability == 1
    for values, fault in [([1], "more texts than"), ([1, 2, 3], "more values"), ("ab", "a list")]:
        with pytest.raises(InputError, match=fault):
            ngramprob.count(texts=["a", "b"], fields={"year": values})


def test_metadata_names_files_in_any_usual_way():
    for name in ("a.txt", "é.txt", "x/c.txt", "y/c.txt", "z.txt"):
        write(f"s/{name}", name)
    write("s/zz.zip", zipped({"d.txt": "d"}))
    names = ["a", unicodedata.normalize("NFD", "é.txt"), r".\s\x\c.txt", "y/c", "d", "gone"]
    rows = "".join(f"{name};{number}.0\n" for number, name in enumerate(names))
    model = ngramprob.count("s", metadata=write("m.csv", f"\ufeffMy files\nfile;n\n{rows}"))
    assert fields_of(model) == {"n": ["0", "2", "3", "", "4", "1"]}
    assert model.report.remarks == [
        f"m.csv has no row for 1 file: {os.path.join('s', 'z.txt')}.",
        "Found no file for 1 row of m.csv: gone.",
    ]
    pq.write_table(pa.table({"file": names, "n": range(6)}), "m.parquet")
    later = ngramprob.count(from_model=ngramprob.count("s"), metadata="m.parquet")
    assert bytes_of(later) == bytes_of(model)


@pytest.mark.parametrize(
    "table",
    [
        '{"file": "b", "text": 1.0, "by": {"name": "X"}}\n\n{"by": null, "file": "a", "text": 2}',
        '[{"file": "b", "text": 1, "by": {"name": "X"}}, {"file": "a", "text": "2"}]',
        '{"files": [{"file": "b", "text": 1, "by": {"name": "X"}}, {"file": "a", "text": 2}]}',
        '{"b.txt": {"text": 1, "by": {"name": "X"}}, "a.txt": {"text": 2}}',
        '{"file": {"0": "b", "1": "a"}, "text": {"0": 1, "1": 2}, "by.name": {"0": "X"}}',
    ],
)
def test_metadata_may_be_json(table):
    write("s/a.txt", "a"), write("s/b.txt", "b")
    model = ngramprob.count("s", metadata=write("m.json", table))
    assert fields_of(model) == {"by.name": ["", "X"], "text": ["2", "1"]}


def test_metadata_among_the_files_is_not_counted():
    write("s/a.txt", "a")
    model = ngramprob.count("s", metadata=write("s/m.tsv", "file\ttext\na\tx y\n"))
    assert fields_of(model) == {"text": ["x y"]}


@pytest.mark.parametrize(
    ("table", "fault"),
    [
        ("file,n\nc,1\n", "line 2: c could be any of"),
        ("file,n\nx/c,1\nx/c,2\n", "lines 2 and 3: both name"),
        ("file,n\nx/c,1\ns/x/c.txt,2\n", "lines 2 and 3: both name"),
        ("n,file\n1,x/d\n", "names none of the files. Its last row has 1, x/d"),
        ("x/c,1\ny/c,2\n", "line 1: this is the row of x/c. Put a header"),
        ("file,n\nx/c,1\n,2\n", "line 3: this row names no file"),
        ("file\nx/c\n", "only one column"),
        ("", "needs a header"),
        ('{"file": "x/c", "n": 1}\n{"file": "x/c"}\n', "records 1 and 2: both name"),
        ('[{"file": "x/c", "n": 1}, 7]', "an object for each record"),
        ("<html><body><p>x/c</p></body></html>", "takes a table or JSON"),
    ],
)
def test_doubtful_metadata_is_refused(table, fault):
    write("s/x/c.txt", "a"), write("s/y/c.txt", "b")
    with pytest.raises(InputError, match=fault):
        ngramprob.count("s", metadata=write("table", table))


def test_shards_may_have_different_fields():
    paths = [
        json_lines("a.jsonl", [{"text": "a", "Year": 2, "z": "x"}]),
        write("b.txt", "b"),
        json_lines("c.jsonl", [{"text": "c", "year": 1, "b": "y"}]),
    ]
    joint = ngramprob.count(paths, keep="*")
    assert fields_of(joint) == {"b": ["", "", "y"], "Year": ["2", "", "1"], "z": ["x", "", ""]}
    shards = [ngramprob.count(path, keep="*") for path in paths]
    assert bytes_of(ngramprob.merge(shards, memory="1M")) == bytes_of(joint)


@pytest.mark.parametrize(
    ("table", "remarks"),
    [
        ("My corpus,,2024\n,,\nfile,by,n\na,X,1\nb,X,\n", []),
        ("Project:,Speeches\nfile,by,n\na,X,1\nb,X\n", []),
        ("Names,,Values\nfile,by,n\na,X,1\nb,X,\n", []),
        ("Name,X,Count\nfile,by,n\na,X,1\nb,X,\n", ["Took the header from m.csv, line 2."]),
        ("Title,,,\n,file,by,n\n,a,X,1\n,b,X,\n", ["Took the files' names from column 2"]),
        ("by,n,file\nX,1,a\nX,,b\n", ["Took the files' names from column 3"]),
        ("file,by,n,\na,X,1,ok\nb,X,,ok\n", ["Left out column 4"]),
        ("file,by,n,\ngone,X,7,lost\na,X,1,\nb,X,,\n", ["Found no file for 1 row"]),
    ],
)
def test_the_files_names_show_how_a_sheet_is_laid_out(table, remarks):
    write("s/a.txt", "a"), write("s/b.txt", "b")
    model = ngramprob.count("s", metadata=write("m.csv", table))
    assert fields_of(model) == {"by": ["X", "X"], "n": ["1", ""]}
    assert [remark.split(" of m.csv")[0] for remark in model.report.remarks] == remarks


def test_merged_cells_and_wrapped_headers_of_a_workbook():
    write("s/a.txt", "a"), write("s/b.txt", "b")
    with pytest.importorskip("xlsxwriter").Workbook("m.xlsx") as workbook:
        sheet = workbook.add_worksheet()
        sheet.merge_range("B2:C2", "Title")
        sheet.write_column("B4", ["file", "a", "b"])
        sheet.write("C4", "Re\u0301gion of\nbirth")
        sheet.merge_range("C5:C6", "North")
    model = ngramprob.count("s", metadata="m.xlsx")
    assert fields_of(model) == {"Région of birth": ["North", "North"]}


@pytest.mark.parametrize("value", ["31.03.2024", "3/31/24", "31-Mar-24", "2024/03/31", "1.200,5"])
def test_local_dates_and_numbers_are_said_to_be_text(value):
    table = write("m.csv", f"file;at;iso;n\na;{value};2024-03-31;1.5\n")
    (remark,) = ngramprob.count(write("a.txt", "a"), metadata=table).report.remarks
    assert f"sort as text: at ({value})." in remark


def test_files_are_selected_by_their_names_as_typed():
    write(unicodedata.normalize("NFD", "s/Été.txt"), "a"), write("s/two  spaces.txt", "b")
    write("s/desktop.ini", "[.ShellClassInfo]")
    model = ngramprob.count("s")
    assert model.document_count == 2
    assert model.select("source=*Été*").prob("a").probability == 1
    assert model.select("label=two  spaces").prob("b").probability == 1
    with pytest.raises(InputError, match="For either, write label=Été,two spaces"):
        model.select(["label=Été", "label=two spaces"])

"""`score --with` carries the fields of records through."""

import json

import pyarrow as pa
import pyarrow.parquet as pq
import pytest

import ngramprob
from tests.support import SAM, records, run

HYPOTHESES = [
    {"id": "007", "tokens": 3, "text": "I am Sam"},
    {"id": "007", "tokens": 0, "text": ""},
    {"id": "u 2", "tokens": 2, "text": "Sam am"},
]


@pytest.fixture
def model(tmp_path):
    (tmp_path / "n.jsonl").write_text("".join(json.dumps(h) + "\n" for h in HYPOTHESES), "utf-8")
    lines = [HYPOTHESES[0], *(map(str, h.values()) for h in HYPOTHESES)]
    (tmp_path / "n.csv").write_text("".join(",".join(line) + "\n" for line in lines), "utf-8")
    pq.write_table(pa.Table.from_pylist(HYPOTHESES), tmp_path / "n.parquet")
    return ngramprob.count(texts=SAM, output=tmp_path / "model.ngp")


@pytest.mark.parametrize(("name", "kind"), [("n.jsonl", int), ("n.csv", str), ("n.parquet", int)])
def test_fields_come_after_the_scores(tmp_path, model, name, kind):
    rows = records("score", name, "--with", "id,tokens", cwd=tmp_path)
    assert [list(row.items())[-2:] for row in rows] == [
        [("id", h["id"]), ("document_tokens", kind(h["tokens"]))] for h in HYPOTHESES
    ]
    expected = model.score([h["text"] for h in HYPOTHESES]).column("log10_probability")
    assert [row["log10_probability"] for row in rows] == expected


def test_blank_lines_and_missing_fields_keep_their_rows(tmp_path, model):
    path = tmp_path / "gaps.jsonl"
    path.write_text('{"text": "I"}\n\n{"text": "am", "meta": {"id": 4}}\n', "utf-8")
    batches = model.records(path, "meta.id")
    rows = [row for texts, fields in batches for row in model.score(texts, fields=fields)]
    assert [(row.text, row.fields["meta.id"]) for row in rows] == [
        ("I", None),
        ("", None),
        ("am", 4),
    ]


@pytest.mark.parametrize(
    ("arguments", "reason"),
    [
        (["-", "--with", "id"], "needs records"),
        (["-", "--input-format", "html", "--with", "id"], "needs records"),
        (["--text", "I am", "--with", "id"], "needs records"),
        (["n.parquet", "--with", "di"], "they have: id, tokens"),
    ],
)
def test_fields_that_are_not_there_are_refused(tmp_path, model, arguments, reason):
    assert reason in run("score", *arguments, stdin="I am Sam\n", cwd=tmp_path, code=2).err


@pytest.mark.parametrize("name", ["n.jsonl", "n.csv", "n.parquet"])
def test_no_row_comes_before_a_missing_field_is_told(tmp_path, model, name):
    result = run("score", name, "--with", "id,rnak", cwd=tmp_path, code=2)
    assert "has a field 'rnak'" in result.err and not result.out


@pytest.mark.parametrize("name", ["n.csv", "n.parquet"])
def test_a_header_tells_it_however_long_the_table(tmp_path, model, name, monkeypatch):
    monkeypatch.setattr("ngramprob.reading.lines._BATCH_LINES", 1)
    with pytest.raises(ngramprob.InputError, match="has a field 'rnak'"):
        next(model.records(tmp_path / name, "rnak"))

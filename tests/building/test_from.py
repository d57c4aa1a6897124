import os
import shutil

import pytest

import ngramprob
from ngramprob import InputError, Reading
from tests.reading.files import FRENCH, write
from tests.support import ALICE, EXAMPLES, ROOT, bytes_of, run

RECORDS = "text,year,kind\nOne. Two,1900,a\n,1901,b\nDr. No's well-,1950,a\nFour,1901,b\n"


@pytest.fixture
def paths():
    prose = ALICE.read_text(encoding="utf-8")[:5000]
    return [write("s/a.txt", prose), write("s/b.conllu", FRENCH), write("s/c.csv", RECORDS)]


@pytest.mark.parametrize(
    ("before", "after"),
    [
        ({}, {}),
        ({"lower": True, "order": 2}, {"order": 4}),
        ({}, {"lower": True}),
        ({}, {"tokenizer": "chars"}),
        ({"tokenizer": "whitespace"}, {"tokenizer": "nltk"}),
        ({"sentences": "none"}, {"sentences": "prose", "abbreviations": ["one"]}),
    ],
)
def test_the_result_is_that_of_a_fresh_count(paths, before, after, monkeypatch):
    monkeypatch.setattr("ngramprob.building.stored.PIECE_SIZE", 5)
    options = {"keep": "year", "reading": Reading(label_field="kind")}
    added = write("s/d.csv", RECORDS)
    model = ngramprob.count(paths, **before, **options)
    fresh = ngramprob.count([*paths, added], **before | after, **options)
    again = ngramprob.count(added, from_model=model, memory="1M", **after)
    assert bytes_of(again) == bytes_of(fresh)


def test_a_model_replaces_itself_with_more_files(paths):
    run("count", paths[0], "--lower", "-n", 2)
    run("count", "--from", "model.ngp", paths[2], "--no-lower")
    run("count", "--from", "model.ngp")
    fresh = ngramprob.count(paths[::2], order=2)
    assert bytes_of(ngramprob.load()) == bytes_of(fresh)
    assert "already holds" in run("count", "--from", "model.ngp", paths[0], code=2).err
    assert bytes_of(ngramprob.load()) == bytes_of(fresh)
    assert sorted(os.listdir()) == ["model.ngp", "s"]


@pytest.mark.parametrize("changes", [{}, {"lower": True}])
@pytest.mark.parametrize("chosen", ["a", "b", "c", "ac", "bc"])
def test_a_part_is_a_count_of_its_files(paths, chosen, changes):
    whole = ngramprob.count(paths, keep="*")
    part = ngramprob.count(from_model=whole, where=f"label={','.join(chosen)}", **changes)
    fresh = ngramprob.count([path for path in paths if path.stem in chosen], keep="*", **changes)
    assert bytes_of(part) == bytes_of(fresh)


def test_a_part_keeps_its_labels_and_lines():
    write("pos/a.csv", RECORDS), write("neg/b.txt", "Other.")
    whole = ngramprob.count(["pos", "neg"], keep="year", tokenizer="whitespace")
    whole.select("year=1900,1901").save("part.ngp")
    part = ngramprob.load("part.ngp")
    assert part.labels() == ["pos"] and part.info().tokens == 3
    assert [(row.match, row.line) for row in part.kwic("Four")] == [("Four", 5)]


def test_a_file_from_another_folder_changes_no_label():
    model = ngramprob.count([write("s/a.txt", "a"), write("s/b.txt", "b")])
    for added in (write("t/c.txt", "c"), write("c.txt", "c")):
        more = ngramprob.count(added, from_model=model)
        assert more.labels() == ["a", "b", "c"] and "--label-by folder" in more.report.remarks[0]
    assert ngramprob.count(write("u/d.txt", "d"), from_model=more).labels() == [*"abcd"]
    by_folder = ngramprob.count("t", from_model=model, label_by="folder")
    assert by_folder.labels() == ["s", "t"]
    assert ngramprob.count("u", from_model=ngramprob.count(["s", "t"])).labels() == [*"stu"]


def test_nothing_is_lost_or_made_up(paths):
    model = ngramprob.count(paths, output="big.ngp")
    for options, fault in [
        ({"where": "label=a", "output": "big.ngp"}, "would lose"),
        ({"tokenizer": "chars", "output": "big.ngp"}, "would lose"),
        ({"keep_boilerplate": True}, "Count the files again"),
        ({"from_model": ngramprob.count(paths, lower=True), "lower": False}, "lower case only"),
        ({"from_model": ngramprob.count(paths, tokenizer="chars"), "tokenizer": "nltk"}, "tokens"),
        ({"from_model": model.select(unit="upos")}, "Count the words"),
        ({"from_model": None, "where": "label=a"}, "--from"),
    ]:
        with pytest.raises(InputError, match=fault):
            ngramprob.count(**{"from_model": "big.ngp"} | options)


def test_older_rules_are_counted_anew():
    shutil.copy(ROOT / "tests/data/version-1.ngp", "old.ngp")
    old, new = ngramprob.load("old.ngp"), write("new.txt", "L'école.")
    again = ngramprob.count(from_model=old, output="old.ngp")
    assert "Counted the text of old.ngp anew" in again.report.remarks[0]
    assert again._held().manifest.text_rules == 2
    manifest = old._held().manifest
    reading = Reading(text_field=manifest.text_field, label_field=manifest.label_field)
    sources = [EXAMPLES / "sam.txt", EXAMPLES / "diagnosis.csv"]
    fresh = ngramprob.count(sources, reading=reading, order=old.order)
    assert list(again.top(2)) == list(fresh.top(2))
    shard = ngramprob.count(new, order=old.order)
    assert bytes_of(ngramprob.merge([old, shard])) == bytes_of(ngramprob.merge([again, shard]))


@pytest.mark.posix
def test_private_text_and_metadata_stay_private():
    write("a.txt", "a"), write("m.csv", "file,n\na,1\n").chmod(0o600)
    ngramprob.count("a.txt", metadata="m.csv", output="a.ngp")
    ngramprob.count(write("b.txt", "b"), from_model="a.ngp", output="b.ngp")
    assert os.stat("b.ngp").st_mode & 0o777 == 0o600

import bz2
import gzip
import json
import lzma
import os
import shlex
import subprocess
import threading
import unicodedata
from pathlib import Path

import pyarrow as pa
import pyarrow.parquet as pq
import pytest
from hypothesis import given, settings, strategies as st
from xopen import xopen

import ngramprob
from ngramprob import InputError, Reading
from ngramprob.reading.gutenberg import strip_boilerplate
from tests.reading.files import write
from tests.support import ALICE, COMMAND, sentences_of

CLEAN = 'Café "René" isn\'t\nopen. Mr. Li said so!\n\nA heading\n\n« Oui ! » dit-il.\n'
VARIATIONS = {
    "crlf": lambda text: text.replace("\n", "\r\n"),
    "cr": lambda text: text.replace("\n", "\r"),
    "trailing spaces": lambda text: text.replace("\n", " \t\n"),
    "no final newline": lambda text: text.rstrip("\n"),
    "nfd": lambda text: unicodedata.normalize("NFD", text),
    "no-break spaces": lambda text: text.replace(" ", "\xa0"),
    "curly": lambda text: text.replace("'", "’").replace('"R', "“R").replace('"', "”"),
}


@given(
    st.lists(st.sampled_from(list(VARIATIONS)), unique=True),
    st.sampled_from(["utf-8", "utf-8-sig", "utf-16"]),
    st.sampled_from([bytes, gzip.compress, bz2.compress, lzma.compress]),
    st.sampled_from(["nltk", "words", "chars"]),
)
def test_the_way_a_file_was_saved_changes_nothing(names, encoding, compress, tokenizer):
    text = CLEAN
    for name in sorted(names, key=lambda name: name.startswith("cr")):
        text = VARIATIONS[name](text) if "\r" not in text else text
    path = write("saved", compress(text.encode(encoding)))
    assert sentences_of(paths=path, tokenizer=tokenizer) == sentences_of(CLEAN, tokenizer=tokenizer)


def test_zstd():
    with xopen("a.txt.zst", "wt", threads=0) as file:
        file.write(CLEAN)
    assert sentences_of(paths="a.txt.zst") == sentences_of(CLEAN)


starts = [
    b"",
    b"\x1f\x8b",
    b"BZh",
    b"\xff\xfe",
    b'{"text":',
    b"text,a\n",
    b"PAR1\x15",
    b"*** START OF THE PROJECT GUTENBERG",
]


@settings(max_examples=200)
@given(
    st.sampled_from(starts),
    st.binary(max_size=60) | st.text(max_size=60).map(str.encode),
    st.sampled_from(["", ".csv", ".jsonl", ".gz"]),
)
def test_any_bytes_give_a_model_or_our_own_error(start, rest, suffix):
    try:
        model = ngramprob.count(write(f"any{suffix}", start + rest))
    except InputError as error:
        assert "any" in str(error)
    else:
        assert sum(model.top().column("count")) == model.info().tokens


def test_undecodable_bytes_name_the_line_and_the_flag():
    path = write("old.txt", ("fine\r\n" * 300_000 + "café\n").encode("cp1252"))
    with pytest.raises(InputError, match=r"old.txt, line 300001: .*--encoding"):
        ngramprob.count(path)
    assert ngramprob.count(path, reading=Reading("latin-1")).prob("café").count == 1


@pytest.mark.posix
def test_folders_are_read_in_order_and_label_their_files():
    for name in ("c/pos/2.txt", "c/pos/1.txt.gz", "c/neg/3.txt"):
        write(name, gzip.compress(b"one") if name.endswith("gz") else "one")
    write("c/.hidden", "two"), write("c/picture.png", b"\x89PNG\r\n"), write("c/blob", b"\0\xff")
    ngramprob.count(texts="two", output="c/m.ngp")
    os.symlink("..", "c/pos/loop")
    model = ngramprob.count(["c", "./c/neg/3.txt"])
    found = [(row.source, row.label) for row in model.documents()]
    assert found == [("c/neg/3.txt", "neg"), ("c/pos/1.txt.gz", "pos"), ("c/pos/2.txt", "pos")]
    assert len(model.report.skipped_files) == 5
    assert ngramprob.count("c", label_by="file").documents().column("label") == ["3", "1", "2"]


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        (b"%PDF-1.7 ...", "PDF"),
        (b"PK\x03\x04...", "Word"),
        (b"\xff\xd8\xff\xe0", "image"),
        (b"\n\\data\\\nngram 1=3\n", "ARPA"),
        ("a b".encode("utf-16-le"), "utf-16-le"),
        (b" \n\n", "no tokens"),
        (gzip.compress(b"a b c" * 99, mtime=0)[:-9], "Cannot read"),
        (b"id,review\n1,good\n2,bad\n", "its fields are: id, review"),
    ],
)
def test_what_is_not_a_text_is_refused_by_name(content, cause):
    with pytest.raises(InputError, match=cause):
        ngramprob.count(write("input", content))


TABLES = {
    "a.csv": 'id,text,kind\n1,"One, two\nthree",x\n2,Four,y\n',
    "title.csv": '\ufeffMy text export;;\n\nID;Text ;Kind\r\n1;"One, two\r\nthree";x\r\n;;\r\n\r\n2;Four;y\r\n3;;\r\n',
    "a.tsv": 'kind\ttext\nx\t"One, two\nthree"\ny\tFour',
    "a.jsonl": '{"text": "One, two\\nthree", "kind": "x"}\n\n{"TEXT": "Four", "Kind": "y"}\n{"text": null}\n',
}


@pytest.mark.parametrize("name", [*TABLES, "a.parquet"])
@pytest.mark.parametrize("keep_suffix", [True, False])
def test_records_are_documents(name, keep_suffix):
    path = name if keep_suffix else "piped"
    if name in TABLES:
        write(path, TABLES[name])
    else:
        pq.write_table(
            pa.table({"Text": ["One, two\nthree", None, "Four"], "kind": ["x", None, "y"]}), path
        )
    assert sentences_of(paths=path, sentences="prose") == ["One , two three", "Four"]
    model = ngramprob.count(path, reading=Reading(label_field="kind"))
    assert model.documents().column("label") == ["x", "y"]


def test_tsv_without_quoting_and_a_single_column():
    assert sentences_of(paths=write("a.tsv", 'n\ttext\n1\t"No," he\n2\t"Open\n3\tok\n')) == [
        "“ No , ” he",
        "“ Open",
        "ok",
    ]
    assert sentences_of(paths=write("a.csv", 'text\na, b\n"c; d"\n')) == ["a , b", "c ; d"]


@pytest.mark.parametrize(
    ("name", "content"),
    [
        ("a.jsonl", '{"text": "a"}\n\n{"text": "x\n{"text": "b"}\n'),
        ("a.jsonl", '{"text": "a"}\n\n{"text": 5}\n{"text": "b"}\n'),
        ("a.jsonl", '{"text": "a"}\n\n{"body": "x"}\n{"text": "b"}\n'),
        ("a.csv", "n,text\n1,a\n2,x,y\n3,b\n"),
        ("a.csv", 'n,text\n1,a\n2,"x\n3,b\n'),
    ],
)
def test_a_bad_record_is_reported_or_skipped(name, content):
    with pytest.raises(InputError, match=f"{name}, line 3: .*--skip-bad"):
        ngramprob.count(write(name, content))
    model = ngramprob.count(name, reading=Reading(skip_bad=True))
    assert (model.top().column("ngram"), model.report.bad_records) == (["a", "b"], 1)


def test_a_missing_field_lists_the_others():
    path = write("a.jsonl", json.dumps({"id": 1, "body": "a"}))
    with pytest.raises(InputError, match="its fields are: id, body"):
        ngramprob.count(path)
    assert sentences_of(paths=path, reading=Reading(text_field="BODY")) == ["a"]
    assert "body" in sentences_of(paths=path, reading=Reading(input_format="text"))[0]


def book(body, start="*** START OF THIS PROJECT GUTENBERG EBOOK A\nWRAPPED TITLE ***"):
    licence = (
        "Terms of Project Gutenberg-tm.\n\nMore terms.\n\n" * 300
        + "Write to hear about new eBooks.\n"
    )
    return (
        f"The Project Gutenberg EBook of A\n\nHeader words.\n{start}\n{body}\n"
        f"End of the Project Gutenberg EBook of A, by\nSomeone\n\n"
        f"***END OF THE PROJECT GUTENBERG EBOOK A***\n{licence}"
    )


@pytest.mark.parametrize(
    "start",
    ["***START OF THE PROJECT GUTENBERG EBOOK A***", "*END*THE SMALL PRINT! FOR ETEXTS*END*"],
)
def test_boilerplate_goes_and_every_book_survives(start):
    long = ALICE.read_text() * 9
    text = (
        "Before.\n\n"
        + book("One.", start)
        + book(long)
        + "\nBetween.\n\n"
        + book("Two.")
        + "\nAfter."
    )
    assert sentences_of(text) == [
        "Before .",
        "One .",
        *sentences_of(long),
        "Between .",
        "Two .",
        "After .",
    ]


@pytest.mark.parametrize("size", [65_537, 300_001, 1 << 20])
def test_boilerplate_goes_from_any_pieces_and_cuts_no_character(size):
    bodies = ["好🙂 é\n" * lines for lines in (1, 20_000, 48_000, 90_000, 3, 100_000)]
    data = "\n".join(map(book, bodies)).encode()
    pieces = (data[start : start + size] for start in range(0, len(data), size))
    kept = b"".join(strip_boilerplate(pieces, lambda _: None)).decode()
    assert kept.split() == "".join(bodies).split()
    assert kept.count("\n") == data.count(b"\n")


def test_a_marker_counts_where_it_follows_a_licence_with_no_line_end():
    assert sentences_of(book("One.").rstrip() + book("Two.").partition("words.\n")[2]) == [
        "One .",
        "Two .",
    ]


def test_boilerplate_is_reported_and_can_be_kept():
    model = ngramprob.count(texts=book("One."))
    assert model.report.boilerplate_lines > 1200
    assert model.kwic("One")[0].line == 6
    assert ngramprob.count(texts=book("One."), keep_boilerplate=True).prob("Gutenberg").count == 2
    assert len(sentences_of("The Project Gutenberg EBook of A.\n\n* * *\n\nNo marker.")) == 3


def test_unquoted_tsv_of_dialogue_keeps_its_rows_and_quotes():
    path = write("a.tsv", 'id\ttext\n1\t"Good bye.\n2\tSo.\n3\tThe end."\n4\t"Yes."\n')
    assert sentences_of(paths=path) == ["“ Good bye .", "So .", "The end . ”", "“ Yes . ”"]


def test_what_is_and_is_not_a_header():
    joined = "Text, audio and video\nid,text\n1,a\n\ufeffid,text\n2,b\n"
    assert sentences_of(paths=write("a.csv", joined)) == ["a", "b"]
    for name, content in [
        ("a.csv", "id,type,body\n1,image,A photo.\n2,text,Hello.\n3,text,Bye.\n"),
        ("a.txt", "id\ttype\tbody\n1\timage\tA photo.\n"),
    ]:
        with pytest.raises(InputError, match="its fields are: id, type, body"):
            ngramprob.count(write(name, content))
    assert sentences_of(paths=write("a.txt", "a\tb\nc\td\n")) == ["a b", "c d"]


def test_utf_32_and_an_encoding_that_garbles():
    path = write("a.txt", CLEAN.encode("utf-32"))
    with pytest.raises(InputError, match="--encoding utf-32"):
        ngramprob.count(path)
    assert sentences_of(paths=path, reading=Reading("utf-32")) == sentences_of(CLEAN)
    report = ngramprob.count(write("b.txt", CLEAN), reading=Reading("cp1252")).report
    assert "garbled b.txt" in report.notes()[0]


def test_a_short_story_beside_a_book_with_bare_markers_survives():
    story = ALICE.read_text()[:1500] + "\n"
    marked = "*** START OF THE PROJECT GUTENBERG EBOOK A ***\nOne.\n*** END OF THE PROJECT GUTENBERG EBOOK A ***\n"
    assert ngramprob.count(texts=story + marked + story).prob("Rabbit-Hole").count == 2


def test_skip_bad_passes_over_bad_bytes_and_endless_runs():
    path = write("a.jsonl", b'{"text": "a"}\n{"text": "b\xff"}\n{"text": "%s"}\n' % (b"c" * 2**21))
    model = ngramprob.count(path, reading=Reading(skip_bad=True))
    assert (model.top().column("ngram"), model.report.bad_records) == (["a"], 2)
    assert b"".join(model.filter(path, reading=Reading(skip_bad=True))) == b'{"text": "a"}\n'


@pytest.mark.parametrize(
    "content",
    [
        "Read the\ttext\nand then\nstop.\nNow.\n",
        "Dear all, text\nme now, or else\nnever.\n",
    ],
)
def test_the_word_text_does_not_make_a_table(content):
    assert sentences_of(paths=write("a.txt", content)) == sentences_of(content)


def test_a_header_with_spaces_after_its_commas():
    assert sentences_of(paths=write("piped", "id, text\n1, a b\n2, c\n")) == ["a b", "c"]


def test_a_broken_first_record_and_a_stray_nul_can_be_passed():
    Path("cut").write_text('xt": "lost"}\n{"text": "a\0b"}\n{"text": "c"}\n')
    assert sentences_of(paths="cut", reading=Reading(skip_bad=True)) == ["ab", "c"]
    with pytest.raises(InputError, match="line 1: this is not one JSON object"):
        sentences_of(paths="cut", reading=Reading(input_format="jsonl"))


def test_a_reader_of_lines_that_is_dropped_stops_reading(monkeypatch):
    monkeypatch.setattr("ngramprob.reading.lines._BATCH_SIZE", 10)
    Path("long.txt").write_text("a b c\n" * 1_000_000)
    before, batches = set(threading.enumerate()), ngramprob.read_lines("long.txt")
    next(batches)
    (reader,) = set(threading.enumerate()) - before
    batches.close()
    reader.join(10)
    assert not reader.is_alive()


@pytest.mark.posix
def test_small_archives_of_long_texts_are_opened_one_at_a_time():
    for number in range(60):
        Path(f"{number}.gz").write_bytes(gzip.compress(b"a b c\n" * 200_000))
    command = f"ulimit -n 40; {shlex.join(COMMAND)} tokenize --tokenizer whitespace . | wc -l"
    assert int(subprocess.check_output(command, shell=True)) == 60 * 200_000

import bz2
import gzip
import lzma
import os
import unicodedata
from pathlib import Path

import pytest

import ngramprob
from ngramprob import Reading
from tests.reading.files import CASES, DOCUMENTS, read, refusal, tarred, write, zipped
from tests.support import ALICE, run, sentences_of


def labels_of(*paths, **options):
    return ngramprob.count(paths, **options).documents().column("label")


@pytest.mark.parametrize("pack", [zipped, tarred, lambda files: gzip.compress(tarred(files))])
def test_an_archive_is_a_folder(pack):
    files = {"neg/b.csv": b"text\nb\n", "../pos/é.gz": gzip.compress(b"a"), "__MACOSX/x": b"c"}
    model = ngramprob.count(write("c", pack(files)))
    found = sorted((row.source, row.label) for row in model.documents())
    assert found == [("c/neg/b.csv", "neg"), ("c/pos/é.gz", "pos")]
    assert (model.report.skipped_files, os.listdir()) == (["c/__MACOSX/x"], ["c"])


def test_archives_that_are_too_deep_too_swollen_or_cut_short():
    archive = b"a"
    for depth in range(1, 5):
        archive = zipped({"inner": archive})
        if depth == 3:
            assert read(write("a.zip", archive)) == "a"
    assert "nested more than 3 deep" in refusal(write("a.zip", archive))
    assert "250 times its size" in refusal(write("a.zip", zipped({"a": b"a " * 20_000_000})))
    two = tarred({"a": b"a", "b": b"b"})
    assert "cut short" in refusal(write("a.tar", two[:1024]))
    assert "damaged" in refusal(write("a.tar", two[:1030] + b"??" + two[1032:]))
    assert read(write("a.tar", two + two)) == "a / b / a / b"


@pytest.mark.parametrize("compress", [gzip.compress, bz2.compress, lzma.compress])
def test_every_compressed_stream_is_read_or_refused(compress):
    first, second = compress(b"a\n"), compress(b"b\n")
    assert read(write("a.txt", first + second)) == "a / b"
    for damaged in (second[:-6], b"?" + second[1:], second[:12] + b"????" + second[16:]):
        assert "Cannot read a.txt" in refusal(write("a.txt", first + damaged))


def test_plain_text_under_the_name_of_a_compressed_file():
    assert read(write("a.gz", "plain")) == "plain"


def test_latin_1_is_read_as_browsers_read_it(sam):
    path = write("a.txt", written := b"\x93Sam\x94 \x97 I \x81\n")
    assert read(path, encoding="latin-1").startswith("“ Sam ” — I")
    assert b"".join(sam.filter(path, reading=Reading("latin-1"))) == written


def test_a_folder_of_mixed_encodings_lists_its_other_files():
    write("c/a.txt", b"caf\xe9"), write("c/b.txt", "café"), write("c/d.txt", b"th\xe9")
    message = refusal("c").replace("\\", "/").replace("'", "")
    assert "Not UTF-8 (2 files): c/a.txt c/d.txt" in message and "ngramprob merge" in message


def test_every_command_tells_of_formats_and_skipped_files():
    write("c/a.txt", "I am"), write("c/b.html", "<p>I am"), write("c/d.png", b"\x89PNG")
    write("c/e.docx", (DOCUMENTS / "tea.docx").read_bytes())
    for command in (["count"], ["tokenize"], ["score"], ["perplexity"], ["keyness", "--reference"]):
        notes = run(*command, "c").err
        assert "1 file as plain text, 1 file as HTML, 1 file as Word" in notes and "d.png" in notes
    done = run("filter", "c")
    assert done.out == "I am" and "b.html: HTML" in done.err and "d.png" in done.err
    assert "is HTML" in run("filter", "c/b.html", code=2).err


def test_a_named_format_leaves_documents_out():
    write("c/a.txt", "a"), write("c/e.docx", (DOCUMENTS / "tea.docx").read_bytes())
    assert read("c", input_format="text") == "a"


def test_score_takes_records_and_a_formats_own_tokens(sam):
    assert list(sam.lines(CASES / "tables/array.json")) == [["The tea is hot.", "The tea is cold."]]
    (lines,) = sam.lines(write("a.txt", "I_PRP can't_MD go_VB"))
    assert sam.score(lines)[0].tokens == sam.perplexity("a.txt").tokens


def test_batches_are_bounded_in_lines():
    sizes = list(map(len, ngramprob.read_lines(write("a.txt", "a\n" * 1_000_000))))
    assert sum(sizes) == 1_000_000 and max(sizes) < 200_000


@pytest.mark.posix
def test_loops_and_very_deep_folders_are_skipped_with_a_note():
    write("c/a.txt", "a"), write("c/" + "d/" * 120 + "b.txt", "b")
    os.symlink("self", "c/self"), os.symlink(".", "c/back")
    model = ngramprob.count("c")
    notes = " ".join(model.report.notes())
    assert model.info().tokens == 1
    assert "c/self" in notes and "c/back" in notes and "100 folders deep" in notes


def test_files_that_are_all_numbered_0_are_no_duplicates(monkeypatch):
    write("c/a.txt", "a"), write("c/b.txt", "b")

    def stat(*args, real=os.stat, **options):
        status = real(*args, **options)
        return os.stat_result((status.st_mode, 0, *status[2:]))

    with monkeypatch.context() as patch:
        patch.setattr(os, "stat", stat)
        assert read(["c", "c/a.txt"]) == "a / b"


def test_labels_do_not_depend_on_spelling(monkeypatch):
    write("pos/a.txt", "a"), write("pos/b.txt", "a"), write("neg/c.txt", "b")
    assert labels_of("pos/a.txt", Path("pos/b.txt").resolve()) == ["a", "b"]
    monkeypatch.chdir("pos")
    assert (
        labels_of(".", "../neg") == labels_of("a.txt", "b.txt", "../neg/") == ["pos", "pos", "neg"]
    )
    write(decomposed := unicodedata.normalize("NFD", "é.txt"), "a")
    assert labels_of(decomposed) == ["é"]
    write("n.jsonl", '{"text":"a","n":1}\n{"text":"a","n":1.0}\n{"text":"a","n":"1.0"}\n')
    assert labels_of("n.jsonl", reading=Reading(label_field="n")) == ["1"] * 3


def test_suffixes_that_are_labels():
    write("reviews.pos", "good"), write("reviews.neg", "bad"), write("other.txt", "good")
    assert "Labels: reviews.neg, reviews.pos." in run("count", "reviews.pos", "reviews.neg").err
    classifier = ngramprob.load().classifier()
    assert classifier.test("reviews.pos").accuracy == 1
    assert classifier.test(["reviews.pos", "other.txt"]).accuracy == 0.5
    assert "lacks the label other" in classifier.report.notes()[0]


def test_a_record_with_no_label_is_reported():
    path, reading = CASES / "tables/missing-label.jsonl", Reading(label_field="label")
    assert (
        "Found 1 record with no label." in ngramprob.count(path, reading=reading).report.notes()[1]
    )
    assert "no field 'kind'" in refusal(path, label_field="kind")


@pytest.mark.parametrize("size", [500, 50_000])
def test_a_text_survives_a_quoted_marker_and_small_print_at_its_end(size):
    title, work = (
        "The Project Gutenberg Etext of Alice\n\n",
        ALICE.read_text("utf-8")[:size] + "\n\n",
    )
    quoting = title + work + "It says *** START OF THE PROJECT GUTENBERG EBOOK A *** there.\n"
    assert sentences_of(quoting) == sentences_of(quoting, keep_boilerplate=True)
    small_print = "***START**THE SMALL PRINT!**FOR ETEXTS**START***\nLegal.\n*END*THE SMALL PRINT! FOR ETEXTS*END*\n"
    assert sentences_of(title + work + small_print) == sentences_of(title + work)
    assert sentences_of(title + small_print + work) == sentences_of(work)


def test_prose_that_has_the_letters_of_a_tar_signature():
    assert ngramprob.count(write("a.txt", "ab " * 85 + " gustar mucho")).prob("gustar").count == 1


def test_a_missing_label_is_no_class():
    model = ngramprob.count(texts=list("abcd"), labels=[True, None, float("nan"), 1.0])
    assert model.labels() == ["1", "True"]


@pytest.mark.posix
def test_a_dangling_link_is_not_offered_in_its_own_place():
    os.symlink("gone.txt", "link.txt")
    assert "Did you mean" not in refusal("link.txt")

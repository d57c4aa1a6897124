"""Tables of counts give the model of the text that they were counted in."""

import tempfile
from pathlib import Path

import numpy as np
import pytest
from hypothesis import given, strategies as st

import ngramprob
from ngramprob import InputError, Reading
from ngramprob.lm.smoothers import SMOOTHERS
from tests.support import ALICE, ROOT, corpora, count_ngrams, distribution, model_of, run, table_of

LISTS = ROOT / "tests/data/cases/lists"
COUNTS = Reading(input_format="counts")


def imported(rows, **options):
    with tempfile.TemporaryDirectory() as folder:
        path = Path(folder) / "table"
        lines = [f"{ngram}\t{count}\n" for ngram, count in [("ngram", "count"), *rows]]
        path.write_text("".join(lines), "utf-8")
        return ngramprob.count(path, reading=COUNTS, **options)


def assert_same_tables(model, counted):
    ours, theirs = model._holdings.contents, counted._holdings.contents.bare()
    assert ours.arrays.keys() == theirs.arrays.keys()
    for name, array in ours.arrays.items():
        assert np.array_equal(array, theirs.arrays[name]), name
    assert ours.manifest.tallies == theirs.manifest.tallies
    assert ours.manifest.tokens == theirs.manifest.tokens


def rows_of(sentences, orders):
    return [row for n in orders for row in count_ngrams(sentences, n).items()]


@given(corpora, st.integers(1, 5), st.booleans())
def test_all_orders_give_the_model_of_the_text(sentences, order, has_markers):
    sentences = [*sentences, ["a", "b", "a", "b", "c"]]
    # A table for each sentence, so that rows repeat.
    rows = [row for words in sentences for row in rows_of([words], range(1, 6))]
    if order > 1 and not has_markers:
        rows = [row for row in rows if "s>" not in row[0]]
    assert_same_tables(imported(rows, order=order), model_of(sentences, order))


@given(corpora)
def test_lower_orders_are_derived_and_the_vocabulary_can_be_fixed(sentences):
    assert_same_tables(imported(rows_of(sentences, [3])), model_of(sentences))
    for options in ({"max_types": 2}, {"vocabulary": ["never", sentences[0][0]], "lower": True}):
        assert_same_tables(
            imported(rows_of(sentences, [3]), **options), model_of(sentences, **options)
        )


@pytest.mark.parametrize("name", ["counts.tsv.gz", "counts.csv", "counts.parquet"])
def test_an_export_comes_back_with_the_same_probabilities(tmp_path, name):
    counted = ngramprob.count(texts=ALICE.read_text("utf-8")[:20_000])
    counted.export(tmp_path / name)
    model = ngramprob.count(tmp_path / name, reading=COUNTS)
    assert_same_tables(model, counted)
    lines = ["Alice was beginning to get very tired", "“I can't,” said the zebra."]
    for smoothing in SMOOTHERS:
        ours, theirs = (m.score(lines, smoothing=smoothing) for m in (model, counted))
        assert ours.column("log10_probability") == theirs.column("log10_probability")


@pytest.mark.parametrize("name", ["trigrams-only.txt", "all-orders.counts"])
def test_the_command_asks_for_the_format_and_then_reads_it(tmp_path, name):
    assert "--input-format counts" in run("count", LISTS / name, cwd=tmp_path, code=2).err
    run("count", LISTS / name, "--input-format", "counts", cwd=tmp_path)
    assert float(run("cond", "the", "red", "door", "--value", cwd=tmp_path).out) == 0.8


@pytest.mark.parametrize("name", ["word-year-count.tsv", "word-years-on-a-line.txt"])
def test_years_are_summed(name):
    model = ngramprob.count(LISTS / name, reading=COUNTS)
    assert (table_of(model.top())["the"], model.info().tokens, model.order) == (6000, 9100, 1)


@pytest.mark.parametrize("smoothing", ["kneser-ney", "witten-bell", "dirichlet", "laplace"])
def test_a_pruned_table_without_markers_sums_to_one(smoothing):
    model = imported([("a b c", 50), ("b c a", 7), ("c b c", 9), ("b c b", 60)])
    language = model._held().family(smoothing, None, smoothing).model
    for history in np.ndindex(len(language.vocabulary), len(language.vocabulary)):
        if language.vocabulary.eos not in history:
            assert distribution(language, history).sum() == pytest.approx(1)


@pytest.mark.parametrize(
    ("rows", "options", "reason"),
    [
        ([("<s> a", 3), ("a </s>", 2)], {}, "pruned.*'a'"),
        ([("a", 3), ("<s> a", 2), ("a </s>", 2)], {}, "pruned.*-n 1"),
        ([("a", 3), ("a b", 4)], {}, "not of one text"),
        ([("<s> <s> a", 3)], {}, "marker inside"),
        ([("a a", 3)], {}, "circle"),
        ([("a b", 3)], {"order": 3}, "no 3-grams"),
        ([("a b", 10**17)], {}, "too large"),
        ([("a b", 3)], {"keep": "id"}, "hold no text"),
    ],
)
def test_what_no_text_could_give_is_refused(rows, options, reason):
    with pytest.raises(InputError, match=reason):
        imported(rows, **options)


def test_the_longest_ngrams_can_give_a_lower_order():
    sentences = [["a", "b", "c"], ["b", "c"]]
    assert_same_tables(imported(rows_of(sentences, [3]), order=2), model_of(sentences, 2))


@pytest.mark.parametrize("separator", ",\t")
@pytest.mark.parametrize("piece_size", [1, 1 << 20])
def test_quoted_cells_among_plain_ones(separator, piece_size, monkeypatch):
    def in_pieces(file):
        text = "".join(file.text())
        return [text[at : at + piece_size] for at in range(0, len(text), piece_size)]

    monkeypatch.setattr("ngramprob.reading.file.File.record_text", in_pieces)
    rows = 'word|count\na|50\n"\n\n"|7\n""""|4\n\nword|count\n",b"|"1,000"\na|2\nTotal|1063'
    Path("a.csv").write_text(rows.replace("|", separator), "utf-8")
    model = ngramprob.count("a.csv", reading=COUNTS)
    assert table_of(model.top()) == {",b": 1000, "a": 52, '"': 4}


def test_bad_rows_are_named_or_skipped():
    Path("a.csv").write_bytes(b'word,count\na,5\n"b",4\nc,many\ne,3\nf,2\ng,2\nh,1\n')
    with pytest.raises(InputError, match="line 4: expected a word and its count"):
        ngramprob.count("a.csv", reading=COUNTS)
    Path("a.csv").write_bytes(Path("a.csv").read_bytes() + b'caf\xe9,3\n"open,9\n')
    model = ngramprob.count("a.csv", reading=Reading(input_format="counts", skip_bad=True))
    assert (model.info().tokens, model.report.bad_records) == (17, 3)


def test_two_stray_quotes_join_no_rows():
    Path("a.csv").write_text('word,count\na,9\n",5\nb,4\n",3\nc,1\n', "utf-8")
    with pytest.raises(InputError, match="line 3: a quoted field is not closed"):
        ngramprob.count("a.csv", reading=COUNTS)


def test_words_in_parquet_keep_their_spelling():
    counted = model_of([["1.0", "1", "e\u0301"]])
    counted.export("counts.parquet")
    assert_same_tables(
        ngramprob.count("counts.parquet", reading=COUNTS, tokenizer="whitespace"), counted
    )

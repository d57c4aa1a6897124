import csv
import gzip
from dataclasses import replace
from pathlib import Path

import pyarrow.parquet as pq
import pytest
from hypothesis import given, strategies as st
from pytest import approx

import ngramprob
from ngramprob import InputError, ModelError
from ngramprob.store import mapped
from tests.support import ALICE, PERSUASION, PRIDE, SAM, corpora, model_of, table_of

# Spaces for tabs, CRLF, back-offs left out, no <unk>, and a trigram without its beginning `b a`.
FOREIGN = """written by another tool

\\data\\
ngram  1=     4
ngram 2=2
ngram 3=1

\\1-grams:
-99 <s> -0.5
-0.5 a -0.25
-0.7 b
-0.6 </s>

\\2-grams:
-0.1 <s> a
-0.2 a b -1e-1

\\3-grams:
-0.3 b a b
\\end\\
""".replace("\n", "\r\n")


def entries(path):
    rows = [line.split("\t") for line in Path(path).read_text().split("\n") if "\t" in line]
    return {row[1]: float(row[0]) for row in rows}


def test_lmplzs_entries_for_i_am_sam():
    ngramprob.count(texts=SAM, order=2, lower=True).export("sam.arpa")
    known = {
        "<unk>": -1.2410321,
        "i": -0.90631896,
        "<s>": 0,
        "<s> i": -0.40299588,
        "i am": -0.4281187,
        "ham </s>": -0.27678767,
    }
    found = entries("sam.arpa")
    assert "\t</s>\t0.0\n" in Path("sam.arpa").read_text()
    assert len(found) == 13 + 15 and {ngram: found[ngram] for ngram in known} == approx(known)


@pytest.mark.parametrize(
    ("prune", "sizes", "perplexities"),
    [
        ((), [13062, 66930, 106237], (523.48171, 278.76769)),
        ((0, 1), [13062, 14487, 7835], (561.78827, 306.85956)),
    ],
)
def test_lmplzs_perplexities_through_a_round_trip(prune, sizes, perplexities):
    ngramprob.count(PRIDE, tokenizer="whitespace", order=4).export(
        "a.arpa.gz", order=3, prune=prune
    )
    assert gzip.decompress(Path("a.arpa.gz").read_bytes()).endswith(b"\\end\\\n")
    ngramprob.load("a.arpa.gz").export("a.ngp")
    model = ngramprob.load("a.ngp")
    result = model.perplexity(PERSUASION)
    assert model.info().ngrams == sizes
    assert (result.perplexity, result.perplexity_excluding_oov) == approx(perplexities)
    assert sum(model.next("I am").column("probability")) == approx(1, abs=1e-5)


def test_other_tools_files():
    Path("a.lm").write_text(FOREIGN)
    model = ngramprob.load("a.lm")
    scores = model.score(["a b", "b a b", "new"]).column("log10_probability")
    assert scores == approx([-0.1 - 0.2 - 0.1 - 0.6, -1.2 - 0.5 - 0.3 - 0.7, -100.5 - 0.6])
    assert model.cond("a b").probability == approx(10**-0.2)
    assert set(" ".join(model.sample(seed=1).column("text")).split()) == {"a", "b"}
    model.export("again.arpa")
    assert "b a" not in entries("again.arpa") and "b a b" in entries("again.arpa")
    for ask in (
        lambda: model.prob("a"),
        model.top,
        lambda: model.kwic("a"),
        lambda: model.cond("a b", smoothing="laplace"),
    ):
        with pytest.raises(ModelError, match="holds only probabilities"):
            ask()


@pytest.mark.parametrize("bos", [True, False])
def test_no_ngram_reaches_from_one_line_into_the_next(bos):
    text = FOREIGN.replace("-0.1 <s> a", "-0.1 </s> <s> -1").replace("b a b", "</s> <s> a")
    Path("a.lm").write_text(text)
    ngramprob.load("a.lm").export("a.ngp", index=True)
    for model in map(ngramprob.load, ("a.lm", "a.ngp")):
        scores = model.score(["a", "a"], bos=bos).column("log10_probability")
        assert scores == approx([-0.5 * bos - 0.5 - 0.25 - 0.6] * 2)


@pytest.mark.parametrize(
    ("old", "new", "message"),
    [
        ("-0.2 a b", "oops a b", "line 16: expected a number"),
        ("-0.1 <s> a", "-0.1 a", "line 15: expected a log probability, 2 word"),
        ("-0.3 b a b", "-0.3 b a c", "line 19: a word here is not among the 1-grams"),
        ("-0.7 b", "0.7 b", "line 11: a log probability must"),
        ("-0.1 <s> a", "-0.1 a b", "the 2-gram 'a b' twice"),
        ("ngram 2=2", "ngram 2=3", "line 14: 2 2-grams follow"),
        ("\\end\\", "", "cut short"),
        ("-0.7 b", "-0.7 a", "line 11: this word is listed twice"),
        ("</s>", "</S>", "line 8: the 1-grams lack </s>"),
        ("-1e-1", "-1e", "line 16: expected a number"),
        ("\\3-grams:", "\\4-grams:", "line 18: expected .3-grams:, found .4-grams:"),
    ],
)
def test_a_bad_line_is_reported(old, new, message):
    Path("a.arpa").write_text(FOREIGN.replace(old, new))
    with pytest.raises(ModelError, match=message):
        ngramprob.load("a.arpa")


def test_an_indexed_model_scores_as_the_counted_one_does(sam):
    sam.export("a.ngp", index=True)
    ngramprob.load("a.ngp").export("again.ngp", index=True)
    assert Path("again.ngp").read_bytes() == Path("a.ngp").read_bytes()
    ngramprob.load("a.ngp").export("bare.ngp")
    assert b'"index.' not in Path("bare.ngp").read_bytes()
    ngramprob.load("a.ngp").export("cut.ngp", index=True, order=2)
    assert ngramprob.load("cut.ngp").score(SAM) == ngramprob.load("a.ngp").score(SAM, order=2)
    assert b'"keys.3' not in Path("cut.ngp").read_bytes()
    sam.export("bigrams.ngp", index=True, order=2)
    for name, order in (("a.ngp", None), ("bigrams.ngp", 2)):
        found = ngramprob.load(name).perplexity(ALICE).perplexity
        assert found == approx(sam.perplexity(ALICE, order=order).perplexity)
    with pytest.raises(InputError, match="can have an index"):
        sam.export("a.arpa", index=True)


def test_keys_too_wide_for_an_index_are_refused(sam, monkeypatch):
    monkeypatch.setattr("ngramprob.store.schema.WIDEST_KEY", 4)
    with pytest.raises(InputError, match="too many contexts and words for an index"):
        sam.export("a.ngp", index=True)
    assert not Path("a.ngp").exists()


def test_a_missing_arpa_file_is_not_to_be_counted():
    with pytest.raises(ModelError, match=r"no ARPA file at a\.arpa\.gz\.$"):
        ngramprob.load("a.arpa.gz")
    with pytest.raises(ModelError, match="Build one with"):
        ngramprob.load("a.arpa.ngp")


def test_count_tables(sam):
    expected = table_of(sam.top(2, markers=True))
    for name in ("a.tsv", "a.csv", "a.parquet"):
        sam.export(name, order=2)
        sam.export(name, order=2)  # an earlier export may be replaced
    for name, delimiter in (("a.tsv", "\t"), ("a.csv", ",")):
        rows = csv.DictReader(Path(name).read_text().splitlines(), delimiter=delimiter)
        assert {row["ngram"]: int(row["count"]) for row in rows} == expected
    assert {
        row["ngram"]: row["count"] for row in pq.read_table("a.parquet").to_pylist()
    } == expected
    Path("mine.csv").write_text("precious")
    with pytest.raises(InputError, match="exists and is not"):
        sam.export("mine.csv")


def test_a_model_without_its_text(pride):
    pride.export("bare.ngp")
    bare = ngramprob.load("bare.ngp")
    assert b"truth universally" not in Path("bare.ngp").read_bytes()
    assert b"p&p.txt" not in Path("bare.ngp").read_bytes()
    assert bare.cond("I am not") == pride.cond("I am not")
    assert bare.sample(seed=1) == pride.sample(seed=1)
    with pytest.raises(ModelError, match="without its text"):
        bare.prob("I do not know")


def test_an_export_never_replaces_a_model_that_holds_its_text(sam):
    sam.save("full.ngp")
    with pytest.raises(InputError, match="not a model without its text"):
        sam.export("full.ngp")
    with pytest.raises(InputError, match="ngramprob export"):
        ngramprob.count(texts="a", output="new.arpa.gz")


def test_the_unknown_word_in_capitals(sam):
    sam.export("a.arpa")
    Path("a.arpa").write_text(Path("a.arpa").read_text().replace("<unk>", "<UNK>"))
    assert ngramprob.load("a.arpa").score("spam")[0].perplexity == approx(
        sam.score("spam")[0].perplexity
    )


@given(corpora, st.integers(2, 5), st.randoms(use_true_random=False))
def test_lines_may_be_shuffled_and_shorter_ngrams_left_out(sentences, order, random):
    model_of(sentences, order).export("whole.arpa")
    kept = {k: [] for k in range(1, order + 1)}
    for line in Path("whole.arpa").read_text().split("\n"):
        k = line.count(" ") + 1
        if "\t" in line and (k in (1, order) or random.random() < 0.5):
            kept[k].insert(random.randint(0, len(kept[k])), line)
    header = [f"ngram {k}={len(lines)}" for k, lines in kept.items()]
    sections = [line for k, lines in kept.items() for line in (f"\\{k}-grams:", *lines)]
    Path("holes.arpa").write_text("\n".join(["\\data\\", *header, *sections, "\\end\\"]))
    ngramprob.load("holes.arpa").export("again.arpa")
    assert entries("again.arpa") == approx(entries("holes.arpa"), abs=1e-6)


def test_a_probability_of_zero_and_a_cut_archive(pride):
    Path("a.arpa").write_text(FOREIGN.replace("-0.1 <s> a", "-inf <s> a"))
    assert ngramprob.load("a.arpa").score(["a", "b"]).column("log10_probability") == approx(
        [float("-inf"), -1.8]
    )
    pride.export("b.arpa.gz")
    Path("b.arpa.gz").write_bytes(Path("b.arpa.gz").read_bytes()[:9000])
    with pytest.raises(ngramprob.NgramprobError, match="Cannot read b"):
        ngramprob.load("b.arpa.gz")


def test_saving_keeps_the_settings_that_a_model_was_loaded_with(sam):
    sam.export("a.arpa")
    model = ngramprob.load("a.arpa", tokenizer="nltk", sentences="none")
    model.save("a.ngp")
    ngramprob.load("a.ngp", lower=True).save("b.ngp")
    assert ngramprob.load("a.ngp").settings == model.settings
    assert ngramprob.load("b.ngp").settings == replace(model.settings, lower=True)


def test_an_exported_file_remembers_how_its_text_was_read():
    model = ngramprob.count(texts="Don't go, Sam. Don't!", lower=True)
    model.export("a.arpa")
    again = ngramprob.load("a.arpa")
    assert again.settings == model.settings
    assert again.perplexity(texts="Don't go.").perplexity == approx(
        model.perplexity(texts="Don't go.").perplexity, rel=1e-5
    )


@pytest.mark.parametrize("name", ["out.arpa", "out.tsv"])
def test_damage_that_opening_misses_is_not_exported(monkeypatch, name):
    """A large model is not read through again while its file seems unchanged."""
    ngramprob.count(ALICE, output="a.ngp")
    data = bytearray(Path("a.ngp").read_bytes())
    data[len(data) // 2] ^= 1
    Path("b.ngp").write_bytes(data)
    monkeypatch.setattr(mapped, "_ALWAYS_VERIFIED", 0)
    monkeypatch.setattr(mapped.MappedFile, "is_vouched_for", lambda _: True)
    model = ngramprob.load("b.ngp")
    with pytest.raises(ngramprob.ModelError, match="damaged"):
        model.export(name)

from pathlib import Path

import numpy as np
import pytest
from hypothesis import given, settings, strategies as st
from pytest import approx

import ngramprob
from ngramprob import InputError
from ngramprob.lm.tuning import fit_mixture
from tests.lm.tables import Arpa, exported, write_with_holes
from tests.support import ALICE, PERSUASION, SAM, corpora, count_ngrams, model_of, records, run

parts = st.lists(st.tuples(corpora, st.integers(1, 4), st.integers(1, 9)), min_size=2, max_size=3)


@pytest.fixture(autouse=True)
def small_slabs(monkeypatch, request):
    if hasattr(request.function, "hypothesis"):
        monkeypatch.setattr("ngramprob.lm.linked._SLAB", 64)


def check_weighted_sums(mixed, tables, weights):
    for ngram in mixed.stored.keys() - {("<s>",)}:
        expected = np.average([table.probability(ngram) for table in tables], weights=weights)
        assert mixed.stored[ngram] == approx(expected, rel=1e-5), ngram


@settings(max_examples=25)
@given(parts, st.booleans())
def test_each_ngram_has_the_weighted_sum(parts, from_arpa):
    # With <unk> in the text, a history of unknown words has n-grams of its own.
    models = [
        model_of([[word.replace("zz", "<unk>") for word in s] for s in sentences], order)
        for sentences, order, _ in parts
    ]
    names, weights = [f"{i}.arpa" for i in range(len(parts))], [part[2] for part in parts]
    tables = list(map(exported, models, names, strict=True))
    mixed = exported(ngramprob.mix(names if from_arpa else models, weights=weights)).check()
    assert mixed.stored.keys() == {ngram for table in tables for ngram in table.stored}
    check_weighted_sums(mixed, tables, weights)


@settings(max_examples=25)
@given(corpora, corpora, st.integers(3, 5), st.randoms(use_true_random=False))
def test_missing_prefixes_and_suffixes_are_filled_in(one, other, order, random):
    tables = [write_with_holes(model_of(one, order), "a.arpa", random)]
    tables.append(exported(model_of(other, 2), "b.arpa"))
    mixed = exported(ngramprob.mix(["a.arpa", "b.arpa"]))
    check_weighted_sums(mixed, tables, [1, 1])
    assert all({n[1:], n[:-1]} <= mixed.stored.keys() for n in mixed.stored if len(n) > 1)


@pytest.mark.parametrize("name", ["mle", "dirichlet", "witten-bell", "jelinek-mercer"])
def test_other_smoothers_can_be_mixed(name):
    one, other = model_of([list("abcab"), list("ba")], 2), model_of([list("aacb"), list("c")], 2)
    mixed = ngramprob.mix([one, other], weights=[3, 1], smoothing=name)
    exported(mixed).check()
    own = [model.cond("a b", smoothing=name).probability for model in (one, other)]
    assert mixed.cond("a b").probability == approx(0.75 * own[0] + 0.25 * own[1])


@pytest.mark.parametrize("name", ["kneser-ney", "dirichlet", "witten-bell", "jelinek-mercer"])
def test_a_model_mixed_with_itself_scores_new_text_as_before(name, sam):
    lines = ["Sam do not like I", "green Sam am purple"]
    mixed = ngramprob.mix([sam, sam], smoothing=name).score(lines)
    expected = sam.score(lines, smoothing=name).column("log10_probability")
    assert mixed.column("log10_probability") == approx(expected, rel=1e-5)


@settings(max_examples=25)
@given(corpora, corpora, st.integers(2, 4), st.sampled_from(["out.arpa", "out.ngp"]))
def test_an_unsmoothed_mixture_takes_only_steps_that_a_text_has(one, other, order, name):
    models = [model_of(one, order), model_of(other, order)]
    exported(ngramprob.mix(models, smoothing="mle", output=name)).check()
    drawn = ngramprob.load(name).sample(limit=200, seed=1).column("tokens")
    assert count_ngrams(drawn, order).keys() <= count_ngrams(one + other, order).keys()


def test_a_history_that_one_author_lacks_is_left_to_the_other():
    models = [model_of([list("ab"), list("ac")], 2), model_of([list("xa")], 2)]
    mixed = ngramprob.mix(models, smoothing="mle")
    found = [mixed.cond(query).probability for query in ("x a", "a b", "a </s>", "x b")]
    assert found == approx([1, 0.25, 0.5, 0])
    mixed.export("mixed.arpa")
    for model in (mixed, ngramprob.load("mixed.arpa")):
        assert sorted(model.next("a", limit=None).column("word")) == ["</s>", "b", "c"]


def test_the_fitted_weights_are_the_most_likely_ones():
    """Where no two models share a token, each one's weight is its share of the tokens."""
    probabilities = np.repeat(np.diag([0.1, 0.5, 0.2, 0])[:3], [2, 3, 5, 4], axis=1)
    assert fit_mixture(probabilities) == approx([0.2, 0.3, 0.5], abs=1e-4)


def test_tuning_beats_either_model_and_other_weights(pride):
    models = [pride, ngramprob.count(ALICE, order=2)]
    tuned = ngramprob.mix(models, tune=PERSUASION)
    best = tuned.perplexity(PERSUASION).perplexity
    assert tuned.tuning.mixed == approx(best) and best == approx(tuned.tuning.after, rel=0.02)
    assert best < tuned.tuning.before and best < pride.perplexity(PERSUASION).perplexity
    for weight in tuned.weights[0].weight + np.array([-0.1, 0.1]):
        other = ngramprob.mix(models, weights=[weight, 1 - weight])
        assert best < other.perplexity(PERSUASION).perplexity


def test_a_model_of_weight_0_is_left_out():
    one, other = model_of([list("ab")]), model_of([list("xy")])
    mixed = ngramprob.mix([one, other], weights=[1, 0])
    assert exported(mixed).stored == approx(exported(one).stored)
    assert mixed.weights.column("weight") == [1, 0]


def test_the_command():
    model_of([list("abc")]).save("a.ngp")
    model_of([list("cd")], 2).export("b.arpa.gz")
    assert records("mix", "a.ngp", "b.arpa.gz", "--weights", "3,1", "-o", "m.arpa") == [
        {"model": "a.ngp", "weight": 0.75},
        {"model": "b.arpa.gz", "weight": 0.25},
    ]
    assert Arpa("m.arpa").check().words >= set("abcd")
    tuned = run("mix", "a.ngp", "b.arpa.gz", "--tune", "-", "-o", "m.ngp", stdin="c d\nc d\na b")
    assert "at equal weights" in tuned.err and float(tuned.out.split()[-1]) > 0.5
    assert "ngramprob mix" in run("next", "a", "-m", "a.ngp", "-m", "m.ngp", code=2).err


def test_the_text_to_tune_on_is_read_as_told_and_must_fit():
    model_of([["thé", "b"]]).save("a.ngp")
    model_of([list("cd")]).save("b.ngp")
    Path("dev.csv").write_text("id,line\n1,thé b\n2,thé new\n", "cp1252")
    command = ["mix", "a.ngp", "b.ngp", "-o", "m.ngp", "--tune"]
    tuned = run(*command, "dev.csv", "--text-field", "line", "--encoding", "cp1252")
    assert "No model knows 1 of the 4 tokens" in tuned.err and float(tuned.out.split()[1]) > 0.5
    assert "cannot tune" in run(*command, "-", stdin="THÉ B c", code=2).err


def test_a_model_in_upper_case_is_remarked_on_beside_others():
    upper, lower = model_of([list("AB")]), model_of([list("ab")])
    upper.export("upper.arpa")
    assert "upper.arpa are in upper case" in ngramprob.mix([lower, "upper.arpa"]).report.remarks[0]
    assert not ngramprob.mix([upper, "upper.arpa"]).report.remarks


def test_another_tools_file_can_be_told_its_settings(sam):
    sam.save("sam.ngp")
    model_of([["I", "am"]]).export("b.arpa")
    refusal = run("mix", "sam.ngp", "b.arpa", "-o", "m.ngp", code=2).err
    assert "--tokenizer (nltk against whitespace)" in refusal and "say so with" in refusal
    run("mix", "sam.ngp", "b.arpa", "-o", "m.ngp", "--tokenizer", "nltk")
    assert ngramprob.load("m.ngp").settings.tokenizer == "nltk"


@pytest.mark.parametrize(
    ("models", "options", "message"),
    [
        (["a.ngp"], {}, "two models or more"),
        (["a.ngp", "lower.ngp"], {}, r"--lower \(off against on\)"),
        (["a.ngp", "a.ngp"], {"weights": [1]}, "Give 2 weights"),
        (["a.ngp", "a.ngp"], {"weights": [2, -1]}, "from 0 up"),
        (["a.ngp", "a.ngp"], {"weights": [1, float("nan")]}, "from 0 up"),
        (["a.ngp", "a.ngp"], {"weights": [1, 1], "tune": "a.txt"}, "not both"),
        (["a.ngp", "a.ngp"], {"smoothing": "stupid-backoff"}, "not probabilities"),
        (["a.ngp", "a.ngp"], {"smoothing": "laplace"}, "does not back off"),
        (["a.ngp", "a.arpa"], {"smoothing": "add-k:0.1"}, "does not back off"),
        (["a.arpa", "a.arpa"], {"smoothing": "mle"}, "only probabilities"),
        (["a.ngp", "a.ngp"], {"output": "m.csv"}, "End it in .arpa or .ngp"),
        (["a.ngp", "a.arpa"], {"output": "a.arpa"}, "also an input"),
        (["a.ngp", "a.ngp"], {"output": "lower.ngp"}, "exists and is not"),
    ],
)
def test_refusals(models, options, message):
    ngramprob.count(texts=SAM, tokenizer="whitespace", output="a.ngp").export("a.arpa")
    ngramprob.count(texts=SAM, tokenizer="whitespace", output="lower.ngp", lower=True)
    before = {path: path.read_bytes() for path in Path().iterdir()}
    with pytest.raises(InputError, match=message):
        ngramprob.mix(models, **options)
    assert before == {path: path.read_bytes() for path in Path().iterdir()}


def test_reading_options_need_a_text_to_tune_on(sam):
    sam.save("a.ngp")
    mixing = "mix", "a.ngp", "a.ngp", "-o", "m.ngp"
    assert "is for the text of --tune" in run(*mixing, "--text-field", "body", code=2).err
    assert "--encoding" not in run(*mixing, "--encoding", "latin-1").err


def test_a_mixture_of_fixed_vocabularies_samples_their_unknown_word():
    model = ngramprob.count(texts="a rare a", max_types=1, tokenizer="whitespace")
    mixture = ngramprob.mix([model, model], smoothing="mle")
    assert mixture.sample(seed=1, limit=1)[0].text == "a <unk> a"

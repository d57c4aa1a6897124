"""Version 0.1.0 wrote the files of format 1, and 0.2.0 those of format 2.

They are frozen, and must open in every release.
"""

from pathlib import Path

import pytest
from pytest import approx

import ngramprob
from tests.support import EXAMPLES, ROOT, SAM


@pytest.fixture(params=["as released", "saved again"])
def load(request):
    def opened(name):
        model = ngramprob.load(ROOT / "tests" / "data" / name)
        if request.param == "saved again":
            model.save("again.ngp")
            return ngramprob.load("again.ngp")
        return model

    return opened


def test_a_full_model(load):
    model = load("version-1.ngp")
    assert (model.info().tokens, model.info().documents) == (54, 41)
    assert model.cond("I am").probability == 2 / 3
    assert model.prob("I do not like green eggs").count == 1
    assert model.kwic("ham")[0].line == 3
    assert model.classify("positive", alpha=0)[0].probability == approx(0.95)
    fresh = ngramprob.count(
        [EXAMPLES / "sam.txt", EXAMPLES / "diagnosis.csv"],
        reading=ngramprob.Reading(label_field="label"),
    )
    for smoothing in ("kneser-ney", "witten-bell"):
        assert model.next("I am", smoothing=smoothing) == fresh.next("I am", smoothing=smoothing)
    assert ngramprob.merge([model]).documents() == model.documents()


def test_a_query_is_cut_as_the_older_rules_cut_the_text(monkeypatch):
    monkeypatch.setattr("ngramprob.building.run.TEXT_RULES", 1)
    Path("old.conllu").write_text(
        "".join(
            f"{n}\t{token}" + "\t_" * 8 + "\n"
            for n, token in enumerate(["l'affaire", ",", "@", "marie", "http", ":", "//a.org/b"], 1)
        )
    )
    model = ngramprob.count("old.conllu")
    for query in ("l’affaire,", "@marie", "marie http://a.org/b"):
        assert model.prob(query).count == 1


def test_a_model_without_its_text(load):
    model = load("version-1-without-text.ngp")
    facts = model.info()
    assert (facts.tokens, facts.sentences, facts.documents, facts.sources) == (54, 43, 41, [])
    assert model.cond("I am").probability == 2 / 3
    assert model.score("I am ham")[0].log10_probability == approx(-3.9113222317767695)
    with pytest.raises(ngramprob.ModelError, match="without its text"):
        model.kwic("ham")


def test_a_model_from_arpa(load):
    model = load("version-1-from-arpa.ngp")
    facts = model.info()
    assert (facts.tokenizer, facts.lower, facts.ngrams) == ("nltk", True, [15, 19, 16])
    assert model.score("I am ham")[0].log10_probability == approx(-5.4618857353925705)
    assert model.sample(seed=1, limit=2).column("text") == ["positive", "positive"]


def test_format_2_with_fields_and_layers(load):
    """Of examples/treebank.conllu, with the year 1999, and examples/sam.txt, with 1960."""
    model = load("version-2.ngp")
    model.verify()
    assert (model.info().tokens, model.info().documents) == (59, 3)
    assert model.cond("I am").probability == 2 / 3
    assert model.select("year=1990..").info().tokens == 45
    assert model.select("genre=news", unit="lemma").prob("idea").count == 2
    assert model.prob('[lemma="be|get"] []? [xpos="VBN"] "by"', cql=True).count == 3
    (ham,) = model.kwic("ham", fields=["year"])
    assert (ham.source, ham.line, ham.fields) == ("sam.txt", 3, {"year": 1960})
    assert ham.left.endswith("green eggs and")
    recounted = ngramprob.count(from_model=model, order=2, where="genre=fiction")
    assert recounted.select(unit="upos").cond("ADJ NOUN").probability == 1


def test_format_2_without_its_text(load):
    model, fresh = load("version-2-without-text.ngp"), ngramprob.count(texts=SAM, order=2)
    assert model.cond("I am").probability == 2 / 3
    assert model.next("I", smoothing="kneser-ney") == fresh.next("I", smoothing="kneser-ney")


def test_format_2_with_a_fixed_vocabulary(load):
    """The words are I, am, Sam and zebra."""
    model = load("version-2-fixed-vocabulary.ngp")
    assert ("zebra" in model, "ham" in model) == (True, False)
    assert model.cond("I <unk>").probability == 1 / 3
    assert model.kwic("<unk>").column("match")[-1] == "ham"


def test_format_2_as_a_backoff_table(load):
    """Equal parts of the unsmoothed bigrams of examples/sam.txt and of "I am ham"."""
    model = load("version-2-backoff.ngp")
    assert model.cond("I am").probability == approx((2 / 3 + 1) / 2)
    assert model.cond("am ham").probability == approx((0 + 1) / 2)


def test_format_2_finds_words_and_ngrams_by_their_stored_hashes(load):
    text = "Donaudampfschifffahrtsgesellschaftskapitän Sam does not like green eggs and ham here or there"
    (found,) = load("version-2-indexed.ngp").score([text])
    (fresh,) = ngramprob.count(texts=text, tokenizer="whitespace").score([text])
    assert (found.oov, found.log10_probability) == (0, approx(fresh.log10_probability))

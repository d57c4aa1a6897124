"""These files were written by version 0.1.0. They are frozen, and must open in every release."""

from pathlib import Path

import pytest
from pytest import approx

import ngramprob
from tests.support import EXAMPLES, ROOT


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

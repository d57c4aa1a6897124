"""A model in other processes and threads."""

import multiprocessing
import os
import pickle
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import pytest

import ngramprob
from ngramprob import ModelError
from tests.support import SAM


def again(thing):
    return pickle.loads(pickle.dumps(thing))


def test_a_saved_model_goes_as_its_path_and_must_stay_the_same(monkeypatch):
    model = ngramprob.count(texts=SAM, output="a.ngp")
    pickled = pickle.dumps(model)
    assert len(pickled) < 2000
    with monkeypatch.context() as elsewhere:
        elsewhere.chdir("..")
        assert pickle.loads(pickled).cond("I am") == model.cond("I am")
    ngramprob.count(texts="other words", output="a.ngp")
    with pytest.raises(ModelError, match="no longer the model"):
        pickle.loads(pickled)
    assert again(model).cond("I am") == model.cond("I am")  # now it goes as its bytes
    os.remove("a.ngp")
    # Windows may keep a removed file for as long as it is mapped.
    message = "Cannot open|no longer the model" if os.name == "nt" else "Cannot open"
    with pytest.raises(ModelError, match=message):
        pickle.loads(pickled)


def test_every_kind_of_model_pickles(sam):
    parts = ngramprob.count(texts=["I am", "I do", "I see"], fields={"year": [1, 2, 3]})
    sam.export("sam.arpa")
    sam.export("sam.ngp", prune=[0, 1])
    for model in (
        sam,
        parts.select("year=2..").select("year=..2"),
        ngramprob.load("sam.arpa", lower=True),
        ngramprob.load("sam.ngp", lower=True),
        ngramprob.mix([sam, sam], weights=[1, 3]),
    ):
        copy = again(model)
        assert (copy.title, copy.score("I do")) == (model.title, model.score("I do"))
        assert again(model.scorer(order=2)).log10(["I"]) == model.scorer(order=2).log10(["I"])
    assert copy.weights == model.weights


@pytest.mark.parametrize("smoothing", [None, "kneser-ney"])
def test_a_classifier_pickles(smoothing):
    model = ngramprob.count(texts=["great fun", "dull and long"], labels=["good", "bad"])
    classifier = model.classifier(smoothing=smoothing, priors={"good": 0.2, "bad": 0.8})
    assert again(classifier).classify("fun") == classifier.classify("fun")


@pytest.mark.parametrize("method", multiprocessing.get_all_start_methods())
@pytest.mark.filterwarnings("ignore:.*fork.*:DeprecationWarning")
def test_a_pool_scores_lines(pride, method):
    lines = ["I am not afraid.", "You are."]
    with multiprocessing.get_context(method).Pool(1) as pool:
        assert pool.map(pride.score, lines) == [pride.score(line) for line in lines]


def test_each_thread_keeps_its_own_notes(sam):
    Path("a.csv").write_text("id,text\n1,I am\n")
    Path("b.txt").write_text("I am\n")

    def notes(name):
        sam.perplexity(name)
        return sam.report.notes()

    own = notes("a.csv")
    with ThreadPoolExecutor(1) as other:
        assert other.submit(notes, "b.txt").result() == []
    assert sam.report.notes() == own != []

"""Questions that could be taken in another way than they were meant."""

from pathlib import Path

import pytest
from pytest import approx

import ngramprob
from ngramprob import InputError
from tests.support import run

SENTENCES = [
    [("I", "I", "PRON"), ("do", "do", "AUX"), ("n’t", "not", "PART"), ("go", "go", "VERB")],
    [("I", "I", "PRON"), ("do", "do", "AUX"), ("n't", "not", "PART"), ("know", "know", "VERB")],
    [("New York", "New York", "PROPN"), ("is", "be", "AUX"), ("big", "big", "ADJ")],
]


@pytest.fixture
def treebank():
    rows = (
        "".join(f"{i}\t{w}\t{lemma}\t{tag}" + "\t_" * 6 + "\n" for i, (w, lemma, tag) in words)
        for words in (enumerate(sentence, 1) for sentence in SENTENCES)
    )
    Path("bank.conllu").write_text("\n".join(rows) + "\n", encoding="utf-8")
    return ngramprob.count("bank.conllu", output="bank.ngp")


def test_both_apostrophes_are_one_in_a_treebank(treebank):
    assert treebank.prob("don’t").count == treebank.prob("don't").count == 2


def test_a_token_with_a_space_can_be_asked_as_it_is_listed(treebank):
    assert treebank.prob("New\xa0York is").count == 1
    assert treebank.prob('[lemma="New York"]', cql=True).count == 1


def test_a_listed_token_stays_whole_in_any_case():
    Path("old.vrt").write_text("<s>\nL'affaire\tN\nest\tV\nl'affaire\tN\n</s>\n")
    assert ngramprob.count("old.vrt").prob("L'AFFAIRE", ignore_case=True).count == 2


def test_an_arpa_file_remembers_its_unit(treebank):
    tags = treebank.select(unit="upos")
    tags.export("tags.arpa")
    exported = ngramprob.load("tags.arpa").perplexity("bank.conllu")
    assert exported.perplexity == approx(tags.perplexity("bank.conllu").perplexity, rel=1e-5)


def test_lemmas_are_not_compared_with_plain_words(treebank):
    Path("plain.txt").write_text("It is big.")
    for reference in ("plain.txt", ngramprob.count("plain.txt")):
        with pytest.raises(InputError, match="has no lemma"):
            treebank.select(unit="lemma").keyness(reference)


def test_tags_are_not_taken_for_stop_words(treebank):
    with pytest.raises(InputError, match="the unit is upos"):
        treebank.select(unit="upos").top(stop_words=True)


def test_a_tag_that_no_token_has_gets_advice(treebank):
    assert "Did you mean 'VERB'?" in treebank.hint('"do" [upos="verb"]', cql=True)
    assert '[upos="AUX"]' in treebank.select(unit="upos").hint('"AUX"', cql=True)
    assert treebank.hint('"big" "I"', cql=True) is None


def test_one_feature_of_several_gets_advice():
    Path("a.conllu").write_text("1\tran\trun\tVERB\t_\tMood=Ind|Tense=Past\t_\t_\t_\t_\n")
    model = ngramprob.count("a.conllu")
    assert 'write ".*Tense=Past.*"' in model.hint('[feats="Tense=Past"]', cql=True)
    assert model.hint('[upos="xyz"]', cql=True).endswith("There are: VERB.")


def test_a_treebank_is_classified_as_it_is(treebank):
    ngramprob.count(texts=["I do", "is big"], labels=["a", "b"], output="two.ngp")
    note = run("classify", "bank.conllu", "-m", "two.ngp").err
    assert "classify - -m two.ngp < bank.conllu" in note


def test_a_list_of_values_is_a_row_of_csv():
    people = ["Smith, J.", "Smith", "J.", "Doe"]
    model = ngramprob.count(texts=["a", "b", "c", "d"], fields={"name": people})
    assert model.select('name="Smith, J.",Doe').top().column("ngram") == ["a", "d"]
    with pytest.raises(InputError, match="double quotes"):
        model.select("name=Smith, J.,Doe")
    with pytest.raises(InputError, match=r"No document has name=Ro\*"):
        model.select("name=Doe,Ro*")


def test_keep_is_refused_where_it_would_do_nothing():
    model = ngramprob.count(texts=["a"], fields={"year": [1], "secret": ["x"]})
    with pytest.raises(InputError, match="new files"):
        ngramprob.count(from_model=model, keep=["year"])


def test_a_trend_does_not_cross_an_empty_bin(monkeypatch):
    years = [1900, 1910, 1950, 1960, ""]
    model = ngramprob.count(texts=["a b"] * 5, fields={"year": years})
    drawn, figures = [], pytest.importorskip("matplotlib.figure")
    monkeypatch.setattr(
        figures.Figure, "savefig", lambda figure, *_, **__: drawn.extend(figure.axes)
    )
    model.plot("trend", "trend.png", ["a"], per="year:10")
    assert [list(line.get_xdata()) for line in drawn[0].lines] == [[1900, 1910], [1950, 1960]]
    assert "1 document with no value" in drawn[0].get_xlabel()


def test_accents_and_apostrophes_as_they_are_typed():
    model = ngramprob.count(texts="L’été est là aujourd’hui, et été et")
    assert model.kwic("e\u0301t*", glob=True).total == 2
    assert model.kwic("aujourd’h*", glob=True).total == 1
    assert "not tokenized" in model.hint("L'é*", glob=True)
    assert model.unknown_words("ete la") == {"ete": ["été"], "la": ["là"]}

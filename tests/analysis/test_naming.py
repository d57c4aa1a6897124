"""Phrases, patterns and stop words, as every analysis takes them."""

from collections import Counter
from pathlib import Path

import pytest
from hypothesis import given, strategies as st

import ngramprob
from ngramprob import InputError
from tests.support import (
    EXAMPLES,
    ROOT,
    corpora,
    count_ngrams,
    model_of,
    records,
    run,
    screen,
    table_of,
)

LISTS = ROOT / "tests" / "data" / "cases" / "lists"


@pytest.fixture(scope="module")
def treebank():
    return ngramprob.count(EXAMPLES / "treebank.conllu")


@given(corpora)
def test_top_lists_matches_of_any_length_with_ties_by_token(sentences):
    matches = Counter(
        tuple(s[i : s.index("b", i + 1) + 1])
        for s in sentences
        for i in range(len(s))
        if s[i] == "a" and "b" in s[i + 1 :] and "a" not in s[i + 1 : s.index("b", i + 1)]
    )
    rows = model_of(sentences).top(pattern='"a" [word!="a"]* "b"', cql=True)
    expected = sorted(matches.items(), key=lambda item: (-item[1], item[0]))
    assert [(tuple(row.ngram.split()), row.count) for row in rows] == expected


@given(corpora, st.integers(2, 5), st.booleans())
def test_top_lists_the_ngrams_that_hold_a_word(sentences, n, markers):
    expected = {
        ngram: count
        for ngram, count in count_ngrams(sentences, n).items()
        if "a" in ngram.split() and (markers or "<" not in ngram)
    }
    assert table_of(model_of(sentences).top(n, pattern="a", markers=markers)) == expected


@pytest.mark.parametrize(
    ("query", "naming"),
    [
        ("tea TEA Tea teas", {"any_of": True}),
        ("[tT][eE]*", {"glob": True}),
        ("tea*", {"glob": True, "ignore_case": True}),
        ('"teas?"%c', {"cql": True}),
    ],
)
def test_every_analysis_names_words_alike(query, naming):
    model = ngramprob.count(texts=["hot tea", "Hot TEA", "hot Tea", "hot teas", "no"])
    assert model.prob(query, **naming).count == len(model.kwic(query, **naming)) == 4
    assert model.dispersion(query, **naming).parts == [1, 1, 1, 1, 0]
    assert sum(model.top(pattern=query, **naming).column("count")) == 4
    near = table_of(model.collocations(query, min_count=1, **naming))
    assert near == ({"hot": 4} if "ignore_case" in naming else {"hot": 3, "Hot": 1})


def test_layers_as_patterns_and_as_units(treebank):
    passive = '[lemma="be|get"] []{0,2} [xpos="VBN"] "by"'
    assert treebank.kwic(passive, cql=True).column("match") == [
        "was quickly taken by",
        "weren't written by",
        "got eaten by",
    ]
    lemmas, tags = treebank.select(unit="lemma"), treebank.select(unit="upos")
    assert table_of(lemmas.top(pattern='[upos="ADJ"] [lemma="idea"]', cql=True)) == {
        "good idea": 2,
        "new idea": 1,
    }
    assert lemmas.kwic("good idea").column("match") == ["good idea", "better ideas"]
    assert (tags.cond("DET NOUN").count, tags.cond("DET NOUN").total) == (4, 8)
    assert tags.perplexity(EXAMPLES / "treebank.conllu").oov == 0
    nouns = lemmas.collocations("idea", collocates='[upos="NOUN"]', min_count=1)
    assert [(row.ngram, row.left, row.right) for row in nouns] == [("committee", 1, 0)]
    assert treebank.select("genre=news", "lemma").prob("idea").count == 2
    with pytest.raises(InputError, match="choose from word, "):
        treebank.select(unit="tag")


def test_a_query_that_looks_like_a_pattern_gets_a_hint(sam):
    sam.save("model.ngp")
    assert "--cql" in run("kwic", "I|Sam").err
    assert "--glob" in run("prob", "S*").err
    assert "--cql" in run("top", "--glob", '[lemma="be"]', code=2).err


def test_a_query_may_run_over_a_sentence_end():
    model = ngramprob.count(texts=["I came home. I slept, so I woke.--I sang.", "He left. Then"])
    assert model.kwic("home. I slept").column("match") == ["home. I slept"]
    assert model.kwic("WOKE.--I", ignore_case=True).column("match") == ["woke.--I"]
    assert model.kwic("sang. He") == []  # these lie in two documents
    assert model.next("He left. I") == model.next("<s> I")
    assert model.cond("He left. I came") == model.cond("<s> I came")
    assert model.cond_each(["He left. I"], smoothing="laplace")[0].context == "<s>"
    assert {row.text[:10] for row in model.sample("I sang. He", seed=1)} == {"I sang. He"}
    assert model.sample("I sang. He", seed=1)[0].tokens[-2:] == ["left", "."]
    with pytest.raises(InputError, match="runs over a sentence end"):
        model.prob("home. I")


def test_concordances_sort_as_dictionaries_do_and_cut_no_word():
    words = ["zone", "École", "ecole", "fin", "écrit", "Eau"]
    model = ngramprob.count(texts=[f"une {word}" for word in words])
    assert model.kwic("une", sort="R1").column("right") == [
        "Eau",
        "ecole",
        "École",
        "écrit",
        "fin",
        "zone",
    ]
    model = ngramprob.count(texts="altogether too proud; and somewhat vain")
    (row,) = model.kwic("proud", width=10)
    assert (row.left, row.right, row.position) == ("too", "; and", 3)
    model.save("model.ngp")
    assert "too proud; and" in screen("kwic", "proud")


def test_stop_words_are_those_of_the_corpuss_language():
    french = ngramprob.count(texts="Le chat de la ville et l'or de la mer sont dans le sac.")
    content = {"chat", "ville", "mer", "sac"}
    assert (
        content <= set(table_of(french.top(stop_words=True, punctuation=False))) <= {*content, "or"}
    )
    assert french.report.notes() == ["Hid French stop words."]
    french.save("model.ngp")
    assert "de" in [row["ngram"] for row in records("top", "--stopwords", "en")]
    assert "Hid French" in run("collocations", "--no-stopwords").err
    assert "nor a language" in run("top", "--stopwords", "klingon", code=2).err
    Path("en").write_text("chat")
    assert "chat" not in run("top", "--stopwords", "en").out


@pytest.mark.parametrize(
    ("language", "text", "word"),
    [
        ("Greek", "και η θάλασσα είναι", "θάλασσα"),
        ("Hebrew", "אבל ים או אולי", "ים"),
        ("Hungarian", "ők ahogy tenger előtt", "tenger"),
        ("Turkish", "bazı deniz ve şey", "deniz"),
    ],
)
def test_faulty_lists_of_stop_words_are_mended(language, text, word):
    model = ngramprob.count(texts=text)
    assert list(table_of(model.top(stop_words=True))) == [word]
    assert model.report.notes() == [f"Hid {language} stop words."]


def test_each_group_has_the_stop_words_of_its_language():
    texts = ["the war and the ship " * 30, "die See war und ist the Meer " * 10]
    model = ngramprob.count(texts=texts, labels=["en", "de"])
    for pattern in (None, "*"):
        rows = model.top(pattern=pattern, glob=bool(pattern), stop_words=True, per="label")
        assert [(row.source, row.ngram) for row in rows] == [
            *[("de", word) for word in ("Meer", "See", "the")],
            *[("en", word) for word in ("ship", "war")],
        ]
    assert model.report.notes() == ["Hid each group's own stop words: English, German."]
    rows = model.collocations("the", stop_words=True, per="label")
    assert [row.source for row in rows if row.ngram == "war"] == ["en"]
    model.top(stop_words=True)
    assert "Hid English stop words. Those of German are common too" in model.report.notes()[0]


def test_a_stop_list_is_tokenized_as_the_corpus_was():
    model = ngramprob.count(LISTS / "target.txt")
    shown = table_of(model.top(stop_words=ngramprob.read_words(LISTS / "stop-words.txt")))
    assert "n't" in table_of(model.top()) and shown and not {"n't", "ca", "wo"} & set(shown)


def test_scoring_with_an_older_model_says_so():
    model = ngramprob.load(ROOT / "tests" / "data" / "version-1.ngp")
    model.score("I am"), model.score("Sam")
    (note,) = model.report.notes()
    assert "older text rules" in note and "count --from" in note


def test_ignoring_case_makes_no_marker_of_a_token():
    model = ngramprob.count(texts="a <S> b c\nA </S> b c", tokenizer="whitespace")
    rows = model.top(ignore_case=True)
    assert (sum(rows.column("count")), rows[0].probability) == (8, 2 / 8)

"""One word at a time through plain Python, held against many at once through arrays."""

import math
import random

import pytest
from hypothesis import given, strategies as st
from pytest import approx

import ngramprob
from ngramprob import InputError, NoAnswerError
from ngramprob.lm.smoothers import SMOOTHERS
from ngramprob.tokens import framing
from tests.lm.tables import write_with_holes
from tests.support import PERSUASION, corpora, model_of, records, run

KINDS = st.sampled_from([*SMOOTHERS, "arpa", "pruned"])
WORDS = st.sampled_from(["a", "b", "c", "d", "new"])


def figures(row):
    return [row.log10_probability or 0, row.perplexity or 0, row.tokens, row.oov]


def chosen(sentences, order, kind):
    """A model, and the smoothing to ask it with."""
    model = model_of(sentences, order)
    if kind in SMOOTHERS:
        return model, kind
    model.export("m.arpa", prune=[0, 1] if kind == "pruned" and order > 1 else ())
    return ngramprob.load("m.arpa"), None


@given(corpora, st.integers(1, 4), KINDS, st.lists(WORDS, min_size=1), st.booleans(), st.booleans())
def test_both_drivers_give_each_word_the_same_probability(sentences, order, kind, words, bos, eos):
    model, smoothing = chosen(sentences, order, kind)
    for tokens in (words, sentences[0]):
        text, asked = " ".join(tokens), {"smoothing": smoothing, "bos": bos, "eos": eos}
        expected = model.explain_score([text], **asked).column("log10_probability")
        scorer, found = model.scorer(smoothing), []
        state = scorer.start(bos)
        for token in [*tokens, "</s>"][: len(expected)]:
            log10, state = scorer.step(state, token)
            found.append(log10)
            assert len(state) < order
        assert found == approx(expected, rel=1e-12)
        assert scorer.log10(tokens, bos, eos) == approx(sum(expected), rel=1e-12)
        one, listed = (figures(model.score(lines, **asked)[0]) for lines in (text, [text]))
        assert one == approx(listed, rel=1e-12)


@given(corpora, st.integers(1, 4), st.randoms(), st.lists(WORDS, min_size=1), st.booleans())
def test_a_table_with_holes_scores_by_the_rule_of_arpa(sentences, order, draw, words, bos):
    oracle = write_with_holes(model_of(sentences, order), "m.arpa", draw)
    read, lines, expected = ngramprob.load("m.arpa"), [words, *sentences], []
    for line in lines:
        tokens = ["<s>"] * bos + [w if w in oracle.words else "<unk>" for w in [*line, "</s>"]]
        ngrams = (tokens[max(i - order + 1, 0) : i + 1] for i in range(bos, len(tokens)))
        expected.append(sum(math.log10(oracle.probability(ngram)) for ngram in ngrams))
    read.export("m.ngp", index=True)
    texts = list(map(" ".join, lines))
    scores = read.score(texts, bos=bos)
    assert scores.column("log10_probability") == approx(expected, abs=1e-4)
    assert ngramprob.load("m.ngp").score(texts, bos=bos) == scores


@pytest.mark.parametrize("kind", [*SMOOTHERS, "arpa"])
def test_answers_stay_the_same_once_a_level_is_remembered_whole(kind):
    draw = random.Random(0)
    texts = [" ".join(draw.choices("abcdefghijklmnopqrst", k=9)) for _ in range(200)]
    model, smoothing = chosen([text.split() for text in texts[:30]], 3, kind)
    first = [model.score(text, smoothing=smoothing) for text in texts]
    levels = model._held().family(smoothing, None, "").stepper()._levels
    assert all(level._searches_left == 0 for level in levels)
    assert [model.score(text, smoothing=smoothing) for text in texts] == first
    listed = model.score(texts, smoothing=smoothing)
    assert [figures(row) for (row,) in first] == [approx(figures(row)) for row in listed]


def test_a_large_model_remembers_only_so_many_ngrams(monkeypatch):
    monkeypatch.setattr("ngramprob.lm.stepping._FEW", 0)
    monkeypatch.setattr("ngramprob.lm.stepping._RECENT", 20)
    draw = random.Random(0)
    texts = [" ".join(draw.choices("abcdefghijklmnopqrst", k=9)) for _ in range(100)]
    model = model_of([text.split() for text in texts[:30]], 3)
    singles = [figures(model.score(text)[0]) for text in texts]
    assert singles == [approx(figures(row)) for row in model.score(texts)]
    for level in model._held().family("kneser-ney", None, "").stepper()._levels:
        assert level.stored.cache_info().currsize <= 20
        assert level.unstored.cache_info().currsize <= 21


@given(
    corpora,
    st.integers(1, 4),
    st.lists(st.sampled_from(["a", "b", "A", "new", "<s>", "</s>"]), min_size=1, max_size=5),
)
def test_one_exact_query_gets_the_row_that_it_gets_among_many(sentences, order, words):
    model, query = model_of(sentences, order), " ".join(words)
    for one, many in ((model.cond, model.cond_each), (model.prob, model.prob_each)):
        (row,) = many([query])
        if row.probability is None:
            with pytest.raises((InputError, NoAnswerError)):
                one(query)
        else:
            assert one(query) == one(*words) == row


@given(corpora, st.integers(1, 4), KINDS, st.lists(WORDS, max_size=3), st.integers(1, 4))
def test_the_best_few_words_are_the_head_of_the_whole_distribution(
    sentences, order, kind, context, limit
):
    model, smoothing = chosen(sentences, order, kind)
    asked = {"smoothing": smoothing, "order": order}
    try:
        whole = model.next(" ".join(context), **asked)
    except NoAnswerError:
        assert kind == "mle"
        return
    few = model.next(" ".join(context), limit=limit, **asked)
    assert (list(few), few.total) == (whole[:limit], len(whole))


@pytest.mark.parametrize("smoothing", SMOOTHERS)
def test_remembered_rankings_serve_any_later_limit(pride, smoothing):
    for context in ("of the", "in the", "I am"):
        whole = pride.next(context, smoothing=smoothing)
        for limit in (2, 1, 9, 700, 3, 2000):
            assert list(pride.next(context, smoothing=smoothing, limit=limit)) == whole[:limit]


def test_a_limit_lists_no_word_whose_share_underflows(sam):
    whole = sam.next("I am", smoothing="dirichlet:1e-300")
    few = sam.next("I am", smoothing="dirichlet:1e-300", limit=50)
    assert (list(few), few.total) == (list(whole), 2)


@pytest.mark.parametrize("smoothing", [None, *SMOOTHERS])
def test_a_completion_is_conditional_on_its_letters(pride, smoothing):
    everything = pride.next("I am", smoothing=smoothing)
    own = [row for row in everything if row.word.startswith("s")]
    rows = pride.next("I am", starting="s", smoothing=smoothing)
    assert rows.column("word") == [row.word for row in own]
    total = math.fsum(row.probability for row in own)
    assert rows.column("probability") == approx([row.probability / total for row in own])
    assert set(rows.column("total")) == {sum(row.count for row in own)}
    assert pride.next("I am", starting="s", smoothing=smoothing, limit=3) == rows[:3]


@pytest.mark.parametrize(("lines", "message"), [(None, "Give a text"), ([7], "of type int")])
def test_only_text_is_scored(sam, lines, message):
    with pytest.raises(ngramprob.InputError, match=message):
        sam.score(lines)


def test_letters_that_may_be_spelt_in_two_ways_find_both(pride):
    greek = ngramprob.count(texts="η βασίλισσα η βας η βαρύ η βατό", lower=True)
    assert greek.next("η", starting="ΒΑΣ").column("word") == ["βας", "βασίλισσα"]
    assert greek.next("η", starting="βασ").column("word") == ["βασίλισσα"]
    assert set(pride.next(",", starting='"').column("word")) == {"“", "”"}
    given = ngramprob.count(texts='a " a “ a z\U0010ffffq', tokenizer="whitespace")
    assert given.next("a", starting='"').column("word") == ['"']
    assert given.next("a", starting="z").column("word") == ["z\U0010ffffq"]


def test_a_smoother_is_not_advised_where_one_is_in_use(sam):
    with pytest.raises(NoAnswerError, match=r"begins with <s follows I\.$"):
        sam.next("I", starting="<s", smoothing="kneser-ney")
    with pytest.raises(NoAnswerError, match=r"begins with <s can come next\.$"):
        sam.next("I", starting="<s", smoothing="kneser-ney", order=1)


@pytest.mark.parametrize("state", [(10**9,), None, "I"])
def test_a_scorer_refuses_what_is_no_state(sam, state):
    with pytest.raises(InputError, match="no state of this scorer"):
        sam.scorer().step(state, "am")


def test_letters_are_spelt_as_the_corpus_is(pride):
    assert pride.next("Bennet", starting="’")[0].word == "'s"
    assert pride.next(starting="“")[0].word == "“"
    assert (
        ngramprob.count(texts="an École", lower=True).next("an", starting="E\u0301")[0].count == 1
    )


@pytest.mark.usefixtures("use_pride")
def test_completion_on_the_command_line():
    assert records("next", "I", "am", "--starting", "gl")[0]["word"] == "glad"
    assert "Try -s" in run("next", "I", "am", "--starting", "Pemb", code=1).err
    (row,) = records("next", "-", "--starting", "Pemb", "-s", "kneser-ney", stdin="purple cow\n")
    assert (row["word"], row["probability"]) == ("Pemberley", 1)
    assert "No word" in run("next", "I", "--starting", "qqq", "-s", "laplace", code=1).err
    assert "neither" in run("next", "I", "--starting", "a", "--interval", code=2).err
    steps = records("next", "I", "am", "--starting", "s", "--explain", "-k", 1)
    assert steps[2]["value"] == approx(steps[1]["value"] / steps[0]["value"])


def test_the_scorer_reads_tokens_as_the_model_does():
    model = ngramprob.count(texts="I am Sam. Sam I am.", lower=True)
    scorer = model.scorer()
    assert "SAM" in model
    assert "ham" not in model
    assert scorer.step(scorer.start(), "SAM") == scorer.step(scorer.start(), "sam")
    assert scorer.step(scorer.start(), "</s>")[1] == scorer.start()
    assert scorer.step(scorer.start(), "<s>")[0] == -math.inf
    with pytest.raises(InputError, match="list of tokens"):
        scorer.log10("I am")


@pytest.mark.parametrize("tokenizer", ["nltk", "words", "chars", "whitespace"])
def test_a_real_paragraph_scores_alone_as_it_does_in_a_block(tokenizer, monkeypatch):
    paragraphs = PERSUASION.read_text("utf-8").split("\n\n")[:300]
    model = ngramprob.count(texts=paragraphs[::2], tokenizer=tokenizer, lower=tokenizer != "nltk")
    texts = [" ".join(text.split()) for text in paragraphs] + paragraphs[:40]
    alone = [figures(model.score(text)[0]) for text in texts]
    monkeypatch.setattr(framing, "SHORT", 0)
    assert alone == [approx(figures(row), rel=1e-12) for row in model.score(texts)]

import math
import re
from collections import Counter
from unittest import mock

import numpy as np
import pytest
from hypothesis import given, settings, strategies as st

import ngramprob
from ngramprob import InputError, NoAnswerError, Settings
from ngramprob.lm.reshaped import Reshaped
from ngramprob.lm.smoothers import SMOOTHERS
from ngramprob.lm.urns import Shape
from ngramprob.tokens.detokenize import Detokenizer
from tests.support import PRIDE, WORDS, corpora, count_ngrams, distribution, model_of, sentences_of


def assert_fits(drawn, shares):
    """Pearson's χ², with a bound about five standard deviations above its mean."""
    assert set(drawn) <= {word for word, share in shares.items() if share}
    expected = {
        word: share / sum(shares.values()) * drawn.total()
        for word, share in shares.items()
        if share
    }
    chi2 = sum((drawn[word] - count) ** 2 / count for word, count in expected.items())
    assert chi2 < len(expected) + 5 * math.sqrt(2 * len(expected))


def followers(rows, context):
    ngrams = count_ngrams(rows.column("tokens"), len(context.split()) + 1)
    return Counter({n.split()[-1]: c for n, c in ngrams.items() if n.startswith(f"{context} ")})


@pytest.mark.parametrize(
    ("order", "contexts"), [(2, ["I", "the"]), (3, ["I am", "<s> I", "of the"])]
)
def test_drawn_transitions_fit_the_counts(pride, order, contexts):
    rows = pride.sample(limit=12_000, seed=1, order=order)
    for context in contexts:
        assert_fits(followers(rows, context), {row.word: row.count for row in pride.next(context)})


@pytest.mark.parametrize("smoothing", ["kneser-ney", "laplace", "stupid-backoff", "mle"])
@pytest.mark.parametrize("temperature", [1, 0.5])
def test_smoothers_and_temperature_shape_the_draws(sam, smoothing, temperature):
    rows = sam.sample(
        "I",
        limit=10_000 if temperature == 1 else 2000,
        seed=2,
        smoothing=smoothing,
        temperature=temperature,
    )
    shares = {
        row.word: row.probability ** (1 / temperature)
        for row in sam.next("<s> I", smoothing=smoothing)
    }
    shares.pop("<unk>", None)
    assert_fits(followers(rows, "<s> I"), shares)


def test_an_arpa_model_draws_by_its_own_probabilities(sam):
    sam.export("sam.arpa")
    model = ngramprob.load("sam.arpa")
    shares = {row.word: row.probability for row in model.next("<s> I") if row.word != "<unk>"}
    assert_fits(followers(model.sample("I", limit=30_000, seed=2), "<s> I"), shares)


def test_top_p_and_greedy():
    model = ngramprob.count(texts=["a"] * 5 + ["b"] * 3 + ["c"] * 2)
    for options, expected in [
        ({"top_p": 0.5}, "a"),
        ({"top_p": 0.8}, "ab"),
        ({"top_p": 0.81}, "abc"),
        ({"temperature": 0}, "a"),
    ]:
        assert set(model.sample(limit=200, seed=0, **options).column("text")) == set(expected)


@pytest.mark.parametrize("smoothing", ["kneser-ney", "dirichlet:50", "stupid-backoff"])
@pytest.mark.parametrize("top_p", [0.6, 0.9])
def test_top_p_reaches_into_words_that_never_followed(smoothing, top_p):
    """Many words are equally likely there, and the cut falls among them."""
    words = [f"w{i:02}" for i in range(40) for _ in range(1 + i % 3)]
    lines = ["a w07", "a w20", *(f"x{i % 4} {word}" for i, word in enumerate(words))]
    model = ngramprob.count(
        texts="\n".join(lines), tokenizer="whitespace", sentences="none", order=2
    )
    ranked = [row for row in model.next("a", smoothing=smoothing) if row.word != "<unk>"]
    shares = np.array([row.probability for row in ranked])
    size = int(np.searchsorted(np.cumsum(shares) / shares.sum(), top_p)) + 1
    rows = model.sample("a", limit=20_000, seed=1, smoothing=smoothing, top_p=top_p, max_tokens=2)
    drawn = followers(rows, "<s> a")
    assert set(drawn) == {row.word for row in ranked[:size]}
    assert_fits(drawn, {row.word: row.probability for row in ranked[:size]})


def nucleus(probabilities, temperature, top_p):
    """The shares of the words that stay, from probabilities in falling order."""
    weights = (probabilities / probabilities[0]) ** (1 / temperature)
    kept = weights[np.cumsum(weights) - weights < (top_p - 1e-9) * weights.sum()]
    return kept / kept.sum()


@settings(max_examples=150)
@given(
    corpora,
    st.sampled_from([*sorted(SMOOTHERS.keys() - {"mle"}), "pruned"]),
    st.integers(1, 4),
    st.lists(st.sampled_from([*WORDS, "new"]), max_size=4),
    st.sampled_from([0.002, 0.3, 1, 5]),
    st.sampled_from([0.001, 0.37, 0.91, 1]),
)
def test_reshaped_draws_are_exactly_the_whole_distributions(
    sentences, smoothing, order, history, temperature, top_p
):
    """Evenly spaced points in place of random ones give each word its share, to one point."""
    model, points = model_of(sentences, order), 2000
    if smoothing == "pruned":
        model.export("pruned.arpa", max_ngrams=25)
        model, smoothing = ngramprob.load("pruned.arpa"), None
    language = model._holdings.family(smoothing, None, "mle").model
    vocabulary = language.vocabulary
    hidden = vocabulary.mask([vocabulary.bos, vocabulary.unk])
    ids = language.known(np.array(vocabulary.ids_of_all(["<s>", *history])))
    contexts = language.contexts(ids.tolist())
    probabilities = np.where(hidden, 0, distribution(language, ids))

    evenly = np.arange(points, dtype=np.uint64) * np.uint64(2**64 // points) + np.uint64(2**40)
    with mock.patch("ngramprob.lm.reshaped.mix", lambda randoms: randoms):
        drawn = Reshaped(language, Shape(temperature, top_p), hidden).draw(
            [np.full(points, node) for node in contexts], evenly
        )
    words, firsts, counts = np.unique(drawn[::-1], return_index=True, return_counts=True)
    words, counts = words[np.argsort(firsts)], counts[np.argsort(firsts)]
    falling = np.sort(probabilities)[::-1]
    shares = nucleus(falling, temperature, top_p)
    common = np.count_nonzero(shares > 2 / points)
    assert common <= len(words) <= len(shares)
    assert probabilities[words[:common]] == pytest.approx(falling[:common])
    assert counts[:common] == pytest.approx(shares[:common] * points, abs=1.01)


@pytest.mark.parametrize("shape", [{"top_p": 0.9}, {"temperature": 0.7}])
def test_a_seed_fixes_reshaped_text_whatever_else_is_drawn(pride, shape):
    options = {"seed": 1, "smoothing": "kneser-ney", "max_tokens": 30, **shape}
    assert pride.sample(limit=3, **options) == pride.sample(limit=100, **options)[:3]


def test_top_p_keeps_the_more_frequent_of_equally_likely_words():
    model = ngramprob.count(texts=["a b", "z z z z z z z", "c", "d"], order=2)
    rows = model.sample("a", limit=200, seed=1, smoothing="laplace", top_p=0.3)
    assert set(followers(rows, "<s> a")) == {"b", "z"}


def test_a_seed_fixes_the_text_whatever_else_is_drawn(pride):
    first = pride.sample(limit=3, seed=1).column("text")
    assert first[:2] == [
        "Nor did that day wear out her resentment.",
        "This must be to discover her.",
    ]
    assert pride.sample(limit=500, seed=1).column("text")[:3] == first
    assert pride.sample(limit=3, seed=2).column("text") != first


def test_conditions(pride):
    corpus = set(sentences_of(paths=PRIDE))
    rows = pride.sample(limit=300, seed=1, min_tokens=4, max_tokens=6)
    assert {len(row.tokens) for row in rows} == {4, 5, 6}
    assert any(" ".join(row.tokens) in corpus for row in rows)
    assert not any(
        " ".join(row.tokens) in corpus
        for row in pride.sample(limit=300, seed=1, max_tokens=6, novel=True)
    )


@pytest.mark.parametrize(
    "start", ["I am", "It is a truth universally", "purple cows", "purple Mr."]
)
def test_a_start_phrase_backs_off_where_it_is_unseen(pride, start):
    rows = pride.sample(start, limit=20, seed=1)
    assert all(row.text.startswith(start) for row in rows)
    assert max(len(row.tokens) for row in rows) > len(start.split())


def test_it_says_why_it_cannot(sam):
    with pytest.raises(NoAnswerError, match="at least 50 tokens"):
        sam.sample(min_tokens=50)
    with pytest.raises(NoAnswerError, match="absent from the corpus"):
        ngramprob.count(texts="one two").sample(novel=True)
    for options in ({"temperature": math.nan}, {"top_p": 0}, {"limit": 0}, {"order": 4}):
        with pytest.raises(InputError):
            sam.sample(**options)
    assert len(ngramprob.count(texts="a a a a").sample(temperature=0)[0].tokens) == 1000


@pytest.mark.parametrize(
    ("tokens", "text"),
    [
        (
            "“ I do n't , ” said Mr. Darcy 's aunt ( sadly ) .",
            "“I don't,” said Mr. Darcy's aunt (sadly).",
        ),
        ("no , ” she said ) , “ never ( ever .", "no, she said, never ever."),
        ("“ a ( b ” c )", "“a b” c"),
        (
            "' Oh ! ' said the girls ' aunt -- gon na pay $ 5 .",
            "'Oh!' said the girls' aunt--gonna pay $5.",
        ),
        ("so , ' said Alice : ' it is ! ' he cried .", "so, said Alice: 'it is!' he cried."),
        ("she saw the girls '", "she saw the girls'"),
        ("我 有 3 个 。", "我有3个。"),
    ],
)
def test_text_is_spaced_like_prose(tokens, text):
    words = tokens.split()
    twice = np.tile(np.arange(len(words)), 2)
    spaced = Detokenizer(words, Settings()).sentences(twice, np.array([len(words)] * 2))
    assert spaced.tolist() == [text] * 2


def test_no_marker_or_orphan_shows(pride):
    for text in pride.sample(limit=2000, seed=3, smoothing="kneser-ney").column("text"):
        assert text and "<" not in text
        assert text.count("“") == text.count("”") and text.count("(") == text.count(")")
        assert not re.search(r" [,;?!”)]|[“(] |  ", text)
    assert ngramprob.count(texts="ab cd", tokenizer="chars").sample()[0].text == "ab cd"


@pytest.mark.parametrize(
    "smoothing", ["mle", "laplace", "kneser-ney", "stupid-backoff", ngramprob.Tuned(PRIDE)]
)
def test_an_order_longer_than_any_sentence(smoothing):
    rows = ngramprob.count(texts="a b", order=6).sample(
        "a b a b a", limit=50, seed=1, smoothing=smoothing
    )
    assert all(row.text.startswith("a b a b a") for row in rows)


@pytest.mark.parametrize("name", ["min_tokens", "max_tokens", "max_copy"])
def test_sizes_are_whole_numbers(sam, name):
    with pytest.raises(InputError, match="whole numbers"):
        sam.sample(**{name: 4.5})

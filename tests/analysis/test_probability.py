import math

import pytest
from hypothesis import given, strategies as st
from pytest import approx

import ngramprob
from ngramprob import InputError, Interval, NoAnswerError
from tests.support import EXAMPLES, SAM, corpora, count_ngrams, model_of


def test_pride_and_prejudice(pride):
    known = {
        "I": 2070,
        "am": 317,
        "I am": 303,
        "I do not know": 19,
        "It is a truth universally acknowledged": 1,
        "Mr.": 786,
        "Mr. Darcy": 273,
        "Darcy": 417,
        "Elizabeth": 635,
        "Mr": 0,
    }
    assert {phrase: pride.prob(phrase).count for phrase in known} == known
    assert pride.cond("I am").probability == 303 / 2070
    assert pride.prev("am")[0].probability == 303 / 317
    first = [(row.word, row.count) for row in pride.next("I", limit=5)]
    assert first == [("am", 303), ("have", 188), ("can", 106), ("do", 94), ("shall", 86)]


@pytest.mark.parametrize("order", [1, 2, 5])
@pytest.mark.parametrize("text", [SAM, " ".join(f"<s> {line} </s>" for line in SAM.splitlines())])
def test_i_am_sam(text, order):
    model = ngramprob.count(texts=text, order=order)
    known = {
        "<s> I": 2 / 3,
        "<s> Sam": 1 / 3,
        "I am": 2 / 3,
        "Sam </s>": 1 / 2,
        "am Sam": 1 / 2,
        "I do": 1 / 3,
        "I": 3 / 14,
    }
    assert {query: model.cond(query).probability for query in known} == known
    assert [(row.word, row.count) for row in model.next()] == [("I", 2), ("Sam", 1)]


def test_sets_of_words_are_events():
    die, coins = (ngramprob.count(EXAMPLES / name) for name in ("die.txt", "coins.txt"))
    assert die.prob("2").probability == 1 / 6
    assert die.prob("2 4 6 6", any_of=True).probability == 1 / 2
    assert die.prob("2", given="2 4 6").probability == 1 / 3
    for ask in (die.prob, lambda query, given: die.prob_per(query, "document", given=given)):
        with pytest.raises(ngramprob.NoAnswerError, match="None of 7 occurs"):
            ask("2", given="7")
    assert die.prob("1 2", any_of=True, given="2 4 6").probability == 1 / 3
    assert coins.prob("HTT THT TTH", any_of=True).probability == 3 / 8
    with pytest.raises(NoAnswerError):
        die.prob("2", given="7")


@given(corpora, st.integers(1, 4))
def test_the_laws_of_probability_hold(sentences, order):
    model = model_of(sentences, order)
    for context in [*list(count_ngrams(sentences, 2))[:3], "<s>"]:
        if not context.endswith("</s>"):
            assert sum(model.next(context).column("probability")) == approx(1)
    for a, b in [pair.split() for pair in count_ngrams(sentences, 2)][:4]:
        joint = model.prob(f"{a} {b}").probability
        assert joint == approx(model.prob(a).probability * model.cond(f"{a} {b}").probability)
        bayes, before = model.bayes(a, b), {row.word: row.probability for row in model.prev(b)}
        assert bayes.posterior == approx(bayes.direct) == approx(before[a])
        *terms, total = model.explain_prev(b).column("value")
        assert sum(terms) == approx(total) == approx(model.prob(b).probability)


def test_queries_are_read_as_the_corpus_was(pride):
    answer = pride.cond("I don’t")
    assert (answer.context, answer.word, answer.total) == ("I", "do n't", 2070)
    assert pride.prob('"My dear').ngram == "“ My dear"
    assert pride.unknown_words("i am Elizabth") == {"i": ["I"], "Elizabth": ["Elizabeth"]}
    for query in ['said "', "wife. However", "day.--I", "a </s> b", ""]:
        with pytest.raises(InputError):
            pride.prob(query)
    with pytest.raises(NoAnswerError, match="never occurs"):
        pride.cond("purple am")
    assert pride.cond_each(["I purple", "purple I", '"', ""]).column("probability") == [
        0,
        None,
        None,
        None,
    ]


@pytest.mark.parametrize("tokenizer", ["nltk", "words", "whitespace", "chars"])
def test_whatever_top_prints_can_be_asked(tokenizer):
    text = "He said, \"Can't Mr. O'Neil go?\" -- no!--and \\n 你好。 `x` a.b. Fine... <unk> _y_"
    model = ngramprob.count(texts=text, tokenizer=tokenizer, lower=tokenizer == "words")
    for n in (1, 3):
        rows = model.top(n, markers=True)
        assert model.prob_each(rows.column("ngram")).column("count") == rows.column("count")


def test_the_event_is_the_last_character_where_text_is_counted_so():
    answer = ngramprob.count(texts="of the of to", tokenizer="chars").cond("of th")
    assert (answer.context, answer.word, answer.probability) == ("o f ▁ t", "h", 0.5)
    assert ngramprob.count(texts="你好。你们。").cond("你好").probability == 0.5


@pytest.mark.parametrize(
    ("count", "total", "prior", "low", "high"),
    [
        (501, 1000, (0.5, 0.5), 0.470045, 0.531949),
        (0, 2, (1, 1), 0.008404, 0.707598),
        (303, 2070, (0.5, 0.5), 0.131647, 0.162094),
        (3, 10**9, (0.5, 0.5), 8.44935e-10, 8.00638e-9),
    ],
)
def test_credible_intervals(count, total, prior, low, high):
    """The values are SciPy's `beta.ppf`."""
    import numpy as np

    _, lows, highs = Interval(prior=prior).of(np.array([count]), np.array([total]))
    assert (lows[0], highs[0]) == approx((low, high), rel=5e-5)


def test_estimates_through_a_model():
    die = ngramprob.count(texts="6 " * 501 + "1 " * 108 + "3 " * 391)
    six = die.prob("6", interval=Interval())
    assert (six.probability, die.prob("1").probability) == (0.501, 0.108)
    assert (six.low, six.high) == approx((0.470045, 0.531949), abs=1e-6)
    heads = ngramprob.count(EXAMPLES / "flips.txt").prob("heads", interval=Interval(prior=(1, 1)))
    assert (heads.probability, heads.posterior_mean, heads.high) == approx(
        (0, 0.25, 0.707598), abs=1e-6
    )


def test_per_document_equals_counting_each_alone(novels, pride):
    alone = pride.cond("I am")
    for per, name in (("label", "p&p"), ("document", novels.info().sources[1])):
        (row,) = [row for row in novels.cond_per("I am", per) if row.source == name]
        assert (row.count, row.total) == (alone.count, alone.total)
    assert novels.prob_per("am", "label")[1].probability == pride.prob("am").probability
    assert novels.next("I", per="label", limit=3).column("count")[3:6] == [303, 188, 106]
    assert novels.top(2, per="label", limit=4).column("ngram")[4:8] == pride.top(2, limit=4).column(
        "ngram"
    )


def test_the_working_adds_up(pride):
    steps = {step.term: step for step in pride.explain_prob("I do not know")}
    assert steps["P(I do not know)"].numbers == f"19 / {pride.info().tokens:,}"
    assert steps["P(I do not know) by the chain rule"].value == approx(
        steps["P(I do not know)"].value
    )
    markov = pride.prob("I").probability * math.prod(
        pride.cond(q).probability for q in ("I do", "do not", "not know")
    )
    assert steps["P(I do not know) under the Markov assumption"].value == approx(markov)
    *terms, total = pride.explain_next("I", limit=3).column("value")
    assert len(terms) == 4 and sum(terms) == approx(total) == approx(1)


def test_the_verdict_admits_small_counts(pride):
    assert "attract" in pride.bayes("I", "am").verdict
    assert "avoid" in pride.bayes("the", "of").verdict
    assert "too small" in pride.bayes("truth", "universally").verdict


def test_table(sam):
    assert sam.table(["I", "am", "Sam"]).column("count") == [0, 2, 0, 0, 0, 1, 1, 0, 0]
    assert sam.table(["I", "am"], smoothing="laplace")[1].probability == approx(3 / 15)


def test_dispersion():
    series = [386, 373, 399, 382, 355, 372, 406, 359]
    texts = ["w " * count + "x " * (1000 - count) for count in series]
    for answer in (
        ngramprob.count(texts=texts).dispersion("w"),
        ngramprob.count(texts="\n".join(texts)).dispersion("w", parts=8),
    ):
        assert (answer.parts, answer.probability, answer.range) == (series, 0.379, 8)
        assert answer.dp == approx(0.018799, abs=1e-6)
    parts = "b a m n i b e u p/b a s a t b e w q n/b c a g a b e s t a/b a g h a b e a a t/b a h a a b e a x a t"
    dps = ngramprob.count(texts=parts.split("/")).dispersion_each(list("biqx")).column("dp")
    assert dps == approx([0.02, 0.82, 0.80, 0.78])


def test_arguments_of_the_wrong_kind_are_refused(sam):
    for call in (
        lambda: sam.next("I", limit=-1),
        lambda: sam.cond(["I", "am"]),
        lambda: sam.cond_each("I am"),
        lambda: sam.score([["I", "am"]]),
        lambda: sam.cond("I am", smoothing="laplace", interval=Interval()),
    ):
        with pytest.raises(InputError):
            call()


def test_one_abbreviation_is_not_taken_for_its_letters():
    model = ngramprob.count(texts="It is circ. ten.", abbreviations="circ")
    assert model.settings == ngramprob.Settings(abbreviations="circ")
    assert (model.settings.abbreviations, model.prob("circ. ten").count) == (("circ",), 1)


@pytest.mark.parametrize(
    "method",
    ["table", "bayes", "explain_prob", "explain_cond", "explain_next", "explain_prev"],
)
def test_a_query_is_one_string_or_its_words(sam, method):
    assert getattr(sam, method)("I", "am") == getattr(sam, method)("I am")


@pytest.mark.parametrize(
    ("ask", "advice"),
    [
        (lambda m: m.prob("I", interval=True), "Interval"),
        (lambda m: m.prob("I", any_of=True, interval=0.9), "Interval"),
        (lambda m: m.cond("I am", interval=Interval), "Interval"),
        (lambda m: m.cond_per("I am", "document", interval=True), "Interval"),
        (lambda m: m.next("I", per="document", interval=True), "Interval"),
        (lambda m: m.prob("I", interval=Interval(prior=1)), "two numbers"),
        (lambda m: m.prob("I", any_of=["am", "Sam"]), "any_of=True"),
        (lambda m: m.bayes("I am Sam"), "two words"),
    ],
)
def test_a_natural_mistake_is_shown_the_right_call(sam, ask, advice):
    with pytest.raises(InputError, match=advice):
        ask(sam)

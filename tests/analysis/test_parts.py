"""Selections, groups and their intervals."""

import math
import random
from pathlib import Path

import numpy as np
import pytest
from hypothesis import given, strategies as st
from pytest import approx

import ngramprob
from ngramprob import InputError, Interval, ModelError
from ngramprob.analysis.collocations import Reach, associated_ngrams, collocates
from ngramprob.model.naming import Naming
from tests.support import bytes_of, corpora, records, run, screen

TEXTS = ["a b", "a a", "b b b a", "c", "a c", "b"]
FIELDS = {
    "year": ["1990", "1999", "2000", "950", "NA", "2010.5"],
    "Party": ["Whig", "Whig", "Free, Soil", "Federalist", "", "Whig"],
    "date": ["2020-01-31", "2020-03-01T10:00", "2020-04-05", "2021-01-01", "", "2020-03-31"],
    "id": ["007", "1", "2", "3", "4", "x"],
}


@pytest.fixture(scope="module")
def model():
    return ngramprob.count(texts=TEXTS, fields=FIELDS, labels="xxyyzz")


def answers(model):
    def attempt(ask):
        try:
            return ask()
        except ngramprob.NoAnswerError:
            return None

    model.export("part.arpa")
    lines = model.kwic("a")
    return [
        model.info(),
        model.statistics(),
        model.prob_each(["a", "a b", "a b a b", "zz"], interval=Interval()),
        model.cond_each(["a b", "<s> a", "b a b c", "a"], interval=Interval()),
        model.cond_each(["a b", "<s> a", "b a b c"], smoothing="kneser-ney"),
        attempt(lambda: model.next("a", interval=Interval())),
        attempt(lambda: model.prev("a b")),
        attempt(lambda: model.collocations("a", min_count=1)),
        model.collocations(min_count=1),
        model.top(2),
        model.top(4, per="label"),
        model.top(pattern="a *", glob=True, ignore_case=True),
        model.sample(seed=1, smoothing="witten-bell"),
        model.perplexity(texts="a b zz é").perplexity,
        model.dispersion("a").parts,
        lines.only(["left", "match", "right"]),
        model.unknown_words("a zz é"),
        Path("part.arpa").read_bytes(),
    ]


@given(st.lists(st.tuples(corpora, st.sampled_from("xy")), min_size=1, max_size=9))
def test_a_selection_answers_as_its_documents_alone(documents):
    def counted(some):
        texts = ["\n".join(map(" ".join, sentences)) for sentences, _ in some]
        return ngramprob.count(texts=texts, labels=[own for _, own in some], tokenizer="whitespace")

    label = documents[-1][1]
    alone = counted([document for document in documents if document[1] == label])
    assert answers(counted(documents).select(f"label={label}")) == answers(alone)


@pytest.mark.parametrize(
    ("where", "lines"),
    [
        ("party=Whig", [1, 2, 6]),
        ("PARTY = Whig, Federalist", [1, 2, 4, 6]),
        ("party=Free, Soil", [3]),
        ("party!=Whig", [3, 4, 5]),
        ("party=", [5]),
        ("party=F*", [3, 4]),
        ("year=1990..1999", [1, 2]),
        ("year=..1990", [1, 4]),
        ("year=2000..", [3, 6]),
        ("year=2000.0,950", [3, 4]),
        ("year=", [5]),
        ("date=2020", [1, 2, 3, 6]),
        ("date=2020-02..2020-03", [2, 6]),
        ("date=..2020-03-01", [1, 2]),
        (["party=Whig", "year=..1999", "label=x"], [1, 2]),
    ],
)
def test_conditions(model, where, lines):
    assert model.select(where).documents().column("source") == [f"<text>:{n}" for n in lines]


@pytest.mark.parametrize(
    ("where", "message"),
    [
        ("partie=Whig", "no field 'partie'. Did you mean 'Party'"),
        ("party=whig", "Did you mean 'Whig'"),
        ("party!=Wig", "Did you mean 'Whig'"),
        ("year>1900", "year=1945.."),
        ("year=early", "no number"),
        ("id=1..3", "other values, such as 'x'"),
        ("year=1000..1100", "year runs from 950 to 2010.5"),
        (["party=Whig", "year=950"], "No document has year=950 among those with party=Whig"),
    ],
)
def test_what_selects_nothing_says_why(model, where, message):
    with pytest.raises(InputError, match=message):
        model.select(where)


def test_a_selection_is_saved_whole_and_exported_without_its_fields(model):
    model.select("party=Whig").save("part.ngp")
    part = ngramprob.load("part.ngp")
    assert part.kwic("a", fields="year").column("year") == [1990, 1999, 1999]
    assert part.documents().column("label") == ["x", "x", "z"]
    model.export("bare.ngp")
    assert b"Party" in bytes_of(model) and b"Party" not in Path("bare.ngp").read_bytes()
    with pytest.raises(ModelError, match="--where needs the corpus"):
        ngramprob.load("bare.ngp").select("label=x")


@pytest.mark.parametrize(
    ("per", "counts"),
    [
        ("year", {"950": 0, "1990": 1, "1999": 2, "2000": 1, "2010.5": 0, "": 1}),
        ("year:10", {"950": 0, "1990": 3, "2000": 1, "2010": 0, "": 1}),
        ("party", {"Federalist": 0, "Free, Soil": 1, "Whig": 3, "": 1}),
        ("date:year", {"2020": 4, "2021": 0, "": 1}),
        ("date:quarter", {"2020-01": 3, "2020-04": 1, "2021-01": 0, "": 1}),
        ("date:month", {"2020-01": 1, "2020-03": 2, "2020-04": 1, "2021-01": 0, "": 1}),
        ("date:week", {"2020-01-27": 1, "2020-02-24": 2, "2020-03-30": 1, "2020-12-28": 0, "": 1}),
    ],
)
def test_groups_come_in_their_values_order(model, per, counts):
    assert [(row.source, row.count) for row in model.prob_per("a", per)] == list(counts.items())


def test_rows_of_groups_have_rates_and_documents(model):
    whig = model.prob_per("a", "party")[2]
    assert (whig.count, whig.total, whig.per_million, whig.documents) == (3, 5, 600_000, 2)
    following = [row for row in model.next("a", per="party") if row.source == "Whig"]
    assert [(row.word, row.documents) for row in following] == [("</s>", 1), ("a", 1), ("b", 1)]
    common = model.top(per="document", min_documents=4)
    assert (common.column("ngram"), common.column("count")) == (["a"] * 4, [1, 2, 1, 1])
    rows = model.collocations("a", per="label", min_count=1)
    assert [(row.source, row.ngram, row.left, row.right) for row in rows] == [
        ("x", "a", 1, 1),
        ("x", "b", 0, 1),
        ("y", "b", 3, 0),
        ("z", "c", 0, 1),
    ]
    assert rows.fields[-3:] == ["source", "per_million", "documents"]
    assert (rows[0].per_million, rows[0].documents) == (500_000, 1)


def test_collocations_of_a_group_have_rates_and_documents():
    held = ngramprob.count(texts=["a b a b", "b c c a", "a b"], tokenizer="whitespace")._held()
    text, shown = held.text(), held.vocabulary.non_markers()
    pairs = associated_ngrams(held.counts(), 2, shown, 2, "count", None, text)
    assert [(row.ngram, row.per_million, row.documents) for row in pairs] == [("a b", 300_000, 2)]
    assert pairs.fields[-3:] == ["source", "per_million", "documents"]
    assert not associated_ngrams(held.counts(), 2, shown, 9, "count", None, text)
    spans = Naming().pattern(held, "a").find(text.layers)
    totals, reach = text.stream.word_counts, Reach(1, "both", None)
    near = collocates(text, totals, spans, reach, shown, 1, "count", None, is_group=True)
    assert [(row.ngram, row.per_million, row.documents) for row in near] == [
        ("b", 300_000, 2),
        ("c", 100_000, 1),
    ]


def test_fields_are_summed_up_and_carried_as_columns(model):
    summaries = {row.name: (row.kind, row.documents, row.values) for row in model.fields()}
    assert summaries["year"] == ("number", 5, "950 to 2010.5")
    assert summaries["Party"] == ("text", 5, "Whig (3), Federalist (1), Free, Soil (1)")
    (line,) = model.select("label=y").kwic("c", fields=["party", "year", "source"])
    assert (line.line, line.position) == (4, 9)
    assert line.fields == {"Party": "Federalist", "year": 950, "document_source": "<text>"}
    assert model.documents("id").column("id") == FIELDS["id"]


def test_keywords_of_a_selection(model):
    whigs = model.select("party=Whig")
    (row,) = whigs.keyness()
    assert (row.ngram, row.count, row.reference_count) == ("a", 3, 2)
    assert (row.documents, row.reference_documents) == (2, 2)
    assert row.p_value == approx(math.erfc(math.sqrt(row.g2 / 2)))
    assert whigs.keyness(against="party=Federalist").column("ngram") == ["a", "b"]
    assert whigs.keyness(against="party=Federalist", min_documents=3) == []
    assert model.keyness(label="x") == model.select("label=x").keyness()


def test_the_commands(model):
    model.save("model.ngp")
    rows = records("prob", "a", "--per", "year:10", "--where", "party=Whig", "--interval")
    assert [(row["source"], row["count"]) for row in rows] == [("1990", 3), ("2010", 0)]
    assert list(rows[0])[-3:] == ["design_effect", "per_million", "documents"]
    assert records("kwic", "c", "--with", "year,party", "-k", "1")[0]["year"] == 950
    assert records("keyness", "--where", "party=Whig", "--against", "label=y")[0]["ngram"] == "a"
    assert run("sample", "--where", "party=Fed*", "-k", "1").out == "c\n"
    assert records("info")[0]["fields"] == sorted(FIELDS, key=records("info")[0]["fields"].index)
    assert "where party=Whig" in screen("top", "--where", "party=Whig")
    assert "P(any of a b) by party" in screen("prob", "--any", "a", "b", "--per", "party")
    lines = screen("top", "--per", "label", "-k", "1").splitlines()
    assert lines[1].startswith("label")  # x has 3 of 4 and y 3 of 5
    assert lines[2].count("█") > lines[3].count("█")
    assert screen("table", "a", "b").splitlines()[2].split() == ["a", "0.2", "0.2", "0.6"]


def documents_with(counts, sizes, **options):
    texts = [
        "w " * count + "x " * (size - count) for count, size in zip(counts, sizes, strict=True)
    ]
    return ngramprob.count(texts=texts, tokenizer="whitespace", order=2, **options)


def test_the_design_effect_is_korn_and_graubards():
    counts, sizes = np.array([0, 9, 1, 0, 20, 2]), np.array([50, 60, 40, 80, 70, 30])
    p, n = counts.sum() / sizes.sum(), sizes.sum()
    v = 6 / 5 * ((counts - p * sizes) ** 2).sum() / n**2
    d = v * n / (p * (1 - p)) * (2.570582 / 1.959964) ** 2  # t(5) and z, from the tables
    _, (low,), (high,) = Interval().of(np.array([counts.sum() / d]), np.array([n / d]))
    model = documents_with(counts, sizes, labels="aaaaaa")
    for answer in (
        model.prob("w", interval=Interval()),
        model.prob("w*", glob=True, interval=Interval()),
        model.cond("w", interval=Interval()),
        model.prob_per("w", "label", interval=Interval())[0],
    ):
        assert (answer.design_effect, answer.low, answer.high) == approx((d, low, high), rel=1e-4)
    after_w = [
        model.cond("w w", interval=Interval()),
        model.cond_each(["w x", "w w", "w"], interval=Interval())[1],
        model.next("w", interval=Interval())[0],
    ]
    assert {row.design_effect for row in after_w} == {1}  # only four documents have the context
    after_x = [
        model.cond("x </s>", interval=Interval()),
        model.cond_per("x </s>", "label", interval=Interval())[0],
        model.next("x", interval=Interval())[1],
        model.next("x", per="label", interval=Interval())[1],
    ]
    assert [row.design_effect for row in after_x] == approx(
        [(2.570582 / 1.959964) ** 2] * 4, rel=1e-4
    )
    assert documents_with(counts[:4], sizes[:4]).prob("w", interval=Interval()).design_effect == 1


@pytest.mark.parametrize(("burstiness", "least", "most"), [(2, 0.88, 0.98), (1e6, 0.94, 0.995)])
def test_intervals_hold_the_true_rate(burstiness, least, most):
    """300 samples of 15 documents, in which the rate varies as a Beta distribution does."""
    draw, rate, size = np.random.default_rng(1), 0.05, 400
    counts = draw.binomial(size, draw.beta(burstiness, burstiness * (1 - rate) / rate, 4500))
    model = documents_with(counts, [size] * 4500, labels=[str(i // 15) for i in range(4500)])
    rows = model.prob_per("w", "label", interval=Interval())
    assert least <= np.mean([row.low <= rate <= row.high for row in rows]) <= most
    _, low, high = Interval().of(np.array(rows.column("count")), np.array(rows.column("total")))
    assert (np.mean((low <= rate) & (rate <= high)) < 0.6) == (burstiness == 2)


def test_the_commonest_features_alone():
    model = ngramprob.count(texts=["of of of rare rare", "of the the the"], labels="ab")
    text = "the rare rare"
    assert model.classify(text)[0].label == "a"
    best = model.classify(text, features=2)[0]
    assert (best.label, 10**best.log10_likelihood) == ("b", approx((3 + 1) / (4 + 2)))


def test_a_language_model_for_each_label_shares_one_vocabulary():
    model = ngramprob.count(texts=["a b c", "c b a d"], labels="xy", order=1)
    x, y = model.classify("a b zz", smoothing="laplace", order=2)
    # V is 6. After zz, which is passed over, the context is unseen.
    assert (x.label, 10**x.log10_likelihood, x.unknown) == ("x", approx(2 / 7 * 2 / 7 / 6), 1)
    assert 10**y.log10_likelihood == approx(1 / 7 * 1 / 7 / 6)
    steps = model.classifier(smoothing="kneser-ney", order=3).explain("a b")
    assert "P(b after <s> a | x)" in steps.column("term")


def test_character_models_tell_order_that_bigrams_cannot():
    draw = random.Random(0)
    x, y = (
        ["".join(draw.choices(parts, k=30)) for _ in range(20)]
        for parts in (["aabb"], ["aaabbb", "ab"])
    )
    model = ngramprob.count(texts=x + y, labels="x" * 20 + "y" * 20, tokenizer="chars")
    rows = model.classifier(smoothing="kneser-ney", order=5).classify_each([x[0], y[0]])
    assert rows.column("label") == ["x", "y"] and min(rows.column("probability")) > 0.999


def test_keyness_says_when_its_sides_share_documents(model):
    whigs = model.select("party=Whig")
    whigs.keyness(against="year=1999..2000")
    assert whigs.report.notes()[0].startswith("The two sides share 1 document,")
    whigs.keyness(against=["year=1999..2000", "party!=Whig"])
    assert whigs.report.notes() == []


def test_an_empty_selection_of_a_selection_is_explained():
    model = ngramprob.count(texts=["a", "b"], fields={"party": ["W", "T"], "year": [1800, None]})
    with pytest.raises(ngramprob.InputError, match="year=1800"):
        model.select("party=T").select("year=1800")
    with pytest.raises(ngramprob.InputError, match="write party=W,T"):
        model.select(["party==W", "party==T"])

from pathlib import Path

import pytest
from pytest import approx

import ngramprob
from tests.support import ALICE, EXAMPLES

LABELLED = ngramprob.Reading(label_field="label")


def posteriors(rows):
    return {row.label: row.probability for row in rows}


def trained(**texts):
    pairs = [(text, label) for label, some in texts.items() for text in some.split("/")]
    return ngramprob.count(texts=[text for text, _ in pairs], labels=[label for _, label in pairs])


def test_diagnostic_test():
    model = ngramprob.count(EXAMPLES / "diagnosis.csv", reading=LABELLED)
    rows = model.classify("positive", alpha=0, priors={"ill": 0.001})
    assert posteriors(rows)["ill"] == approx(0.018664, abs=1e-6)


def test_well_cold_allergy():
    model = ngramprob.count(EXAMPLES / "symptoms.csv", reading=LABELLED)
    classifier = model.classifier(
        event="bernoulli", alpha=0, priors={"well": 0.9, "cold": 0.05, "allergy": 0.05}
    )
    rows = classifier.classify("sneeze cough")
    assert posteriors(rows) == approx(
        {"well": 0.230769, "cold": 0.279720, "allergy": 0.489510}, abs=1e-6
    )
    assert [10**row.log10_joint for row in rows] == approx([0.0189, 0.0108, 0.00891])
    assert {step.term: step.value for step in classifier.explain("sneeze cough")}[
        "P(text)"
    ] == approx(0.03861)


def test_sentiment():
    model = trained(
        negative="just plain boring/entirely predictable and lacks energy/no surprises and very few laughs",
        positive="very powerful/the most fun film of the summer",
    )
    rows = model.classify("predictable with no fun")
    assert [10**row.log10_joint for row in rows] == approx([3 / 49130, 4 / 121945])
    assert (rows[0].label, rows[0].probability, rows[0].unknown) == (
        "negative",
        approx(0.650541, abs=1e-6),
        1,
    )


@pytest.mark.parametrize(
    ("event", "yes"),
    [
        ("multinomial", 0.689759),
        ("bernoulli", 0.191067),
        ("binary", 3 * 4 / 12**3 / (3 * 4 / 12**3 + 8 / 9**3)),
    ],
)
def test_china(event, yes):
    model = trained(
        yes="Chinese Beijing Chinese/Chinese Chinese Shanghai/Chinese Macao",
        no="Tokyo Japan Chinese",
    )
    rows = model.classify("Chinese Chinese Chinese Tokyo Japan", event=event)
    assert posteriors(rows)["yes"] == approx(yes, abs=1e-6)


def test_bigrams_see_word_order():
    model = trained(x="a b", y="b a")
    assert posteriors(model.classify("a b"))["x"] == approx(1 / 2)
    assert posteriors(model.classify("a b", order=2))["x"] == approx(2 / 3)


def test_a_whole_book_does_not_underflow(novels):
    assert novels.classify("Off with her head")[0].label == "alice"
    best = novels.classify(ALICE.read_text())[0]
    assert (best.label, best.probability) == ("alice", 1) and best.log10_joint < -10_000


def test_what_cannot_be_classified(sam):
    with pytest.raises(ngramprob.ModelError, match="--label-field"):
        sam.classify("I am")
    classifier = trained(x="a", y="b").classifier(alpha=0)
    with pytest.raises(ngramprob.NoAnswerError, match="--alpha"):
        classifier.classify("a b")
    assert classifier.classify_each(["b", "", "a b", "a"]).column("label") == ["y", "", "", "x"]


def test_evaluation():
    Path("train.csv").write_text("label,text\nx,a\ny,b\n")
    Path("test.csv").write_text("label,text\nx,a\nx,a a b\nx,b\ny,b\n")
    result = ngramprob.count("train.csv", reading=LABELLED).classifier().test("test.csv")
    assert (result.accuracy, result.confusion) == (0.75, [[2, 1], [0, 1]])
    assert (result.precision, result.recall) == ([1, 0.5], [2 / 3, 1])


def test_thousands_of_labels_are_evaluated_without_their_square():
    Path("a.csv").write_text("label,text\n" + "".join(f"{i},w{i}\n" for i in range(1500)))
    result = ngramprob.count("a.csv", reading=LABELLED).classifier().test("a.csv")
    assert (result.accuracy, result.confusion, set(result.recall)) == (1, None, {1})


def test_a_prior_names_a_numbered_label_as_count_was_given_it():
    model = ngramprob.count(texts=["a", "a"], labels=[0, 1])
    assert posteriors(model.classify("a", priors={0: 0.2})) == approx({"0": 0.2, "1": 0.8})

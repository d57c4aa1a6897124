"""What a notebook and a data frame get of an answer."""

import dataclasses
import math
import pickle
import re

import pyarrow as pa
import pytest
from lxml import html

import ngramprob
from ngramprob import Interval, Rows
from tests.support import CORPORA, records, screen


def tree(answer):
    root = html.fromstring(answer._repr_html_())
    root.find("style").drop_tree()
    return root


def lines(answer):
    """Each paragraph and table row, with single spaces between its cells."""
    shown = [[each] if each.tag == "p" else each for each in tree(answer).iter("p", "tr")]
    return [" ".join(" ".join(c.text_content() for c in cells).split()) for cells in shown]


@pytest.mark.usefixtures("use_pride")
@pytest.mark.parametrize(
    ("command", "ask"),
    [
        ("cond I am", lambda m: m.cond("I am")),
        ("cond I am -s kneser-ney", lambda m: m.cond("I am", smoothing="kneser-ney")),
        ("next I -k 3", lambda m: m.next("I", limit=3)),
        ("prob --any he --given he", lambda m: m.prob("he", any_of=True, given="he")),
        ("table I am not", lambda m: m.table("I am not")),
        ("table I am --counts", lambda m: m.table("I", "am", counts=True)),
        ("prob I do not --explain", lambda m: m.explain_prob("I do not")),
        ("bayes I am", lambda m: m.bayes("I", "am")),
        ("top -n 2", lambda m: m.top(2)),
        ("collocations Darcy -k 3 --by g2", lambda m: m.collocations("Darcy", limit=3, by="g2")),
        ("dispersion Wickham", lambda m: m.dispersion("Wickham")),
        ("kwic universally", lambda m: m.kwic("universally")),
        ("score --text yes --explain", lambda m: m.explain_score("yes")),
    ],
)
def test_a_notebook_shows_what_a_terminal_does(pride, command, ask):
    shown = re.sub(
        "; -k 0 shows all.| [█▏▎▍▌▋▊▉]+$", "", screen(*command.split(), columns=300), flags=re.M
    )
    _caption, *expected = (" ".join(line.split()) for line in shown.splitlines())
    assert expected and lines(ask(pride))[-len(expected) :] == expected


def test_a_listing_names_its_probability(sam):
    assert lines(sam.next("I", starting="a"))[0] == "P(word | I, a…)"
    assert lines(sam.prev("I"))[0] == "P(word before | I)"
    assert lines(sam.prob_per("I", "label", given="I am"))[0] == "P(I | any of I am) by label"
    assert lines(sam.perplexity(texts="I am"))[0] == "smoothing kneser-ney"


def test_bars_are_as_long_as_their_share_of_the_highest(pride):
    widths = tree(pride.next("I", limit=3)).xpath("//td/i/@style")
    assert widths == [f"width:{count / 303:.0%}" for count in (303, 188, 106)]


def test_a_long_listing_shows_its_head(pride):
    assert len(tree(pride.next("I", limit=60)).xpath("//tbody/tr")) == 60
    words = pride.top(limit=30).column("ngram")
    for answer, last in (
        (pride.next("I"), "20 of 244 rows"),
        (pride.kwic("I"), "20 of 2,070 rows"),
        (pride.table(words), "20 of 30 words"),
        (pride.explain_next("I"), "20 of 245 steps"),
    ):
        assert lines(answer)[-1] == last and len(lines(answer)) <= 23


def test_only_all_pairs_make_a_matrix_and_only_ratios_leave_a_rest(sam):
    assert "(others)" in lines(sam.table("I am"))[1]
    assert lines(sam.table("I am", smoothing="stupid-backoff"))[1] == "I am"
    four = sam.cond_each(["I am", "I do", "am Sam", "Sam I"])
    assert lines(four)[0] == "context word count total probability"


def answers(model):
    """One of each shape, with the rows that have no answer."""
    word, interval = model.top()[0].ngram, Interval()
    queries = [f"{word} {word}", "", "never seen"]
    return [
        model.prob_each(queries, interval=interval),
        model.prob_per(word, "kind", interval=interval),
        model.prob_per(word, "kind", given=word),
        model.cond_each(queries, smoothing="laplace"),
        model.cond_per(f"{word} {word}", "kind"),
        model.next(word, per="kind", interval=interval),
        model.next_each(queries),
        model.prev(word),
        model.table([word, "</s>"]),
        model.bayes_each(queries),
        model.explain_cond(f"{word} {word}"),
        model.top(2, per="kind"),
        model.top().only(["count", "ngram"]),
        model.top(pattern="absent"),
        model.kwic(word, fields=["kind", "id"]),
        model.kwic(word, sentence=True),
        model.kwic("absent"),
        model.collocations(word, min_count=1, per="kind"),
        model.collocations(min_count=1),
        model.keyness(label="<b>"),
        model.dispersion_each(queries),
        model.documents(["id"]),
        model.fields(),
        model.classify(word),
        model.classifier().classify_each(queries),
        model.sample(seed=1),
        model.score([*queries, "\udc80"], fields={"n": [1, "two", None, 2**70]}),
        model.explain_score(word),
        model.compare(texts=word),
    ]


@pytest.fixture(scope="module")
def marked_up():
    tag = "<img/src=x>"
    texts = [f"{tag} {tag} &amp; a\u202eb {tag} $x$", f"{tag} {tag} other"]
    fields = {"kind": [tag, ""], "id": ["007", "8"]}
    return ngramprob.count(texts=texts, labels=["<b>", tag], fields=fields, tokenizer="whitespace")


def test_every_answer_shows_and_its_text_stays_text(marked_up):
    listings = answers(marked_up)
    singles = [row for rows in listings for row in rows if hasattr(row, "_repr_html_")]
    assert {type(row).__name__ for row in singles} >= {"Bayes", "Dispersion", "Keyword", "Step"}
    for answer in [*listings, *singles, marked_up.info(), marked_up.statistics()]:
        root = tree(answer)
        assert root.text_content().strip() and not root.xpath("//img")
        assert "\u202e" not in answer._repr_html_() and answer._repr_html_().encode()
    assert "<img/src=x> &amp; a\\u202eb" in lines(marked_up.kwic("$x$"))[1]


def test_a_classifiers_test_shows_its_confusion(novels):
    assert lines(novels.classifier().test(CORPORA))[-3:] == [
        "alice 1 0 0",
        "p&p 0 1 0",
        "persuasion 0 0 1",
    ]


def test_a_new_kind_of_row_shows_all_its_columns():
    kind = dataclasses.make_dataclass("New", ["source", "share"], frozen=True)
    rows = Rows.of(kind, [kind("a", 0.5)])
    assert lines(rows) == ["source share", "a 0.5"] and not tree(rows).xpath("//td/i")


def test_a_repr_has_what_was_asked_for(sam):
    assert repr(sam.cond("am Sam")) == (
        "Conditional(context='am', word='Sam', count=1, total=2, probability=0.5)"
    )
    assert "low=" in repr(sam.cond("I am", interval=Interval()))
    assert "probability=None" in repr(sam.cond_each(["purple cow"]))
    assert repr(sam.top().only(["count"])).endswith("Ngram(count=1), … 5 more]")
    assert "sizes=[1, 1, 1, 1, 1, … 9 more]" in repr(sam.dispersion("I", parts=14))


def test_a_column_asked_for_as_in_pandas_is_pointed_to(sam):
    with pytest.raises(TypeError, match=r"column\('word'\)"):
        sam.next("I")["word"]


def test_pickled_rows_show_as_before(pride):
    rows = pride.collocations("Darcy", by="t", limit=3)
    assert pickle.loads(pickle.dumps(rows))._repr_html_() == rows._repr_html_()


def test_arrow_has_the_values_of_every_listing(marked_up):
    for rows in answers(marked_up):
        table = pa.table(rows)
        table.validate(full=True)
        assert table.column_names == rows.fields
        for field in set(rows.fields) - {"id", "n", "text"}:
            assert table[field].to_pylist() == rows.column(field)


def test_arrows_types_do_not_depend_on_the_values(marked_up):
    full, empty = marked_up.cond_each(["other </s>"]), marked_up.cond_each([""])
    assert pa.table(full).schema == pa.table(empty).schema == pa.table(full.head(0)).schema
    assert pa.table(empty)["count"].type == pa.int64() and pa.table(empty)["count"].null_count == 1
    assert pa.table(marked_up.documents(["id"]))["id"].to_pylist() == ["007", "8"]
    scores = pa.table(marked_up.score(["\udc80"], smoothing="mle", fields={"n": [3]}))
    assert scores.select(["log10_probability", "text", "n"]).to_pylist() == [
        {"log10_probability": -math.inf, "text": "\\udc80", "n": 3}
    ]


@pytest.mark.usefixtures("use_pride")
def test_data_frames_have_the_commands_columns(pride):
    pd, pl, duckdb = map(pytest.importorskip, ("pandas", "polars", "duckdb"))
    rows, printed = pride.next("I"), records("next", "I")
    columns = list(printed[0])
    for frame in (rows.to_pandas(), pd.DataFrame.from_arrow(rows), duckdb.from_arrow(rows).df()):
        assert list(frame) == columns and frame.to_dict("records") == printed
    assert pl.DataFrame(pa.table(rows)).to_dicts() == printed
    assert list(pd.DataFrame(rows))[:5] == pl.DataFrame(rows).columns[:5] == columns


def test_a_score_is_not_shown_as_a_probability(sam):
    assert lines(sam.cond("I ham", smoothing="stupid-backoff"))[0].startswith("S(ham | I) = ")
    assert lines(sam.cond("I ham", smoothing="laplace"))[0].startswith("P(ham | I) = ")
    for rows in (
        sam.next("I", smoothing="stupid-backoff"),
        sam.table("I am", smoothing="stupid-backoff"),
    ):
        assert "not probabilities" in lines(rows)[0]

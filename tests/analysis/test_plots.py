import shutil
import subprocess
import sys
from importlib.util import find_spec
from itertools import combinations
from pathlib import Path
from xml.etree import ElementTree

import numpy as np
import pytest

import ngramprob

needs_matplotlib = pytest.mark.skipif(not find_spec("matplotlib"), reason="needs the plot extra")

TOKENS = ["$x$", '"', "a&b"]


@pytest.fixture(scope="module")
def model():
    return ngramprob.count(texts='$x$ " a&b $x$ $x$\n" $x$', tokenizer="whitespace")


@needs_matplotlib
@pytest.mark.parametrize(
    ("kind", "words", "shown"),
    [
        ("zipf", [], ["$x$", "rank"]),
        ("growth", [], ["types seen"]),
        ("next", ["$x$"], ["$x$", '"', "</s>"]),
        ("table", [*TOKENS, "<s>"], [*TOKENS, "<s>", "0.25"]),
        ("dispersion", TOKENS, ["$x$ (4, DP", '" (2, DP']),
        ("chain", [*TOKENS, "<s>"], [*TOKENS, "<s>", "0.25"]),
    ],
)
def test_tokens_stay_text(model, kind, words, shown):
    model.plot(kind, "a.svg", words)
    texts = "\n".join(e.text or "" for e in ElementTree.parse("a.svg").iterfind(".//{*}text"))
    assert all(text in texts for text in shown)


@needs_matplotlib
def test_formats_and_what_is_not_overwritten(model):
    for name, start in (("a.png", b"\x89PNG"), ("a.pdf", b"%PDF"), ("a.png", b"\x89PNG")):
        model.plot("zipf", name)
        assert Path(name).read_bytes().startswith(start)
    Path("b.png").write_text("precious")
    with pytest.raises(ngramprob.InputError, match="not a PNG"):
        model.plot("zipf", "b.png")


@needs_matplotlib
def test_with_no_file_the_figure_is_returned(model):
    from matplotlib.figure import Figure

    figure = model.plot("table", words=["$\\nonsense$", "$x$"])
    assert isinstance(figure, Figure) and not list(Path().iterdir())
    assert figure._repr_png_().startswith(b"\x89PNG")
    figure.savefig("mine.svg")
    assert ">$x$<" in Path("mine.svg").read_text("utf-8")
    assert model.plot("zipf", "a.svg") is None
    with pytest.raises(ngramprob.InputError, match="words="):
        model.plot("chain", ["$x$"])


@needs_matplotlib
@pytest.mark.parametrize("words", ["I am not", "he she", "Lydia had was", "it is was not"])
def test_no_arrow_of_a_chain_ends_where_another_does(pride, words):
    axes = pride.plot("chain", words=words).axes[0]
    ends = [axes.transData.transform(line.get_xydata()[[0, -1]]) for line in axes.lines]
    gaps = [np.linalg.norm(a[:, None] - b, axis=2).min() for a, b in combinations(ends, 2)]
    assert min(gaps) > 9  # pixels: about an arrowhead's width


def test_only_dot_works_without_matplotlib(model, monkeypatch):
    monkeypatch.setitem(sys.modules, "matplotlib", None)
    model.plot("chain", "a.dot", ['"'])
    assert '"\\"" -> "a&amp;b" [label="0.5"];' in Path("a.dot").read_text()
    with pytest.raises(ngramprob.InputError, match=r'pip install "\.\[plot\]"'):
        model.plot("chain", "a.png", ['"'])


@pytest.mark.skipif(not shutil.which("dot"), reason="needs Graphviz")
def test_graphviz_draws_tokens_as_they_are():
    words = ["%", "%3", "a&amp;b", "\\N", '"']
    ngramprob.count(texts=" ".join(words), tokenizer="whitespace").plot("chain", "a.dot", words)
    drawn = ElementTree.fromstring(subprocess.check_output(["dot", "-Tsvg", "a.dot"]))
    assert set(words) <= {element.text for element in drawn.iterfind(".//{*}text")}


def test_dot_has_no_name_that_graphviz_would_change():
    ngramprob.count(texts="5 % off").plot("chain", "a.dot", ["%"])
    assert '"&#37;" -> "off"' in Path("a.dot").read_text()


@needs_matplotlib
@pytest.mark.parametrize(
    ("kind", "per", "shown"),
    [
        ("trend", "year:10", ["year:10", "_a", "2000"]),
        ("trend", "date:month", ["date:month", "_a"]),
        ("trend", "party", ["$x$", "(none)", "_a"]),
        ("dispersion", None, ["<text>:1", "<text>:3"]),
        ("dispersion", "party", ["$x$"]),
    ],
)
def test_pictures_of_parts_name_them(kind, per, shown):
    fields = {"year": [1990, 2004, 2011], "date": ["2020-01-05", "2020-03-01", ""]}
    fields["party"] = ["$x$", "$x$", ""]
    model = ngramprob.count(texts=["_a b", "_a _a", "b"], fields=fields, tokenizer="whitespace")
    model.plot(kind, "a.svg", ["_a", "b"], per=per)
    texts = "\n".join(e.text or "" for e in ElementTree.parse("a.svg").iterfind(".//{*}text"))
    assert all(text in texts for text in shown)


@needs_matplotlib
def test_a_trends_legend_stands_beside_its_points(novels):
    figure = novels.plot("trend", words=["very", "I am"], per="label")
    figure.as_bytes("png")
    axes = figure.axes[0]
    assert axes.get_legend().get_window_extent().x0 >= axes.get_window_extent().x1

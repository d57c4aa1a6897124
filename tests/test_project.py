import ast
import doctest
import json
import os
import re
import subprocess
import sys
from pathlib import Path

import pytest

import ngramprob
from tests import examples
from tests.support import EXAMPLES, ROOT


@pytest.mark.posix
@pytest.mark.parametrize("page", examples.PAGES, ids=lambda page: page.name)
def test_the_examples_in_the_docs_are_real(page):
    text = page.read_text()
    assert examples.rerun(page, ".") == text, "run `make docs`"
    session = "\n".join(re.findall(r"```pycon\n(.*?)```", text, re.DOTALL))
    test = doctest.DocTestParser().get_doctest(session, {}, page.name, None, None)
    assert doctest.DocTestRunner(optionflags=doctest.ELLIPSIS).run(test).failed == 0
    for link in re.findall(r"\]\(([^)#:]+)[#)]", text):
        assert (page.parent / link).exists(), link


def test_the_notebook_runs_and_shows_each_answer(monkeypatch):
    pytest.importorskip("matplotlib")
    formatter = pytest.importorskip("IPython.core.formatters").DisplayFormatter()
    monkeypatch.chdir(EXAMPLES)
    cells = json.loads(Path("tutorial.ipynb").read_text("utf-8"))["cells"]
    names, shown = {}, []
    for cell in (cell for cell in cells if cell["cell_type"] == "code"):
        assert cell["outputs"] == [] and cell["execution_count"] is None
        *statements, last = map(ast.unparse, ast.parse("".join(cell["source"])).body)
        exec("\n".join(statements), names)
        shown.append(formatter.format(eval(last, names))[0])
    (picture,) = (each for each in shown if "text/html" not in each)
    assert picture["image/png"].startswith(b"\x89PNG")
    text = re.sub("<[^>]*>", "", "".join(each.get("text/html", "") for each in shown))
    for line in ("P(2) = 1 / 6", "1 / 3 = 0.333333", "P(am | I) = 2 / 3", "the Markov assumption"):
        assert line in text


def test_the_command_reference_is_current():
    assert examples.REFERENCE.read_text("utf-8") == examples.reference(), "run `make docs`"


def test_the_packages_own_example():
    assert doctest.testmod(ngramprob) == (0, 2)


@pytest.mark.posix
def test_the_makefiles_batch_rules():
    Path("corpora").mkdir()
    for name in ("a&b", "c"):
        Path(f"corpora/{name}.txt").write_text("One two. One two.")

    def make():
        settings = [f"BIN={Path(sys.executable).parent}", "INSTALLED=corpora", "-o", "corpora"]
        command = ["make", "-j", "-f", ROOT / "Makefile", "tables", "merged", *settings]
        output = subprocess.run(command, check=True, capture_output=True, text=True).stdout
        return sorted(re.findall(r"/ngramprob (\w+)", output))

    assert make() == ["count"] * 2 + ["merge"] + ["top"] * 4
    assert "One two\t2\t" in Path("build/a&b.bigrams.tsv").read_text()
    assert ngramprob.load("build/merged/all.ngp").prob("One two").count == 4
    assert make() == []
    os.utime("corpora/c.txt")
    assert make() == ["count", "merge", "top", "top"]

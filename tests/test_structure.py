"""The layers, and what the package shows of itself."""

import ast
import dataclasses
import inspect
import re
import subprocess
import sys

import pytest

import ngramprob
from ngramprob.lm.smoothers import SMOOTHERS, WittenBell
from tests import examples
from tests.support import ROOT

PACKAGE = ROOT / "ngramprob"
LAYERS = [
    "core",
    "store",
    "reading",
    "tokens",
    "corpus",
    "building",
    "lm",
    "analysis",
    "plots",
    "output",
    "model",
    "cli",
]


def imported_layers(source, package):
    """The layers that a module imports, however it spells that. The root counts as `model`."""
    for node in ast.walk(ast.parse(source)):
        if isinstance(node, ast.Import):
            names = [alias.name for alias in node.names]
        elif isinstance(node, ast.ImportFrom):
            parents = package.split(".")[: -node.level + 1 or None] if node.level else []
            module = ".".join(filter(None, [*parents, node.module]))
            names = [f"{module}.{alias.name}" for alias in node.names]
        elif isinstance(node, ast.Call) and ast.unparse(node.func).endswith("import_module"):
            names = [ast.unparse(node.args[0]).lstrip("f").strip("'")]
        else:
            continue
        for root, layer, *_ in (f"{name}.".split(".") for name in names):
            if root == "ngramprob":
                yield layer if layer in LAYERS else "model"


def upward_imports(source, package):
    above = LAYERS[LAYERS.index(package.split(".")[1]) + 1 :]
    return sorted(set(imported_layers(source, package)) & set(above))


def test_every_module_lies_in_a_layer_and_imports_none_above_it():
    modules = [path.relative_to(ROOT) for path in PACKAGE.rglob("*.py")]
    assert {path.parts[1] for path in modules} == {*LAYERS, "__init__.py", "__main__.py"}
    for path in modules:
        source = (ROOT / path).read_text(encoding="utf-8")
        if len(path.parts) > 2:
            # A notebook asks an answer itself for its HTML.
            allowed = ["output"] if path.parts[1:] == ("core", "rows.py") else []
            assert upward_imports(source, ".".join(path.parent.parts)) == allowed, path
    assert "cli" not in imported_layers((PACKAGE / "__init__.py").read_text(), "ngramprob")


@pytest.mark.parametrize(
    ("source", "found"),
    [
        ("from ngramprob.cli.main import run", ["cli"]),
        ("from ngramprob import analysis, core", ["analysis"]),
        ("def later():\n    import ngramprob.output.export", ["output"]),
        ("from ..plots import charts", ["plots"]),
        ("import_module('ngramprob.output.html')", ["output"]),
        ("import ngramprob", ["model"]),
        ("from ngramprob import Rows", ["model"]),
        ("from . import urns\nfrom ngramprob.core import rows\nimport numpy", []),
    ],
)
def test_the_check_of_imports_can_fail(source, found):
    assert upward_imports(source, "ngramprob.lm") == found


def public_callables():
    for name in ngramprob.__all__:
        value = getattr(ngramprob, name)
        if inspect.isfunction(value):
            yield value
        elif inspect.isclass(value):
            for member_name, member in inspect.getmembers(value):
                member = getattr(member, "fget", member)
                is_ours = str(getattr(member, "__module__", "")).startswith("ngramprob")
                if is_ours and callable(member) and not member_name.startswith("_"):
                    yield member


def test_public_methods_have_docstrings_and_return_exported_types():
    ours = {
        node.name
        for path in PACKAGE.rglob("*.py")
        for node in ast.parse(path.read_text(encoding="utf-8")).body
        if isinstance(node, ast.ClassDef)
    }
    callables = list(public_callables())
    assert len(callables) > 50
    for each in callables:
        assert each.__doc__, each.__qualname__
        returned = set(re.findall(r"\w+", str(inspect.signature(each).return_annotation)))
        assert returned & ours <= set(ngramprob.__all__), each.__qualname__


def test_type_checkers_see_the_same_exports():
    source = (PACKAGE / "__init__.py").read_text()
    assert sorted(re.findall(r"\b(\w+) as \1\b", source)) == ngramprob.__all__


def test_a_new_smoother_is_one_class_and_one_entry(sam, monkeypatch):
    class Mine(WittenBell):
        name = "mine"

    monkeypatch.setitem(SMOOTHERS, "mine", Mine)
    mine, theirs = (sam.cond("I am", smoothing=name) for name in ("mine", "witten-bell"))
    assert dataclasses.astuple(mine) == dataclasses.astuple(theirs)
    assert re.search(r"or\s+mine\.", examples.reference())


def test_the_library_leaves_the_process_as_it_was():
    script = """
import csv, gc, logging, os, signal, sys
def state():
    return csv.field_size_limit(), gc.get_threshold(), dict(os.environ), signal.getsignal(signal.SIGINT), sys.unraisablehook, logging.root.level
before = state()
import ngramprob
with open("a.csv", "w") as file:
    file.write("id,text\\n1,Don't go.\\n")
ngramprob.count("a.csv").score("Don't!")
import nltk
assert state() == before and nltk.word_tokenize
"""
    subprocess.run([sys.executable, "-c", script], check=True)

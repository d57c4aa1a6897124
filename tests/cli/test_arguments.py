import sys
from pathlib import Path

import click
import pytest

import ngramprob
from ngramprob.cli.commands import main
from tests.support import COMMAND, SAM, on_terminal, records, run


@pytest.mark.parametrize(
    "args",
    [
        ["cond", "I", "am", "-m", "a", "--model", "b"],
        ["keyness", "--label", "a", "--label=b"],
        ["count", "a.csv", "--label-field", "a", "--label-field", "b"],
        ["count", "a.txt", "-o", "a", "-ob"],
    ],
)
def test_an_option_that_names_data_is_refused_when_repeated(args):
    assert "takes one value, and was given 2" in run(*args, code=2).err


def test_a_later_setting_overrides_an_earlier_one(sam):
    sam.save("model.ngp")
    assert len(records("next", "I", "-k", "1", "-k", "3", "-s", "mle", "-s", "laplace")) == 3


def test_a_second_count_replaces_the_model_and_a_query_keeps_its_wildcards():
    Path("one.txt").write_text("one * only")
    assert "which held" not in run("count", stdin=SAM).err
    assert "which held standard input" in run("count", "one.txt").err
    assert records("prob", "*")[0]["count"] == 1
    assert records("prob", "--glob", "o*")[0]["count"] == 2
    assert records("keyness", "--reference", "-", stdin="only this")[0]["ngram"] == "one"
    assert sorted(path.name for path in Path().iterdir()) == ["model.ngp", "one.txt"]


@pytest.mark.skipif(sys.platform != "win32", reason="elsewhere the shell does it")
def test_wildcards_in_file_names_are_expanded():
    for name in ("a.txt", "b.txt", "[c].text"):
        Path(name).write_text("word")
    assert run("count", "*.txt", "[c].text", "--value").out == "3\n"


@pytest.mark.parametrize(
    ("args", "advice"),
    [(["count", "a"], "--memory"), (["sample"], r"\(-k\)"), (["cond", "a"], "Raise the limit")],
)
def test_the_advice_when_memory_runs_out_fits_the_command(args, advice, monkeypatch):
    def exhausted(*_):
        raise MemoryError

    monkeypatch.setattr(click.Command, "invoke", exhausted)
    with pytest.raises(ngramprob.InputError, match=advice) as raised:
        main.commands[args[0]](args[1:], standalone_mode=False, **main.context_settings)
    assert ("--memory" in str(raised.value)) == (args[0] == "count")


@pytest.mark.usefixtures("use_pride")
@pytest.mark.parametrize(
    ("line", "named"),
    [
        ("kwic the --seed 1", "--seed"),
        ("kwic the --sentence --width 40", "--width"),
        ("keyness --label a --skip-bad", "--skip-bad"),
        ("classify the --text-field a", "--text-field"),
        ("score --text a --input-format csv", "--input-format"),
        ("top --header --format json", "--header"),
        ("plot zipf -k 3 -o a.png", "-k"),
        ("info -k 3", "-k"),
        ("classify the --prior a=0.5 --prior a=0.2", "--prior"),
        ("cond I am --encoding cp1252", "--encoding"),
        ("table I am --encoding cp1252", "--encoding"),
    ],
)
def test_an_option_that_would_be_ignored_is_refused(line, named):
    assert run(*line.split(), code=2).err.startswith(f"Error: {named} ")


@pytest.mark.parametrize("command", ["prob", "cond", "next", "prev", "bayes"])
def test_piped_queries_can_have_an_encoding(command):
    ngramprob.count(texts="said Zoë", output="model.ngp")
    lines = "said Zoë\r\n".encode("cp1252")
    assert "--encoding" in run(command, "-", stdin=lines, code=2).err
    assert records(command, "-", "--encoding", "cp1252", stdin=lines)[0]["count"] == 1


@pytest.mark.usefixtures("use_pride")
def test_a_misspelt_word_in_the_condition_is_pointed_out():
    assert "Elizabth is not in the corpus" in run("prob", "Jane", "--given", "Jane Elizabth").err


def test_help_has_the_commands_own_options_first():
    text = run("cond", "-h").out
    parts = ["--smoothing", "Choosing text:", "--where", "ARPA models:", "--lower", "Output:"]
    assert sorted(parts, key=text.index) == parts


@pytest.mark.usefixtures("use_pride")
def test_a_terminal_gets_errors_wrapped_at_words_and_commands_whole():
    error = on_terminal([*COMMAND, "prob", "I came home. I"], columns=40)
    assert max(map(len, error.split("\n"))) <= 40
    assert error.split() == run("prob", "I came home. I", code=2).err.split()
    error = on_terminal([*COMMAND, "info", "-m", "a-model-that-is-not-there.ngp"], columns=40)
    assert "\n  ngramprob count TEXT -o a-model-that-is-not-there.ngp" in error


def test_a_pipeline_to_copy_stays_on_one_line():
    ngramprob.count(texts=["a", "b"], labels=["x", "y"], output="model.ngp")
    Path("my essay.txt").write_text("a")
    shown = on_terminal([*COMMAND, "classify", "my essay.txt"], columns=40)
    assert "\n  tr '\\r\\n' '  ' < 'my essay.txt' | ngramprob classify -\n" in shown

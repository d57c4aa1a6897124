import subprocess
import sys

import pytest

from ngramprob.core import shell


@pytest.mark.parametrize(
    ("argument", "written"),
    [
        (r"C:\texts\alice.txt", r"C:\texts\alice.txt"),
        (r"corpora\p&p.txt", r'"corpora\p&p.txt"'),
        ("don't", '"don\'t"'),
        ("my texts\\", r'"my texts\\"'),
        ('[pos="NN"]', '"[pos=""NN""]"'),
        ("", '""'),
    ],
)
def test_windows_gets_double_quotes(argument, written, monkeypatch):
    monkeypatch.setattr(sys, "platform", "win32")
    assert shell.quoted(argument) == written


def test_this_systems_shell_reads_back_what_was_quoted():
    arguments = ["I am", "p&p.txt", "don't", "<s>", "my texts\\", 'say "a|b"', ""]
    line = " ".join(map(shell.quoted, [sys.executable, "echo.py", *arguments]))
    with open("echo.py", "w") as file:
        file.write("import sys; print(sys.argv[1:])")
    assert subprocess.check_output(line, shell=True, text=True).strip() == str(arguments)


@pytest.mark.parametrize(
    ("marker", "command"),
    [
        ("pyvenv.cfg", 'pip install ".[plot]"'),
        ("pipx_metadata.json", 'pipx install --force ".[plot,documents]"'),
        ("uv-receipt.toml", 'uv tool install --force ".[plot,documents]"'),
    ],
)
def test_an_extra_is_installed_as_the_program_was(marker, command, tmp_path, monkeypatch):
    (tmp_path / marker).touch()
    monkeypatch.setattr(sys, "prefix", str(tmp_path))
    assert shell.how_to_install("plot").endswith(f"run: {command}")

import io
import subprocess
import sys
from pathlib import Path

import pytest

import ngramprob
from ngramprob.output import workbook
from tests.support import COMMAND, records, run, screen

pytest.importorskip("xlsxwriter")
calamine, openpyxl = map(pytest.importorskip, ("python_calamine", "openpyxl"))


def book(*args, **options):
    return openpyxl.load_workbook(io.BytesIO(run(*args, "--format", "xlsx", **options).stdout))


@pytest.mark.usefixtures("use_pride")
class TestOnPride:
    @pytest.mark.parametrize(
        "args", [("kwic", "universally"), ("next", "I", "--fields", "probability,word")]
    )
    def test_it_has_the_rows_and_the_command(self, args, pride_path):
        sheets = book(*args)
        header, *rows = sheets["Rows"].values
        printed = records(*args)
        assert list(header) == list(printed[0])
        assert rows == [
            tuple(float(f"{v:.16g}") if isinstance(v, float) else v for v in row.values())
            for row in printed
        ]
        assert dict(sheets["Command"].values) == {
            "command": f"ngramprob {' '.join(args)} --format xlsx",
            "model": str(pride_path),
            "version": f"ngramprob {ngramprob.__version__}",
        }

    def test_batches_of_input_share_one_sheet(self):
        Path("a.txt").write_text("I am\n\n")
        Path("b.txt").write_text("purple\n")
        rows = list(book("score", "a.txt", "b.txt", "-s", "mle")["Rows"].values)
        assert [row[-1] for row in rows] == ["text", "I am", None, "purple"]
        assert [row[1] for row in rows[2:]] == [None, "inf"]

    def test_a_terminal_and_a_long_cell_are_refused(self):
        assert "> rows.xlsx" in screen("top", "--format", "xlsx")
        done = run("score", "--format", "xlsx", stdin="a " * 20_000, code=2)
        assert "32,767 characters" in done.err and not done.stdout


def test_text_stays_text():
    words = ["=1+1", "{=A1}", "@SUM", "'a", "007", "1e5", "http://a.b", "\x1b[m", "_x0041_", "好"]
    words += ["<r>&</r>", "<r><t>a</t></r>"]
    run("count", "--tokenizer", "whitespace", stdin=" ".join(words))
    data = run("top", "--format", "xlsx").stdout
    sheet = openpyxl.load_workbook(io.BytesIO(data))["Rows"]
    assert {cell.data_type for cell in sheet["A"]} == {"s"} and not sheet._hyperlinks
    assert {cell.data_type for cell in sheet["B"][1:]} == {"n"}
    other = calamine.CalamineWorkbook.from_filelike(io.BytesIO(data))
    rows = other.get_sheet_by_index(0, load_merged_cells=False).to_python()
    assert [row[0] for row in rows[1:]] == sorted(words)


def test_more_rows_than_a_sheet_holds_are_refused():
    run("count", "-n", "1", "--tokenizer", "whitespace", stdin="a a a a\n" * 2**18)
    done = run("kwic", "a", "--format", "xlsx", code=2)
    assert "1,048,575 rows" in done.err and "-k" in done.err and not done.stdout


def test_the_extra_is_named(monkeypatch):
    monkeypatch.setitem(sys.modules, "xlsxwriter", None)
    with pytest.raises(ngramprob.InputError, match=r"\[documents\]"):
        workbook.Workbook()


@pytest.mark.usefixtures("use_pride")
def test_a_workbook_piped_on_windows_comes_with_a_warning():
    command = [*COMMAND, "cond", "I", "am", "--format", "xlsx"]
    with open("a.xlsx", "wb") as file:
        assert not subprocess.run(command, stdout=file, stderr=subprocess.PIPE, check=True).stderr
    assert ("PowerShell" in run(*command[len(COMMAND) :]).err) == (sys.platform == "win32")

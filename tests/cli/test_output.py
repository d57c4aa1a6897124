import csv
import io
import os
import re
import sys
from pathlib import Path

import pytest

from tests.support import COMMAND, PERSUASION, PRIDE, SAM, on_terminal, records, run, screen

QUOTE = '"' if sys.platform == "win32" else "'"

AWKWARD = [
    "[red]",
    "[/s]",
    ":smile:",
    "--",
    "\x1b[31mx",
    "a\u202eb",
    "=1+1",
    "@SUM",
    "'=x",
    'q"q',
    "a,b",
    "b\\n",
]


@pytest.mark.usefixtures("use_pride")
class TestOnPride:
    def test_a_pipe_gets_bare_tsv_in_full_precision(self):
        assert (
            run("cond", "I", "am", env=os.environ | {"FORCE_COLOR": "1"}).out
            == f"I\tam\t303\t2070\t{303 / 2070}\n"
        )
        assert re.fullmatch(r"0\.00000\d+\n", run("prob", "truth universally", "--value").out)
        assert (
            run("next", "I", "-k", "1", "--fields", "count,word", "--header").out
            == "count\tword\n303\tam\n"
        )
        assert run("next", "I").out.count("\n") > 200

    def test_a_terminal_gets_fractions_bars_and_a_caption(self):
        assert screen("cond", "I", "am").endswith("p&p.txt\nP(am | I) = 303 / 2,070 = 0.146377\n")
        listing = screen("next", "I")
        assert listing.count("█") > 20 and re.search(r"20 of \d+ rows", listing)
        assert "kneser-ney, order 2" in screen("cond", "I", "am", "-s", "kneser-ney")
        assert "sum to less than 1" in screen("top", "-n", "2")

    def test_a_narrow_terminal_cuts_no_number(self):
        shown = screen("next", "I", "--interval", columns=30).split("\n")
        assert all(number in "".join(shown[1:]) for number in ("0.146377", "0.162094"))
        assert max(map(len, shown)) <= 30

    @pytest.mark.parametrize(
        ("args", "fields"),
        [
            (["info"], "tokens types sentences documents order"),
            (["prob", "I"], "ngram count total probability"),
            (
                ["cond", "I", "am", "--interval"],
                "context word count total probability posterior_mean low high",
            ),
            (
                ["next", "I", "-k", "1", "--per", "label"],
                "word count total probability context source",
            ),
            (["prev", "am", "-k", "1"], "word count total probability context"),
            (["top", "-k", "1"], "ngram count probability documents"),
            (["sample"], "text tokens"),
            (["score", "--text", "I am."], "log10_probability perplexity tokens oov text"),
            (
                ["perplexity", PERSUASION],
                "smoothing order perplexity perplexity_excluding_oov tokens oov",
            ),
            (["bayes", "I", "am"], "prior likelihood evidence posterior pmi g2"),
            (["table", "I", "am"], "context word count total probability"),
            (["dispersion", "am"], "ngram count probability dp parts"),
            (["collocations", "-k", "3"], "ngram count logdice pmi t chi2 g2"),
            (
                ["keyness", "--reference", PERSUASION, "-k", "3"],
                "ngram count reference_count g2 log_ratio",
            ),
            (["kwic", "universally"], "source line left match right"),
        ],
    )
    def test_fields_keep_their_order_and_tables_fit_the_screen(self, args, fields):
        assert " ".join(records(*args)[0]).startswith(fields)
        shown = screen(*args)
        assert "Traceback" not in shown and "Error" not in shown
        assert args == ["sample"] or max(map(len, shown.split("\n"))) <= 80

    def test_a_double_dash_among_the_words_is_a_token(self):
        assert records("prob", "said", "--", "she")[0]["ngram"] == "said -- she"
        assert records("prob", "--")[0]["ngram"] == "--"
        assert run("prob", "--", "--", "and").out.startswith("-- and\t")
        assert "ended the options" in run("prob", "--", "she").err

    @pytest.mark.parametrize(
        ("args", "code", "message"),
        [
            (["prob", "Elizabth"], 0, "Did you mean Elizabeth?"),
            (["cond", "i", "am"], 1, "Did you mean I?"),
            (["top", "-n", "20"], 2, "did you mean -k 20?"),
            (["top", "--fields", "size"], 2, "choose from ngram, count"),
            (["top", "-k", "-1"], 2, "See: ngramprob top -h"),
            (["prob", "a", "-m", "absent.ngp"], 2, "ngramprob count TEXT -o absent.ngp"),
            (["prob", "a", "-m", PRIDE], 2, f"count it first: ngramprob count {QUOTE}"),
        ],
    )
    def test_exit_codes_and_messages(self, args, code, message):
        error = run(*args, code=code).err
        assert message in error and error.count("\n") == 1

    def test_each_line_of_input_gets_one_row(self):
        queries = 'I am\r\n\npurple cows\n"\nI do not know'
        assert [row["count"] for row in records("cond", "-", stdin=queries)] == [
            303,
            None,
            0,
            None,
            19,
        ]
        assert [row["word"] for row in records("next", "-", stdin="I\npurple\n")] == ["am", None]
        assert run("cond", "-", "--value", stdin=queries).out.count("\n") == 5
        assert run("score", stdin="a\tb\n\n").out.endswith("\ta\\tb\n\t\t0\t0\t\n")
        assert records("score", "-s", "mle", stdin="purple")[0]["log10_probability"] is None

    def test_a_query_imports_little(self):
        def imported(*args):
            return run(*args, env=os.environ | {"PYTHONPROFILEIMPORTTIME": "1"}).err

        assert not re.search(r"\| +(numpy|rich)\n", imported("--help"))
        assert re.findall(
            r"\| +(numpy|rich|nltk|pyarrow|regex)\n", imported("cond", "I", "am")
        ) == ["numpy"]


def test_count_reads_a_pipe_and_says_what_it_replaced():
    assert run("count", stdin=SAM).out.startswith("14\t10\t3\t1\t3\t")
    Path("p&p.txt").write_text("Other words.")
    assert f"Did you mean {QUOTE}p&p.txt{QUOTE}?" in run("count", "p", code=2).err
    shown = screen("count", "p&p.txt")
    assert "which held standard input" in shown and "Next, try: ngramprob next Other" in shown
    assert run("count", "p&p.txt", "-q").err == ""


def test_tokenize_and_word_lists():
    Path("short.txt").write_bytes("\ufeffBlah.\r\n".encode())
    assert (
        run("tokenize", "--abbreviations", "short.txt", stdin="A blah. Don't. Go").out
        == "A blah. Do n't .\nGo\n"
    )


def test_awkward_tokens_stay_text():
    run("count", "--tokenizer", "whitespace", stdin=" ".join(AWKWARD))
    assert [row["ngram"] for row in records("top")] == sorted(AWKWARD)
    listed = run("top", "--fields", "ngram").out
    assert listed.split("\n")[:-1] == sorted(AWKWARD)
    assert run("prob", "-", "--fields", "count", stdin=listed).out == "1\n" * len(AWKWARD)

    cells = [row["ngram"] for row in csv.DictReader(io.StringIO(run("top", "--format", "csv").out))]
    assert not any(cell.startswith(tuple("=+-@")) for cell in cells)
    assert [re.sub(r"^'(?='*[=+@-])", "", cell) for cell in cells] == sorted(AWKWARD)

    for args in (
        ["top"],
        ["sample", "-k", "1"],
        ["kwic", "[/s]", "--sentence"],
        ["top", "--format", "tsv"],
    ):
        shown = screen(*args, raw=True, columns=200)
        assert all(
            token in shown for token in ("[red]", "[/s]", ":smile:", "\\u001b[31mx", "a\\u202eb")
        )


def test_output_is_utf_8_in_any_locale():
    ascii_only = os.environ | {"LC_ALL": "C", "PYTHONUTF8": "0", "PYTHONCOERCECLOCALE": "0"}
    run("count", stdin="café 好", env=ascii_only)
    assert run("next", "café", "--fields", "word", env=ascii_only).out == "好\n"


def test_long_work_shows_progress():
    slow = f"(for i in 1 2 3 4; do cat '{PRIDE}' '{PRIDE}'; sleep 0.4; done) | {' '.join(COMMAND)} count"
    assert re.search(r"reading .* MB/s", on_terminal(slow, shell=True))


def test_help_fits_one_screen_and_the_shell_can_complete():
    lines = run("-h").out.splitlines()
    assert len(lines) <= 26 and max(map(len, lines)) <= 80 and "..." not in "".join(lines[1:])
    completing = {
        "_NGRAMPROB_COMPLETE": "bash_complete",
        "COMP_WORDS": "ngramprob cou",
        "COMP_CWORD": "1",
    }
    assert run(env=os.environ | completing).out == "plain,count\n"


def test_a_field_is_no_quantity_in_any_table():
    Path("a.jsonl").write_text('{"year": 1896, "text": "I am"}')
    run("count", "a.jsonl")
    for command in ("overlap", "score"):
        assert " 1896" in run(command, "a.jsonl", "--with", "year", "--format", "table").out


def test_a_word_list_is_summed_up_by_its_words():
    Path("a.txt").write_text("tea\ncake\ntea\n")
    assert "cake" in screen("count", "a.txt", "--sentences", "lines")

"""Pipelines and failures, each in real processes."""

import gzip
import os
import select
import signal
import subprocess
import sys
import time
from pathlib import Path

import pytest

import ngramprob
from tests.support import ALICE, COMMAND, PERSUASION, PRIDE, bytes_of, run

pytestmark = pytest.mark.posix

SHELL_COMMAND = " ".join(COMMAND)


def bash(script):
    return subprocess.run(["bash", "-c", script], capture_output=True, text=True, timeout=60)


@pytest.fixture
def old_model(sam):
    sam.save("model.ngp")
    yield
    assert Path("model.ngp").read_bytes() == bytes_of(sam)


def start_counting():
    """A count that has spilled to disk and is waiting for more input."""
    process = subprocess.Popen(
        [*COMMAND, "count", "--memory", "1M"], stdin=subprocess.PIPE, stderr=subprocess.PIPE
    )
    process.stdin.write(PRIDE.read_bytes() * 3)
    process.stdin.flush()
    deadline = time.monotonic() + 30
    while not list(Path().glob(".ngramprob-*/*")):
        assert time.monotonic() < deadline
        time.sleep(0.02)
    return process


@pytest.mark.usefixtures("use_pride")
@pytest.mark.parametrize(
    "command", ["top -n 3", "sample -k 50000", "export -o - --to arpa", f"tokenize {PERSUASION}"]
)
def test_head_ends_it_silently(command):
    done = bash(f"{SHELL_COMMAND} {command} | head -1")
    assert (done.stdout.count("\n"), done.stderr) == (1, "")


@pytest.mark.usefixtures("old_model")
@pytest.mark.parametrize("stop", [signal.SIGINT, signal.SIGTERM])
def test_an_interrupted_count_leaves_nothing(stop):
    with start_counting() as process:
        process.send_signal(stop)
        assert process.wait(10) == 128 + stop
        assert process.stderr.read().strip() == b""
    assert os.listdir() == ["model.ngp"]


@pytest.mark.parametrize(
    "module", ["signal", "click", "numpy", "numpy._core._exceptions", "pyarrow"]
)
def test_ctrl_c_while_a_module_is_imported(module):
    script = f"""
import os, sys
def interrupt(event, arguments):
    if event == "import" and arguments[0] == {module!r}:
        os.kill(os.getpid(), 2)
sys.addaudithook(interrupt)
from ngramprob.cli.main import run
run()
"""
    done = subprocess.run([sys.executable, "-c", script, "count", ALICE], capture_output=True)
    assert (done.returncode, done.stderr.strip(), os.listdir()) == (130, b"", [])


@pytest.mark.usefixtures("old_model")
def test_the_old_model_survives_a_kill_and_answers_meanwhile():
    with start_counting() as process:
        assert run("prob", "Sam", "--fields", "count").out == "2\n"
        process.kill()


@pytest.mark.usefixtures("old_model")
def test_a_disk_that_takes_no_more_gives_one_line():
    def limit():
        import resource

        resource.setrlimit(resource.RLIMIT_FSIZE, (100_000, 100_000))

    assert (
        run("count", ALICE, code=2, preexec_fn=limit).err
        == "Error: Cannot write model.ngp: File too large.\n"
    )
    assert os.listdir() == ["model.ngp"]
    if os.path.exists("/dev/full"):
        done = bash(f"{SHELL_COMMAND} top > /dev/full")
        assert done.returncode == 2 and done.stderr.endswith("No space left on device.\n")


def test_a_folder_that_cannot_be_written_gives_one_line():
    os.mkdir("locked", 0o555)
    folder = "/sys" if os.geteuid() == 0 else "locked"  # permissions do not hold root back
    error = run("count", "-o", f"{folder}/m.ngp", stdin="a", code=2).err
    assert error.startswith(f"Error: Cannot write {folder}/m.ngp") and error.count("\n") == 1


def test_two_counts_to_one_path_leave_one_whole_model():
    processes = [
        subprocess.Popen([*COMMAND, "count", text], stdout=subprocess.DEVNULL)
        for text in (ALICE, PERSUASION)
    ]
    assert [process.wait() for process in processes] == [0, 0]
    assert "Verified" in run("info", "--verify").err
    assert os.listdir() == ["model.ngp"]


@pytest.mark.parametrize(
    "command",
    [["prob", "-"], ["cond", "-"], ["next", "-"], ["score"], ["filter"], ["classify", "-"]],
)
def test_a_co_process_answers_each_line_even_as_its_model_is_replaced(command):
    ngramprob.count(texts=["I am", "you are"], labels="ab", output="model.ngp")
    with subprocess.Popen(
        [*COMMAND, *command], stdin=subprocess.PIPE, stdout=subprocess.PIPE, bufsize=0
    ) as process:
        answers = []
        for _ in range(2):
            process.stdin.write(b"I\n")
            assert select.select([process.stdout], [], [], 30)[0]
            answers.append(process.stdout.readline())
            ngramprob.count(texts="something else", output="model.ngp")
        process.stdin.close()
    assert answers[0] == answers[1] != b"" and process.returncode == 0


def test_compressed_input_through_every_kind_of_pipe():
    Path("a.gz").write_bytes(gzip.compress(b"a b c"))
    script = (
        f"mkfifo fifo; cat a.gz > fifo & {SHELL_COMMAND} count - <(cat a.gz) fifo --value < a.gz"
    )
    assert bash(script).stdout == "9\n"


@pytest.mark.parametrize("command", [["cond", "I", "am"], ["sample", "--seed", "1"]])
def test_the_file_to_tune_on_may_have_another_encoding(command):
    run("count", "-", stdin="I am née Sam. Sam I am.")
    for encoding in ("utf-8", "cp1252"):
        Path(encoding).write_text("I am née", encoding)
    other = run(*command, "--tune", "cp1252", "--encoding", "cp1252")
    assert other.out == run(*command, "--tune", "utf-8").out


@pytest.mark.parametrize("command", [["cond", "-"], ["next", "-"], ["table", "I", "am"]])
def test_scores_in_a_pipe_are_said_to_be_no_probabilities(command, use_pride):
    assert "not probabilities" in run(*command, "-s", "stupid-backoff", stdin="I am\n").err


def test_piped_queries_do_not_hide_options_that_clash(use_pride):
    assert "--cql" in run("dispersion", "-", "--cql", "--glob", stdin="I\n", code=2).err

"""What many tests share: paths, ways to run the command, and plain-Python oracles."""

import json
import os
import re
import struct
import subprocess
import sys
from collections import Counter
from pathlib import Path

import numpy as np
import pytest
from hypothesis import strategies as st

import ngramprob

ROOT = Path(__file__).resolve().parent.parent
CORPORA, EXAMPLES = ROOT / "corpora", ROOT / "examples"
PRIDE, PERSUASION, ALICE = (CORPORA / name for name in ("p&p.txt", "persuasion.txt", "alice.txt"))
SAM = (EXAMPLES / "sam.txt").read_text()
COMMAND = [sys.executable, "-m", "ngramprob"]


def run(*args, stdin=b"", code=0, **options):
    """Run the command in a real process, and check its exit code."""
    data = stdin.encode() if isinstance(stdin, str) else stdin
    options |= {"input": data} if isinstance(data, bytes) else {"stdin": data}
    done = subprocess.run([*COMMAND, *map(str, args)], capture_output=True, timeout=60, **options)
    done.out, done.err = done.stdout.decode(errors="replace"), done.stderr.decode()
    assert "Traceback" not in done.err, done.err
    assert done.returncode == code, done.err
    return done


def records(*args, **options):
    return [
        json.loads(line) for line in run(*args, "--format", "json", **options).out.split("\n")[:-1]
    ]


def on_terminal(command, columns=80, raw=False, **options):
    """What a command shows on a pseudo-terminal, without colours unless `raw`."""
    if sys.platform == "win32":
        pytest.skip("needs a POSIX pseudo-terminal")
    import fcntl
    import pty
    import termios

    ours, theirs = pty.openpty()
    fcntl.ioctl(theirs, termios.TIOCSWINSZ, struct.pack("HHHH", 24, columns, 0, 0))
    environment = options.pop("env", os.environ) | {
        "TERM": "xterm-256color",
        "COLUMNS": str(columns),
    }
    with subprocess.Popen(
        command, stdin=theirs, stdout=theirs, stderr=theirs, env=environment, **options
    ):
        os.close(theirs)
        shown = b""
        try:
            while piece := os.read(ours, 65536):
                shown += piece
        except OSError:  # how Linux says that the other end has closed
            pass
    os.close(ours)
    text = shown.decode().replace("\r\n", "\n")
    return text if raw else re.sub(r"\x1b\[[0-9;?]*[a-zA-Z]", "", text)


def screen(*args, **options):
    return on_terminal([*COMMAND, *map(str, args)], **options)


def sentences_of(text=None, paths=(), reading=None, **settings):
    pieces = ngramprob.tokenize(
        paths, texts=text, settings=ngramprob.Settings(**settings), reading=reading
    )
    return "".join(pieces).split("\n")[:-1]


def count_ngrams(sentences, n):
    padded = [["<s>", *sentence, "</s>"] for sentence in sentences]
    return Counter(" ".join(s[i : i + n]) for s in padded for i in range(len(s) - n + 1))


def model_of(sentences, order=3, **options):
    text = "\n".join(map(" ".join, sentences))
    return ngramprob.count(texts=text, tokenizer="whitespace", order=order, **options)


def distribution(language, history):
    """P(w | history) for every id of a language model."""
    words = np.arange(len(language.vocabulary))
    return language.conditional(np.tile(history, (len(words), 1)), words)


def table_of(rows):
    return dict(zip(rows.column("ngram"), rows.column("count"), strict=True))


def bytes_of(model):
    return model._holdings.contents.container.data.tobytes()


WORDS = ["a", "b", "c", "A", "!", "é", "zz"]
corpora = st.lists(
    st.lists(st.sampled_from(WORDS), min_size=1, max_size=14), min_size=1, max_size=12
)

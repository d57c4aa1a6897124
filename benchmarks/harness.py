"""Timing processes, and printing the results as a Markdown table."""

import os
import shlex
import shutil
import statistics
import subprocess
import sys
import time
from concurrent.futures import ProcessPoolExecutor
from pathlib import Path
from typing import NamedTuple

ROOT = Path(__file__).resolve().parent.parent
WORK = ROOT / "build" / "bench"
NGRAMPROB = shlex.quote(str(Path(sys.executable).with_name("ngramprob")))
PYTHON = shlex.quote(sys.executable)
PEER_PYTHON = shlex.quote(str(ROOT / "build" / "peers" / "bin" / "python"))
PEERS = shlex.quote(str(ROOT / "benchmarks" / "peers.py"))


class Run(NamedTuple):
    seconds: float
    megabytes: float
    output: str

    def __str__(self):
        return f"{self.seconds:.3g} s, {self.megabytes:,.0f} MB"


def run(command):
    """Run a shell command in the work folder. Memory is the peak of its largest process."""
    with open(WORK / "stdout", "w+b") as out, open(WORK / "stderr", "w+b") as err:
        start = time.perf_counter()
        process = subprocess.Popen(command, shell=True, cwd=WORK, stdout=out, stderr=err)
        _, status, usage = os.wait4(process.pid, 0)
        seconds = time.perf_counter() - start
        out.seek(0)
        err.seek(0)
        if status:
            sys.exit(f"Failed: {command}\n{err.read().decode()[-2000:]}")
        return Run(seconds, usage.ru_maxrss / 1000, out.read(4096).decode(errors="replace"))


def apart(prepare, *arguments):
    """Call a function in another process. A child's peak memory is never below its parent's."""
    with ProcessPoolExecutor(1) as pool:
        pool.submit(prepare, *arguments).result()


def measure(*commands, fresh="", at_least=1):
    """The median run of each command. They take turns, and slow ones get fewer turns.

    Beside a very slow one, the others run for a fifth of its time, so that a moment's load on the
    machine does not decide the ratio.

    `fresh` names output files to remove before each run, so that none pays to replace them.
    """
    runs = [[] for _ in commands]
    for turn in range(21):
        for command, own in zip(commands, runs, strict=True):
            spent = sum(each.seconds for each in own)
            longest = max((each.seconds for other in runs for each in other), default=0)
            if turn < at_least or spent < max(3, longest / 5) or (turn < 3 and spent < 10):
                subprocess.run(f"rm -f {fresh}", shell=True, cwd=WORK, check=True)
                own.append(run(command))
    return [statistics.median_low(own) for own in runs]


def has_kenlm():
    missing = [name for name in ("lmplz", "build_binary", "query") if not shutil.which(name)]
    if missing:
        print(f"| KenLM's {', '.join(missing)} not on PATH: its rows are left out | | | | |")
    return not missing


def heading(title):
    print(f"\n### {title}\n\n| Work | ngramprob | Peer | Result | Target |\n|---|---|---|---|---|")


def row(work, ours, peer="", result="", target="", met=True):
    verdict = target + ("" if met else " (missed)")
    print(f"| {work} | {ours} | {peer} | {result} | {verdict} |", flush=True)


def faster(work, ours, name, peer, target=None):
    speed = peer.seconds / ours.seconds
    goal = f"{target}×" if target else ""
    row(work, ours, f"{name}: {peer}", f"{speed:.1f}× as fast", goal, speed >= (target or 0))


def within(work, ours, name, floor, target):
    cost = ours.seconds / floor.seconds
    row(work, ours, f"{name}: {floor}", f"{cost:.2f}× the time", f"≤ {target}×", cost <= target)


def under(work, ours, seconds=None):
    goal = f"< {seconds} s" if seconds else ""
    row(work, ours, target=goal, met=ours.seconds < (seconds or float("inf")))

"""Counting and overlap under a memory cap, on generated text. It needs about 45 GB of disk."""

import threading

import numpy as np

from benchmarks.harness import (
    NGRAMPROB,
    WORK,
    Run,
    apart,
    faster,
    has_kenlm,
    heading,
    measure,
    row,
    run,
    within,
)
from benchmarks.overlap import write_tests
from ngramprob.core import strings

CAPPED = (
    f"ulimit -d 2500000 && {NGRAMPROB} count --tokenizer whitespace --memory 2G --temp-dir spill"
)
TYPES = 2_000_000


def generate(name, tokens):
    """Words follow the Zipf-Mandelbrot law, and half depend on the word before them."""
    if (WORK / name).exists():
        return
    draw = np.random.default_rng(0)
    shares = np.cumsum((np.arange(TYPES) + 2.7) ** -1.2)
    shares /= shares[-1]
    words = [np.base_repr(rank + 1296, 36).lower() for rank in range(TYPES)]
    forms = strings.from_list(words)
    forms = strings.concatenate([strings.join(forms, " "), strings.join(forms, "\n")])
    with open(WORK / "partial.txt", "wb") as file:
        for _ in range(tokens // 10**6):
            ranks = shares.searchsorted(draw.random(10**6))
            habits = (np.roll(ranks, 1) * 2654435761 + draw.geometric(0.4, 10**6) * 40503) % 65521
            ranks = np.where(draw.random(10**6) < 0.5, shares.searchsorted(habits / 65521), ranks)
            ends = draw.random(10**6) < 1 / 22
            ends[-1] = True
            file.write(strings.uncut(strings.take(forms, ranks + TYPES * ends))[0])
    (WORK / "partial.txt").rename(WORK / name)


def peak_scratch(command):
    """The most bytes that a command has in its scratch folder, sampled twice a second."""
    peak, worker = 0, threading.Thread(target=run, args=[command])
    worker.start()
    while worker.is_alive():
        try:
            peak = max(peak, sum(file.stat().st_size for file in WORK.glob("spill/*/*")))
        except FileNotFoundError:
            continue
        worker.join(0.5)
    return peak


def counting():
    for millions in (30, 300):
        apart(generate, f"zipf{millions}.txt", millions * 10**6)
    run(f"mkdir -p spill && {NGRAMPROB} count novel.txt -o novel.ngp")
    heading("Generated text, order 3, `--memory 2G`, under `ulimit -d 2500000`")
    (small,) = measure(f"{CAPPED} zipf30.txt -o huge.ngp", fresh="huge.ngp")
    (large,) = measure(f"{CAPPED} zipf300.txt -o huge.ngp", fresh="huge.ngp")
    within("300M tokens", large, "30M tokens", small, 13)
    run("rm huge.ngp")
    scratch, model = (
        peak_scratch(f"{CAPPED} zipf300.txt -o huge.ngp"),
        (WORK / "huge.ngp").stat().st_size,
    )
    row("Disk, bytes a token", f"model {model / 3e8:.0f}, scratch {scratch / 3e8:.0f}")
    run("sync")
    ours, novel = measure(
        f"{NGRAMPROB} cond 100 101 -m huge.ngp", f"{NGRAMPROB} cond I am -m novel.ngp"
    )
    within("Cold `cond`", ours, "on a novel", novel, 1.2)
    limited = f"ulimit -d 2500000 && {NGRAMPROB}"
    row("`perplexity` of 30M tokens", run(f"{limited} perplexity zipf30.txt -m huge.ngp"))
    row(
        "`export` to ARPA, discarded",
        run(f"{limited} export -m huge.ngp --to arpa -o - >/dev/null"),
    )
    run("rm huge.ngp")
    if has_kenlm():
        lmplz = run(
            "lmplz -S 2G -T spill/ -o 3 --discount_fallback --text zipf300.txt --arpa k.arpa"
        )
        binary = run("build_binary k.arpa k.bin")
        run("rm k.arpa k.bin")
        both = Run(lmplz.seconds + binary.seconds, max(lmplz.megabytes, binary.megabytes), "")
        faster("300M tokens", large, "`lmplz -S 2G` + `build_binary`", both, 3)


def overlap():
    """Generated text repeats nothing, so the real corpus stands after it twice."""
    heading("Shared passages in generated text and twice 15M real tokens, `--memory 2G`")
    apart(write_tests)
    run("mkdir -p spill && cp tokens.txt again.txt")
    limited = f"ulimit -d 2000000 && {NGRAMPROB} overlap --memory 2G --temp-dir spill -m huge.ngp"
    sizes = []
    for millions in (30, 300):
        apart(generate, f"zipf{millions}.txt", millions * 10**6)
        run(f"{CAPPED} -n 1 zipf{millions}.txt tokens.txt again.txt -o huge.ngp")
        sizes.append((run(f"{limited} contaminated.jsonl"), run(limited)))
    run("rm huge.ngp again.txt")
    (few_tests, few_repeats), (tests, repeats) = sizes
    within("10,000 documents against 330M tokens", tests, "60M tokens", few_tests, 5.5)
    growth = tests.megabytes / few_tests.megabytes
    row("Its memory", f"{tests.megabytes:,.0f} MB", "", f"{growth:.2f}× that on 60M tokens")
    is_within = repeats.megabytes * 10**6 < 2 << 30
    row("Repeats in 330M tokens", repeats, f"60M tokens: {few_repeats}", "", "< 2 GB", is_within)


if __name__ == "__main__":
    counting()
    overlap()

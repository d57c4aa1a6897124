"""The live comparison: our numbers against KenLM's, IRSTLM's, scikit-learn's and SciPy's."""

import json
import math
import re
import shutil
import sys

import numpy as np

import ngramprob
from benchmarks.harness import PEER_PYTHON, PEERS, ROOT, WORK, run

failures = []


def check(what, difference, tolerance):
    print(f"{what}: {difference:.2g} (allowed: {tolerance:g})", flush=True)
    if not difference <= tolerance:
        failures.append(what)


def entries(name):
    rows = (line.split("\t") for line in (WORK / name).read_text().split("\n") if "\t" in line)
    return {row[1]: (float(row[0]), float(row[2]) if row[2:] else 0) for row in rows}


def kenlm_perplexity(name):
    output = run(f"query -v summary {name} < held-out.txt").output
    return float(re.search(r"including OOVs:\s+(\S+)", output)[1])


def check_perplexity(what, model, name):
    ours = model.perplexity(WORK / "held-out.txt").perplexity
    check(
        f"{what}, relative difference in perplexity", abs(ours / kenlm_perplexity(name) - 1), 1e-5
    )


def kenlm():
    for name, novel in (("seen.txt", "p&p.txt"), ("held-out.txt", "persuasion.txt")):
        lines = (ROOT / "corpora" / novel).read_text().split("\n")
        (WORK / name).write_text("".join(f"{line}\n" for line in lines if line.strip()))
    model = ngramprob.count(WORK / "seen.txt", tokenizer="whitespace", order=5)
    for order in range(2, 6):
        for prune in ((), (0, 1), (1, 2), (0, 1, 2)[:order]):
            what = f"Order {order}, pruning {prune}"
            flag = f"--prune {' '.join(map(str, prune))}" if prune else ""
            run(f"lmplz -S 1G -T . -o {order} {flag} --text seen.txt --arpa theirs.arpa")
            model.export(WORK / "ours.arpa", order=order, prune=prune)
            ours, theirs = entries("ours.arpa"), entries("theirs.arpa")
            gap = math.inf
            if ours.keys() == theirs.keys():
                gap = np.abs(np.array([*ours.values()]) - [theirs[key] for key in ours]).max()
            check(f"{what}, largest difference from lmplz in log10", gap, 1e-4)
            check_perplexity(
                f"{what}, lmplz's file", ngramprob.load(WORK / "theirs.arpa"), "theirs.arpa"
            )
    model.export(WORK / "ours.arpa")
    check_perplexity("KenLM on our file", model, "ours.arpa")


def irstlm():
    run("sed 's|.*|<s> & </s>|' seen.txt > marked.txt")
    for method in ("wb", "ikn"):
        run(f"irstlm tlm -tr=marked.txt -n=3 -lm={method} -o=irst.arpa")
        check_perplexity(f"IRSTLM's {method} file", ngramprob.load(WORK / "irst.arpa"), "irst.arpa")


def scikit_learn():
    model = ngramprob.count(WORK / "reviews-train", tokenizer="whitespace")
    texts = [file.read_text() for file in sorted((WORK / "reviews-test").glob("*/*"))]
    for event in ("multinomial", "binary", "bernoulli"):
        run(f"{PEER_PYTHON} {PEERS} sklearn_posteriors reviews-train reviews-test {event}")
        theirs = json.loads((WORK / "stdout").read_text())
        ours = model.classifier(event=event).classify_each(texts)
        gap = max(
            abs(row.probability - their[row.label]) for row, their in zip(ours, theirs, strict=True)
        )
        check(f"{event}, largest difference from scikit-learn's posteriors", gap, 1e-9)


def scipy():
    run(f"{PEER_PYTHON} {PEERS} scipy_intervals")
    gap = 0
    for count, total, prior, level, *theirs in json.loads((WORK / "stdout").read_text()):
        _, *ours = ngramprob.Interval(level, (prior, prior)).of(
            np.array([count]), np.array([total])
        )
        gap = max(gap, np.abs(np.ravel(ours) / theirs - 1).max())
    check("Credible intervals, largest relative difference from SciPy's", gap, 5e-5)


if __name__ == "__main__":
    needs = {kenlm: ["lmplz", "query"], irstlm: ["irstlm", "lmplz"], scikit_learn: [], scipy: []}
    for comparison, programs in needs.items():
        if all(map(shutil.which, programs)):
            comparison()
        else:
            failures.append(f"{comparison.__name__} ({' and '.join(programs)} must be on PATH)")
    sys.exit("Failed: " + "; ".join(failures) if failures else 0)

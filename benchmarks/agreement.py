"""The live comparison: our numbers against those of other programs.

They are KenLM, IRSTLM, OpenGrm, pocketsphinx, scikit-learn and SciPy.
"""

import json
import math
import re
import shlex
import shutil
import sys

import numpy as np

import ngramprob
from benchmarks.adapting import OPENGRM_MIX
from benchmarks.harness import PEER_PYTHON, PEERS, ROOT, WORK, run

SPHINX = shlex.quote(str(ROOT / "benchmarks" / "sphinx.py"))

failures = []


def check(what, difference, tolerance):
    print(f"{what}: {difference:.2g} (allowed: {tolerance:g})", flush=True)
    if not difference <= tolerance:
        failures.append(what)


def entries(name):
    rows = (line.split("\t") for line in (WORK / name).read_text().split("\n") if "\t" in line)
    return {row[1]: (float(row[0]), float(row[2]) if row[2:] else 0) for row in rows}


def kenlm_perplexity(name, text="held-out.txt"):
    output = run(f"query -v summary {name} < {text}").output
    return float(re.search(r"including OOVs:\s+(\S+)", output)[1])


def check_perplexity(what, model, name):
    ours = model.perplexity(WORK / "held-out.txt").perplexity
    check(
        f"{what}, relative difference in perplexity", abs(ours / kenlm_perplexity(name) - 1), 1e-5
    )


def write_novels():
    novels = {"seen.txt": "p&p.txt", "held-out.txt": "persuasion.txt", "other.txt": "alice.txt"}
    for name, novel in novels.items():
        lines = (ROOT / "corpora" / novel).read_text().split("\n")
        (WORK / name).write_text("".join(f"{line}\n" for line in lines if line.strip()))


def kenlm():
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


def every_kind_of_file():
    """Writes ours.arpa in each way in turn, and gives a name for the way."""
    path = WORK / "ours.arpa"
    seen = ngramprob.count(WORK / "seen.txt", tokenizer="whitespace", order=4)
    other = ngramprob.count(WORK / "other.txt", tokenizer="whitespace", order=2)
    mixture = ngramprob.mix([seen, other], weights=[0.7, 0.3])
    words = seen.info().ngrams[0]
    # Many of another novel's words never occur, and many that occur become <unk>.
    lexicon = (WORK / "held-out.txt").read_text().split()
    fixed = ngramprob.count(WORK / "seen.txt", tokenizer="whitespace", vocabulary=lexicon)
    common = ngramprob.count(WORK / "seen.txt", tokenizer="whitespace", max_types=2000)
    for what, model, options in (
        ("Kneser-Ney", seen, {}),
        ("With a settings line", ngramprob.count(WORK / "seen.txt"), {}),
        ("Cut-offs", seen, {"prune": (0, 1, 2)}),
        ("Cut-offs of words", seen, {"prune": (1,)}),
        ("Relative entropy", seen, {"max_ngrams": 40_000}),
        ("Pruned to ten bigrams", seen, {"max_ngrams": words + 10}),
        ("A fixed vocabulary", fixed, {}),
        ("A fixed vocabulary with cut-offs", fixed, {"prune": (0, 1, 2)}),
        ("A fixed vocabulary, pruned", fixed, {"max_ngrams": 40_000}),
        ("The commonest words", common, {}),
        ("A mixture", mixture, {}),
        ("A pruned mixture", mixture, {"max_ngrams": 40_000}),
        ("A Witten-Bell mixture", ngramprob.mix([seen, other], smoothing="witten-bell"), {}),
        ("An unsmoothed mixture", ngramprob.mix([seen, seen], smoothing="mle"), {}),
    ):
        model.export(path, **options)
        yield what


def readers():
    """The three treat unknown words differently, so they score lines that have none."""
    for what in every_kind_of_file():
        known = entries("ours.arpa")
        text = (WORK / ("seen.txt" if "unsmoothed" in what else "held-out.txt")).read_text()
        lines = [line for line in text.splitlines() if all(w in known for w in line.split())]
        (WORK / "known.txt").write_text("".join(f"{line}\n" for line in lines))
        model = ngramprob.load(WORK / "ours.arpa", tokenizer="whitespace")
        ours = model.perplexity(WORK / "known.txt").perplexity
        run("sed 's|.*|<s> & </s>|' known.txt > marked.txt")
        irstlm = run("irstlm compile-lm ours.arpa --eval=marked.txt").output
        sphinx = run(f"{PEER_PYTHON} {SPHINX} ours.arpa known.txt").output
        for name, theirs, tolerance in (
            ("KenLM", kenlm_perplexity("ours.arpa", "known.txt"), 1e-5),
            ("IRSTLM", float(re.search(r" PP=(\S+)", irstlm)[1]), 0.006 / ours),  # two decimals
            ("pocketsphinx", float(sphinx), 1e-3),  # which quantises
        ):
            check(f"{what}, relative difference from {name}", abs(ours / theirs - 1), tolerance)


def opengrm():
    """Both models get the same words, as OpenGrm has a rule of its own for those that one lacks."""
    texts = [(WORK / name).read_text().splitlines() for name in ("seen.txt", "other.txt")]
    shared = set.intersection(*({w for line in lines for w in line.split()} for lines in texts))
    for name, lines in zip("ab", texts, strict=True):
        text = "\n".join(" ".join(w if w in shared else "_" for w in s.split()) for s in lines)
        ngramprob.count(texts=text, tokenizer="whitespace").export(WORK / f"{name}.arpa")
        run(f"ngramread --ARPA {name}.arpa {name}.fst")
    run(f"{OPENGRM_MIX} --alpha=0.7 --beta=0.3 a.fst b.fst | ngramprint --ARPA - theirs.arpa")
    ngramprob.mix([WORK / "a.arpa", WORK / "b.arpa"], weights=[0.7, 0.3], output=WORK / "ours.arpa")
    ours, theirs = entries("ours.arpa"), entries("theirs.arpa")
    gaps = [math.inf]
    if ours.keys() == theirs.keys():
        gaps = np.abs([np.subtract(ours[key], theirs[key]) for key in ours if key != "<s>"])
    check("A mixture, largest difference from OpenGrm's in log10", np.max(gaps), 1e-4)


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
    write_novels()
    needs = {
        kenlm: ["lmplz", "query"],
        irstlm: ["irstlm", "query"],
        readers: ["irstlm", "query"],
        opengrm: ["ngramread", "ngrammerge", "ngramprint"],
        scikit_learn: [],
        scipy: [],
    }
    for comparison, programs in needs.items():
        if all(map(shutil.which, programs)):
            comparison()
        else:
            failures.append(f"{comparison.__name__} ({' and '.join(programs)} must be on PATH)")
    sys.exit("Failed: " + "; ".join(failures) if failures else 0)

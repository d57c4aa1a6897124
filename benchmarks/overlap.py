"""Shared passages, on 15M tokens; and sampling with a temperature or top-p."""

import json
import random

import numpy as np

from benchmarks.harness import (
    NGRAMPROB,
    PEER_PYTHON,
    WORK,
    apart,
    faster,
    heading,
    measure,
    run,
    under,
    within,
)

COUNT = f"{NGRAMPROB} count --tokenizer whitespace"
DOCUMENTS = 10_000
# The peer is timed from inside, so it pays nothing to start, and is given its tokens as numbers.
SUFFIX_ARRAY = (
    "import time, numpy, pydivsufsort as p; ids = numpy.load('ids.npy'); t = time.perf_counter(); "
    "p.kasai(ids, p.divsufsort(ids)); print(time.perf_counter() - t)"
)


def lines_of(name):
    return (WORK / name).read_text(encoding="utf-8").split("\n")[:-1]


def write_records(name, texts):
    with open(WORK / name, "w", encoding="utf-8") as file:
        for number, text in enumerate(texts):
            print(json.dumps({"id": number, "text": text}), file=file)


def write_tests():
    """Documents of about 80 tokens. Every other one is from the corpus, and the rest is unseen."""
    draw, lines = random.Random(1), lines_of("tokens.txt")
    unseen = (WORK / "machado.txt").read_text(encoding="utf-8").split()
    copied = (draw.randrange(len(lines) - 3) for _ in range(DOCUMENTS // 2))
    pairs = (
        ("\n".join(lines[start : start + 3]), " ".join(unseen[80 * i : 80 * i + 80]))
        for i, start in enumerate(copied)
    )
    write_records("contaminated.jsonl", (text for pair in pairs for text in pair))


def write_ids():
    numbers, words = {}, (WORK / "tokens.txt").read_text(encoding="utf-8").split()
    ids = [numbers.setdefault(word, len(numbers)) for word in words]
    np.save(WORK / "ids.npy", np.array(ids, np.int32))


def write_degenerate(tenths):
    """The licence stands between a novel's words, which often agree by chance."""
    draw, words = random.Random(1), " ".join(lines_of("novel.tokens.txt")).split()
    line, licence = " ".join(words[100:120]), " ".join(words[200:400])
    (WORK / "line.txt").write_text(f"{line}\n" * 100_000 * tenths, encoding="utf-8")
    (WORK / "word.txt").write_text("word " * 1_000_000 * tenths, encoding="utf-8")
    texts = (
        " ".join([*draw.choices(words, k=50), licence, *draw.choices(words, k=50)])
        for _ in range(DOCUMENTS * tenths // 10)
    )
    write_records("licence.jsonl", texts)


def overlap():
    heading("Shared passages, cold, on 15.1M tokens")
    apart(write_tests)
    apart(write_ids)
    run(f"{COUNT} tokens.txt -o out.ngp && {NGRAMPROB} tokenize novel.txt > novel.tokens.txt")
    ours, peer = measure(f"{NGRAMPROB} overlap -m out.ngp", f'{PEER_PYTHON} -c "{SUFFIX_ARRAY}"')
    peer = peer._replace(seconds=float(peer.output))
    faster("`overlap`, all rows", ours, "pydivsufsort's suffix array and LCP", peer, 2)
    for options, target in (("", 1.5), (" --passages", 1.5), (" -i --no-punctuation", None)):
        (ours,) = measure(f"{NGRAMPROB} overlap contaminated.jsonl{options} -m out.ngp")
        under(f"`overlap FILE{options}`, 10,000 documents, half of them copied", ours, target)
    under("`sample -k 1000 --max-copy 8`", *measure(_sample("out.ngp", 1000, "--max-copy 8")))

    inputs = {
        "line.txt": "One line a million times",
        "word.txt": "One word ten million times",
        "licence.jsonl": "10,000 documents with one licence",
    }
    for name, title in inputs.items():
        sizes = []
        for tenths in (1, 10):
            apart(write_degenerate, tenths)
            run(f"{COUNT} {name} -o out.ngp")
            commands = (f"{NGRAMPROB} overlap {file} -m out.ngp" for file in ("", name))
            sizes.append(measure(*commands))
        listed = int(run(f"{NGRAMPROB} overlap -m out.ngp | wc -l").output)
        works = f"{title}: repeats (rows: {listed})", f"{title}: against itself"
        for work, small, large in zip(works, *sizes, strict=True):
            within(work, large, "a tenth of it", small, 13)


def _sample(model, sentences, options):
    return f"{NGRAMPROB} sample -m {model} -k {sentences} --seed 1 {options}"


def reshaped():
    heading("`sample -s kneser-ney`, cold, with its distributions reshaped")
    run(f"{NGRAMPROB} count novel.txt -o novel.ngp && {COUNT} tokens.txt -o out.ngp")
    for corpus, model in (("a novel", "novel.ngp"), ("15.1M tokens", "out.ngp")):
        for sentences in (1000, 100_000):
            shapes = ("", "--top-p 0.9", "--temperature 0.7")
            plain, *others = measure(
                *(_sample(model, sentences, f"-s kneser-ney {shape}") for shape in shapes)
            )
            for shape, ours in zip(shapes[1:], others, strict=True):
                within(f"`-k {sentences} {shape}`, {corpus}", ours, "without", plain, 20)

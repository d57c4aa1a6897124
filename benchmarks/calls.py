"""Single Python calls on varied input, beside `nltk.lm`."""

import gc
import random
import re
import statistics
import time
from functools import partial

from benchmarks.harness import NGRAMPROB, ROOT, WORK, apart, heading, measure, row, run, within

QUERIES = 50_000
TURNS = 20


def calls():
    apart(on_a_novel)
    apart(on_the_large_corpus)
    heading("Commands on a few lines, cold")
    cond, *others = measure(
        f"{NGRAMPROB} cond I am -m novel.ngp",
        f"{NGRAMPROB} score --text 'I am not afraid of you.' -m novel.ngp",
        f"{NGRAMPROB} score --text 'No, I am not afraid!' -m novel.ngp",
        f"{NGRAMPROB} cond 'I am not afraid of you.' -s kneser-ney -m novel.ngp",
        f"{NGRAMPROB} cond 'No, I am not afraid!' -s kneser-ney -m novel.ngp",
    )
    works = ("`score --text`, plain words", "`score --text`, with other punctuation")
    for work, ours, same in zip(works, others[:2], others[2:], strict=True):
        within(work, ours, "`cond I am`", cond, 1.2)
        within("The same", ours, "`cond` on that text", same, 1)


def on_a_novel():
    heading("Python calls, on Pride and Prejudice")
    compare("novel.ngp", "novel.tokens.txt", sentences_of("persuasion.txt"))


def on_the_large_corpus():
    heading("Python calls, on 15M tokens")
    run(f"{NGRAMPROB} count all.txt --sentences prose -o raw.ngp")
    compare("raw.ngp", "tokens.txt", sentences_of("p&p.txt"))


def sentences_of(novel):
    text = " ".join((ROOT / "corpora" / novel).read_text("utf-8").split())
    return re.split(r"(?<=[a-z]{3}[.!?]) ", text)


def lines_of(name):
    return (WORK / name).read_text("utf-8").split("\n")[:-1]


def trigrams(sentences):
    draw, long = random.Random(0), [words for words in sentences if len(words) > 2]
    for words in draw.choices(long, k=QUERIES):
        start = draw.randrange(len(words) - 2)
        yield " ".join(words[start : start + 3])


def microseconds(*works):
    """For each call and its inputs, the mean over their second half. The first warms the caches.

    The calls take turns, so that a slow spell of the machine falls on them alike. A turn has 75
    calls or more: a shorter one would go on refilling the processor's cache after the other's.
    """
    seconds, done = [0] * len(works), [0] * len(works)
    turns = min(TURNS, *(len(inputs) // 75 for _, inputs in works))
    for turn in range(turns):
        for index, (call, inputs) in enumerate(works):
            part = inputs[turn * len(inputs) // turns : (turn + 1) * len(inputs) // turns]
            start = time.perf_counter()
            for each in part:
                call(each)
            if turn >= turns // 2:
                seconds[index] += time.perf_counter() - start
                done[index] += len(part)
    return [total / count * 1e6 for total, count in zip(seconds, done, strict=True)]


def compare(saved, tokenized, unseen):
    from nltk.lm import MLE, counter
    from nltk.lm.preprocessing import padded_everygram_pipeline

    import ngramprob

    counter.MAX_NGRAMS = 20_000_000  # its default is below the large corpus's 13M
    gc.disable()  # or NLTK's millions of objects would be walked on both sides' time
    sentences, theirs = [line.split(" ") for line in lines_of(tokenized)], MLE(3)
    theirs.fit(*padded_everygram_pipeline(3, sentences))
    model, queries = ngramprob.load(WORK / saved), list(trigrams(sentences))
    split = [(words[2], (words[0], words[1])) for words in map(str.split, queries)]

    def beside_nltk(work, call, inputs, target):
        ours, unit = microseconds((call, inputs), (lambda query: theirs.score(*query), split))
        peer, result = f"`MLE.score`: {unit:.1f} µs", f"{ours / unit:.2f}× the time"
        row(work, f"{ours:.1f} µs", peer, result, f"≤ {target}×", ours <= target * unit)

    beside_nltk("`cond`", model.cond, queries, 1)
    beside_nltk("`prob`", model.prob, queries, 1)
    for name in ("kneser-ney", "witten-bell", "laplace"):
        beside_nltk(f"`cond`, {name}", partial(model.cond, smoothing=name), queries, 5)

    tokens = "".join(ngramprob.tokenize(texts=unseen, settings=model.settings)).split()
    scorer = ngramprob.load(WORK / saved).scorer()
    states = [scorer.start()]
    beside_nltk(
        "`scorer.step`", lambda token: states.append(scorer.step(states.pop(), token)[1]), tokens, 3
    )
    lengths = model.score(unseen).column("tokens")
    fresh = ngramprob.load(WORK / saved)
    for text in unseen[::2]:
        fresh.score(text)
    usual = [text for text, n in zip(unseen[1::2], lengths[1::2], strict=True) if 20 <= n <= 32]
    beside_nltk("`score`, 25 tokens", lambda text: fresh.score(text)[0], usual, 40)

    for work, letters in (("`next`, Kneser-Ney, 3 rows", 0), ("The same, `starting`", 1)):
        times = []
        for context, _, word in (query.rpartition(" ") for query in queries[:2000]):
            start = time.perf_counter()
            list(model.next(context, smoothing="kneser-ney", limit=3, starting=word[:letters]))
            times.append((time.perf_counter() - start) * 1e6)
        median = statistics.median(times)
        row(work, f"{median:.0f} µs in the median", target="≤ 300 µs", met=median <= 300)

"""Every command on a novel and on Portuguese text, to find the slow paths. It has no targets."""

import os
import time
from pathlib import Path

import pyarrow as pa

import ngramprob
from benchmarks.harness import NGRAMPROB, WORK, run

CORPORA = {"novel.txt": ("I", "am", "the"), "machado.txt": ("que", "não", "de")}
SMOOTHERS = ("mle", "laplace", "dirichlet", "jelinek-mercer", "witten-bell", "kneser-ney")
COMMANDS = [
    *(
        f"count {{text}} -o out.ngp {flags}"
        for flags in ("", "-n 5", "--lower", "--tokenizer words", "--tokenizer chars")
    ),
    "count tweets.jsonl --label-field source -o out.ngp",
    "tokenize {text}",
    "merge survey.ngp -o out.ngp",
    "info --verify",
    "cond {a} {b} {c} {a} {b} -s kneser-ney",
    "prob {a} {b} {c} {a} {b}",
    "next {a} {b} {c} -s kneser-ney",
    *(f"top -n 3 -k 0 --format {name}" for name in ("tsv", "csv", "json")),
    "top -n 5 -k 20",
    "top -i --no-stopwords --no-punctuation",
    "top --glob '{c} * {c}'",
    "sample -k 10000 --seed 1",
    "sample -k 10000 --seed 1 --novel",
    "sample -k 10000 --seed 1 --top-p 0.9",
    "sample -k 10000 --seed 1 -s kneser-ney",
    "sample -k 100 --seed 1 -s kneser-ney --top-p 0.9",
    "sample -k 5 --seed 1 -s laplace",
    *(f"perplexity {{text}} -s {name}" for name in SMOOTHERS),
    "perplexity {text} --tune {text}",
    "score {text} --format json",
    "filter {text} --max-perplexity 50",
    *(f"export -o out.{suffix}" for suffix in ("arpa", "arpa.gz", "tsv", "parquet")),
    "prev {c}",
    "bayes {a} {b}",
    "dispersion {c}",
    "kwic {c}",
    "kwic {c} --sort R1,R2 --sentence",
    "collocations -n 3",
    "collocations {c}",
    "keyness --reference novel.txt -n 2",
    "plot zipf -o out.png",
    "next {a} --starting a -s kneser-ney",
    'prob --cql \'"{c}" []? "{a}"\'',
    "sample -k 10000 --seed 1 --max-copy 8",
    "overlap",
    "overlap {text} --passages",
    "mix survey.ngp survey.ngp -o out.ngp",
    "export --max-ngrams 150000 -o out.arpa",
    "count --from survey.ngp --lower -o out.ngp",
    "top -k 10000 --format xlsx",
    "report -o out.html",
]
CALLS = [
    "ngramprob.count(text)",
    "model.top(3, limit=20)",
    "pa.table(model.top(3))",
    "model.prev(c)",
    "model.bayes(f'{a} {b}')",
    "pa.table(model.kwic(c))",
    "model.collocations(limit=20)",
    "model.dispersion(c)",
    "model.keyness('novel.txt', limit=20)",
    "model.cond_each([f'{a} {b}'] * 10_000)",
    "model.sample(seed=1, limit=1)",
    "model.sample(seed=1, limit=10_000).column('text')",
    "model.score(lines).column('perplexity')",
    "model.perplexity(text)",
    "pa.table(model.overlap())",
    "ngramprob.mix([model, model])",
    "model.write_report('out.html')",
]


def commands():
    print(f"| Command | {' | '.join(CORPORA)} |\n|---|---|---|")
    times = {command: [] for command in COMMANDS}
    for text, (a, b, c) in CORPORA.items():
        run(f"{NGRAMPROB} count {text} -o survey.ngp")
        for command, own in times.items():
            run("rm -f out.*")
            line = command.format(text=text, a=a, b=b, c=c)
            own.append(f"{run(f'NGRAMPROB_MODEL=survey.ngp {NGRAMPROB} {line}').seconds:.2f} s")
    for command, own in times.items():
        print(f"| `{command.format(text='TEXT', a='A', b='B', c='C')}` | {' | '.join(own)} |")


def calls():
    """Each on a model that was just opened, once the imports are done."""
    print(f"\n| Python | {' | '.join(CORPORA)} |\n|---|---|---|")
    os.chdir(WORK)
    times = {call: [] for call in CALLS}
    for text, (a, b, c) in CORPORA.items():
        ngramprob.count(text, output="survey.ngp")
        names = {"ngramprob": ngramprob, "pa": pa, "text": text, "a": a, "b": b, "c": c}
        names["lines"] = Path(text).read_text("utf-8").split("\n")
        for call, own in times.items():
            for _ in range(2):
                model, start = ngramprob.load("survey.ngp"), time.perf_counter()
                eval(call, names | {"model": model})
            own.append(f"{(time.perf_counter() - start) * 1000:,.1f} ms")
    for call, own in times.items():
        print(f"| `{call}` | {' | '.join(own)} |")


if __name__ == "__main__":
    commands()
    calls()

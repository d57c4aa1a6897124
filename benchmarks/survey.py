"""Every command on a novel and on Portuguese text, to find the slow paths. It has no targets."""

from benchmarks.harness import NGRAMPROB, run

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
]


def main():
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


if __name__ == "__main__":
    main()

"""The targets, each beside its peer. Arguments pick sections: `python -m benchmarks.main count`."""

import sys

from benchmarks.adapting import adapting
from benchmarks.calls import calls
from benchmarks.data import prepare_technical
from benchmarks.harness import (
    NGRAMPROB,
    PEER_PYTHON,
    PEERS,
    PYTHON,
    WORK,
    Run,
    faster,
    has_kenlm,
    heading,
    measure,
    row,
    run,
    under,
    within,
)
from benchmarks.overlap import overlap, reshaped
from benchmarks.parts import parts, patterns
from benchmarks.reading import reading
from benchmarks.report import report
from benchmarks.text import text

N = NGRAMPROB
COUNT_TOKENS = f"{N} count --tokenizer whitespace"
LMPLZ = "lmplz -S 1G -T . --discount_fallback"


def size(name):
    return f"{(WORK / name).stat().st_size / 1e6:.0f} MB"


def tokens(model):
    return int(run(f"{N} info -m {model} --value").output)


def count():
    heading("Counting raw text")
    ours, nltk = measure(
        f"{N} count prose.txt -o out.ngp", f"{PYTHON} {PEERS} nltk_count prose.txt", fresh="out.ngp"
    )
    faster(f"`count`, {size('prose.txt')} of prose", ours, "NLTK", nltk, 30)
    share = ours.megabytes / nltk.megabytes
    row("The same, memory", "", "", f"{share:.2f}× NLTK's", "< 0.5×", share < 0.5)
    novel, nltk = measure(
        f"{N} count novel.txt -o out.ngp", f"{PYTHON} {PEERS} nltk_count novel.txt", fresh="out.ngp"
    )
    faster("`count`, Pride and Prejudice", novel, "NLTK", nltk, 4)
    (many,) = measure(f"{N} count small -o out.ngp", fresh="out.ngp")
    within("The same prose in 10,000 files", many, "one file", ours, 1.5)
    run("tr '\\n\\r' '  ' < all.txt > one-line.txt")
    flat, lined = measure(
        *(f"{N} count {name} -o out.ngp" for name in ("one-line.txt", "all.txt")), fresh="out.ngp"
    )
    within(f"{size('all.txt')} on one line", flat, "with line ends", lined, 1.1)


def queries():
    heading(f"Queries, cold, on {tokens('big.ngp') / 1e6:.1f}M tokens")
    ours, floor = measure(f"{N} cond I am -m big.ngp", f"{PYTHON} -c 'import click, numpy'")
    within("`cond I am`", ours, "`import click, numpy`", floor, 1.5)
    for rows, flag in (("20 rows", "-k 20"), ("all rows", "")):
        (smoothed,) = measure(f"{N} next I am -s kneser-ney {flag} -m big.ngp")
        within(f"`next -s kneser-ney`, {rows}", smoothed, "`cond`", ours, 2)
    ours, floor = measure(f"{N} --help", f"{PYTHON} -c 'import click'")
    within("`--help`", ours, "`import click`", floor, 1.5)
    under("100,000 queries through `cond -`", *measure(f"{N} cond - -m big.ngp < queries.txt"), 1)


def sample():
    heading("Sampling")
    for name, tokenized, model in (
        ("Pride and Prejudice", "novel.tokens.txt", "novel.ngp"),
        ("the large corpus", "tokens.txt", "big.ngp"),
    ):
        if not (WORK / f"{model}.json").exists():
            run(f"{PEER_PYTHON} {PEERS} markovify_build {tokenized} {model}.json")
        ours, peer = measure(
            f"{N} sample -k 100000 --seed 1 -m {model}",
            f"{PEER_PYTHON} {PEERS} markovify_sample {model}.json 100000",
        )
        faster(f"`sample -k 100000`, {name}", ours, "markovify", peer, 5)


def kenlm():
    total = tokens("big.ngp")
    heading(f"Language models, on {total / 1e6:.1f}M pre-tokenized tokens")
    if not has_kenlm():
        return
    for order, target in ((5, 8), (3, 5)):
        (ours,) = measure(f"{COUNT_TOKENS} tokens.txt -n {order} -o out.ngp", fresh="out.ngp")
        (lmplz,) = measure(f"{LMPLZ} -o {order} --text tokens.txt --arpa k.arpa", fresh="k.arpa")
        (binary,) = measure("build_binary k.arpa k.bin", fresh="k.bin")
        both = Run(lmplz.seconds + binary.seconds, max(lmplz.megabytes, binary.megabytes), "")
        faster(f"Text to model, order {order}", ours, "`lmplz` + `build_binary`", both, target)
    per_token = ours.megabytes * 1.024e6 / total
    row("The same, peak memory", "", "", f"{per_token:.0f} bytes a token", "≤ 40", per_token <= 40)
    export = f"{COUNT_TOKENS} tokens.txt -o out.ngp && {N} export -m out.ngp -o out.arpa"
    faster("Text to ARPA", *measure(export, fresh="out.ngp out.arpa"), "`lmplz`", lmplz, 2)
    (ours,) = measure(f"{N} export -m k.arpa -o out.ngp", fresh="out.ngp")
    faster("ARPA to binary", ours, "`build_binary`", binary, 2)
    run("rm -f k.arpa k.bin out.arpa")
    row("The model's size", f"{(WORK / 'big.ngp').stat().st_size / total:.1f} bytes a token")


def perplexity():
    heading("Scoring")
    if not has_kenlm():
        return
    if not (WORK / "train.arpa").exists():
        run(f"{LMPLZ} -o 3 --text train.txt --arpa train.arpa && build_binary train.arpa train.bin")
    ours, query, module = measure(
        f"{N} perplexity test.txt -m train.ngp --fields tokens",
        "query -v summary train.bin < test.txt",
        f"{PEER_PYTHON} {PEERS} kenlm_score train.bin test.txt",
    )
    name, peer = min(("`query`", query), ("KenLM's module", module), key=lambda p: p[1].seconds)
    faster(f"`perplexity`, {int(ours.output) / 1e6:.1f}M tokens", ours, name, peer)
    if not prepare_technical():
        row("Debian's python3-doc and perl-doc are not installed: their rows are left out", "")
        return
    run(f"{N} tokenize technical.txt > once.txt")
    run("for n in 1 2 3 4 5 6; do cat once.txt; done > far.txt")
    run(f"{N} export -m train.ngp -o table.ngp --index")
    run(f"{N} export -m train.arpa -o arpa.ngp --index")
    models = {
        "counts": "train.ngp",
        "counts with `--index`": "table.ngp",
        "ARPA with `--index`": "arpa.ngp",
    }
    for kind, model in models.items():
        whole, summary = measure(
            f"{N} perplexity far.txt -m {model} --fields tokens",
            "query -v summary train.bin < far.txt",
            at_least=7,
        )
        scores, kept, each = measure(
            f"{N} score far.txt -m {model} --value",
            f"{N} filter far.txt -m {model} --max-perplexity 1000",
            "query -v sentence train.bin < far.txt",
            at_least=7,
        )
        work = f"`perplexity`, {int(whole.output) / 1e6:.0f}M tokens of manuals, {kind}"
        faster(work, whole, "`query`", summary, 2)
        faster(f"`score`, {kind}", scores, "`query`", each, 1.5)
        faster(f"`filter`, {kind}", kept, "`query`", each, 1.5)
    rows, words = measure(f"{N} score far.txt -m arpa.ngp", "query train.bin < far.txt", at_least=3)
    faster("The same `score`, each side with its default output", rows, "`query`", words, 1.5)


def analysis():
    heading(f"Analysis, cold, on {tokens('big.ngp') / 1e6:.1f}M tokens")
    ours, peer = measure(
        f"{COUNT_TOKENS} reviews-train -o out.ngp >&2 && "
        f"{N} classify -m out.ngp --test reviews-test --value",
        f"{PEER_PYTHON} {PEERS} sklearn_classify reviews-train reviews-test",
        fresh="out.ngp",
    )
    assert float(ours.output) == float(peer.output), (ours.output, peer.output)
    faster(f"Movie reviews, accuracy {float(ours.output)}", ours, "scikit-learn", peer, 2)
    (unigrams,) = measure(
        f"{COUNT_TOKENS} reviews-train -n 1 -o out.ngp && "
        f"{N} classify -m out.ngp --test reviews-test",
        fresh="out.ngp",
    )
    faster("The same, counted with `-n 1`", unigrams, "scikit-learn", peer)
    ours, peer = measure(
        f"{N} collocations --by g2 --punctuation -m big.ngp",
        f"{PYTHON} {PEERS} nltk_bigrams tokens.txt",
    )
    faster("`collocations --by g2`, all rows", ours, "NLTK", peer, 20)
    for command in (
        "bayes of the",
        "prev the --explain",
        "prob of the same --explain",
        "table the of and to a in",
        "next the --interval",
        "cond of the --per label",
        "top --per label -k 20",
        "dispersion the",
        "classify the President said",
        "kwic universally",
        "kwic the -k 20",
        "kwic the",
        "collocations the",
        "collocations universally",
        "keyness --reference train.ngp -k 20",
        "keyness --reference train.ngp",
    ):
        under(f"`{command}`", *measure(f"{N} {command} -m big.ngp"), 1)


SECTIONS = (
    count,
    text,
    reading,
    queries,
    calls,
    sample,
    reshaped,
    kenlm,
    perplexity,
    adapting,
    analysis,
    parts,
    patterns,
    overlap,
    report,
)


def main():
    run("mkdir -p parts && split -n l/30 -d tokens.txt parts/")
    run(f"{COUNT_TOKENS} parts -o big.ngp && {COUNT_TOKENS} train.txt -o train.ngp")
    run(f"{N} count novel.txt -o novel.ngp")
    for section in SECTIONS:
        if section.__name__ in sys.argv[1:] or not sys.argv[1:]:
            section()


if __name__ == "__main__":
    main()

"""Mixing and pruning, ARPA to ARPA, beside OpenGrm, IRSTLM and `lmplz`; selecting; importing."""

import json
import shutil

from benchmarks.harness import NGRAMPROB, WORK, faster, heading, measure, row, run, within

N = NGRAMPROB
OPENGRM_MIX = "ngrammerge --method=model_merge --normalize"
PEERS = {"OpenGrm": "ngramshrink", "IRSTLM": "irstlm", "KenLM": "lmplz"}
CUTOFFS = {"a sixth": "0,1,2", "a twelfth": "0,4,4"}
SCRATCH = "general.* domain.* adapting-test.txt out.arpa out.fst out.ngp"


def present():
    found = {name for name, program in PEERS.items() if shutil.which(program)}
    for name in sorted(PEERS.keys() - found):
        print(f"| {name}'s {PEERS[name]} not on PATH: its rows are left out | | | | |")
    return found


def size_of(model):
    return sum(
        json.loads(run(f"{N} info -m {model} --fields ngrams --format json").output)["ngrams"]
    )


def perplexity_of(model):
    return float(run(f"{N} perplexity adapting-test.txt -m {model} --value").output)


def prepare():
    """The large corpus without every 50th line, which is held out; and Portuguese novels."""
    run(f"rm -f {SCRATCH}")
    run("awk 'NR % 50' tokens.txt > general.txt && awk '!(NR % 50)' tokens.txt > adapting-test.txt")
    run(f"{N} tokenize machado.txt > domain.txt")
    for name in ("general", "domain"):
        run(f"{N} count {name}.txt --tokenizer whitespace -o {name}.ngp")
        run(f"{N} export -m {name}.ngp -o {name}.arpa")
        run(f"{N} export -m {name}.arpa -o {name}.table.ngp")


def in_turn(*runs):
    """Programs that ran one after another, as one run."""
    return runs[0]._replace(
        seconds=sum(each.seconds for each in runs), megabytes=max(each.megabytes for each in runs)
    )


def memory(ours, *names):
    """Beside the inputs as counted, with their text; and as back-off tables, which are smaller."""
    for kind, suffix in (("counted", ".ngp"), ("back-off tables", ".table.ngp")):
        inputs = sum((WORK / f"{name}{suffix}").stat().st_size for name in names) / 1e6
        share = ours.megabytes * 1.024 / inputs
        result = f"{share:.2f}× the inputs as {kind}"
        row("The same, peak memory", "", f"{inputs:,.0f} MB of .ngp", result, "≤ 2×", share <= 2)


def speed(work, ours, peers, lmplz):
    for name, peer in peers.items():
        faster(work, ours, name, peer, 3)
        work = "The same"
    if lmplz:
        within(work, ours, "`lmplz` on the larger text", lmplz, 0.7)


def quality(work, ours, name, theirs, target):
    share = ours / theirs
    result = f"{abs(1 - share):.1%} {'lower' if share <= 1 else 'higher'}"
    goal = f"{1 - target:.0%} lower" if target < 1 else "no higher"
    row(work, f"{ours:.1f}", f"{name}: {theirs:.1f}", result, goal, share <= target)


def mixing(read, lmplz):
    """IRSTLM interpolates only while it scores, and writes no mixed model."""
    (ours,) = measure(f"{N} mix general.arpa domain.arpa -o out.arpa", fresh="out.arpa")
    peers = {}
    if read:
        rest = run(
            f"ngramread --ARPA domain.arpa domain.fst && {OPENGRM_MIX} --alpha=0.5 --beta=0.5 "
            "general.fst domain.fst out.fst && ngramprint --ARPA out.fst out.arpa"
        )
        peers["OpenGrm"] = in_turn(read, rest)
    speed("`mix`", ours, peers, lmplz)
    memory(ours, "general", "domain")


def pruning(share, read, lmplz, has_irstlm):
    """To the size of the cut-offs that come nearest to this share of the model."""
    run(f"{N} export -m general.ngp --prune {CUTOFFS[share]} -o out.ngp")
    size, cutoffs = size_of("out.ngp"), perplexity_of("out.ngp")
    run(f"{N} export -m general.ngp --max-ngrams {size} -o out.ngp")
    counted = perplexity_of("out.ngp")
    (ours,) = measure(
        f"{N} export -m general.arpa --max-ngrams {size} -o out.arpa", fresh="out.arpa"
    )
    from_arpa, peers = perplexity_of("out.arpa"), {}
    work = f"Perplexity at {share}: {size:,} of {size_of('general.ngp'):,} n-grams"
    quality(work, counted, f"`--prune {CUTOFFS[share]}`", cutoffs, 0.95)
    quality("The same, pruned from ARPA", from_arpa, "the same", cutoffs, 0.95)
    if read:
        rest = run(
            f"ngramshrink --method=relative_entropy --target_number_of_ngrams={size} "
            "general.fst out.fst && ngramprint --ARPA out.fst out.arpa"
        )
        peers["OpenGrm"] = in_turn(read, rest)
        quality("The same", from_arpa, "OpenGrm", perplexity_of("out.arpa"), 1)
    if has_irstlm:  # it takes a threshold and no size
        peers["IRSTLM"] = run("irstlm prune-lm --threshold=3e-7 general.arpa out.arpa")
    speed(f"`export --max-ngrams {size}`", ours, peers, lmplz)
    memory(ours, "general")


def selecting():
    """From a pipe. Three times the pool is to take no more memory."""
    command = f"{N} filter -m domain.ngp --reference general.ngp --best 10% > /dev/null"
    once, thrice = (run(f"cat {'general.txt ' * times}| {command}") for times in (1, 3))
    row("`filter --reference --best 10%` on the larger text", once)
    growth = thrice.megabytes / once.megabytes
    row(
        "The same, three times over",
        thrice,
        "",
        f"{growth:.2f}× the memory",
        "≤ 1.1×",
        growth <= 1.1,
    )


def importing():
    """All three orders of the smaller model, beside counting its text."""
    (text,) = measure(f"{N} count domain.txt --tokenizer whitespace -o out.ngp", fresh="out.ngp")
    for table in ("domain.tsv", "domain.csv", "domain.parquet"):
        run(f"{N} export -m domain.ngp -o {table}")
        (ours,) = measure(
            f"{N} count {table} --input-format counts --tokenizer whitespace -o out.ngp",
            fresh="out.ngp",
        )
        work = f"`count {table} --input-format counts`, {size_of('domain.ngp') / 1e6:.1f}M rows"
        row(work, ours, f"counting the text: {text}")


def adapting():
    prepare()
    sizes = (int(run(f"{N} info -m {name}.ngp --value").output) for name in ("general", "domain"))
    heading("Mixing and pruning, on {:.1f}M and {:.1f}M tokens".format(*(n / 1e6 for n in sizes)))
    peers = present()
    read = lmplz = None
    if "OpenGrm" in peers:  # read once, and counted in each of its times
        read = run("ngramread --ARPA general.arpa general.fst")
    if "KenLM" in peers:
        lmplz = run("lmplz -S 1G -T . --discount_fallback -o 3 --text general.txt --arpa out.arpa")
    mixing(read, lmplz)
    pruning("a sixth", read, lmplz, "IRSTLM" in peers)
    pruning("a twelfth", read, lmplz, has_irstlm=False)
    selecting()
    importing()
    run(f"rm -f {SCRATCH}")


if __name__ == "__main__":
    adapting()

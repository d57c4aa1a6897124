"""Fragments, and choosing lines by their scores."""

import json
import math
from itertools import product
from pathlib import Path

import numpy as np
import pytest
from hypothesis import given, strategies as st
from pytest import approx

import ngramprob
from ngramprob import InputError
from ngramprob.lm import ranking
from ngramprob.lm.ranking import Quota, lowest
from ngramprob.tokens import framing
from tests.lm.tables import exported
from tests.support import ALICE, PERSUASION, PRIDE, corpora, model_of, records, run, sentences_of

ENDS = list(product([True, False], repeat=2))


def factors(arpa, words, order, bos=True, eos=True):
    tokens = [word if word in arpa.words else "<unk>" for word in words]
    tokens = [*(["<s>"] if bos else []), *tokens, *(["</s>"] if eos else [])]
    ngrams = [tuple(tokens[: stop + 1][-order:]) for stop in range(int(bos), len(tokens))]
    return [(ngram, math.log10(arpa.probability(ngram))) for ngram in ngrams]


def kept(model, path="pool.txt", **options):
    return b"".join(model.filter(path, **options)).decode().splitlines()


def write(lines, path="pool.txt"):
    Path(path).write_text("".join(f"{line}\n" for line in lines), encoding="utf-8")


@given(corpora, corpora, st.integers(1, 4), st.sampled_from(ENDS))
def test_a_fragment_lacks_its_markers(seen, new, order, ends):
    counted = model_of(seen, order)
    arpa, options = exported(counted), dict(zip(("bos", "eos"), ends, strict=True))
    expected = [factors(arpa, words, order, *ends) for words in new]
    lines = ["", *map(" ".join, new), " "]
    for model in (counted, ngramprob.load("out.arpa")):
        blank, *scores, last = model.score(lines, **options)
        assert blank.tokens == last.tokens == 0
        assert [row.tokens for row in scores] == list(map(len, expected))
        sums = [sum(log10 for _, log10 in line) for line in expected]
        assert [row.log10_probability for row in scores] == approx(sums, abs=1e-4)
        working = model.explain_score(lines, **options)
        flat = [(n, *factor) for n, line in enumerate(expected, 2) for factor in line]
        assert [(row.line, len(row.context.split())) for row in working] == [
            (n, len(ngram) - 1) for n, ngram, _ in flat
        ]
        assert working.column("log10_probability") == approx([f[2] for f in flat], abs=1e-5)


@pytest.mark.parametrize(("bos", "eos"), ENDS)
def test_a_fragment_keeps_its_inner_markers_across_blocks(pride, monkeypatch, bos, eos):
    lines = ["am not afraid. " * 9 + "I am", "", " " * 200 + "very glad" + " " * 200, "so. It is"]
    working = pride.explain_score(lines, bos=bos, eos=eos)
    assert working.column("word").count("</s>") == pride.explain_score(lines).column("word").count(
        "</s>"
    ) - (0 if eos else 3)
    sums = np.bincount(working.column("line"), working.column("log10_probability"))[[1, 3, 4]]
    for size in (16, 40, 100, 1 << 20):
        monkeypatch.setattr(framing, "BLOCK_SIZE", size)
        scores = pride.score(lines, bos=bos, eos=eos).column("log10_probability")
        assert scores.pop(1) is None and scores == approx(sums)
        assert list(pride.explain_score(lines, bos=bos, eos=eos)) == list(working)


def test_an_impossible_end_does_not_spoil_a_fragment(sam):
    assert sam.score("I", smoothing="mle")[0].log10_probability == -math.inf
    assert sam.score("I", smoothing="mle", eos=False)[0].perplexity == approx(3 / 2)


def test_fragments_on_the_command_line(use_pride):
    rows = records("score", "--text", "not afraid", "--no-bos", "--no-eos", "--explain")
    assert [(row["context"], row["word"]) for row in rows] == [("", "not"), ("not", "afraid")]
    (row,) = records("score", "--no-bos", "--no-eos", stdin="not afraid\n")
    assert row["log10_probability"] == approx(sum(row["log10_probability"] for row in rows))


SCORES = st.sampled_from([math.nan, math.inf, -0.0, 0.0, 1.0, 1 + 2e-16, -1.0]) | st.floats()


@given(st.lists(st.lists(SCORES, max_size=8), max_size=5), st.integers(1, 20), st.booleans())
def test_the_lowest_are_those_of_a_stable_sort(monkeypatch, batches, n, is_share):
    monkeypatch.setattr(ranking, "_PIECE", 24)
    scores = [score for batch in batches for score in batch]
    ranked = sorted((score, i) for i, score in enumerate(scores) if not math.isnan(score))
    wanted = -(-len(ranked) * 5 * n // 100) if is_share else n
    quota = Quota.parse(f"{5 * n}%" if is_share else n)
    found = lowest(((None, np.array(batch, float)) for batch in batches), quota)
    marks = [score for _, batch in found for score in batch]
    assert [i for i, score in enumerate(marks) if not math.isnan(score)] == sorted(
        i for _, i in ranked[:wanted]
    )


def test_a_share_is_exact():
    assert [Quota.parse(share).of(100) for share in ("7%", "0.5%", "100%")] == [7, 1, 100]


@given(corpora, corpora, corpora, st.integers(1, 5))
def test_the_cross_entropy_difference(domain, general, pool, best):
    model, reference = model_of(domain, 2), model_of(general, 3)
    ours, theirs = exported(model), exported(reference)

    def difference(words):
        pairs = zip(factors(ours, words, 2), factors(theirs, words, 3), strict=True)
        ratios = [
            1 if a[-1] == "<unk>" else -1 if b[-1] == "<unk>" else q - p for (a, p), (b, q) in pairs
        ]
        return sum(ratios) / len(ratios) / math.log10(2)

    write(map(" ".join, pool))
    scored = kept(model, reference=reference, add_score=True)
    scores = [float(line.split("\t")[0]) for line in scored]
    assert scores == approx(list(map(difference, pool)), abs=1e-4)
    places = sorted(sorted(range(len(pool)), key=scores.__getitem__)[:best])
    assert kept(model, reference=reference, best=best) == [" ".join(pool[i]) for i in places]


def test_a_small_model_picks_austen_and_no_foreign_lines():
    """By the models' own probabilities of <unk>, the foreign lines would come first."""
    persuasion, pride, alice = (sentences_of(paths=path) for path in (PERSUASION, PRIDE, ALICE))
    austen, foreign = pride[100:400], [line[::-1] for line in alice[:300]]
    write([*foreign, *alice[:300], *austen])
    model = ngramprob.count(texts=persuasion[100:400], tokenizer="whitespace")
    reference = ngramprob.count(texts=alice[300:], tokenizer="whitespace")
    best = kept(model, reference=reference, best=200)
    assert sum(line in austen for line in best) > 180 and not set(best) & set(foreign)


def test_equal_lines_tie_wherever_blocks_end(pride, sam, monkeypatch):
    monkeypatch.setattr(framing, "BLOCK_SIZE", 200)
    write(["I am not at all afraid of you, and I do not like green eggs. Sam I am."] * 50)
    for reference in (None, sam):
        assert len(set(kept(pride, reference=reference, add_score=True))) == 1


def test_the_best_within_a_range_of_perplexity(sam):
    write(["ham ham", "I am Sam", "", "Sam I am", "I am", "eggs I"])
    ranked = sorted((row.perplexity, row.text) for row in sam.score(kept(sam)))
    low, expected = ranked[1][0], {text for _, text in ranked[1:3]}
    assert set(kept(sam, min_perplexity=low, best="50%")) == expected
    assert kept(sam, reference=sam, max_perplexity=ranked[0][0], best=3) == [ranked[0][1]]


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16", "latin-1"])
def test_the_best_keep_their_bytes(sam, encoding):
    Path("pool.txt").write_bytes("I am  Sam\r\né é é\r\nI am é".encode(encoding))
    reading = ngramprob.Reading("latin-1" if encoding == "latin-1" else "utf-8")
    found = b"".join(sam.filter("pool.txt", best=2, reading=reading))
    assert found == "I am  Sam\r\nI am é".encode(encoding)


@pytest.mark.parametrize(
    ("named", "written", "mark"),
    [
        ("utf-32", "utf-32-le", "\ufeff"),
        ("utf-32", "utf-32-be", "\ufeff"),
        ("utf-8-sig", "utf-8", ""),
    ],
)
def test_a_codec_adds_no_byte_order_mark_of_its_own(sam, named, written, mark):
    Path("pool.txt").write_bytes(f"{mark}é é é\nI am Sam\n".encode(written))
    found = b"".join(sam.filter("pool.txt", best=1, reading=ngramprob.Reading(named)))
    assert found == f"{mark}I am Sam\n".encode(written)


def test_each_file_keeps_its_own_byte_order(sam):
    files = {name: "\ufeffI am Sam\n".encode(f"utf-32-{name}") for name in ("le", "be")}
    for name, data in files.items():
        Path(name).write_bytes(data)
    found = b"".join(sam.filter(list(files), best=2, reading=ngramprob.Reading("utf-32")))
    assert found == b"".join(files.values())


def test_the_best_records_of_a_pipe(use_pride):
    ngramprob.count(ALICE).export("alice.arpa")
    texts = ["said the Hatter.", "Mr. Darcy bowed.", "said Alice.", "Mr. Darcy bowed."]
    pool = "".join(json.dumps({"id": i, "text": t, "é": 0}) + "\n" for i, t in enumerate(texts))
    command = ("filter", "--input-format", "jsonl", "--reference", "alice.arpa", "--best", "25%")
    added = json.loads(run(*command, "--add-score", stdin=pool).out)
    score = added.pop("cross_entropy_difference")
    assert score < 0 and added == {"id": 1, "text": texts[1], "é": 0}
    named = run(*command, "--score-field", "é", stdin=pool).out
    assert named == json.dumps(added | {"é": score}) + "\n"


@pytest.mark.parametrize(
    ("path", "options", "message"),
    [
        *(("pool.txt", {"best": best}, "--best takes") for best in (0, -1, 0.1, "0%", "101%", "x")),
        ("pool.txt", {"reference": "sam.ngp"}, "--best"),
        ("pool.txt", {"reference": "sam.ngp", "best": 1, "smoothing": "mle"}, "Unsmoothed"),
        ("pool.txt", {"reference": "lower.ngp", "best": 1}, "differ in --lower"),
        ("pool.txt", {"score_field": "x"}, "plain lines"),
        ("pool.jsonl", {"score_field": "Text"}, "replace the text"),
        ("pool.jsonl", {"score_field": ""}, "takes a name"),
    ],
)
def test_what_cannot_work_is_refused(sam, path, options, message):
    write(["I am"])
    write(['{"text": "I am"}'], "pool.jsonl")
    sam.export("sam.ngp")
    ngramprob.count(texts="I am", lower=True, output="lower.ngp")
    with pytest.raises(InputError, match=message):
        kept(sam, path, **options)

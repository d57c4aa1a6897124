"""`overlap` against a plain quadratic search."""

import json
import random
from collections import Counter
from itertools import combinations
from pathlib import Path

import numpy as np
import pytest
from hypothesis import given, settings, strategies as st

import ngramprob
from ngramprob import InputError, ModelError, NoAnswerError
from ngramprob.analysis.overlap import groups, pairs, repeats
from ngramprob.building.resources import Resources
from ngramprob.corpus import running, windows
from tests.support import EXAMPLES, PERSUASION, PRIDE, records, run, screen

# Texts are put together from a few phrases, so that they share long runs. \n ends a sentence.
phrases = st.lists(st.sampled_from(["a", "b", "A", "c", "!", "\n"]), min_size=1, max_size=7)


@st.composite
def two_collections(draw):
    stock = draw(st.lists(phrases, min_size=1, max_size=5))

    def texts(more):
        parts = st.lists(st.sampled_from(stock + more), min_size=1, max_size=6)
        found = draw(st.lists(parts, min_size=1, max_size=5))
        return [" ".join(word for phrase in text for word in phrase) + " b" for text in found]

    return texts([["c"]]), texts([["new"], ["C"], ["?"]])


likenesses = st.fixed_dictionaries({"ignore_case": st.booleans(), "punctuation": st.booleans()})


def model_of(texts, **options):
    return ngramprob.count(texts=texts, tokenizer="whitespace", order=1, **options)


def compared(texts, ignore_case=False, punctuation=True):
    return [
        tuple(w.lower() if ignore_case else w for w in text.split() if punctuation or w.isalnum())
        for text in texts
    ]


def places_of(run_, documents):
    return [
        (index, start)
        for index, tokens in enumerate(documents)
        for start in range(len(tokens))
        if tokens[start : start + len(run_)] == run_
    ]


def longest_runs(tokens, corpus, n):
    """The spans that the corpus has, and that lie in no other such span."""
    spans = [
        (start, stop)
        for start in range(len(tokens))
        for stop in range(start + n, len(tokens) + 1)
        if places_of(tokens[start:stop], corpus)
    ]
    return [(a, b) for a, b in spans if (a - 1, b) not in spans and (a, b + 1) not in spans]


def repeats_of(corpus, n, far_commoner=10):
    """Each passage with its places, in the order of the listing."""

    def agree(places, offset):
        if not all(0 <= start + offset < len(corpus[index]) for index, start in places):
            return False
        return len({corpus[index][start + offset] for index, start in places}) == 1

    found = {}
    for window in {tokens[i : i + n] for tokens in corpus for i in range(len(tokens) - n + 1)}:
        if len(places := places_of(window, corpus)) > 1:
            before, after = 0, n
            while agree(places, -before - 1):
                before += 1
            while agree(places, after):
                after += 1
            index, start = places[0]
            passage = corpus[index][start - before : start + after]
            found[passage] = places_of(passage, corpus)

    def is_variant(passage):
        return any(
            len(places) >= far_commoner * len(found[passage])
            and len(passage) - len(core) < n
            and places_of(core, [passage])
            for core, places in found.items()
        )

    listed = [(passage, places) for passage, places in found.items() if not is_variant(passage)]
    return sorted(listed, key=lambda entry: (-len(entry[0]), entry[1][0]))


@pytest.fixture(params=["as usual", "cramped"])
def machine(request, monkeypatch):
    """Cramped, nearly all hashes collide, blocks are tiny, and everything waits on disk."""
    if request.param == "as usual":
        return {}
    hashes = windows.window_hashes

    def colliding(codes, n, bits):
        return hashes(codes, n, 2) << bits - 2

    for module in (windows, groups):
        monkeypatch.setattr(module, "window_hashes", colliding)
    for module in (running, windows, pairs):
        monkeypatch.setattr(module, "_SLAB", 7)
    monkeypatch.setattr(windows, "_powers", windows._powers.__wrapped__)
    monkeypatch.setattr(Resources, "partition_bits", lambda *_, **__: 5)
    monkeypatch.setattr(Resources, "block_size", 64)
    return {"memory": 100}


@given(two_collections(), st.integers(1, 6), likenesses)
def test_files_against_a_plain_search(machine, collections, n, likeness):
    corpus, others = (compared(texts, **likeness) for texts in collections)
    model, options = model_of(collections[0]), {"order": n, **likeness, **machine}
    passages = {}
    rows = model.overlap(texts=collections[1], **options)
    for line, (tokens, row) in enumerate(zip(others, rows, strict=True), 1):
        spans = longest_runs(tokens, corpus, n)
        covered = len({i for start, stop in spans for i in range(start, stop)})
        longest = max((tokens[start:stop] for start, stop in spans), key=len, default=())
        match = places_of(longest, corpus)[0][0] + 1 if longest else None
        assert (row.line, row.tokens, row.covered) == (line, len(tokens), covered)
        assert (row.longest, row.match_line, row.share) == (
            len(longest),
            match,
            covered / len(tokens),
        )
        for start, stop in spans:
            places = places_of(tokens[start:stop], corpus)
            passages.setdefault(
                tokens[start:stop], (stop - start, len(places), line, places[0][0] + 1)
            )

    rows = model.overlap(texts=collections[1], passages=True, **options)
    assert [
        (*compared([row.text], **likeness), (row.tokens, row.count, row.line, row.match_line))
        for row in rows
    ] == sorted(passages.items(), key=lambda entry: -len(entry[0]))


@given(two_collections(), st.integers(1, 6), likenesses, st.sampled_from([2, 10]))
def test_repeats_against_a_plain_search(machine, monkeypatch, collections, n, likeness, ratio):
    monkeypatch.setattr(repeats, "_FAR_COMMONER", ratio)
    texts = [*collections[0], *collections[1]]
    rows = model_of(texts).overlap(order=n, **likeness, **machine)
    assert [
        (*compared([row.text], **likeness), row.tokens, row.count, row.line, row.match_line)
        for row in rows
    ] == [
        (passage, len(passage), len(places), places[0][0] + 1, places[1][0] + 1)
        for passage, places in repeats_of(compared(texts, **likeness), n, ratio)
    ]


@given(two_collections(), st.integers(1, 6), st.lists(st.sampled_from("xyz"), min_size=10))
def test_groups_against_a_plain_search(machine, collections, n, authors):
    texts = [*collections[0], *collections[1]]
    model = model_of(texts, fields={"author": authors[: len(texts)]})
    listed, covered, counts = [], {}, Counter()
    for passage, places in repeats_of(compared(texts), n):
        if others := [index for index, _ in places if authors[index] != authors[places[0][0]]]:
            listed.append((" ".join(passage), len(places), places[0][0] + 1, others[0] + 1))
        for pair in combinations(sorted({authors[index] for index, _ in places}), 2):
            counts[pair] += 1
            covered.setdefault(pair, set()).update(
                (index, start + i)
                for index, start in places
                for i in range(len(passage))
                if authors[index] == pair[0]
            )
    rows = model.overlap(order=n, per="author", passages=True, **machine)
    assert [(row.text, row.count, row.line, row.match_line) for row in rows] == listed
    rows = model.overlap(order=n, per="author", **machine)
    assert [(-row.tokens, row.source, row.match_source, row.count) for row in rows] == sorted(
        (-len(covered[pair]), *pair, count) for pair, count in counts.items()
    )


@settings(max_examples=15)
@given(two_collections(), st.integers(1, 5), st.sampled_from(["", "a", "new"]))
def test_max_copy_rejects_just_the_sentences_that_copy(collections, most, start):
    corpus = compared(collections[0])
    model, options = model_of(collections[0]), {"seed": 1, "max_tokens": 9}
    drawn = model.sample(start, limit=40, **options).column("tokens")
    if kept := [tokens for tokens in drawn if not longest_runs(tuple(tokens), corpus, most + 1)]:
        rows = model.sample(start, limit=len(kept), max_copy=most, **options)
        assert rows.column("tokens") == kept


def test_max_copy_holds_on_a_novel_or_says_why_not(pride):
    def longest(**options):
        rows = pride.sample(limit=300, seed=1, **options)
        words = model_of(["".join(ngramprob.tokenize(PRIDE))])
        return max(
            words.overlap(texts=map(" ".join, rows.column("tokens")), order=2).column("longest")
        )

    assert longest(max_copy=6) == 6 < longest()
    with pytest.raises(NoAnswerError, match="free of copied runs of more than 2 tokens"):
        pride.sample(max_copy=2, min_tokens=3)
    with pytest.raises(NoAnswerError, match="start phrase alone"):
        pride.sample("It is a truth universally", max_copy=4)
    with pytest.raises(InputError, match="1 to 999"):
        pride.sample(max_copy=1000)


def test_a_max_copy_below_the_order_says_why_sentences_are_short():
    model = ngramprob.count(texts=["a b c d", "b c"], order=3)
    assert model.sample(max_copy=2, limit=2).column("text") == ["b c", "b c"]
    assert "only the shortest sentences pass --max-copy 2" in model.report.remarks[0]
    for options in ({"max_copy": 3}, {"max_copy": 2, "smoothing": "witten-bell"}):
        model.sample(**options)
        assert not model.report.remarks


def test_paragraphs_copied_from_the_corpus_have_the_share_1(pride):
    paragraphs = [p for p in PRIDE.read_text("utf-8").split("\n\n") if len(p.split()) >= 13]
    rows = pride.overlap(texts=paragraphs)
    assert len(rows) > 1500 and set(rows.column("share")) == {1}
    assert rows.column("longest") == rows.column("tokens")
    (whole,) = pride.overlap(PRIDE)
    assert (whole.longest, whole.line, whole.match_line) == (pride.info().tokens, 1, 1)


def test_passages_are_as_written_and_on_their_lines():
    Path("a.txt").write_text("One.\n\nShe said: “Don't go,\nmy dear. Stay!” Fine.\n", "utf-8")
    Path("b.txt").write_text("x\ny\nz\n(don't go my DEAR; stay) now\n", "utf-8")
    model = ngramprob.count("a.txt")
    assert model.overlap("b.txt", order=4, passages=True) == []
    (row,) = model.overlap("b.txt", order=4, passages=True, ignore_case=True, punctuation=False)
    assert (row.tokens, row.source, row.line) == (6, "b.txt", 4)
    assert (row.match_source, row.match_line, row.text) == ("a.txt", 3, "don't go my DEAR; stay")


def test_degenerate_texts_get_short_answers():
    line = " ".join(f"w{i}" for i in range(20))
    for text, expected in [
        ("a " * 50_000, [(13, 49_988)]),
        (f"{line}\n" * 5000, [(40, 4999), (20, 5000)]),
    ]:
        model = model_of(text)
        assert [(row.tokens, row.count) for row in model.overlap()] == expected
        (row,) = model.overlap(texts=text, passages=True)
        assert (row.tokens, row.count) == (len(text.split()), 1)

    draw = random.Random(1)
    texts = [f"d{i} x{draw.randrange(50)} {line} y{draw.randrange(50)} e{i}" for i in range(1000)]
    model = model_of(texts)
    assert [(row.text, row.count) for row in model.overlap()] == [(line, 1000)]
    assert model.overlap(per="document") == []
    assert "leave out 1 passage that more than 100" in model.report.notes()[0]


def test_documents_without_tokens():
    texts = ["", "a b c", "", "!", "a b c", "", ""]
    model = model_of(texts, labels=list("stuvwxy"))
    (row,) = model.overlap(order=2, per="label", punctuation=False)
    assert (row.tokens, row.source, row.match_source) == (3, "t", "w")
    rows = model.overlap(texts=["?", "b c"], order=2, punctuation=False)
    assert [(row.tokens, row.share, row.match_line) for row in rows] == [(0, None, None), (2, 1, 2)]
    assert "1 document of fewer than 2 tokens" in model.report.notes()[0]


def test_where_and_unit():
    model = model_of(["p q r", "s p q r", "p q r t"], fields={"year": [1, 2, 3]})
    part = model.select("year=2..")
    (row,) = part.overlap(order=2, fields=["year"])
    assert (row.text, row.count, row.line, row.match_line) == ("p q r", 2, 2, 3)
    assert row.fields == {"year": 2}
    assert part.overlap(texts="p q", order=2)[0].match_line == 2

    treebank = EXAMPLES / "treebank.conllu"
    model = ngramprob.count(treebank)
    tags = model.select(unit="upos")
    assert tags.overlap(order=2).total > model.overlap(order=2).total
    assert set(tags.overlap(treebank, order=3).column("share")) == {1}
    assert not tags.report.remarks
    assert tags.overlap(texts="DET ADJ NOUN", order=3)[0].share == 1
    assert "no upos layer" in tags.report.remarks[0]


def test_scratch_files_are_removed(pride):
    Path("scratch").mkdir()
    assert pride.overlap(order=8, memory="4M", temp_dir="scratch") == pride.overlap(order=8) != []
    assert not list(Path("scratch").iterdir())


def test_a_fixed_vocabulary_says_that_unknown_words_match():
    model = model_of(["a a b a c a a"], max_types=1)
    assert model.overlap(texts="a a b a c", order=3)[0].share == 1
    assert "<unk>" in model.report.notes()[0]


def test_window_hashes_are_the_polynomial():
    codes, base = np.random.default_rng(1).integers(0, 500_000, 40_000), int(windows.GOLDEN)
    hashes = windows.window_hashes(codes, 1000, 40)
    for place in (0, 1, 32_767, 32_768, 39_000):
        window = enumerate(codes[place : place + 1000].tolist(), 1)
        assert hashes[place] == sum(code * pow(base, j, 2**64) for j, code in window) % 2**64 >> 24


def test_refusals(pride):
    Path("a.jsonl").write_text('{"text": "a b", "name": 1}\n')
    for options, message in [
        ({"order": 1001}, "1 to 1,000"),
        ({"order": 2.5}, "1 to 1,000"),
        ({"paths": []}, "no tokens"),
        ({"paths": PERSUASION, "per": "document"}, "give it no file"),
        ({"paths": PERSUASION, "fields": "id"}, "needs records"),
        ({"paths": "a.jsonl", "fields": "nam"}, "Did you mean 'name'"),
        ({"per": "document", "fields": "source"}, "needs --passages"),
        ({"fields": "id"}, "no field 'id'"),
    ]:
        with pytest.raises(InputError, match=message):
            pride.overlap(**options)
    pride.export("counts.ngp")
    with pytest.raises(ModelError, match="without its text"):
        ngramprob.load("counts.ngp").overlap()


def test_the_command(use_pride):
    opening = "It is a truth universally acknowledged, that a single man in possession of a good"
    lines = [{"id": "q1", "text": f"{opening} dog"}, {"id": "q2", "text": "No. " * 10}]
    Path("test.jsonl").write_text("\n".join(map(json.dumps, lines)))
    assert run("overlap", "test.jsonl", "--with", "id").out.split("\n") == [
        f"test.jsonl\t1\t17\t16\t{16 / 17}\t16\t{PRIDE}\t10\tq1".replace("\\", "\\\\"),
        "test.jsonl\t2\t20\t0\t0.0\t0\t\t\tq2",
        "",
    ]
    (row,) = records("overlap", "-", "--passages", stdin=opening)
    assert list(row) == ["tokens", "count", "source", "line", "match_source", "match_line", "text"]
    assert row["text"] == opening
    assert "1 of 2 documents, and in 16 of 37 tokens (43.24%)" in screen(
        "overlap", "test.jsonl", "-k", 1
    )
    assert "is for files" in run("overlap", "--text-field", "body", code=2).err


def test_duplicates_too_short_to_be_found_are_noted():
    model = ngramprob.count(texts=["a b", "a b", "c d e"])
    assert not model.overlap(order=3)
    assert "2 documents of fewer than 3 tokens" in model.report.remarks[0]
    assert model.overlap(order=2).column("text") == ["a b"]
    assert not model.report.remarks

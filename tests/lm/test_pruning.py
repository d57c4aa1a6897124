import math
from collections import Counter
from pathlib import Path

import numpy as np
import pytest
from hypothesis import given, strategies as st
from pytest import approx

import ngramprob
from ngramprob import InputError
from ngramprob.lm.cutoffs import Pruned
from ngramprob.lm.frequencies import counted_frequencies, modelled_frequencies
from ngramprob.lm.pruning import _greatest, _relative_entropy
from ngramprob.lm.refitting import _without_floor
from ngramprob.lm.smoothers import KneserNey
from ngramprob.lm.tables import reopened, tabulate
from tests.lm.tables import Arpa, exported, write_with_holes
from tests.support import PRIDE, corpora, model_of, run, sentences_of


@given(corpora, st.integers(1, 5), st.floats(0, 1), st.sampled_from(["counts", "arpa", "mle"]))
def test_a_pruned_model_has_the_size_every_word_and_whole_distributions(text, order, share, kind):
    model = model_of(text, order)
    if kind == "mle":
        model = ngramprob.mix([model, model_of(text[:1], order)], smoothing="mle")
    full = exported(model, "full.arpa")
    size = len(full.words) + round(share * (len(full.stored) - len(full.words)))
    source = ngramprob.load("full.arpa") if kind == "arpa" else model
    pruned = exported(source, max_ngrams=size).check()
    assert len(pruned.stored) == size and pruned.words == full.words
    assert pruned.stored.keys() <= full.stored.keys()
    assert pruned.stored["<unk>",] >= full.stored["<unk>",] * (1 - 1e-5)


@given(corpora, st.integers(3, 5), st.randoms(use_true_random=False))
def test_a_file_with_holes_gets_its_prefixes_and_suffixes_back(text, order, random):
    holes = write_with_holes(model_of(text, order), "holes.arpa", random)
    whole = exported(ngramprob.load("holes.arpa"), max_ngrams=10**6)
    assert whole.stored == approx({n: min(holes.probability(n), 1) for n in whole.stored}, rel=1e-5)
    pruned = exported(ngramprob.load("holes.arpa"), max_ngrams=len(holes.words) + 5)
    assert len(pruned.stored) <= len(holes.words) + 5
    for table in (whole, pruned):
        assert all({n[1:], n[:-1]} <= table.stored.keys() for n in table.stored if len(n) > 1)


@pytest.mark.parametrize("size", [5, 6, 8])
def test_what_another_tool_gives_a_sentence_start_goes_to_the_words(size):
    """IRSTLM predicts <s>, as here after <s>."""
    Path("irstlm.arpa").write_text(
        "\\data\\\nngram 1=5\nngram 2=4\n"
        "\\1-grams:\n-1 <s> -0.3\n-0.5 a -0.2\n-0.5 b -0.2\n-0.7 </s>\n-1.2 <unk>\n"
        "\\2-grams:\n-0.6 <s> <s>\n-0.3 <s> a\n-0.3 a b\n-0.3 b </s>\n\\end\\\n"
    )
    pruned = exported(ngramprob.load("irstlm.arpa"), max_ngrams=size).check()
    assert len(pruned.stored) == size and ("<s>", "<s>") not in pruned.stored


def test_the_loss_is_the_relative_entropy():
    lower = {"a": 0.1, "b": 0.2, "c": 0.3, "d": 0.4}

    def distribution(stored):
        backoff = (1 - sum(stored.values())) / (1 - sum(map(lower.get, stored)))
        return [stored.get(word, backoff * lower[word]) for word in lower]

    pairs = zip(distribution({"a": 0.5, "b": 0.3}), distribution({"b": 0.3}), strict=True)
    assert _relative_entropy(0.5, 0.1, 0.2, 0.7) == approx(
        sum(p * math.log(p / q) for p, q in pairs)
    )


def by_words(table, levels):
    trie, decode = table.linked.trie, table.vocabulary.decode
    return {
        tuple(decode(ngram)): value
        for k, level in levels.items()
        for ngram, value in zip(trie.ngrams(k, np.arange(len(level))), level, strict=True)
    }


@given(corpora, st.integers(2, 4))
def test_frequencies_are_what_the_model_expects_after_the_texts_histories(text, order):
    model = model_of(text, order)
    arpa, expected = exported(model), Counter()
    for sentence in text:
        for stop in range(1, len(sentence) + 2):
            for word in arpa.words - {"<s>"}:
                ngram = (*["<s>", *sentence][:stop], word)[-order:]
                for start in range(len(ngram)):
                    expected[ngram[start:]] += arpa.probability(ngram)
    counts = model._holdings.counts()
    table = reopened(tabulate(KneserNey(counts, order)))
    frequencies = counted_frequencies(table, counts)
    found = by_words(table, {k: frequencies.of(table, k, slice(None)) for k in table.probabilities})
    assert found == approx({ngram: expected[ngram] for ngram in found}, rel=1e-4)


def test_frequencies_without_counts_come_near_the_true_ones(pride):
    """Kneser-Ney's unigram for `Mr.` is far too low, since few different words precede it."""
    counts = pride._holdings.counts()
    table = reopened(tabulate(KneserNey(counts, 3)))
    words, mr = modelled_frequencies(table).ngrams[1], table.vocabulary.id_of("Mr.")
    true = counts.of(1)[mr] / (counts.tokens + counts.sentences)
    assert table.probabilities[1][mr] < 0.7 * true
    assert words[mr] / words.sum() == approx(true, rel=0.15)


def test_pruning_beats_cutoffs_of_the_same_size_on_held_out_text():
    lines = sentences_of(paths=PRIDE)
    seen = [line for number, line in enumerate(lines) if number % 10]
    model = ngramprob.count(texts="\n".join(seen), tokenizer="whitespace")

    def perplexity(source, **options):
        source.export("out.ngp", **options)
        return ngramprob.load("out.ngp").perplexity(texts="\n".join(lines[::10])).perplexity

    cutoffs = perplexity(model, prune=[0, 4])
    size = sum(ngramprob.load("out.ngp").info().ngrams)
    model.export("full.arpa")
    for source in (model, ngramprob.load("full.arpa")):
        assert perplexity(source, max_ngrams=size) < 0.95 * cutoffs


def test_pruning_in_two_goes_is_nearly_as_good_as_in_one():
    """A pruned model's back-off weights say little of how often its histories occur."""
    lines = sentences_of(paths=PRIDE)
    seen = "\n".join(line for number, line in enumerate(lines) if number % 10)
    model = ngramprob.count(texts=seen, tokenizer="whitespace", order=4)
    model.export("once.ngp", max_ngrams=15_000)
    model.export("half.ngp", max_ngrams=80_000)
    ngramprob.load("half.ngp").export("twice.ngp", max_ngrams=15_000)
    once, twice = (
        ngramprob.load(name).perplexity(texts="\n".join(lines[::10])).perplexity
        for name in ("once.ngp", "twice.ngp")
    )
    assert twice < 1.03 * once


@pytest.mark.parametrize("count", [1, 900, 1_200_000])
def test_the_greatest_losses_are_found_slab_by_slab(count):
    values = np.random.default_rng(count).integers(0, 10**5, 2_500_000).astype(np.float32)
    found = _greatest(np.split(values, [0, 700]), count)
    assert np.array_equal(np.sort(found), np.sort(values)[-count:])


def test_only_words_that_were_seen_lose_their_floor():
    def shares(**options):
        counts = model_of([list("aaaaab")], **options)._holdings.counts()
        table = reopened(tabulate(KneserNey(counts, 3)))
        return by_words(
            table, {1: _without_floor(table, counted_frequencies(table, counts).ngrams[1])}
        )

    kept = shares()
    assert 0.2 < kept["b",] < kept["a",] < kept["<unk>",] == 1
    for options in ({"vocabulary": ["a", "b", "never"]}, {"max_types": 1}):
        assert set(shares(**options).values()) == {1}


@given(corpora, st.sampled_from([(0, 1), (1,), (0, 0, 2)]))
def test_cutoffs_give_the_same_model_as_arpa_and_as_ngp(text, cutoffs):
    model = model_of(text)
    arpa = exported(model, prune=cutoffs).check()
    model.export("out.ngp", prune=cutoffs)
    assert exported(ngramprob.load("out.ngp")).stored == arpa.stored


def test_a_word_that_never_occurs_survives_cutoffs_of_longer_ngrams(monkeypatch):
    counts = model_of([list("abab"), ["listed"]])._holdings.counts()
    listed, of = counts.vocabulary.id_of("listed"), counts.of
    never = np.where(np.arange(len(of(1))) == listed, 0, of(1))
    monkeypatch.setattr(counts, "of", lambda k: never if k == 1 else of(k))
    assert listed in Pruned(counts, 3, [0, 1]).kept()[1]


def test_the_command(use_pride):
    run("export", "--max-ngrams", 9000, "-n", 2, "--prune", "0,1", "-o", "a.ngp")
    assert ngramprob.load("a.ngp").info().ngrams[1:] == [
        9000 - ngramprob.load("a.ngp").info().ngrams[0]
    ]
    assert ngramprob.load("a.ngp").settings == ngramprob.Settings()
    run("export", "-m", "a.ngp", "--max-ngrams", 8000, "-o", "b.arpa")
    assert len(Arpa("b.arpa").stored) == 8000


def test_refusals(sam):
    with pytest.raises(InputError, match="keeps every word, so --max-ngrams must be at least 1"):
        sam.export("a.arpa", max_ngrams=5)
    with pytest.raises(InputError, match="can be pruned"):
        sam.export("a.tsv", max_ngrams=50)
    for options in ({"max_ngrams": 2e1}, {"prune": "0,1"}, {"prune": 1}):
        with pytest.raises(InputError, match="whole number"):
            sam.export("a.arpa", **options)
    with pytest.raises(InputError, match="Unknown kind of export 'ngp': choose from"):
        sam.export("a.arpa", to="ngp")

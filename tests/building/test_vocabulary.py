"""A fixed vocabulary gives the model of the text with its other words replaced."""

from collections import Counter

import pytest
from hypothesis import given, strategies as st

import ngramprob
from ngramprob import InputError
from ngramprob.lm.smoothers import SMOOTHERS
from tests.support import (
    EXAMPLES,
    SAM,
    WORDS,
    bytes_of,
    corpora,
    count_ngrams,
    distribution,
    model_of,
    records,
    run,
    table_of,
)

LISTED = ["I", "am", "Sam", "aardvark", "zebra"]
PROPER = [name for name, smoother in SMOOTHERS.items() if smoother.is_proper]


def words_of(model):
    return set(model._holdings.vocabulary.all()) - {"<s>", "</s>", "<unk>"}


def assert_counts(model, sentences, kept):
    replaced = [[word if word in kept else "<unk>" for word in words] for words in sentences]
    assert words_of(model) == set(kept)
    for n in (1, 2, 3):
        assert table_of(model.top(n, limit=0, markers=True)) == count_ngrams(replaced, n)


def assert_sums_to_one(model, smoothing=None):
    language = model._held().family(smoothing, None, "kneser-ney").model
    for history in (["I", "am"], ["<s>"], ["<unk>"], ["zebra"], ["I", "aardvark"]):
        shares = distribution(language, language.vocabulary.ids_of_all(history))
        assert shares.sum() == pytest.approx(1, abs=1e-5)
        assert shares[language.vocabulary.id_of("zebra")] > 0


@given(corpora, st.sets(st.sampled_from([word for word in WORDS if word.lower() != "a"])))
def test_other_words_become_unknown(sentences, listed):
    sentences = [[word.replace("A", "a") for word in words] for words in sentences]
    listed = {*listed, sentences[0][0], "never", "~never"}
    assert_counts(model_of(sentences, vocabulary=listed), sentences, listed)


@given(corpora, st.integers(1, 8))
def test_the_most_frequent_words_are_kept_and_ties_go_by_spelling(sentences, size):
    counts = Counter(word for words in sentences for word in words)
    kept = sorted(counts, key=lambda word: (-counts[word], word))[:size]
    assert_counts(model_of(sentences, max_types=size), sentences, kept)


@pytest.mark.parametrize("smoothing", [name for name in PROPER if name != "mle"])
def test_words_that_never_occur_get_their_share(smoothing):
    assert_sums_to_one(ngramprob.count(texts=SAM, vocabulary=LISTED), smoothing)


@pytest.mark.parametrize("options", [[], ["--prune", "0,1"], ["--max-ngrams", "10"]])
def test_every_listed_word_is_exported_and_mixed(tmp_path, options):
    ngramprob.count(texts=SAM, vocabulary=LISTED, output=tmp_path / "model.ngp")
    run("export", "-o", "sam.arpa", *options, cwd=tmp_path)
    exported = ngramprob.load(tmp_path / "sam.arpa")
    assert words_of(exported) == set(LISTED)
    assert_sums_to_one(exported)
    assert_sums_to_one(ngramprob.mix([tmp_path / "model.ngp", ngramprob.count(texts="I am here")]))


def test_only_words_that_occur_are_types_or_are_sampled():
    model = ngramprob.count(texts=SAM, vocabulary=LISTED)
    assert model.info().types == len(model.top(limit=0)) == 4
    drawn = {token for row in model.sample(limit=50, seed=1) for token in row.tokens}
    assert drawn == {"I", "am", "Sam", "<unk>"}


def test_a_lexicon_is_read_and_its_case_is_minded(tmp_path):
    lexicon = (
        ";;; by hand\n# too\nI  AY\nAM  AE M\nAM(2)  EY M\n\nSAM\tS AE M\nO’ER AO R\n<UNK> SPN\n"
    )
    (tmp_path / "lexicon").write_text(lexicon, "utf-8-sig", newline="\r\n")
    command = ["count", "-", "--vocabulary", "lexicon"]
    text = "I am Sam. Sam I am. Am I ham"
    assert "--lower" in run(*command, stdin=text, cwd=tmp_path, code=2).err
    assert "3 of 11 tokens (27.27%)" in run(*command, "--lower", stdin=text, cwd=tmp_path).err
    assert words_of(ngramprob.load(tmp_path / "model.ngp")) == {"i", "am", "sam", "o'er"}
    run("count", "--from", "model.ngp", "--max-types", 1, cwd=tmp_path)
    assert [row["ngram"] for row in records("top", cwd=tmp_path)] == ["<unk>", "am"]


def test_a_symbol_table_gives_only_its_words(tmp_path):
    (tmp_path / "words.txt").write_text("<eps> 0\n!SIL 1\nam 2\n#0 3\n<s> 4\n</s> 5\n", "utf-8")
    model = ngramprob.count(texts=SAM, vocabulary=tmp_path / "words.txt")
    assert words_of(model) == {"!SIL", "am"}


@pytest.mark.parametrize(("listed", "reason"), [([], "no words"), (["I,4"], "No word")])
def test_a_list_that_fits_nothing_is_refused(listed, reason):
    with pytest.raises(InputError, match=reason):
        ngramprob.count(texts=SAM, vocabulary=listed)


@pytest.mark.parametrize("tokenizer", ["nltk", "words", "whitespace", "chars"])
def test_concordances_show_the_text_as_written(tokenizer):
    text = "“Darcy’s 3,000, I can't,” said _Mr._ Bennet (I think). I do."
    whole = ngramprob.count(texts=text, tokenizer=tokenizer)
    fixed = ngramprob.count(texts=text, tokenizer=tokenizer, vocabulary=["I", ",", "“"])
    assert list(fixed.kwic("[]", cql=True, limit=0)) == list(whole.kwic("[]", cql=True, limit=0))


def test_parts_merges_and_recounts_keep_the_vocabulary(tmp_path):
    paths = [tmp_path / "a.txt", tmp_path / "b.txt"]
    paths[0].write_text("I am Sam. I like ham.", "utf-8")
    paths[1].write_text("Sam likes eggs.", "utf-8")
    one, other, both = (ngramprob.count(p, vocabulary=LISTED) for p in (*paths, paths))
    assert bytes_of(ngramprob.merge([one, other])) == bytes_of(both)
    assert bytes_of(ngramprob.count(paths[1], from_model=one)) == bytes_of(both)
    part = both.select(where="source=*b.txt")
    assert list(part.score("I am zebra")) == list(other.score("I am zebra"))
    for options in ({"max_types": 0}, {"max_types": 7}, {"vocabulary": ["ham", "I"]}):
        recounted = ngramprob.count(from_model=both, **options)
        assert bytes_of(recounted) == bytes_of(ngramprob.count(paths, **options))
    with pytest.raises(InputError, match="differ in their vocabulary"):
        ngramprob.merge([one, ngramprob.count(paths[1])])


def test_replaced_words_of_annotated_files_cannot_come_back():
    model = ngramprob.count(EXAMPLES / "treebank.conllu", max_types=3)
    assert words_of(ngramprob.count(from_model=model, order=2)) == words_of(model)
    with pytest.raises(InputError, match="Count the files again"):
        ngramprob.count(from_model=model, max_types=0)

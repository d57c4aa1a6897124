import pytest

import ngramprob
from ngramprob import InputError, Reading
from tests.reading.files import FRENCH, conllu_of, fields_of, read, refusal, write
from tests.support import bytes_of, run

VERTICAL = """<doc year='1900'>
<text id="a &amp; b">
<s>
Dogs\tNNS\tdog
&lt;s&gt;\tSYM
</s>
</text>
<text id=2>
<s>
bark\tVBP\tbark
</s>
</text>
</doc>
"""


def values(model, layer):
    stream = model._held().text().layers[layer]
    return " ".join(stream.vocabulary[id_] for id_ in stream.ids.tolist())


def written(model):
    return model._held().text().stored.written.tobytes().decode()


def test_a_treebank_keeps_its_layers_its_fields_and_its_spelling():
    model = ngramprob.count(write("a.conllu", FRENCH), lower=True)
    assert model.layers == ["lemma", "upos", "xpos", "feats", "deprel"]
    assert values(model, "word") == "<s> de le pain , paul . </s> <s> l' an 2\xa0000 </s>"
    assert values(model, "lemma") == "<s> de le pain , Paul . </s> <s> le an 2\xa0000 </s>"
    assert written(model) == "Du pain, Paul.\nL'an 2 000\n"
    assert fields_of(model) == {"genre": ["news", ""], "id": ["d1", "d2"]}
    (row,) = model.kwic("le")
    assert (row.match, row.right) == ("Du", "pain, Paul.")


def test_a_text_that_is_not_the_tokens_is_not_believed():
    path = write("a.conllu", conllu_of("# text = Other words", "1 a a X", "2 b b X"))
    assert written(ngramprob.count(path)) == "a b\n"


def test_pieces_blocks_and_line_ends_change_nothing(monkeypatch, block_size):
    path = write("a.conllu", FRENCH * 3)
    whole = [bytes_of(ngramprob.count(path, sentences=mode)) for mode in ("auto", "none")]
    write(path, ("\ufeff" + FRENCH.replace("\n", "\r\n")) * 3)
    monkeypatch.setattr("ngramprob.reading.streams.PIECE_SIZE", 7)
    monkeypatch.setattr("ngramprob.reading.file.HEAD_SIZE", 200)
    block_size(4)
    for mode, expected in zip(("auto", "none"), whole, strict=True):
        assert bytes_of(ngramprob.count(path, sentences=mode, memory="1M")) == expected


def test_a_bad_line_is_named():
    path = write("a.conllu", conllu_of("1 a a X", "", "1 b b X") + "2 c\n")
    assert "a.conllu, line 4: expected a word's number" in refusal(path)
    assert read(path, skip_bad=True) == "a / b"


def test_vertical_files_have_columns_and_attributes():
    model = ngramprob.count(write("a.vrt", VERTICAL))
    assert values(model, "word") == "<s> Dogs <unk> </s> <s> bark </s>"
    assert values(model, "lemma") == "<s> dog _ </s> <s> bark </s>"
    assert fields_of(model) == {"id": ["a & b", "2"], "year": ["1900", "1900"]}
    named = ngramprob.count("a.vrt", reading=Reading(columns=("_", "tag", "word")))
    assert named.layers == ["tag"] and values(named, "word") == values(model, "lemma")
    assert named.select(unit="tag").perplexity("a.vrt").oov == 0
    assert "of which one is word" in run("count", "a.vrt", "--columns", "a,b", code=2).err


def test_tokens_without_a_layer_have_an_underscore():
    paths = [write("a.txt", "Hi."), write("b.txt", "A_DT dog_NN ._.\n"), write("c.vrt", VERTICAL)]
    model = ngramprob.count(paths)
    assert values(model, "pos") == "<s> _ _ </s> <s> DT NN . </s> <s> NNS SYM </s> <s> VBP </s>"
    assert model.report.remarks == ["Some of the text has no pos, lemma. Its tokens have _ there."]
    shards = [ngramprob.count(path) for path in paths]
    assert shards[0].layers == []
    assert bytes_of(ngramprob.merge(shards, memory="1M")) == bytes_of(model)


def test_other_tokenizers_read_the_written_text():
    model = ngramprob.count(write("a.conllu", FRENCH), tokenizer="words")
    assert model.layers == [] and model.prob("Du pain Paul").count == 1
    assert "Kept no layers of a.conllu" in model.report.remarks[0]


def test_held_out_files_are_read_through_the_unit():
    tags = ngramprob.count(write("a.conllu", FRENCH)).select(unit="upos")
    lines = ["ADP DET NOUN PUNCT PROPN PUNCT", "DET NOUN NUM"]
    assert list(tags.lines("a.conllu")) == [lines]
    plain = tags.perplexity(write("tags.txt", "\n".join(lines)))
    assert tags.perplexity("a.conllu") == plain and plain.oov == 0
    with pytest.raises(InputError, match="has no layer 'upos'"):
        tags.perplexity(write("b.vrt", VERTICAL))


def test_decomposed_accents_are_found_in_words_and_lemmas():
    model = ngramprob.count(
        write("a.conllu", "1\te\u0301te\u0301s\te\u0301te\u0301" + "\t_" * 7 + "\n")
    )
    assert model.kwic("étés")[0].match == "e\u0301te\u0301s"
    assert model.select(unit="lemma").prob("été").count == 1
    assert "in the layer lemma" in model.select(unit="lemma").hint("étés")


def test_a_pruned_or_mixed_model_of_a_layer_reads_that_layer():
    tags = ngramprob.count(write("a.conllu", FRENCH)).select(unit="upos")
    tags.export("pruned.ngp", prune=[0, 0])
    expected = tags.perplexity("a.conllu").perplexity
    for model in ngramprob.load("pruned.ngp"), ngramprob.mix([tags, tags]):
        assert model.perplexity("a.conllu").perplexity == pytest.approx(expected, rel=1e-5)

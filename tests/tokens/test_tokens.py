import re
import unicodedata
from pathlib import Path

import pytest
from hypothesis import given, settings, strategies as st
from nltk.tokenize import NLTKWordTokenizer

import ngramprob
from ngramprob.core import strings
from ngramprob.core.settings import TOKENIZERS, Settings
from ngramprob.tokens.lexicon import build_lexicon
from ngramprob.tokens.marking import describe_space
from ngramprob.tokens.roles import word_roles
from ngramprob.tokens.short import ShortTexts
from ngramprob.tokens.tokenizers import tokenize_chunks
from ngramprob.tokens.treebank import treebank_lines
from tests.support import ALICE, PERSUASION, sentences_of


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("I don't, cannot.", "I do n't , can not ."),
        ('"Is it?" cried she. "No!"', "“ Is it ? ” cried she . / “ No ! ”"),
        ('"Is it?" Jane asked. It was.', "“ Is it ? ” Jane asked . / It was ."),
        ('"Is it?" Nobody knew.', "“ Is it ? ” / Nobody knew ."),
        (
            "Mr. Darcy of the U.S. met J. Doe. So did I. Yes.",
            "Mr. Darcy of the U.S. met J. Doe . / So did I . / Yes .",
        ),
        ("A fine day.--I think so.", "A fine day . / -- I think so ."),
        ("It is Darcy's.\" He left.", "It is Darcy 's . ” / He left ."),
        ("_I_ am _very much_ so, snake_case.", "I am very much so , snake_case ."),
        (
            "It cost $3.50, not 1,000. See example.com.",
            "It cost $ 3.50 , not 1,000 . / See example.com .",
        ),
        ("Well… perhaps. Wait... No.", "Well ... perhaps . / Wait ... / No ."),
        ("See No. 5 there.[12] Then go.", "See No . 5 there . [ 12 ] / Then go ."),
        ("Do this.\n1. Mix it.\n2. Bake it.", "Do this . / 1 . Mix it . / 2 . Bake it ."),
        ("the cat sat. the dog ran.", "the cat sat . / the dog ran ."),
        ("A title\n\nand a\nwrapped line.", "A title / and a wrapped line ."),
        ("\x1b[31mred\x1b[0m co\xadop\ufeff.", "red coop ."),
        ("<s> a <unk> </s> <s> b </s> c.", "a <unk> / b / c ."),
        ("— Привет! — сказал он. Да.", "— Привет ! — сказал он . / Да ."),
        ("Τι κάνεις; Καλά.", "Τι κάνεις ; / Καλά ."),
        ("كيف حالك؟ بخير، شكرا.", "كيف حالك ؟ / بخير ، شكرا ."),
        ("यह किताब है। मैं हूँ।", "यह किताब है । / मैं हूँ ।"),
        ("« Oui ! » dit-il. «Non.» Bien.", "« Oui ! » dit-il . / « Non . » / Bien ."),
        ("„Hallo“, sagte er. Gut.", "“ Hallo ” , sagte er . / Gut ."),
        ("Hi👩‍👩‍👧👍🏽🇫🇷 there.", "Hi 👩‍👩‍👧 👍🏽 🇫🇷 there ."),
        ("他说：“你好。”我有3个！好吗？", "他 说 ： “ 你 好 。 ” / 我 有 3 个 ！ / 好 吗 ？"),
        ("「はい。」と言った。がんばる。", "「 は い 。 」 と 言 っ た 。 / が ん ば る 。"),
    ],
)
def test_default_rules(text, expected):
    assert " / ".join(sentences_of(text)) == expected
    assert " / ".join(sentences_of(unicodedata.normalize("NFD", text))) == expected


@pytest.mark.parametrize(
    ("options", "text", "expected"),
    [
        (
            {"tokenizer": "words"},
            '"Don\'t, Mr. Darcy--no!" ... * Well-bred 3.5.',
            "Don't Mr. Darcy no / Well-bred 3.5",
        ),
        ({"tokenizer": "whitespace"}, "“a” b.\u00a0c _d_\r\n\n e. F", "“a” b.\u00a0c _d_ / e. F"),
        ({"tokenizer": "chars"}, "Hi  you. No.\n", "H i ▁ y o u . / N o ."),
        ({"sentences": "lines"}, "One. Two.--Three\nfour.", "One . Two . -- Three / four ."),
        ({"sentences": "none"}, "One.\n\nTwo.", "One . Two ."),
        ({}, "no end\npunctuation here", "no end / punctuation here"),
        ({"lower": True}, "Straße İstanbul ΟΔΟΣ. Mr. X", "straße istanbul οδος . / mr. x"),
        ({"abbreviations": ("Blah.",)}, "A blah. Then Blah. ends.", "A blah. Then Blah. ends ."),
    ],
)
def test_settings(options, text, expected):
    assert " / ".join(sentences_of(text, **options)) == expected


def test_lower_case_applies_to_queries():
    model = ngramprob.count(texts="Straße straße İstanbul istanbul ΟΔΟΣ οδος", lower=True)
    assert [model.prob(word).count for word in ("STRAẞE", "İSTANBUL", "ΟΔΟΣ", "οδος")] == [2] * 4


@pytest.mark.parametrize("novel", [ALICE, PERSUASION])
def test_tokens_are_nltks_own(novel):
    """On whole sentences with no inner period, which is where our rule for periods differs."""
    text = " ".join(novel.read_text().split())
    plain = [
        s
        for s in re.findall(r"(?<=\. )[A-Z\"'][^._]+[a-z]\.(?= )", text)
        if not re.search(' " |[A-Z]\\w{1,2}.$', s)
    ]
    assert len(plain) > 400
    quotes = {"``": "“", "''": "”"}
    theirs = [" ".join(quotes.get(t, t) for t in NLTKWordTokenizer().tokenize(s)) for s in plain]
    assert sentences_of("\n".join(plain), sentences="lines") == theirs


@settings(max_examples=300)
@given(
    st.lists(
        st.sampled_from([*"()[<>;@*?!`\"'',:..--7s=+|/\\^~_", "a", "n't", "wanna", "GİMME"]),
        max_size=9,
    )
)
def test_nltk_gives_the_same_tokens_piece_by_piece(parts):
    text, quotes = "".join(parts), {"``": "“", "''": "”"}
    theirs = [quotes.get(token, token) for token in NLTKWordTokenizer().tokenize(f" {text} end")]
    assert treebank_lines(text).split() == theirs[:-1]


PIECES = """
    " “ ” ( ) [ ] ' ' ’ . . . , ; : ! ? - - / _ < > { = $ * ` @ # & 's ... -- :// &amp; <br>
    Mr mr No said cannot Gonna more n word Word WORD I A x z t s l D dell école ye hui We The am April
    7 12 123 1999 1,000 3.5 4a a4 IV http www com etc al ﬁ éa e\u0301 Ωμέγα т г किताब חול 好 <s> <S> <unk>
    n't tis İ ǅ ٣ \xad
"""
pieces = st.sampled_from(PIECES.split())
chunks = st.builds(
    lambda parts, space: "".join(parts) + space,
    st.lists(pieces, min_size=1, max_size=6),
    st.sampled_from([" ", "\n", " \n\n"]),
)


@settings(max_examples=150)
@given(
    st.lists(chunks, min_size=10, max_size=40, unique=True),
    st.sampled_from(TOKENIZERS),
    st.booleans(),
    st.sampled_from(["auto", "prose"]),
)
def test_a_chunk_gets_the_same_tokens_through_its_shape(chunks, tokenizer, lower, mode):
    chosen = Settings(tokenizer, mode, lower)
    data = [chunk.encode() for chunk in chunks]
    bounds = [sum(map(len, data[:i])) for i in range(len(data) + 1)]
    lexicon = build_lexicon(strings.cut(b"".join(data), bounds), chosen)
    words = lexicon.words.to_pylist()
    for i, direct in enumerate(tokenize_chunks([c.rstrip() for c in chunks], chosen)):
        tokens = lexicon.tokens[lexicon.firsts[i] :][: lexicon.sizes[i]]
        assert [words[token] for token in tokens] == direct.tokens, chunks[i]
        assert lexicon.flags[i] == direct.flags | describe_space(
            chunks[i][len(chunks[i].rstrip()) :]
        ), chunks[i]


@pytest.mark.parametrize("form", ["{}", "{},", "{}.", '"{}?"', "({}'s)", "{}'"])
def test_each_word_that_a_rule_names_gets_the_same_tokens_in_a_short_text(form):
    words = [case(word) for word in word_roles(()) for case in (str, str.capitalize)]
    chunks, short = list(map(form.format, words)), ShortTexts(Settings())
    for chunk, direct in zip(chunks, tokenize_chunks(chunks, Settings()), strict=True):
        spaced = direct._replace(flags=direct.flags | describe_space(" "))
        assert short.chunk(f"{chunk} ") == spaced, chunk


def test_forgetting_shapes_changes_no_count(monkeypatch):
    expected = list(ngramprob.count(ALICE, memory="1M").top(2, limit=None))
    monkeypatch.setattr("ngramprob.tokens.templates._REMEMBERED", 300)
    assert list(ngramprob.count(ALICE, memory="1M").top(2, limit=None)) == expected


@pytest.mark.parametrize("mark", ['"', ".", "(", ")", "'", "_", "-", "!", '."', "a."])
def test_long_runs_of_punctuation_are_tokenized(mark):
    run = mark * 50_000
    tokens = "".join(sentences_of(f"A {run} end.")).replace("“", '"').replace("”", '"')
    assert len(tokens.replace(" ", "")) >= len(run) // 2 and tokens.endswith("end .")


@pytest.mark.parametrize("lines", [1, 40_000, 700_000])
def test_a_huge_run_is_placed_after_any_number_of_lines(lines):
    Path("run.txt").write_text("é\n" * lines + "a " + "x" * (2**20 + 1) + "\nb\n", "utf-8")
    with pytest.raises(ngramprob.InputError, match=f"line {lines + 1}: more than 1 MB"):
        ngramprob.count("run.txt")
    with pytest.raises(ngramprob.InputError, match=f"run.txt, line {lines + 1}: more than 1 MB"):
        list(ngramprob.count(texts="a").lines("run.txt"))


def test_a_huge_run_is_refused_with_its_place_but_not_in_chinese():
    with pytest.raises(ngramprob.InputError, match="line 3: more than 1 MB"):
        ngramprob.count(texts="a\nb\nc " + "x" * (2**20 + 1))
    assert ngramprob.count(texts="a " + "x" * 2**20, tokenizer="whitespace").info().tokens == 2
    assert ngramprob.count(texts="你好" * 600_000, order=1).prob("好").count == 600_000


@settings(max_examples=150)
@given(
    st.lists(
        st.sampled_from([*"aB é\t\n\n\x01\x1c\xa0\f\v.", " <s> ", " </S> ", "</s>"]), max_size=60
    ),
    st.sampled_from(["lines", "none"]),
    st.booleans(),
    st.integers(1, 30),
)
def test_pretokenized_text_is_split_as_bytes_are(block_size, parts, mode, lower, size):
    block_size(size)
    text = "".join(parts) + " end"
    expected = [[]]
    for line in (text.lower() if lower else text).encode().split(b"\n"):
        for word in [*re.findall(rb"[^ \t]+", line), *[b"</s>"] * (mode == "lines")]:
            if word in (b"<s>", b"</s>"):
                expected.append([])
            else:
                expected[-1].append(word.decode())
    lines = [" ".join(sentence) for sentence in expected if sentence]
    chosen = {"tokenizer": "whitespace", "sentences": mode, "lower": lower}
    assert sentences_of(text, **chosen) == lines
    model = ngramprob.count(texts=text, **chosen)
    scores, whole = model.score(lines), model.perplexity(texts=text)
    assert (whole.tokens, whole.oov) == (sum(line.count(" ") + 2 for line in lines), 0)
    log10 = sum(scores.column("log10_probability"))
    assert whole.perplexity == pytest.approx(10 ** (-log10 / whole.tokens))

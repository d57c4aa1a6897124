"""Sentence ends in several languages, and `--sentences auto`."""

import random
import textwrap

import pytest

import ngramprob
from ngramprob.tokens.sentences import ends_after, hold_ends
from tests.support import ALICE, PERSUASION, PRIDE, bytes_of, sentences_of

CHAT = "see you at six\nbring the maps\nare you sure?\nyes of course\nthe bus is late\nok!\nsee you soon\n"
CONTENTS = "".join(f"Chapter {number} {'The Visit ' * (number % 3)}\n" for number in range(1800))


def letters(sentences):
    return ["".join(filter(str.isalnum, sentence)) for sentence in sentences]


@pytest.mark.parametrize(
    "text",
    [
        "Am 4. April fahren wir z. B. nach Ulm bzw. Bonn. | Das kostet ca. 9 Euro. | Sie rief: »Komm her.« | Er sagte: „Gut.“ | Dann ging er.",
        "Er kam im 19. Jahrhundert, d. h. spät, u. a. Bonn zuliebe. | Sie wurde 12. | Die 2. Runde begann am 3. 5. 1990.",
        "Heinrich IV. starb, vgl. Abb. 3 usw. | Das war alles.",
        "Han kom den 4. maj med bl.a. Lise. | Hun gik.",
        "M. Dupont, p. ex. ici, vit en 50 av. J.-C. à Lyon. | Il y en a. | Voir p. 12.",
        "Secondo l'art. 5 e l'avv. Rossi, ecc. | Il caso è chiuso.",
        "La Sra. García vive en EE. UU. desde ayer. | Es así.",
        "В 1990 г. он жил на ул. Ленина, т. е. рядом, и т. д. | Это знаю я. | А. С. Пушкин писал.",
        "She lives in the U.S. | The rest, e.g. The Who, do not. | He was 12. | Nobody knew x. | Then it rained.",
    ],
)
def test_ordinals_and_abbreviations(text):
    assert letters(sentences_of(text.replace("| ", ""))) == letters(text.split("|"))


@pytest.mark.parametrize(
    "text",
    [
        CHAT,
        "Council approves new bridge over the river\nStorm closes schools in three counties\nWill prices fall this year?\nMayor to resign, sources say",
        "Lovely walk with @sam_doe #spring https://example.org/a?x=1&y=2 😀😀\nRain again :( #spring and more rain.\n@sam_doe spring is here!",
        "The tea is hot.\nThe second cup, which nobody had asked for, is cold.\nOn milk\nIt comes first.\nSugar does not.",
        "we met at noon\nthen we walked along the river to the old mill and back again\nit rained",
    ],
)
def test_lines_that_were_not_wrapped_end_where_they_end(text):
    assert letters(sentences_of(text)) == letters(text.strip().split("\n"))
    assert ngramprob.count(texts=text).info().sentence_mode == "lines"


@pytest.mark.parametrize("width", [30, 45, 72, 110])
def test_wrapping_changes_no_sentence(width):
    text = " ".join(PERSUASION.read_text(encoding="utf-8")[2000:40_000].split())
    text = text[: text.rindex(". ") + 1]
    wrapped = textwrap.fill(text, width, break_on_hyphens=False, break_long_words=False)
    assert sentences_of(wrapped) == sentences_of(text)


def test_a_heading_ends_where_no_blank_line_follows():
    paragraph = "The levels of a factor are kept in the order in which\nthey were given. Sometimes they have an order of their\nown, which we want to record.\n"
    found = sentences_of(f"{paragraph}Ordered factors\n{paragraph}")
    assert found == [*sentences_of(paragraph), "Ordered factors", *sentences_of(paragraph)]


@pytest.mark.parametrize("gap", ["", "\n"])
def test_a_contents_list_does_not_change_the_novel_after_it(gap):
    novel = PRIDE.read_text(encoding="utf-8")[:50_000]
    assert sentences_of(CONTENTS + gap + novel)[1800:] == sentences_of(novel)


@pytest.mark.parametrize(
    ("novel", "tokens", "sentences"),
    [(ALICE, 34_438, 1456), (PRIDE, 143_485, 6073), (PERSUASION, 97_946, 3687)],
)
def test_the_novels_are_prose(novel, tokens, sentences):
    info = ngramprob.count(novel, order=1).info()
    assert (info.tokens, info.sentence_mode) == (tokens, "prose")
    assert info.sentences == pytest.approx(sentences, rel=0.01)


def test_auto_depends_neither_on_blocks_nor_on_other_documents(block_size):
    draw = random.Random(0)
    lines = [line for line in ALICE.read_text(encoding="utf-8").split("\n") if line][:400]
    lines += [*CHAT.split("\n") * 20, "so " * 300, "a<br />b"]

    def document():
        starts = draw.choices(range(len(lines)), k=draw.choice([1, 2, 90]))
        return "\n".join(line for start in starts for line in lines[start : start + 4]) + " end"

    texts = [document() for _ in range(12)]
    block_size(1 << 20)
    alone = [sentence for text in texts for sentence in sentences_of(text)]
    model = ngramprob.count(texts=texts)
    block_size(500)
    assert sentences_of(texts) == alone
    assert bytes_of(ngramprob.count(texts=texts)) == bytes_of(model)


def test_a_model_of_lines_reads_wrapped_text_as_prose():
    text = "The bus is late and the maps are\nat home. See you at six, or else\nat seven."
    result = ngramprob.count(texts=CHAT).perplexity(texts=text)
    assert result.tokens == sum(len(sentence.split()) + 1 for sentence in sentences_of(text))
    assert "sentences=prose" in result.signature


def test_where_a_typed_phrase_has_sentence_ends():
    phrases = [["I", "met", "Mr.", "Li.", "Why?", "He", "came."], ["Blah.", "Then"]]
    assert ends_after(phrases, ()) == [[3, 4], [0]]
    assert ends_after(phrases, ("blah",)) == [[3, 4], []]
    phrases = [["her.", "She"], ["cold.We"], ["am", "4.", "April"], ["http://a.org/?Q", "it."]]
    assert hold_ends(phrases, ()) == [True, True, False, False]

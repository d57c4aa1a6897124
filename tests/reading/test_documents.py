import sys

import pytest

import ngramprob
from tests.reading.files import CASES, DOCUMENTS, read, refusal, write, zipped


@pytest.mark.parametrize("keep_suffix", [True, False])
@pytest.mark.parametrize(
    ("name", "expected"),
    [
        ("page.html", "Tea / The tea is hot & sweet . / Milk / Sugar"),
        ("tei-poem.xml", "The rain falls on the hill / The hill is green & still"),
        ("subtitles.srt", "Where did you put the blue kettle ? / I put the blue kettle away ."),
        ("autocaptions.vtt", "today we bake / rye bread"),
        ("treebank.conllu", "Dogs bark ."),
        ("vertical.vrt", "Dogs bark ."),
        ("tagged-underscore.txt", "The dog barks . / The dog sleeps , too ."),
    ],
)
def test_only_the_text_is_read(name, expected, keep_suffix):
    path = CASES / "markup" / name
    assert read(path if keep_suffix else write("piped", path.read_bytes())) == expected


def conllu(*rows):
    return "".join(
        f"{row}\n" if row[:1] in ("#", "") else row.replace(" ", "\t", 1) + "\t_" * 8 + "\n"
        for row in rows
    )


@pytest.mark.parametrize(
    ("name", "content", "expected"),
    [
        ("a.html", b'<meta charset="iso-8859-1"><p>caf\xe9 \x93a\x94', "café “ a ”"),
        ("a.html", '<p>One\n\nline.<a role="doc-noteref">1</a><td>Two.<td>Three.', "One line . / Two . / Three ."),
        ("a.xml", "<r><name>Ann</name><body>Su<x>gar</x> caf&eacute;</body></r>", "Ann / Sugar café"),
        ("a.xml", '<TEI><p>In <choice><sic>teh</sic> <corr>the</corr></choice><note>No.</note> gar\n<lb break="no"/>den</p></TEI>', "In the garden"),
        ("a.xml", "<TEI><s><w>A</w><w>dog</w><pc>.</pc></s></TEI>", "A dog ."),
        ("a.srt", "1\n00:00:01,0 --> 00:00:02,0\nGo.\n\n2\n00:00:02,0 --> 00:00:03,0\nGo.\n\n3\n00:00:04,0 --> 00:00:05,0\n42\nYes.\n", "Go . / Go . / 42 Yes ."),
        ("a.vtt", "WEBVTT\n\nNOTE x\ny\n\nintro\n00:01.000 --> 00:02.000\n<v Ann>Hi &amp; bye.\n", "Hi & bye ."),
        ("a.conllu", conllu("1-2 du", "1 de", "2 le", "2.1 x", "3 10 000", "", "1 U.S.A.,"), "de le 10\xa0000 / U.S.A.,"),
        ("a.txt", "Dogs\tNNS\tdog\nbark\tVBP\tbark\n.\tSENT\t.\nGo\tVB\tgo\n", "Dogs bark . / Go"),
        ("a.txt", "EU NNP B-ORG\nrejects VBZ O\n\nPeter NNP B-PER\n", "EU rejects / Peter"),
        ("a.txt", "The/at 1/2/cd dog/nn ./.\n", "The 1/2 dog ."),
        ("a.docx", zipped({"word/document.xml": "<d><p><r><t>Su</t></r><del><r><t>x</t></r></del><r><t>gar</t><tab/><instrText>y</instrText><t>tea</t></r></p></d>"}), "Sugar tea"),
    ],
    ids=lambda value: value if value[:2] == "a." else "",
)  # fmt: skip
def test_the_finer_points_of_each_format(name, content, expected):
    assert read(write(name, content)) == expected


@pytest.mark.parametrize(
    "text",
    ["MAX_SIZE MIN_SIZE PAGE_SIZE", "usr/bin usr/lib etc/ssl", "<s> a b </s>", "\tOne line.\n\tAnother.\n", "AL\tTo be.\n\tOr not.\nBO\tMy lord.\n\tYes.\n", "[1] A note.", "BZh is no archive", "Chapter 1\nChapter 2\nChapter 3\n"],
)  # fmt: skip
def test_text_that_resembles_a_format_is_text(text):
    assert read(write("a.txt", text)) == read("a.txt", input_format="text")


def test_annotated_files_have_their_own_documents():
    write("a.conllu", conllu("# newdoc", "1 a", "", "1 b", "", "# newdoc id = 2", "1 c"))
    write("b.vrt", "<text>\n<s>\nd\tX\n</s>\n</text>\n<text>\n<s>\n&lt;\tX\n</s>\n</text>\n")
    model = ngramprob.count(["a.conllu", "b.vrt"])
    assert model.documents().column("tokens") == [2, 1, 1, 1]
    assert model.prob("<").count == 1


def test_a_concordance_shows_the_extracted_text():
    rows = ngramprob.count(CASES / "markup/tagged-underscore.txt").kwic("dog", width=3)
    assert rows.column("match") == ["dog", "dog"]
    (row,) = ngramprob.count(CASES / "markup/page.html").kwic("hot", sentence=True)
    assert row.left == "The tea is"


@pytest.mark.parametrize(
    "declarations",
    [
        '<!ENTITY a "words">',
        '<!ENTITY a SYSTEM "other.txt">',
        '<!ENTITY b "x"><!ENTITY a "&b;&b;">',
    ],
)
def test_entities_are_neither_expanded_nor_fetched(declarations):
    write("other.txt", "words")
    message = refusal(write("a.xml", f"<!DOCTYPE r [{declarations}]><r>Some &a;</r>"))
    assert "entit" in message and "words" not in message


def test_broken_xml_names_its_line():
    assert "line 2: this is not well-formed" in refusal(write("a.xml", "<a>\n<b></a>"))


@pytest.mark.parametrize("suffix", ["docx", "odt", "epub", "pdf"])
def test_documents_as_pandoc_and_libreoffice_write_them(suffix):
    if suffix == "pdf":
        pytest.importorskip("pypdfium2")
    text = read(write("unnamed", (DOCUMENTS / f"tea.{suffix}").read_bytes()))
    assert text.startswith(
        "Title / The first chapter / The tea is hot & sweet , and the official information about "
        "its fine flavour runs on for long enough to wrap over more than one line of the page"
    )
    assert "Café “ René ” is n't open . / " in text and "Sugar" in text


def test_a_scan_is_refused_as_one():
    pdf = pytest.importorskip("pypdfium2").PdfDocument.new()
    pdf.new_page(100, 100)
    pdf.save("scan.pdf")
    assert "scan.pdf is a scan" in refusal("scan.pdf")


def test_without_the_extra_the_install_command_is_given(monkeypatch):
    monkeypatch.setitem(sys.modules, "pypdfium2", None)
    write("c/a.pdf", (DOCUMENTS / "tea.pdf").read_bytes()), write("c/b.txt", "b")
    assert 'pip install ".[documents]"' in refusal("c/a.pdf")
    assert ".[documents]" in ngramprob.count("c").report.notes()[0]

import base64
import os
import random
import shlex
import shutil
import sys
from importlib.util import find_spec
from pathlib import Path

import pytest
from lxml import etree, html

import ngramprob
from ngramprob.output import page, usage
from tests.support import EXAMPLES, run

needs_matplotlib = pytest.mark.skipif(not find_spec("matplotlib"), reason="needs the plot extra")
MARKUP = ["<script>alert(1)</script>", '"><img/src=x>', "&amp;a", "{{7*7}}", "a\u202eb", "a\uffff"]
MARKUP += ["10\xa0000"]


@pytest.fixture
def no_pictures(monkeypatch):
    monkeypatch.setitem(sys.modules, "matplotlib", None)


@pytest.fixture(scope="module")
def study_path(novels, tmp_path_factory):
    path = tmp_path_factory.mktemp("report") / "study.html"
    novels.write_report(path, ["very", "I am"], per="label", seed=7)
    return path


@pytest.fixture(scope="module")
def marked_up_path(tmp_path_factory):
    path = tmp_path_factory.mktemp("report") / "marked.html"
    texts = [" ".join(MARKUP * 5), " ".join(MARKUP[:2] * 5)]
    fields = {"<img>": MARKUP[:2], "all": ["</title>"] * 2}
    model = ngramprob.count(texts=texts, fields=fields, tokenizer="whitespace")
    model.select("all=</title>*").write_report(path, MARKUP, per="<img>")
    return path


def read(path):
    return html.fromstring(Path(path).read_bytes())


def rows_of(element):
    return [[cell.text_content() for cell in row] for row in element.xpath(".//tbody/tr")]


def table(root, title):
    return rows_of(*root.xpath("//article[h3=$title]", title=title))


def assert_same(shown, rows, *fields):
    """A phrase, and then numbers to three digits."""
    assert len(rows) and [row[0] for row in shown] == rows.column(fields[0])
    for place, field in enumerate(fields[1:], 1):
        numbers = [float(row[place].replace(",", "")) for row in shown]
        assert numbers == pytest.approx(rows.column(field), rel=0.005)


def test_its_tables_are_the_commands_answers(novels, study_path):
    root = read(study_path)
    words = novels.top(limit=100, punctuation=False)
    assert_same(table(root, "All words"), words, "ngram", "count", "probability", "documents")
    trigrams = novels.top(3, limit=50, punctuation=False)
    assert_same(table(root, "Three words"), trigrams, "ngram", "count")
    assert_same(
        table(root, "Collocations"), novels.collocations(limit=50), "ngram", "count", "logdice"
    )
    near = novels.collocations("I am", limit=20, stop_words=True)
    assert_same(
        table(root, "Near “I am”"), near, "ngram", "count", "logdice", "pmi", "left", "right"
    )
    for label in novels.labels():
        keywords = novels.keyness(label=label, limit=20)
        assert_same(
            table(root, label), keywords, "ngram", "count", "reference_count", "g2", "log_ratio"
        )
    assert root.xpath("//dd")[0].text == f"{novels.info().tokens:,}"


def test_every_listed_phrase_opens_its_continuations_and_lines(novels, study_path):
    root = read(study_path)
    entries = {entry.get("id"): entry for entry in root.iter("aside")}
    cells = root.xpath("//main//tbody/tr/td[1]")
    opened = {cell.text_content(): entries[cell[0].get("popovertarget")] for cell in cells}
    assert all(phrase == entry.find("h3").text for phrase, entry in opened.items())
    for phrase in ("the", "Alice", "of the", "I am sure"):
        following = novels.next(phrase, limit=6)
        assert_same(rows_of(opened[phrase]), following, "word", "count", "total", "probability")
        lines = novels.kwic(phrase, sample=6, seed=7, width=50, spaced=True)
        shown = opened[phrase].xpath(".//table[@class='lines']/tr")
        assert [row[1].text_content() + row[2].text_content() for row in shown] == [
            line.left + line.match + line.right for line in lines
        ]


def test_slabs_change_no_entry(sam, monkeypatch):
    def found():
        return list(usage.usages(sam._holdings.text(), ["I", "I am", "like green eggs"], 2, 1))

    whole = found()
    monkeypatch.setattr(usage, "_SLAB", 2)
    assert found() == whole and whole[1].lines.total == 2


@needs_matplotlib
def test_pictures(study_path, pride):
    assert read(study_path).xpath("//img/@alt")[:4] == [
        "Zipf's law",
        "Heaps's law",
        "Trend",
        "The Markov chain from “very”",
    ]
    pride.write_report("a.html")
    (source,) = read("a.html").xpath("//img[@alt='Dispersion']/@src")
    assert b">Wickham (194, DP" in base64.b64decode(source.partition(",")[2])


def test_text_stays_text(marked_up_path):
    root = read(marked_up_path)
    assert len(root.xpath("//script")) == 1 and not root.xpath("//img[not(@alt)]")
    assert "</title>*" in root.find(".//title").text
    listed = {row[0] for row in table(root, "All words")}
    assert listed == {
        word.replace("\u202e", "\\u202e").replace("\uffff", "\\uffff") for word in MARKUP
    }
    for source in root.xpath("//@src"):
        picture = etree.fromstring(
            base64.b64decode(source.removeprefix("data:image/svg+xml;base64,"))
        )
        assert not picture.xpath("//*[local-name()='script' or local-name()='img']")


def test_the_command_at_its_end_makes_it_again():
    run("count", EXAMPLES / "treebank.conllu", "-o", "my model.ngp")
    options = ["-m", "my model.ngp", "--unit", "upos", "--where", "source=*tree*", "-o", "a.html"]
    run("report", *options, "NOUN")
    first = Path("a.html").read_bytes()
    command = read("a.html").find(".//pre").text
    assert "NOUN" in [row[0] for row in table(read("a.html"), "All words")]
    Path("a.html").write_bytes(b"")
    run(*shlex.split(command)[1:])
    assert Path("a.html").read_bytes() == first


@pytest.mark.usefixtures("no_pictures")
class TestWithoutPictures:
    def test_it_says_that_it_has_none(self, sam):
        sam.write_report("a.html")
        assert "no pictures" in sam.report.notes()[0] and not read("a.html").xpath("//img")

    @pytest.mark.parametrize("options", [{"order": 1}, {"tokenizer": "chars"}, {"max_types": 1}])
    @pytest.mark.parametrize("text", ["a", "!", "the the", "好 好"])
    def test_the_smallest_corpora(self, text, options):
        model = ngramprob.count(texts=text, **options)
        model.write_report("a.html")
        assert read("a.html").xpath("//dd")[0].text == str(model.info().tokens)

    def test_many_groups_of_long_words_stay_under_the_size(self):
        draw = random.Random(1)
        words = [f"w{i}" + '"&' * 30 for i in range(1200)]
        texts = [" ".join(draw.choices(words[i * 20 : i * 20 + 20], k=200)) for i in range(60)]
        model = ngramprob.count(texts=texts, tokenizer="whitespace")
        model.write_report("a.html", per="document")
        assert 0.99 * page.MOST_BYTES < os.path.getsize("a.html") <= 5_000_000
        root = read("a.html")
        assert "48 largest of 60 groups" in root.text_content()
        assert set(root.xpath("//@popovertarget")) == set(root.xpath("//aside/@id"))

    def test_what_is_refused(self, sam):
        Path("mine.html").write_text("<!DOCTYPE html><p>precious")
        sam.export("bare.ngp")
        for attempt, message in (
            (lambda: sam.write_report("mine.html"), "is not a report"),
            (lambda: sam.write_report("a.pdf"), r"in \.html"),
            (lambda: sam.write_report("a.html", ["purple"]), "never occurs"),
            (lambda: sam.write_report("a.html", ["<s>"]), "Leave out"),
            (lambda: sam.write_report("a.html", ["I"] * 11), "up to 10"),
            (lambda: sam.write_report("a.html", per="label"), "one group"),
            (lambda: ngramprob.load("bare.ngp").write_report("a.html"), "without its text"),
        ):
            with pytest.raises(ngramprob.NgramprobError, match=message):
                attempt()
        assert sorted(os.listdir()) == ["bare.ngp", "mine.html"]

    @pytest.mark.posix
    def test_it_is_no_more_readable_than_the_model(self, sam):
        sam.save("a.ngp")
        sam.write_report("a.html")
        os.chmod("a.html", 0o644)
        os.chmod("a.ngp", 0o600)
        for name in ("a.html", "b.html"):
            ngramprob.load("a.ngp").write_report(name)
            assert os.stat(name).st_mode & 0o777 == 0o600


@pytest.fixture(scope="module")
def chromium():
    browser, driver = shutil.which("chromium"), shutil.which("chromedriver")
    if not (browser and driver):
        pytest.skip("needs Chromium and its driver: apt-get install chromium chromium-driver")
    webdriver = pytest.importorskip("selenium.webdriver")
    options = webdriver.ChromeOptions()
    options.binary_location = browser
    # Its sandbox does not start as root, and it is to reach no host.
    for argument in ("--headless", "--no-sandbox", "--host-resolver-rules=MAP * ~NOTFOUND"):
        options.add_argument(argument)
    with webdriver.Chrome(options, webdriver.ChromeService(driver)) as session:
        yield session


class Browser:
    def __init__(self, session, path, width=1200, has_script=True, media="screen"):
        self.session, send = session, session.execute_cdp_cmd
        screen = {"width": width, "height": 800, "deviceScaleFactor": 1, "mobile": False}
        send("Emulation.setDeviceMetricsOverride", screen)
        send("Emulation.setScriptExecutionDisabled", {"value": not has_script})
        send("Emulation.setEmulatedMedia", {"media": media})
        session.get(path.as_uri())

    def find(self, selector):
        return self.session.find_element("css selector", selector)

    def value(self, expression):
        return self.session.execute_script(f"return {expression}")

    def showing(self, selector):
        found = f"[...document.querySelectorAll({selector!r})]"
        return self.value(f"{found}.filter(e => e.checkVisibility()).map(e => e.textContent)")


class TestInChromium:
    WORDS = "#section-1 article:first-child"
    ENTER, ESCAPE = "\ue007", "\ue00c"

    def test_tables_unfold_sort_and_filter(self, chromium, study_path, novels):
        browser, top = Browser(chromium, study_path), novels.top(limit=100, punctuation=False)
        words, cells = top.column("ngram"), f"{self.WORDS} tbody td:first-child"
        assert browser.showing(cells) == words[:12]
        browser.find(f"{self.WORDS} .unfold").send_keys(self.ENTER)
        assert browser.showing(cells) == words
        for _ in range(2):
            browser.find(f"{self.WORDS} th:nth-child(2) button").click()
        assert browser.showing(cells) == [row.ngram for row in sorted(top, key=lambda r: r.count)]
        browser.find(f"{self.WORDS} th button").send_keys(self.ENTER)
        assert list(map(str.lower, browser.showing(cells)))[:3] == ["'s", "a", "again"]
        browser.find("nav input").send_keys("THE")
        assert set(browser.showing(cells)) == {word for word in words if "the" in word.lower()}

    @pytest.mark.parametrize("has_script", [True, False])
    def test_a_word_opens_by_keyboard(self, chromium, study_path, has_script):
        browser = Browser(chromium, study_path, has_script=has_script)
        assert len(browser.showing(f"{self.WORDS} tbody tr")) == (12 if has_script else 100)
        assert len(browser.showing("nav input")) == has_script and not browser.showing("aside")
        word = browser.find(f"{self.WORDS} td button")
        word.send_keys(self.ENTER)
        assert browser.showing("aside h3") == ["the"]
        assert browser.showing("aside .lines b") == ["the"] * 6
        word.send_keys(self.ESCAPE)
        assert not browser.showing("aside")

    def test_a_phone_and_a_printout(self, chromium, study_path):
        browser = Browser(chromium, study_path, width=360)
        browser.find(f"{self.WORDS} td button").click()
        for name in ("html", "aside:popover-open"):
            element = f"document.querySelector('{name}')"
            assert browser.value(f"{element}.scrollWidth <= {element}.clientWidth")
        browser = Browser(chromium, study_path, media="print")
        assert browser.showing("footer") and not browser.showing("nav, .unfold")

    def test_it_loads_nothing_and_runs_no_text(self, chromium, study_path, marked_up_path):
        for path in (study_path, marked_up_path):
            browser = Browser(chromium, path)
            assert browser.value("performance.getEntriesByType('resource')") == []
            assert browser.value("[...document.images].every(image => image.naturalWidth)")
            assert chromium.get_log("browser") == []
        assert MARKUP[0] in browser.showing("td button")


@pytest.mark.usefixtures("no_pictures")
def test_a_model_in_memory_gets_the_call_that_makes_the_page_again():
    model = ngramprob.count(texts=["a b", "a c", "d"], labels=["x", "y", "z"])
    model.select("label!=z").write_report("a.html", ["a"], per="label", seed=3)
    call, first = read("a.html").find(".//pre").text, Path("a.html").read_bytes()
    os.remove("a.html")
    eval(call, {"model": model})
    assert Path("a.html").read_bytes() == first

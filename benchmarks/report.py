"""The report's time and size, and a long workbook."""

from benchmarks.harness import NGRAMPROB, WORK, apart, heading, measure, row, run, under
from benchmarks.parts import COUNT, write_documents

WORDS = "freedom liberty war peace love time water money king 'of the'"


def report():
    heading("`report` and `--format xlsx`, cold")
    apart(write_documents)
    run(f"{NGRAMPROB} count novel.txt -o novel.ngp")
    run(f"{COUNT} documents.jsonl --keep '*' -o documents.ngp")
    for work, arguments, seconds in (
        ("A novel", "-m novel.ngp", 3),
        ("15.1M tokens in 200,000 documents", "-m documents.ngp", 10),
        ("The same, `--per year:5`: 40 groups", "-m documents.ngp --per year:5", 10),
        ("The same, with ten words", f"-m documents.ngp --per year:5 {WORDS}", 10),
        ("The same, `--where party!=Whig`", "-m documents.ngp --where party!=Whig", 10),
    ):
        under(work, *measure(f"{NGRAMPROB} report -o study.html {arguments}"), seconds)
        size = (WORK / "study.html").stat().st_size / 1e6
        row("Its page", f"{size:.1f} MB", target="< 5 MB", met=size < 5)
    (ours,) = measure(f"{NGRAMPROB} kwic the -k 100000 -m documents.ngp --format xlsx > out.xlsx")
    under("A workbook of 100,000 concordance lines", ours)

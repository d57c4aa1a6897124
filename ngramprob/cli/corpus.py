"""Commands for studying a corpus."""

from typing import TYPE_CHECKING

import click

import ngramprob
from ngramprob.cli import model_options, options, reading_options
from ngramprob.cli.command import Heading, Setting, command, refuse_unless
from ngramprob.cli.options import choice, flag, number
from ngramprob.core import settings as choices

if TYPE_CHECKING:
    from ngramprob import Model, Reading
    from ngramprob.cli.output import Output
    from ngramprob.corpus.stop_words import StopWords


@command(
    click.argument("words", nargs=-1, metavar="[PATTERN]..."),
    model_options.model,
    options.order("The n-gram order. Default: 1. With a pattern: the n-grams that hold it."),
    options.limit,
    options.min_count(1),
    options.min_documents,
    options.hiding(punctuation=True),
    flag("--markers", help="Show n-grams with <s> and </s> too."),
    options.naming,
    options.per,
    options.output,
    memory_advice="Use a lower -n, leave out --per and -i, or raise the limit on this process.",
)
def top(
    words: tuple[str, ...],
    model: Model,
    order: int | None,
    limit: int | None,
    min_count: int,
    min_documents: int,
    punctuation: bool,
    stop_words: StopWords,
    markers: bool,
    any_of: bool,
    glob: bool,
    cql: bool,
    ignore_case: bool,
    per: str | None,
    out: Output,
) -> None:
    """List the most frequent n-grams.

    Hiding drops rows; it never changes a count.

    ngramprob top -n 3 -k 20 --no-punctuation
    ngramprob top --glob "as * as"
    ngramprob top -n 3 sure
    """
    rows = model.top(
        order,
        limit=out.limit(limit, per),
        pattern=" ".join(words) or None,
        any_of=any_of,
        glob=glob,
        cql=cql,
        ignore_case=ignore_case,
        min_count=min_count,
        min_documents=min_documents,
        markers=markers,
        punctuation=punctuation,
        stop_words=stop_words,
        per=per,
    )
    out.show(rows, "count")
    out.hint(model, rows.total, " ".join(words), glob, cql)
    out.left_out(model)


@command(
    options.words,
    model_options.model,
    options.limit,
    options.naming,
    number("--width", default=40, help="Characters of context a side; a terminal shows what fits."),
    flag("--sentence", help="The whole sentence as context."),
    click.option(
        "--sort",
        cls=Setting,
        metavar="KEYS",
        help="By neighbours, as in R1,R2 or L1; M is the match.",
    ),
    number("--sample", least=1, help="A random sample of N lines."),
    options.seed,
    options.with_fields,
    options.output,
    memory_advice="Ask for fewer lines with -k or --sample, or raise the limit on this process.",
)
def kwic(
    words: tuple[str, ...],
    model: Model,
    limit: int | None,
    any_of: bool,
    glob: bool,
    cql: bool,
    ignore_case: bool,
    width: int,
    sentence: bool,
    sort: str | None,
    sample: int | None,
    seed: int | None,
    with_fields: str,
    out: Output,
) -> None:
    """Show every occurrence in its context.

    ngramprob kwic universally
    ngramprob kwic --glob "proud*" -i --sort R1,R2
    ngramprob kwic --cql '"not" "only" []{1,8} "but"'
    """
    refuse_unless(sample, "goes with --sample", "--seed")
    refuse_unless(not sentence, "does not go with --sentence", "--width")
    query = " ".join(words)
    limit = sample if limit is None and sample else out.limit(limit)
    with out.spelling(model, query, glob, ignore_case, cql):
        rows = model.kwic(
            query,
            limit=limit,
            any_of=any_of,
            glob=glob,
            cql=cql,
            ignore_case=ignore_case,
            width=width,
            sentence=sentence,
            sort=sort,
            sample=sample,
            seed=seed,
            fields=with_fields or (),
            spaced=out.is_pretty,
        )
        if out.value:
            out.write([b"%d\n" % rows.total])
        else:
            out.show(rows, "match")
    out.hint(model, rows.total, query, glob, cql)


@command(
    options.optional_words,
    model_options.model,
    options.limit,
    options.order("With no word: 2 for bigrams, 3 for trigrams.", 2),
    number("--window", default=5, least=1, help="With a word: tokens to look at on each side."),
    choice("--side", choices.SIDES, "With a word: where to look.", "both"),
    choice("--by", choices.MEASURES, "The measure to rank by.", "logdice"),
    click.option(
        "--collocates", metavar="CQL", help="""With a word: only these, as in '[upos="NOUN"]'."""
    ),
    options.min_count(5),
    options.hiding(punctuation=False),
    options.naming,
    options.per,
    options.output,
)
def collocations(
    words: tuple[str, ...],
    model: Model,
    limit: int | None,
    order: int,
    window: int,
    side: str,
    by: str,
    collocates: str | None,
    min_count: int,
    punctuation: bool,
    stop_words: StopWords,
    any_of: bool,
    glob: bool,
    cql: bool,
    ignore_case: bool,
    per: str | None,
    out: Output,
) -> None:
    """Rank associated pairs, or one word's collocates.

    ngramprob collocations --by g2
    ngramprob collocations proud --window 3 --min-count 2
    """
    word = " ".join(words)
    with out.spelling(model, word, glob, ignore_case, cql):
        rows = model.collocations(
            word,
            limit=out.limit(limit, per),
            any_of=any_of,
            glob=glob,
            cql=cql,
            ignore_case=ignore_case,
            collocates=collocates,
            per=per,
            order=order,
            window=window,
            side=side,
            by=by,
            min_count=min_count,
            punctuation=punctuation,
            stop_words=stop_words,
        )
    out.show(rows, by)
    out.left_out(model)
    if not rows and min_count > 1:
        out.note(f"Nothing occurs {min_count} times. Try a lower --min-count.")


@command(
    model_options.model,
    click.option(
        "--reference", type=options.PATH, help="A model, a text, or a word-frequency list."
    ),
    click.option("--label", metavar="LABEL", help="Compare this label with the rest of the model."),
    click.option(
        "--against",
        multiple=True,
        metavar="CONDITION",
        help="Compare with these documents. Default with --where: all the others.",
    ),
    options.order("The n-gram order.", 1),
    options.limit,
    flag("--negative", help="List what is unusually rare here."),
    options.min_count(1),
    options.min_documents,
    options.hiding(punctuation=False),
    reading_options.reading,
    options.output,
)
def keyness(
    model: Model,
    reference: str | None,
    label: str | None,
    against: tuple[str, ...],
    order: int,
    limit: int | None,
    negative: bool,
    min_count: int,
    min_documents: int,
    punctuation: bool,
    stop_words: StopWords,
    reading: Reading,
    out: Output,
) -> None:
    """List the words typical of this corpus.

    ngramprob keyness --reference corpora/persuasion.txt
    ngramprob keyness -m novels.ngp --label alice -n 2
    ngramprob keyness --where party=Whig --against party=Democratic
    """
    refuse_unless(reference, "says how to read a --reference", Heading.READING)
    rows = model.keyness(
        reference,
        label=label,
        against=against,
        min_documents=min_documents,
        limit=out.limit(limit),
        order=order,
        negative=negative,
        min_count=min_count,
        punctuation=punctuation,
        stop_words=stop_words,
        reading=reading,
    )
    out.show(rows, "g2")
    out.left_out(model)


@command(
    options.words,
    model_options.model,
    options.parts,
    options.per,
    options.naming,
    options.limit,
    options.output,
)
def dispersion(
    words: tuple[str, ...],
    model: Model,
    parts: int | None,
    per: str | None,
    any_of: bool,
    glob: bool,
    cql: bool,
    ignore_case: bool,
    limit: int | None,
    out: Output,
) -> None:
    """Show how evenly a word or phrase is spread.

    The parts are the documents, or ten equal parts of a single one. With - for WORD, each line of
    standard input is a query.

    ngramprob dispersion Wickham --parts 20
    """
    if words == ("-",):
        refuse_unless(False, "limits the parts of one query", "-k")
        for queries in ngramprob.read_lines():
            rows = model.dispersion_each(
                queries,
                parts=parts,
                per=per,
                any_of=any_of,
                glob=glob,
                cql=cql,
                ignore_case=ignore_case,
            )
            out.show(rows, "dp")
        return
    query = " ".join(words)
    with out.spelling(model, query, glob, ignore_case, cql):
        answer = model.dispersion(
            query, parts=parts, per=per, any_of=any_of, glob=glob, cql=cql, ignore_case=ignore_case
        )
    out.hint(model, answer.count, query, glob, cql)
    out.show(answer, "dp", model.title, limit=out.limit(limit))

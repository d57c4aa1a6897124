"""The `classify` command."""

import os
import sys
from typing import TYPE_CHECKING

import click

import ngramprob
from ngramprob.cli import model_options, options, reading_options
from ngramprob.cli.command import Heading, command, refuse_unless
from ngramprob.cli.options import flag
from ngramprob.core import settings as choices
from ngramprob.core.errors import require
from ngramprob.core.wording import counted

if TYPE_CHECKING:
    from ngramprob import Model, Reading
    from ngramprob.cli.output import Output


@command(
    click.argument("words", nargs=-1, metavar="TEXT..."),
    model_options.model,
    options.choice("--event", choices.EVENTS, "The event model.", "multinomial"),
    click.option(
        "--alpha",
        type=float,
        default=1.0,
        show_default=True,
        help="Added to each count; 0 is unsmoothed.",
    ),
    click.option(
        "--prior",
        "priors",
        multiple=True,
        metavar="LABEL=P",
        help="Default: the labels' shares of documents.",
    ),
    options.number("--features", least=1, help="Use only the N most frequent features."),
    click.option(
        "-s",
        "--smoothing",
        cls=model_options.SmootherOption,
        metavar="NAME[:X]",
        help="Gives each label a language model, in place of naive Bayes.",
    ),
    options.order(
        "2 adds bigrams to the features. With -s: the order. Default: 1, or the model's."
    ),
    flag("--test", help="The arguments are labelled files or folders: report accuracy."),
    reading_options.labelled_reading,
    options.limit,
    options.explain,
    options.output,
    memory_advice="Use -n 1, give --test fewer files, or raise the limit on this process.",
)
def classify(
    words: tuple[str, ...],
    model: Model,
    event: str,
    alpha: float,
    priors: tuple[str, ...],
    features: int | None,
    smoothing: str | None,
    order: int | None,
    test: bool,
    reading: Reading,
    limit: int | None,
    explain: bool,
    out: Output,
) -> None:
    """Label a text by Bayes' rule.

    The labels are those that count stored. With - for TEXT, label each line of standard input.

    ngramprob classify "Off with her head" --explain
    ngramprob classify --test reviews/test/
    """
    require(words, "Give a text, - for lines of standard input, or --test with labelled files.")
    require(not explain or not (test or words == ("-",)), "--explain takes one text.")
    reads = test or words == ("-",)
    refuse_unless(reads, "goes with --test or -", Heading.READING)
    refuse_unless(test, "goes with --test", "--label-field")
    refuse_unless(not (reads or explain), "limits the labels of one text", "-k")
    classifier = model.classifier(
        event=event,
        alpha=alpha,
        priors=_parse_priors(priors),
        order=order,
        features=features,
        smoothing=smoothing,
    )
    method = (
        f"{smoothing}, order {order or model.order}" if smoothing else f"{event}, alpha {alpha:g}"
    )
    caption = f"{model.title} · {method}"
    if test:
        out.show(classifier.test(options.expanded(words), reading), "accuracy", caption)
        out.left_out(classifier)
    elif words == ("-",):
        for lines in model.lines("-", reading=reading):
            out.show(classifier.classify_each(lines), "probability")
        out.left_out(model)
    else:
        rows = classifier.classify(" ".join(words))
        if explain:
            out.show(classifier.explain(" ".join(words)), "value", caption)
        else:
            out.show(rows.head(out.limit(limit)), "probability", caption)
        if unknown := rows[0].unknown:
            names = list(model.unknown_words(" ".join(words)[:1000]))
            listed = ", ".join(names) + (" …" if unknown > 5 else "")
            out.note(f"Dropped {counted(unknown, 'unknown word')}: {listed}")
        if os.path.isfile(words[0]):
            out.note(f"That classified the name. {_for_contents(words[0])}")


def _for_contents(path: str) -> str:
    """The command as it was typed, with the file's contents in place of its name."""
    from ngramprob.core.shell import command_line, quoted
    from ngramprob.reading.registry import KNOWN_SUFFIXES, PLAIN_SUFFIXES
    from ngramprob.reading.sources import suffix_of

    typed = ["-" if argument == path else argument for argument in sys.argv[1:]]
    line = command_line(argument for argument in typed if argument != "--explain")
    if sys.platform == "win32":  # which has no tr
        return f"For each of the file's lines, in cmd: {line} < {quoted(path)}"
    if suffix_of(path) in KNOWN_SUFFIXES - PLAIN_SUFFIXES:
        return f"For the file's text: {line} < {quoted(path)}"
    return f"For the file's text: tr '\\r\\n' '  ' < {quoted(path)} | {line}"


def _parse_priors(texts: tuple[str, ...]) -> dict[str, float]:
    pairs = [text.rpartition("=") for text in texts]
    labels = [label for label, _, _ in pairs]
    for label in filter(None, labels):
        require(labels.count(label) == 1, f"--prior was given more than once for {label}.")
    try:
        return {label: options.real(share) for label, _, share in pairs}
    except ValueError:
        raise ngramprob.InputError("Write each prior as in --prior spam=0.2.") from None

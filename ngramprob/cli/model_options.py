"""The options that choose a model, and a language model from it."""

import click

import ngramprob
from ngramprob.cli import reading_options
from ngramprob.cli.command import Decorator, Heading, Setting, bundle, under
from ngramprob.cli.options import PATH, choice, flag, order
from ngramprob.core import settings
from ngramprob.core.errors import require


def _open_model(path: str, where: tuple[str, ...], unit: str | None) -> ngramprob.Model:
    return ngramprob.load(path).select(where, unit)


def load(
    path: str, tokenizer: str | None, sentences: str | None, lower: bool, encoding: str
) -> ngramprob.Model:
    """With the options for ARPA models. Without --lower, a model keeps its own letter case."""
    return ngramprob.load(
        path, tokenizer=tokenizer, sentences=sentences, lower=lower or None, encoding=encoding
    )


def _open_model_or_arpa(
    path: str,
    where: tuple[str, ...],
    unit: str | None,
    tokenizer: str | None,
    sentences: str | None,
    lower: bool,
    encoding: str,
) -> ngramprob.Model:
    return load(path, tokenizer, sentences, lower, encoding).select(where, unit)


_model_path = click.option(
    "-m", "--model", "path", type=PATH, default="model.ngp", envvar="NGRAMPROB_MODEL",
    help="The model. Default: $NGRAMPROB_MODEL, or model.ngp.",
)  # fmt: skip
where = under(
    Heading.CHOOSING,
    click.option(
        "--where",
        multiple=True,
        metavar="CONDITION",
        help="Only these documents: party=Whig, party!=Whig, year=1900..1950, source='*emma*'.",
    ),
)
_unit = click.option("--unit", metavar="LAYER", help="Count this layer, such as lemma or upos.")
_choosing = under(Heading.CHOOSING, _model_path, where, _unit)
model = bundle("model", _open_model, _choosing)
model_or_arpa = bundle(
    "model",
    _open_model_or_arpa,
    _choosing,
    under(
        Heading.ARPA,
        choice("--tokenizer", settings.TOKENIZERS, "How it reads text. Default: whitespace."),
        choice("--sentences", settings.SENTENCE_MODES, "What ends a sentence for it."),
        flag("--lower", help="Lower-case the text for it."),
    ),
    reading_options.encoding,
)


lower_order = order("Use this lower order of the model.")
tune = click.option("--tune", type=PATH, help="Fit jelinek-mercer's weights to this held-out text.")


class SmootherOption(Setting):
    """Its help begins with the smoothers' names, which are imported only when it is shown."""

    def get_help_record(self, ctx: click.Context) -> tuple[str, str] | None:
        from ngramprob.lm.smoothing import smoother_names

        *names, last = smoother_names()
        record = super().get_help_record(ctx)
        return record and (record[0], f"{', '.join(names)} or {last}. {record[1]}")


def smoothing_of(name: str | None, tune: str | None) -> str | ngramprob.Tuned | None:
    if tune is None:
        return name
    require(
        name in (None, settings.JELINEK_MERCER),
        "--tune fits the weights of jelinek-mercer. Give -s that name alone, or leave out -s.",
    )
    return ngramprob.Tuned(tune, click.get_current_context().params["encoding"])


def smoothing(default: str) -> Decorator:
    name = click.option(
        "-s",
        "--smoothing",
        "name",
        cls=SmootherOption,
        metavar="NAME[:X]",
        help=f"Default: {default}.",
    )
    return bundle("smoothing", smoothing_of, name, tune)

"""`mix`: several models in, and one that interpolates them out."""

from __future__ import annotations

import gc
import math
import os
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace
from typing import NamedTuple

import numpy as np
import pyarrow.compute as pc

from ngramprob.core.arrays import Array
from ngramprob.core.errors import require
from ngramprob.core.files import Path
from ngramprob.core.rows import Answer, Rows
from ngramprob.core.wording import some_of
from ngramprob.corpus.held_out import held_out_reader
from ngramprob.corpus.vocabulary import MISSING, Vocabulary
from ngramprob.lm.language_model import Fallback, LanguageModel
from ngramprob.lm.mixture import components_of, interpolate
from ngramprob.lm.smoothing import Family
from ngramprob.lm.tuning import fit_mixture, held_out_ids
from ngramprob.model import Model
from ngramprob.model.api import load
from ngramprob.model.holdings import Holdings
from ngramprob.model.together import families_of
from ngramprob.output.export import export_kind, kind_named
from ngramprob.reading.options import Reading
from ngramprob.reading.report import Report
from ngramprob.reading.sources import display_name
from ngramprob.store.schema import Manifest


@dataclass(frozen=True)
class Weight(Answer):
    model: str
    weight: float


class Tuning(NamedTuple):
    """Perplexities of the text that a mixture's weights were fitted to."""

    before: float
    """Of the models at equal weights."""
    after: float
    """Of the models at the fitted weights."""
    mixed: float
    """Of the one model that they were mixed into, which backs off in its own way."""


class Mixture(Model):
    """The `Model` that `mix` gives. It also knows its `weights` and, if tuned, its `tuning`."""

    weights: Rows[Weight]
    tuning: Tuning | None = None


def mix(
    models: Iterable[Model | Path],
    *,
    output: Path | None = None,
    weights: Sequence[float] | None = None,
    tune: Path | None = None,
    smoothing: str | None = None,
    reading: Reading | None = None,
) -> Mixture:
    """Interpolate models, with these `weights`, those that fit the text `tune`, or equal ones.

    Counted models take the `smoothing`, or Kneser-Ney. `output` is an ARPA or .ngp file to write.
    `reading` is for the text, and its encoding also for an ARPA file that is not UTF-8.
    """
    given = [models] if isinstance(models, str | os.PathLike) else list(models)
    require(len(given) > 1, "Mixing takes two models or more.")
    require(weights is None or tune is None, "Give --weights or --tune, not both.")
    shares = _shares([1] * len(given) if weights is None else weights, len(given))
    if output is not None:
        _check_output(output, given)
    reading = reading or Reading()
    opened = [_verified(model, reading.encoding) for model in given]
    held, remarks = [model._held() for model in opened], _on_case(opened)
    manifest, report = _common_manifest(held), Report()
    language_models = list(map(_mixable, families_of(held, smoothing, None)))
    vocabulary, components = components_of(
        [model for model, share in zip(language_models, shares, strict=True) if share]
    )
    if tune is None:
        table = interpolate(vocabulary, components, shares[shares > 0].tolist()).finished()
        tuning = None
    else:
        reader = held_out_reader(manifest, tune, reading=reading)
        ids, report = held_out_ids(reader, vocabulary), reader.report
        remarks += _on_unknown(ids, vocabulary, display_name(os.fspath(tune)))
        ids[ids == MISSING] = vocabulary.unk
        scored = ids != vocabulary.bos
        probabilities = np.array([component.along(ids)[scored] for component in components])
        equal, shares = shares, fit_mixture(probabilities)
        table = interpolate(vocabulary, components, shares.tolist()).finished()
        stages = (equal @ probabilities, shares @ probabilities, table.along(ids)[scored])
        tuning = Tuning._make(map(_perplexity, stages))
    names = [each.name for each in held]
    report.remarks += remarks
    del opened, held, language_models, components
    gc.collect()  # a model's caches refer back to it, and its memory is to serve for writing
    mixture = Mixture(Holdings(table.contents(" + ".join(names), manifest)), report)
    mixture.weights = Rows.of(Weight, list(map(Weight, names, shares.tolist(), strict=True)))
    mixture.tuning = tuning
    if output is not None:
        mixture.export(output)
    return mixture


def _shares(weights: Sequence[float], models: int) -> Array:
    require(len(weights) == models, f"Give {models} weights, one for each model.")
    require(
        all(weight >= 0 for weight in weights) and 0 < sum(weights) < math.inf,
        "Weights are numbers from 0 up, and not all 0, as in --weights 0.7,0.3.",
    )
    return np.array([weight / sum(weights) for weight in weights])


def _check_output(output: Path, models: Sequence[Model | Path]) -> None:
    """Before any work is done."""
    sources = [model._held().name if isinstance(model, Model) else model for model in models]
    require(
        kind_named(output) in ("arpa", "model"),
        f"The name {output} does not say what to write. End it in .arpa or .ngp.",
    )
    export_kind(output, None, sources)


def _verified(given: Model | Path, encoding: str) -> Model:
    model = given if isinstance(given, Model) else load(given, encoding=encoding)
    model.verify()  # or damage could come out under a fresh checksum
    return model


def _mixable(family: Family) -> LanguageModel:
    model = family.proper_model("place in a mixture")
    require(
        model.fallback is not Fallback.UNIFORM,
        f"{model.name} does not back off to shorter contexts, and a mixture does, so it would be "
        "another model there. Try -s kneser-ney or -s witten-bell.",
    )
    return model


def _on_case(models: Sequence[Model]) -> list[str]:
    """Speech models are often in upper case, and then share no word with others."""
    upper = [model._held().name for model in models if model.case_hint()]
    if not upper or not any(_has_lower_case(model._held().vocabulary) for model in models):
        return []
    return [f"The words of {some_of(upper)} are in upper case, so they are not the others' words."]


def _has_lower_case(vocabulary: Vocabulary) -> bool:
    """Markers such as <unk> and [noise] aside."""
    return bool(pc.any(pc.match_substring_regex(vocabulary.strings, r"^\p{Ll}")).as_py())


def _on_unknown(ids: Array, vocabulary: Vocabulary, name: str) -> list[str]:
    """Unknown words favour the model that gives <unk> most, which is the smallest."""
    unknown = np.count_nonzero(ids == MISSING)
    tokens = np.count_nonzero((ids != vocabulary.bos) & (ids != vocabulary.eos))
    remark = f"No model knows {unknown:,} of the {tokens:,} tokens of {name}"
    require(
        2 * unknown <= tokens,
        f"{remark}, so it cannot tune their weights. Give text in their language and letter case.",
    )
    return [f"{remark}. They count as <unk>."] if unknown else []


def _common_manifest(held: Sequence[Holdings]) -> Manifest:
    manifests = [each.manifest for each in held]
    return replace(
        manifests[0],
        modes=sorted({mode for manifest in manifests for mode in manifest.modes}),
        text_rules=min(manifest.text_rules for manifest in manifests),
    )


def _perplexity(probabilities: Array) -> float:
    with np.errstate(divide="ignore"):
        return float(10 ** -np.log10(probabilities).mean())

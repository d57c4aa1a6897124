"""Several models in; their language models out, if they can be asked about the same tokens."""

from collections.abc import Sequence
from dataclasses import replace

from ngramprob.core.errors import InputError, require
from ngramprob.core.settings import KNESER_NEY, require_same_settings
from ngramprob.lm.smoothing import Family, Smoothing
from ngramprob.model.holdings import Holdings


def families_of(held: Sequence[Holdings], smoothing: Smoothing, order: int | None) -> list[Family]:
    """The counted models take the `smoothing`, or Kneser-Ney."""
    for other in held[1:]:
        _require_same_tokens(held[0], other)
    require(
        smoothing is None or any(each.has_counts for each in held),
        "-s smooths counts, and these models hold only probabilities. Leave it out.",
    )
    return [each.family(smoothing if each.has_counts else None, order, KNESER_NEY) for each in held]


def _require_same_tokens(one: Holdings, other: Holdings) -> None:
    """Whether boilerplate was kept changes no token, so models may differ in that."""
    ours = one.manifest.settings
    theirs = replace(other.manifest.settings, keep_boilerplate=ours.keep_boilerplate)
    try:
        require_same_settings((one.name, other.name), ours, theirs)
    except InputError as error:
        if one.has_counts and other.has_counts:
            raise
        raise InputError(
            f"{error} If an ARPA file from another tool has the same tokens, say so with "
            "--tokenizer, --sentences or --lower."
        ) from None

"""Conditions such as `party=Whig` or `year=1900..1950` in; the documents that meet them out."""

import csv
import fnmatch
import re
from collections.abc import Callable, Sequence
from decimal import Decimal

import numpy as np

from ngramprob.core.arrays import Array
from ngramprob.core.errors import InputError
from ngramprob.corpus.documents import Documents
from ngramprob.corpus.fields import DATE, NUMBER, Field, Kind, near
from ngramprob.reading.fields import single_spaced

_CONDITION = re.compile(r"([^=<>!]+)(!?)==?(.*)", re.DOTALL)
_WILDCARD = re.compile(r"[*?]|\[.+\]")


def meeting(documents: Documents, conditions: Sequence[str], sizes: Array) -> Array:
    """A mask of the documents for which all conditions hold. They must have some tokens."""
    chosen = np.ones(len(documents), bool)
    for index, condition in enumerate(conditions):
        chosen &= _meets(documents, condition)
        if not sizes[chosen].any():
            among = f" among those with {' and '.join(conditions[:index])}" if index else ""
            what = "No document with any text" if chosen.any() else "No document"
            hint = _extent(documents, condition) or _either(conditions[: index + 1])
            raise InputError(f"{what} has {condition}{among}.{hint}")
    return chosen


def _parts(documents: Documents, condition: str) -> tuple[Field, bool, str]:
    """The field, whether the condition is negated, and what follows the equals sign."""
    if not (parts := _CONDITION.fullmatch(condition)):
        raise InputError(
            f"Cannot read the condition {condition!r}. Write it like party=Whig, party!=Whig, "
            "year=1900..1950, year=1945.. or year=..1865."
        )
    field = documents.field(parts[1].strip())
    if field.name in ("source", "label"):  # files' names are stored as the disk spells them
        field = field.respelled(single_spaced)
    return field, bool(parts[2]), single_spaced(parts[3])


def _meets(documents: Documents, condition: str) -> Array:
    field, is_negated, wanted = _parts(documents, condition)
    choices, accepted = _choices(field, wanted), np.zeros(len(field.values), bool)
    for choice in choices:
        passed = np.fromiter(map(bool, map(_test(field, choice), field.values)), bool)
        if choice and len(choices) > 1 and not passed.any():
            hint = _extent(documents, f"{field.name}={choice}")
            raise InputError(f"No document has {field.name}={choice}.{hint}")
        accepted |= passed
    return (~accepted if is_negated else accepted)[field.codes]


def _choices(field: Field, wanted: str) -> list[str]:
    """One value, whatever it holds, or else a list that is written as a row of CSV."""
    if not wanted or wanted in field.values:
        return [wanted]
    for value in field.values:
        if "," in value and f",{value}," in f",{wanted},":
            raise InputError(f'In a list, put a value with a comma in double quotes: "{value}".')
    return [choice.strip() for choice in next(csv.reader([wanted], skipinitialspace=True))]


def _test(field: Field, choice: str) -> Callable[[str], object]:
    """For one of a condition's choices: no value, a value, a range, or a pattern."""
    if not choice:
        return lambda value: not field.is_known(value)
    low, dots, high = (part.strip() for part in choice.partition(".."))
    ends = [end for end in (low, high) if end]
    form = DATE if field.kind is Kind.DATE else NUMBER
    if field.kind is not Kind.TEXT and ends and all(map(form.fullmatch, ends)):
        return _within(field, low, high if dots else low)
    if choice in field.values:
        return choice.__eq__
    if _WILDCARD.search(choice):
        return re.compile(fnmatch.translate(choice)).match
    if dots and field.kind is Kind.TEXT and all(end[0].isdigit() or end[0] == "-" for end in ends):
        raise field.not_ordered("A range")
    if field.kind is not Kind.TEXT:
        example = "2024-03-31" if field.kind is Kind.DATE else "1900"
        raise InputError(
            f"{choice!r} is no {field.kind}, as {field.name}'s values are. "
            f"Write one like {example}, and a range like 1900..1950."
        )
    raise InputError(f"No document has the {field.name} {choice!r}. {near(choice, field.values)}")


def _within(field: Field, low: str, high: str) -> Callable[[str], bool]:
    """Both ends are included, and a year or a month as an end includes all its days."""
    if field.kind is Kind.DATE:
        first, last = low.replace("T", " "), high.replace("T", " ")

        def is_within(value: str) -> bool:
            moment = value.replace("T", " ")
            return field.is_known(value) and first <= moment and moment[: len(last)] <= last

        return is_within
    least, most = Decimal(low or "-inf"), Decimal(high or "inf")
    return lambda value: field.is_known(value) and least <= Decimal(value) <= most


def _extent(documents: Documents, condition: str) -> str:
    field, _, wanted = _parts(documents, condition)
    if field.kind is not Kind.TEXT:
        if not (values := field.in_order()):
            return ""
        return f" In this model, {field.name} runs from {values[0]} to {values[-1]}."
    is_unmatched = _WILDCARD.search(wanted) and not _meets(documents, condition).any()
    return f" {near(wanted.strip('*'), field.values)}" if is_unmatched else ""


def _either(conditions: Sequence[str]) -> str:
    """Advice, if the last condition is on a field that an earlier one has fixed."""
    *earlier, (name, _, value) = (c.replace("==", "=", 1).partition("=") for c in conditions)
    others = [other for field, _, other in earlier if field == name and "!" not in name]
    return f" For either, write {name}={others[0]},{value}." if others else ""

"""What is known of each document: a column of texts that may be numbers or dates."""

import difflib
import re
from collections.abc import Callable, Iterable
from datetime import date, timedelta
from decimal import Decimal
from enum import StrEnum
from functools import cached_property

import numpy as np

from ngramprob.core.arrays import Array, factorize
from ngramprob.core.errors import InputError, require

NUMBER = re.compile(r"[-+]?(?:[0-9]{1,30}\.?[0-9]{0,30}|\.[0-9]{1,30})(?:[eE][-+]?[0-9]{1,2})?")
DATE = re.compile(
    r"[0-9]{4}(?:-(?:0[1-9]|1[0-2])(?:-(?:0[1-9]|[12][0-9]|3[01])(?:[T ][0-9]{2}:[0-9]{2}.*)?)?)?"
)
# What tables write for a number or a date that is not known.
_UNKNOWN = frozenset(
    {"", "na", "n/a", "#n/a", "nan", "nat", "null", "none", "n.d.", "-", "–", "—", "?", "unknown"}
)
_DATE_PREFIXES = {"year": 4, "month": 7, "day": 10}


class Kind(StrEnum):
    NUMBER = "number"
    DATE = "date"
    TEXT = "text"


class Field:
    """Document i has the value `values[codes[i]]`. The values are distinct, and "" is none."""

    def __init__(self, name: str, values: list[str], codes: Array) -> None:
        self.name, self.values, self.codes = name, values, codes

    def only(self, documents: Array) -> Field:
        """It stays of its kind, though the values that made it text may be gone."""
        field = Field(self.name, *sorted_names(self.values, self.codes[documents]))
        field.kind = self.kind
        return field

    def respelled(self, spelling: Callable[[str], str]) -> Field:
        """Values that come to be spelled alike stay apart."""
        field = Field(self.name, list(map(spelling, self.values)), self.codes)
        field.kind = self.kind
        return field

    @cached_property
    def kind(self) -> Kind:
        known = [value for value in self.values if value.lower() not in _UNKNOWN]
        for kind, form in ((Kind.NUMBER, NUMBER), (Kind.DATE, DATE)):
            if known and all(map(form.fullmatch, known)):
                return kind
        return Kind.TEXT

    def is_known(self, value: str) -> bool:
        return bool(value) if self.kind is Kind.TEXT else value.lower() not in _UNKNOWN

    def in_order(self) -> list[str]:
        """The known values, numbers by their size. ISO dates sort as their text does."""
        known = filter(self.is_known, self.values)
        return sorted(known, key=Decimal) if self.kind is Kind.NUMBER else sorted(known)

    def cells(self, documents: Array) -> list[str | float | None]:
        """Some documents' values, with numbers as numbers where that keeps their digits."""
        codes, places = factorize(self.codes[documents])
        values = (self.values[code] for code in codes.tolist())
        typed = np.array([self._typed(value) for value in values], object)
        return list(typed[places])

    def _typed(self, value: str) -> str | float | None:
        if not self.is_known(value):
            return None
        if self.kind is Kind.NUMBER:
            number = int(value) if value.lstrip("-").isdigit() else float(value)
            return number if str(number) == value else value
        return value

    def not_ordered(self, purpose: str) -> InputError:
        odd = (v for v in self.values if v.lower() not in _UNKNOWN and not NUMBER.fullmatch(v))
        odd_ones = sorted(odd, key=lambda value: bool(DATE.fullmatch(value)))
        example = f", such as {odd_ones[0][:40]!r}" if odd_ones else ""
        return InputError(
            f"{purpose} needs numbers or ISO dates (2024-03-31), and {self.name} has other "
            f"values{example}."
        )

    def groups(self, step: str | None) -> tuple[list[str], Array]:
        """The names of the values or their bins, in order, and each document's index among them.

        Documents with no value come last, in a group named "".
        """
        known = self.in_order()
        bins = dict(zip(known, known if step is None else self._bins(known, step), strict=True))
        names = list(dict.fromkeys(bins.values()))
        if len(known) < len(self.values):
            names.append("")
        ranks = {name: rank for rank, name in enumerate(names)}
        owners = np.array([ranks[bins.get(value, "")] for value in self.values], np.int64)
        return names, owners[self.codes]

    def _bins(self, values: list[str], step: str) -> list[str]:
        """The start of each value's bin."""
        if self.kind is Kind.TEXT:
            raise self.not_ordered("A step")
        if self.kind is Kind.DATE:
            return [_date_bin(value, step.lower(), self.name) for value in values]
        require(
            NUMBER.fullmatch(step) and Decimal(step) > 0,
            f"The step of {self.name} is a number above 0, as in {self.name}:10.",
        )
        size = Decimal(step)
        starts = (
            (Decimal(value) / size).to_integral_value("ROUND_FLOOR") * size for value in values
        )
        return [f"{start.normalize() + 0:f}" for start in starts]  # adding 0 turns -0 into 0


def _date_bin(value: str, step: str, name: str) -> str:
    if step.isascii() and step.isdigit() and int(step):
        return f"{int(value[:4]) // int(step) * int(step):04}"
    require(
        step in (*_DATE_PREFIXES, "quarter", "week"),
        f"The step of {name} is year, quarter, month, week, day, or a number of years.",
    )
    needed = _DATE_PREFIXES[{"quarter": "month", "week": "day"}.get(step, step)]
    require(len(value) >= needed, f"{name} has the value {value}, which does not give its {step}.")
    if step == "quarter":
        return f"{value[:5]}{(int(value[5:7]) - 1) // 3 * 3 + 1:02}"
    if step == "week":
        day = first_day(value)
        return (day - timedelta(day.weekday())).isoformat()
    return value[:needed]


def sorted_names(names: list[str], indices: Array) -> tuple[list[str], Array]:
    """The distinct names that are in use, sorted, and the indices renumbered to match."""
    used = sorted({names[index] for index in np.flatnonzero(np.bincount(indices)).tolist()})
    ranks = {name: rank for rank, name in enumerate(used)}
    return used, np.array([ranks.get(name, 0) for name in names], np.int64)[indices]


def first_day(value: str) -> date:
    """Of a year, month or day in ISO form."""
    try:
        return date.fromisoformat(f"{value[:10]}-01-01"[:10])
    except ValueError:
        raise InputError(f"{value} is not a day of the calendar.") from None


def near(name: str, known: Iterable[str]) -> str:
    """A sentence that offers what is like a name, or else the first few that there are."""
    listed = [value for value in known if value]
    spellings = {value.casefold(): value for value in listed}
    wanted = name.casefold()
    close = [value for value in spellings if wanted and wanted in value][:3]
    close = close or difflib.get_close_matches(wanted, list(spellings)[:20_000], 3, cutoff=0.7)
    if close:
        return f"Did you mean {' or '.join(repr(spellings[value]) for value in close)}?"
    more = f" and {len(listed) - 12:,} more" if len(listed) > 12 else ""
    return f"There are: {', '.join(value[:40] for value in listed[:12])}{more}."

"""`Answer`, a single result; and `Rows`, many that are held as columns and read as a sequence."""

from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import fields
from functools import cache
from importlib import import_module
from typing import TYPE_CHECKING, Any, overload

from ngramprob.core.arrays import Array, slabs
from ngramprob.core.cells import Cells
from ngramprob.core.errors import require_choice
from ngramprob.core.settings import as_words

if TYPE_CHECKING:
    from _typeshed import DataclassInstance

type AnyRow = DataclassInstance
type Values = list[Any] | Array | Cells
type Column = Values | Callable[[slice], Values]
"""A column's values, or a function that makes a slice of them when they are wanted."""

SLAB = 1 << 15
NO_COLUMN = {"is_column": False}
"""The metadata of a field that no listing has as a column."""
_LISTED = 5  # how many rows, or items of a list, a repr has


class Answer:
    """The base of the dataclasses that are results: a short repr, and a display in notebooks."""

    def __init_subclass__(cls) -> None:
        # `dataclass` replaces an inherited repr, and keeps one that the class has itself.
        cls.__repr__ = _short_repr  # type: ignore[method-assign]

    def _repr_html_(self) -> str:
        return _for_notebook(self)


class Rows[Row: AnyRow](Sequence[Row]):
    """The rows of an answer. `total` is how many there would be without a limit."""

    def __init__(
        self,
        kind: type[Row],
        length: int,
        columns: dict[str, Column],
        total: int | None = None,
        slab: int = SLAB,
        asked: Mapping[str, Any] | None = None,
    ) -> None:
        self.kind = kind
        self.total = length if total is None else total
        self.slab = slab
        """How many rows are made at a time: few where each is large."""
        self._length = length
        self._columns = columns
        self._asked = asked

    @classmethod
    def of(cls, kind: type[Row], rows: Sequence[Row]) -> Rows[Row]:
        """Collect single rows. Optional fields that none of them fills are left out."""
        columns: dict[str, Column] = {}
        for name, is_optional in _columns_of(kind).items():
            values = [getattr(row, name) for row in rows]
            if not is_optional or any(value is not None for value in values):
                columns[name] = values
        return cls(kind, len(rows), columns)

    @classmethod
    def joined(cls, kind: type[Row], parts: Sequence[Rows[Row]]) -> Rows[Row]:
        """Listings with the same columns, one under another."""
        columns: dict[str, Column] = {
            name: [cell for part in parts for cell in part.column(name)] for name in parts[0].fields
        }
        return cls(kind, sum(map(len, parts)), columns, sum(part.total for part in parts))

    @property
    def fields(self) -> list[str]:
        """The names of the columns, in order."""
        return list(self._columns)

    def with_columns(self, /, **columns: Column) -> Rows[Row]:
        """These rows with more columns, or with others in place of some."""
        columns = self._columns | columns
        return Rows(self.kind, self._length, columns, self.total, self.slab, self._asked)

    def only(self, fields: Sequence[str]) -> Rows[Row]:
        """These columns alone. In a single row, the other fields are None."""
        names = as_words(fields)
        for name in names:
            require_choice("field", name, self._columns)
        columns = {name: self._columns[name] for name in names}
        return Rows(self.kind, self._length, columns, self.total, self.slab, {"is_plain": True})

    def head(self, limit: int | None) -> Rows[Row]:
        """The first rows; all of them for a limit of 0 or None."""
        part = slice(limit or None)
        columns: dict[str, Column] = {name: held_values(self, name, part) for name in self._columns}
        length = len(range(self._length)[part])
        return Rows(self.kind, length, columns, self.total, self.slab, self._asked)

    def column(self, field: str, part: slice = slice(None)) -> list[Any]:
        """One field of some rows, or of all, as Python values."""
        return _as_list(held_values(self, field, part))

    def to_pandas(self) -> Any:
        """A pandas data frame with the command's columns, in the command's order."""
        from ngramprob.core.frames import arrow_table

        return arrow_table(self).to_pandas()

    def __arrow_c_stream__(self, requested_schema: object = None) -> object:
        """The Arrow PyCapsule interface, by which pandas, Polars and DuckDB take all rows."""
        from ngramprob.core.frames import arrow_table

        return arrow_table(self).__arrow_c_stream__(requested_schema)

    def __len__(self) -> int:
        return self._length

    @overload
    def __getitem__(self, index: int) -> Row: ...
    @overload
    def __getitem__(self, index: slice) -> list[Row]: ...
    def __getitem__(self, index: int | slice) -> Row | list[Row]:
        if not isinstance(index, slice):
            if isinstance(index, str):
                raise TypeError(f"Rows are picked by number. For a column: .column({index!r})")
            start = range(self._length)[index]
            return self[start : start + 1][0]
        columns = [_as_list(_part_of(column, index)) for column in self._columns.values()]
        own = _columns_of(self.kind)
        others = [name for name in self._columns if name not in own]
        blank = dict.fromkeys(own)
        rows = []
        for cells in zip(*columns, strict=True):
            values = blank.copy()
            values.update(zip(self._columns, cells, strict=True))
            if others:  # the document's fields, whose names are the user's
                values["fields"] = {name: values.pop(name) for name in others}
            rows.append(row_of(self.kind, values))
        return rows

    def __iter__(self) -> Iterator[Row]:
        for part in slabs(self._length, self.slab):
            yield from self[part]

    def __reduce__(self) -> tuple[Any, ...]:
        """Pickled, the rows stand alone, without the model that they are made from."""
        columns = {field: self.column(field) for field in self._columns}
        return Rows, (self.kind, self._length, columns, self.total, SLAB, self._asked)

    def __eq__(self, other: object) -> bool:
        return isinstance(other, Rows | list) and list(self) == list(other)

    def __repr__(self) -> str:
        names = [name if name in _columns_of(self.kind) else "fields" for name in self._columns]
        return _abridged([_short_repr(row, names) for row in self[:_LISTED]], self._length)

    def _repr_html_(self) -> str:
        return _for_notebook(self)


def row_of[Row: AnyRow](kind: type[Row], values: Mapping[str, object]) -> Row:
    """`kind(**values)`. A frozen dataclass's `__init__` would double the time of an answer."""
    row = object.__new__(kind)
    object.__setattr__(row, "__dict__", values)
    return row


def held_values(rows: Rows[Any], field: str, part: slice = slice(None)) -> Values:
    """One field of some rows as it is held: perhaps `Cells`, or an array with NaN for None."""
    require_choice("field", field, rows._columns)
    return _part_of(rows._columns[field], part)


def _part_of(column: Column, part: slice) -> Values:
    return column(part) if callable(column) else column[part]


def _as_list(values: Values) -> list[Any]:
    cells = values if isinstance(values, list) else values.tolist()
    return [cell if cell == cell else None for cell in cells]  # NaN alone differs from itself


def answering[Row: AnyRow](rows: Rows[Row], **asked: Any) -> Rows[Row]:
    """The rows with what their display needs to know of the question: see `output.views.Asked`."""
    asked = {**asked_of(rows), **asked}
    return Rows(rows.kind, len(rows), rows._columns, rows.total, rows.slab, asked)


def asked_of(rows: Rows[Any]) -> Mapping[str, Any]:
    return rows._asked or {}


@cache
def _columns_of(kind: Any) -> dict[str, bool]:
    """Whether each of a result's columns is optional. Those that are come last."""
    own = [field for field in fields(kind) if field.metadata != NO_COLUMN]
    own.sort(key=lambda field: field.default is None)
    return {field.name: field.default is None for field in own}


def _short_repr(row: Any, names: Sequence[str] = ()) -> str:
    """With these fields, or else with all that were asked for."""
    values = {name: getattr(row, name) for name in names or Rows.of(type(row), [row]).fields}
    shown = ", ".join(f"{name}={_short_value(value)}" for name, value in values.items())
    return f"{type(row).__name__}({shown})"


def _short_value(value: object) -> str:
    if isinstance(value, list) and len(value) > 2 * _LISTED:
        return _abridged(list(map(_short_value, value[:_LISTED])), len(value))
    return repr(value)


def _abridged(firsts: list[str], length: int) -> str:
    more = [f"… {length - len(firsts):,} more"] if length > len(firsts) else []
    return f"[{', '.join(firsts + more)}]"


def _for_notebook(answer: object) -> str:
    """A notebook asks the answer itself, so this is the one import that goes up the layers."""
    html: str = import_module("ngramprob.output.html").for_notebook(answer)
    return html

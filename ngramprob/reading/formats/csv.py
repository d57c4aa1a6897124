"""CSV and TSV: a document for each row."""

import re
from collections.abc import Iterator

from ngramprob.core.errors import InputError
from ngramprob.reading.contents import Content
from ngramprob.reading.delimited import NOT_CLOSED, ONE_COLUMN, Layout, layout_of, table_of
from ngramprob.reading.fields import folded, text_field
from ngramprob.reading.file import File

_UNSPACED_COMMA = re.compile(r',"?(?!\d{3}\b)\w')
_BARE_NUMBER = re.compile(r"-?\d+(?:\.0)?|0\.\d+")
_NAME = re.compile(r"[^\W\d]\w*")
_MOST_PARTS_OF_A_LINE = 3  # a chat's time, speaker and words


def fits(file: File) -> bool:
    """Rows of one width, whose separators are not followed by spaces as those of prose are."""
    wanted = text_field(file)
    if not file.first_line or not (_may_be_table(file) or _starts_with_field(file, wanted)):
        return False
    layout = layout_of(file)
    head, width, top = layout.shape
    if layout.separator == ONE_COLUMN or not head:
        return bool(head and file.reading.text_field) and layout.shape.header(wanted) == 0
    header = layout.shape.header(wanted)
    if width < 2 or len(head) < 2:
        return False
    if layout.separator == "\t" and not _has_cells(layout):
        return header is not None and _is_meant_as_table(file)
    line = file.head.split("\n")[head[top if header is None else header][0] - 1]
    if f"{layout.separator} " in re.sub(r'"[^"]*"', '""', line) and layout.separator != "\t":
        return header is not None and layout.regularity == 1 and len(head) > 2
    if header is not None:
        return len(head) > header + 1 and layout.regularity > 0.4
    if layout.separator == "\t" and not (_names_fields(file) or _is_more_than_text(layout)):
        return False
    is_indented = 4 * sum(not cells[0].strip() for _, cells in head[1:]) > len(head)
    return layout.regularity >= 0.9 and not is_indented


def _may_be_table(file: File) -> bool:
    """Prose has a space after each comma, so most of it need not be split into rows at all."""
    start = file.head[:1024].replace(";", ",")
    return "\t" in file.head or _UNSPACED_COMMA.search(start) is not None


def _starts_with_field(file: File, wanted: str) -> bool:
    first, name = folded(file.first_line[:4096]), folded(wanted)
    return name in first and name in map(folded, re.split("[,;]", first))


def _has_cells(layout: Layout) -> bool:
    """Words between tabs, and nothing else, may be a text that is already tokenized."""
    return any(" " in cell.strip() for _, cells in layout.shape.head for cell in cells)


def _is_more_than_text(layout: Layout) -> bool:
    """In prose, a tab follows a bullet, a speaker or a time. A table has more columns than that,
    or one of bare numbers, or a row of names on top."""
    head, width, top = layout.shape
    names, *rows = (cells for _, cells in head[top:])
    columns = list(zip(*(cells for cells in rows if len(cells) >= width), strict=False))
    has_numbers = any(all(map(_BARE_NUMBER.fullmatch, column)) for column in columns)
    has_header = all(_NAME.fullmatch(name) for name in names if name) and not any(
        name in column for name, column in zip(names, columns, strict=False)
    )
    return width > _MOST_PARTS_OF_A_LINE or has_numbers or has_header


def _names_fields(file: File) -> bool:
    return bool(file.reading.text_field or file.reading.label_field)


def _is_meant_as_table(file: File) -> bool:
    if _names_fields(file):
        return True
    if file.job.settings.pretokenized:
        return False
    raise InputError(
        f"{file.shown} may be a table with the field 'text', or words between tabs. "
        "Say which: --input-format csv, or --input-format text."
    )


def read(file: File) -> Iterator[Content]:
    layout = layout_of(file)
    if layout.shape.head:
        yield table_of(file, layout).records()
    elif file.head_lines and '"' in file.head:
        file.bad(1, NOT_CLOSED)

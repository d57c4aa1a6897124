"""A file in; its format out: by its signature, else as told, else by its name, else by a test."""

import codecs
import re
from collections.abc import Sequence
from functools import cache, lru_cache
from importlib import import_module
from typing import Any

from ngramprob.core.errors import InputError, require
from ngramprob.reading.file import File, NotTextError
from ngramprob.reading.registry import (
    BINARY_FORMATS,
    FORMATS,
    OLD_OFFICE,
    TAR,
    TEXT,
    TEXT_FORMATS,
    ZIP,
    Format,
)
from ngramprob.store.container import begins_a_model

ARPA_START = re.compile(r"^[ \t]*\\data\\\s+ngram\s+\d+\s*=\s*\d", re.MULTILINE)

_PICTURE = "an image. Extract its text first, with an OCR program such as tesseract"
_PICTURES = (b"\x89PNG", b"\xff\xd8\xff", b"GIF87a", b"GIF89a", b"II*\0", b"MM\0*", b"<svg")
_OTHER_PACKING = (b"7z\xbc\xaf", b"Rar!\x1a", b"\x04\x22\x4d\x18", b"\x1f\x9d", b"\x1f\x8b")
_SIGNATURES = tuple(signature for format_ in BINARY_FORMATS for signature in format_.signatures)
_TEXT_SUFFIXES = (".txt", ".text", ".md", ".csv", ".tsv")


@cache
def module_of(format_: Format) -> Any:
    return import_module(f"ngramprob.reading.formats.{format_.name}")


def format_of(file: File) -> Format:
    told = FORMATS.get(file.reading.input_format)
    if found := _by_signature(file):
        is_folder = found in (TAR, ZIP) and not file.source.in_folder
        may_hold_counts = told == FORMATS["counts"] and found.name in ("parquet", "spreadsheet")
        if told not in (None, found) and not (is_folder or may_hold_counts):
            raise NotTextError(file.shown, f"{found.title}, and --input-format says {told.name}")
        return found
    _refuse_other_kinds(file)
    if told and told.signatures:
        raise NotTextError(file.shown, f"not {told.title}, as --input-format says")
    _refuse_binary(file)
    if told:
        return told
    if file.suffix == ".md":  # it may begin with a tag, or quote a file of any kind
        return TEXT
    _refuse_arpa(file)
    if named := _named_by(file.suffix):
        return _first_fitting(named[:-1], file) or named[-1]
    return _first_fitting(TEXT_FORMATS, file) or TEXT


@lru_cache
def _named_by(suffix: str) -> list[Format]:
    return [format_ for format_ in TEXT_FORMATS if suffix in format_.suffixes]


def _by_signature(file: File) -> Format | None:
    if file.start.startswith((b"ustar\0", b"ustar  \0"), 257):
        return TAR
    if not file.start.startswith(_SIGNATURES):
        return None
    signed = [format_ for format_ in BINARY_FORMATS if file.start.startswith(format_.signatures)]
    return _first_fitting(signed, file)


def _first_fitting(formats: Sequence[Format], file: File) -> Format | None:
    for format_ in formats:
        if not format_.tested or module_of(format_).fits(file):
            return format_
    return None


def _refuse_other_kinds(file: File) -> None:
    start, name = file.start, file.shown
    if begins_a_model(start):
        model = "a model, not a text. Query it with -m, or join models with `ngramprob merge`"
        raise NotTextError(name, model, is_remarkable=False)
    if start.startswith(_PICTURES) or file.suffix == ".svg":
        raise NotTextError(name, _PICTURE, is_remarkable=False)
    if start.startswith(OLD_OFFICE):
        raise NotTextError(name, "an old or encrypted Office file. Save it as .docx or .xlsx")
    if start.startswith(b"{\\rtf"):
        raise NotTextError(name, "an RTF file. Save it as .docx or as plain text")
    if start.startswith(_OTHER_PACKING):
        raise NotTextError(name, "packed twice, or by 7-Zip, RAR, LZ4 or compress. Unpack it")


def _refuse_arpa(file: File) -> None:
    found = ARPA_START.search(file.head) if "\\data\\" in file.head else None
    if found is None:
        return
    preamble = file.head[: found.start()].split("\n")
    has_prose = any(line.strip() and not line.startswith("#") for line in preamble)
    if has_prose and file.suffix not in (".arpa", ".lm"):  # never passed over
        raise InputError(
            f"{file.shown} is an ARPA language model, or a text that quotes one. Query it with "
            "-m, or count it with --input-format text."
        )
    raise NotTextError(file.shown, "an ARPA language model, not a text. Query it with -m")


def _refuse_binary(file: File) -> None:
    reading = file.reading
    if file.start.startswith((codecs.BOM_UTF32_LE, codecs.BOM_UTF32_BE)):
        require("32" in reading.encoding, f"{file.shown} is UTF-32. Say so: --encoding utf-32.")
    if b"\0" not in file.start:
        return
    nuls = file.head.count("\0")
    is_vouched_for = reading.skip_bad or reading.input_format != "auto"
    if nuls == 0 or (is_vouched_for and nuls * 10 < len(file.head) and _is_decodable(file)):
        return
    what = (
        f"not {reading.encoding} text, for it holds NUL bytes. If it is UTF-16, say so: "
        "--encoding utf-16-le. If they are few strays, name its --input-format"
    )
    if file.suffix in _TEXT_SUFFIXES:  # never passed over
        raise InputError(f"{file.shown} is {what}.")
    raise NotTextError(file.shown, what, is_remarkable=False)


def _is_decodable(file: File) -> bool:
    return file.head.count("\ufffd") * 10 < len(file.head)

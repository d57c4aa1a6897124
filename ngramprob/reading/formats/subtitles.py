"""SubRip, WebVTT, SBV and SubStation Alpha: the spoken lines. Rolling captions count once."""

import re
from collections.abc import Iterator
from html import unescape
from typing import NamedTuple

from ngramprob.core.errors import require
from ngramprob.reading.contents import Document
from ngramprob.reading.file import File

_TIME = r"(?:\d{1,4}:)?\d\d?:\d\d?(?:[,.]\d{1,3})?"
_TIMING = re.compile(rf"\s*({_TIME})\s*-->\s*({_TIME})")
_START = re.compile(rf"\s*(?:WEBVTT\b|(?:\d+\s+)?{_TIME}\s*-->\s*{_TIME})")
_SBV_TIMING = re.compile(r"\s*(\d+:\d\d:\d\d\.\d{3}),(\d+:\d\d:\d\d\.\d{3})[^\S\n]*\n")
_SSA_START = re.compile(r"\s*\[Script Info\]")
_SSA_CUE = re.compile(rf"Dialogue:[^,]*,({_TIME}),({_TIME}),(?:[^,]*,){{6}}(.*)")
_SSA_UNSPOKEN = re.compile(r"\{[^{}]*\\p[1-9][^{}]*\}[^{]*|\{[^{}]*\}")  # drawings and styles
_TAG = re.compile(r"<rt>[^<]*|</?[A-Za-z][^<>]*>|<[\d:.]+>|\{\\[^{}]*\}")
_REMARK = re.compile(r"(?:NOTE|STYLE|REGION|\ufeff?WEBVTT)(?:\s|$)")
_SENTENCE_END = re.compile(r"[.!?…。！？]\W*$")
_MOMENT = 0.1  # seconds


class _Cue(NamedTuple):
    start: float
    end: float
    lines: list[str]


def fits(file: File) -> bool:
    return any(start.match(file.head) for start in (_START, _SBV_TIMING, _SSA_START))


def read(file: File) -> Iterator[Document]:
    require(
        "-->" in file.head or fits(file) or not file.head_lines,
        f"{file.shown} has no times, so it is not subtitles. Give --input-format text.",
    )
    cues = _ssa_cues(file) if _SSA_START.match(file.head) else _cues(file)
    yield Document.of(_joined(list(_new_lines(cues))))


def _ssa_cues(file: File) -> Iterator[_Cue]:
    for _, line in file.numbered_lines():
        if cue := _SSA_CUE.match(line):
            text = _SSA_UNSPOKEN.sub("", cue[3]).replace("\\h", " ")
            lines = _spoken(re.split(r"\\[Nn]", text), is_vtt=False)
            yield _Cue(_seconds(cue[1]), _seconds(cue[2]), lines)


def _cues(file: File) -> Iterator[_Cue]:
    is_vtt = file.head.lstrip().startswith("WEBVTT")
    is_sbv = _SBV_TIMING.match(file.head) is not None
    cue, block = _Cue(0, 0, []), list[str]()  # the lines since the last blank one
    for _, line in file.numbered_lines():
        if timing := (_SBV_TIMING if is_sbv else _TIMING).match(line):
            # The line before a time is the cue's number or name.
            is_named = block and (
                block[-1].lstrip("\ufeff").isdecimal() or (is_vtt and not block[0])
            )
            cue.lines.extend(_spoken(block[:-1] if is_named else block, is_vtt))
            yield cue
            cue, block = _Cue(_seconds(timing[1]), _seconds(timing[2]), []), []
        elif line.strip():
            block.append(line.strip())
        elif block or line == "\n":
            cue.lines.extend(_spoken(block, is_vtt))
            block = [""]
    cue.lines.extend(_spoken(block, is_vtt))
    yield cue


def _spoken(block: list[str], is_vtt: bool) -> list[str]:
    if is_vtt and _REMARK.match("\n".join(block).lstrip()):
        return []
    lines = (" ".join(unescape(_TAG.sub("", line)).split()) for line in block)
    return [line for line in lines if line]


def _seconds(time: str) -> float:
    parts = time.replace(",", ".").split(":")
    return float(sum(float(part) * 60**place for place, part in enumerate(reversed(parts))))


def _new_lines(cues: Iterator[_Cue]) -> Iterator[str]:
    last = _Cue(0, 0, [])
    for cue in cues:
        yield from cue.lines[_rolled(last, cue) :]
        last = cue


def _joined(lines: list[str]) -> Iterator[str]:
    """Where subtitles are punctuated, a sentence runs on from line to line and from cue to cue."""
    ends = [_SENTENCE_END.search(line[-5:]) is not None for line in lines]
    is_punctuated = 5 * sum(ends) > len(lines)
    for line, is_end, following in zip(lines, ends, [*lines[1:], "-"], strict=False):
        is_apart = line.endswith(("]", "♪")) or following.startswith(("-", "[", "♪"))
        yield line + (" " if is_punctuated and not is_end and not is_apart else "\n")


def _rolled(last: _Cue, cue: _Cue) -> int:
    """How many of a cue's first lines stayed on the screen from the last one."""
    is_said_again = cue.lines == last.lines and cue.end - cue.start > _MOMENT
    if cue.start > last.end + _MOMENT or is_said_again:
        return 0
    sizes = range(min(len(last.lines), len(cue.lines), 10), 0, -1)
    return next((size for size in sizes if last.lines[-size:] == cue.lines[:size]), 0)

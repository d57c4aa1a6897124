"""UTF-8 in; the same without Project Gutenberg's headers and licences out.

Only what lies around a clear marker is dropped, and only as far as it is recognisably boilerplate,
so other text in the same file survives. Line ends stay, so line numbers still point into the file.
"""

import re
from collections.abc import Callable, Iterable, Iterator

_REACH = 1 << 16  # no header or licence is longer
_NEAR = 4000  # no licence goes on for longer without naming the project
_AHEAD = _REACH + _NEAR  # characters after a marker's start that a cut can depend on
_HELD = 4 * (_REACH + _AHEAD)  # bytes, which hold that many characters

_MARKER = re.compile(
    r"""\*(?: \*\*\s{0,3} (?:(?P<start>START)|END) \s+OF\s+ (?:TH(?:E|IS)\s+)?
              (?:COPYRIGHTED\s+)? PROJECT\s+GUTENBERG
              (?: [^*\n]{0,200} (?:\n[^*\n]{0,200})? \*{3,} | [^\n]{0,200} )
            | (?P<small_print> END[* ]THE\ SMALL\ PRINT [^\n]{0,200} ) )""",
    re.IGNORECASE | re.VERBOSE,
)
_MAY_MARK = re.compile(rb"\*(?:\*\*\W{0,9}(?:START|END)|END)", re.IGNORECASE)
"""Bytes in which this finds nothing are not decoded."""
_TITLE = r"(?:the\s+|this\s+)?Project\s+Gutenberg(?:['’]s|\s+e-?(?:book|text))"
_HEADER = re.compile(rf"(?:^[*\s]{{0,9}}|\ufeff){_TITLE}", re.IGNORECASE | re.MULTILINE)
_SIGN_OFF = re.compile(
    rf"^[^\S\n]*End\s+of\s+{_TITLE}[^\n]*(?:\n[^\n]+){{0,2}}\s*\Z", re.IGNORECASE | re.MULTILINE
)
_LICENCE_END = re.compile(r"to\s+hear\s+about\s+new\s+eBooks\.")
_MENTION = re.compile(r"Gutenberg(?:[^\n]|\n(?=[^\S\n]*\S)){0,1000}", re.IGNORECASE)

_SMALL_PRINT = re.compile(r"\*+ ?START ?\*+ ?THE SMALL PRINT", re.IGNORECASE)
_ABOUT_ITSELF = re.compile(r"gutenberg|e-?text|e-?book|small print", re.IGNORECASE)


def strip_boilerplate(pieces: Iterable[bytes], dropped: Callable[[int], None]) -> Iterator[bytes]:
    """Pass text on, and tell `dropped` how many lines each cut held."""
    data = b""
    for piece in pieces:
        data += piece
        if len(data) > 2 * _HELD:
            data = _strip(data, _AHEAD, dropped)
            yield data[:-_HELD]
            data = data[-_HELD:]
    yield _strip(data, 0, dropped)


def _strip(data: bytes, spared: int, dropped: Callable[[int], None]) -> bytes:
    """Cut around each marker that starts before the last `spared` characters."""
    if not _MAY_MARK.search(data):
        return data
    text = data.decode(errors="surrogateescape")  # it may start and end inside a character
    kept, position, stop = [], 0, len(text) - spared
    while (marker := _next_marker(text, position, len(text))) and marker.start() < stop:
        floor = max(position, marker.start() - _REACH)
        if marker["start"]:
            start, end = _header_start(text, floor, marker.start()), marker.end()
        elif marker["small_print"]:
            start, end = _small_print_start(text, floor, marker), marker.end()
        else:
            sign_off = _SIGN_OFF.search(text, max(floor, marker.start() - 1000), marker.start())
            start, end = (sign_off or marker).start(), _licence_end(text, marker.end())
        lines = text.count("\n", start, end)
        dropped(lines + 1)
        kept += [text[position:start], "\n" * lines]
        position = end
    return "".join([*kept, text[position:]]).encode(errors="surrogateescape")


def _next_marker(text: str, start: int, stop: int) -> re.Match[str] | None:
    """The next one that begins a line, or follows a cut at `start`. Any other is being quoted."""
    for marker in _MARKER.finditer(text, start, stop):
        before = text[max(marker.start() - 80, start) : marker.start()].rpartition("\n")[2]
        if not before.strip("\ufeff*[ \t"):
            return marker
    return None


def _header_start(text: str, floor: int, marker: int) -> int:
    """A header names the project all the way down to its marker, as no work does."""
    reach = marker
    for mention in reversed(list(_ABOUT_ITSELF.finditer(text, floor, marker))):
        if reach - mention.end() > _NEAR:
            break
        reach = mention.start()
    if header := _HEADER.search(text, max(floor, reach - 30), marker):
        return header.start()
    return floor if _is_no_work(text[floor:marker]) else marker


def _small_print_start(text: str, floor: int, marker: re.Match[str]) -> int:
    """Old e-texts have their small print as the last part of the header, or after the work."""
    openings = [found.start() for found in _SMALL_PRINT.finditer(text, floor, marker.start())]
    own_start = openings[-1] if openings else marker.start()
    after = text[marker.end() : marker.end() + _NEAR].strip()
    if not after or re.fullmatch(r"(?i)\W*End of [^\n]*", after):
        return own_start
    return min(own_start, _header_start(text, floor, marker.start()))


def _licence_end(text: str, start: int) -> int:
    following = _next_marker(text, start, start + _REACH)
    ceiling = following.start() if following else min(len(text), start + _REACH)
    if last_words := _LICENCE_END.search(text, start, ceiling):
        return last_words.end()
    end = start
    while mention := _MENTION.search(text, end, min(ceiling, end + _NEAR)):
        end = mention.end()
    return ceiling if _is_no_work(text[end:ceiling]) else end


def _is_no_work(text: str) -> bool:
    """Whether what lies outside the markers is a few stray lines, or a short legal notice."""
    is_notice = re.search(r"(?i)gutenberg|licen[cs]e|copyright|e-?book|release date", text)
    return len(text.strip()) < (_NEAR if is_notice else 300)

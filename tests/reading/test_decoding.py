"""Bytes give the same text wherever their pieces are cut."""

import codecs
from itertools import pairwise

import pytest
from hypothesis import given, strategies as st

from ngramprob import InputError, Settings
from ngramprob.reading import limits
from ngramprob.reading.decoding import Decoder, as_written
from ngramprob.reading.text_lines import TextLines, with_their_ends

texts = st.text("aé“好🙂 \n\r", max_size=20)
cuts = st.lists(st.integers(3, 60), max_size=8)


def cut(data, places):
    return [data[start:stop] for start, stop in pairwise([0, *sorted(places), len(data)])]


@given(texts, cuts, st.sampled_from(["utf-8", "utf-8-sig", "utf-16"]), st.booleans())
def test_any_pieces_are_recoded_as_the_whole_is(text, places, encoding, keep_line_ends):
    pieces = cut(text.encode(encoding), places)
    recoded = list(Decoder("x", "utf-8").recode(pieces, keep_line_ends))
    plain = text.replace("\r\n", "\n").replace("\r", "\n")
    assert b"".join(recoded) == (text if keep_line_ends else plain).encode()
    assert not any(a[-1:] + b[:1] == b"\r\n" for a, b in pairwise(filter(None, recoded)))
    assert "".join(Decoder("x", "utf-8").decode(pieces)) == plain


@given(texts, st.sampled_from([b"\x80", b"\xc3", b"\xed\xa0\x80"]), cuts, st.booleans())
def test_a_fault_is_found_in_any_piece(before, fault, places, keep_line_ends):
    data = before.encode() + fault
    with pytest.raises(InputError, match=f"x, line {len(data.splitlines())}: this is not valid"):
        list(Decoder("x", "utf-8").recode(cut(data, places), keep_line_ends))


def test_bytes_that_are_skipped_do_not_join_into_a_character():
    decoder = Decoder("x", "ascii", "surrogateescape")
    assert "".join(decoder.decode([b"caf\xc3\xa9"])) == "caf\udcc3\udca9"
    recoded = b"".join(decoder.recode([b"caf\xc3\xa9"]))
    assert as_written(recoded, decoder.unmarked_encoding) == b"caf\xc3\xa9"


def test_only_a_leading_byte_order_mark_is_dropped():
    pieces = [codecs.BOM_UTF8 + b"a", codecs.BOM_UTF8]
    assert "".join(Decoder("x", "utf-8").decode(pieces)) == "a\ufeff"


@given(texts.filter(bool))
def test_lines_keep_their_ends(text):
    lines = text.encode().splitlines(keepends=True)
    assert with_their_ends(text.encode()).tolist() == [line.decode() for line in lines]
    assert list(TextLines(text.encode())) == [line.rstrip(b"\r\n").decode() for line in lines]


@given(st.text("aéé🙂 \xa0好\n", max_size=30), cuts)
def test_a_run_is_measured_in_characters(text, places):
    longest = max(map(len, text.replace("好", " ").split()), default=0)
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(limits, "LONGEST_RUN", 4)
        passed = limits.refusing_long_runs(cut(text.encode(), places), Settings(), "x")
        if longest > 4:
            with pytest.raises(InputError, match="without any whitespace"):
                list(passed)
        else:
            assert b"".join(passed) == text.encode()

"""The array idioms, on inputs large enough to take their batched routes."""

from itertools import product

import numpy as np
import pytest
from hypothesis import given, strategies as st

from ngramprob.core.arrays import (
    best_first,
    bounds_of,
    factorize,
    locate,
    owners_of,
    sort_with_origins,
)
from ngramprob.core.hash_index import HashIndex
from ngramprob.core.hashing import digests


@pytest.mark.parametrize("bits", [3, 20, 45, 62])
def test_sorting_is_stable_however_wide_the_keys(bits):
    random = np.random.default_rng(bits)
    keys = random.choice(random.integers(0, 1 << bits, 500), 5000) ^ random.integers(0, 4, 5000)
    ordered, order = sort_with_origins(keys)
    assert order.tolist() == sorted(range(len(keys)), key=keys.__getitem__)
    assert ordered.tolist() == sorted(keys.tolist())
    distinct, ranks = factorize(keys, 2)
    assert distinct.tolist() == sorted(set(keys.tolist())) and (distinct[ranks - 2] == keys).all()


@given(st.lists(st.integers(0, 3)))
def test_each_item_knows_its_group(sizes):
    expected = [group for group, size in enumerate(sizes) for _ in range(size)]
    assert owners_of(np.array(sizes, np.uint8)).tolist() == expected


@pytest.mark.parametrize("size", [0, 5, 1024, 3000, 300_000])
@pytest.mark.parametrize(("low", "high"), [(-1, 2.5), (0.4, 0.6), (1.9, 4), (3, 9), (-9, -1)])
def test_locate_agrees_with_a_dictionary(size, low, high):
    random = np.random.default_rng(size)
    table = np.flatnonzero(random.random(2 * size) < 0.5) if size < 3000 else np.arange(size) * 2
    keys = (random.uniform(low, high, 4000) * size).astype(np.int64)
    places = {key: place for place, key in enumerate(table.tolist())}
    assert locate(table, keys).tolist() == [places.get(key, -1) for key in keys.tolist()]


def hashes_of(words):
    sizes = np.array(list(map(len, words)))
    return digests(np.frombuffer(b"".join(words), np.uint8), bounds_of(sizes)[:-1], sizes)


def test_words_that_differ_in_two_bytes_or_in_order_or_length_are_told_apart():
    words = {b"a" + b"\0" * size for size in range(70)}
    words |= {b"".join(letter.encode() * 16 for letter in p) for p in product("abc", repeat=3)}
    words |= {b"a" * 16 + b"b" * 16, b"b" * 16 + b"a" * 16}
    for i, j in np.ndindex(36, 36):
        for a, b in np.ndindex(8, 8):
            word = bytearray(b"x" * 36)
            word[i], word[j] = a << 4, b
            words |= {bytes(word), bytes(word[:16])}
    words = sorted(words)
    assert len(set(hashes_of(words).tolist())) == len(words)
    known = words[::2]
    expected = [-1 if i % 2 else i // 2 for i in range(len(words))]
    assert HashIndex.of(hashes_of(known)).find(hashes_of(words)).tolist() == expected


@pytest.mark.parametrize("size", [0, 1, 2, 3, 255, 256, 100_000])
@pytest.mark.parametrize("shift", [0, 19, 40])
def test_a_hash_index_finds_its_keys_and_no_others(size, shift):
    keys = np.random.default_rng(size).permutation(np.arange(-size, size + 1)) << shift
    found = HashIndex.of(keys[:size]).find(keys)
    assert found.tolist() == [*range(size), *[-1] * (size + 1)]


@given(st.lists(st.floats(allow_nan=False) | st.sampled_from([0.0, -0.0, 1.0, 1 + 1e-15])))
def test_floats_are_ranked_with_ties_in_order(scores):
    expected = sorted(range(len(scores)), key=lambda index: -scores[index])
    assert best_first(np.array(scores, float), None).tolist() == expected


@pytest.mark.parametrize("kind", [float, np.uint8])
@pytest.mark.parametrize(("size", "limit"), [(50, 3), (500, 3), (500, 120), (500, 450), (500, 900)])
def test_the_best_few_are_the_head_of_the_ranking(kind, size, limit):
    scores = np.random.default_rng(size).integers(0, 20, size).astype(kind)
    expected = sorted(range(size), key=lambda index: -float(scores[index]))
    assert best_first(scores, limit).tolist() == expected[:limit]

from pathlib import Path

import pytest

import ngramprob
from tests.support import ALICE, EXAMPLES, PERSUASION, bytes_of


def test_merging_gives_the_bytes_of_a_joint_count():
    Path("r.csv").write_text("kind,text\nz,One two.\na,Three.\n")
    groups = [[PERSUASION], ["r.csv", EXAMPLES / "sam.txt"], [ALICE]]
    reading = ngramprob.Reading(label_field="kind")
    shards = [ngramprob.count(paths, reading=reading) for paths in groups]
    joint = ngramprob.count([path for paths in groups for path in paths], reading=reading)
    Path("r.csv").unlink()
    assert bytes_of(ngramprob.merge(shards)) == bytes_of(joint)
    assert bytes_of(ngramprob.merge(shards, memory="2M")) == bytes_of(joint)


def test_what_cannot_be_merged_is_named():
    alice = ngramprob.count(ALICE)
    alice.export("bare.ngp")
    Path("alice.txt").write_bytes(ALICE.read_bytes())
    for other, cause in [
        (ngramprob.count(texts="a", lower=True), r"--lower \(off against on\)"),
        (ngramprob.count(texts="a", order=2), "differ in order"),
        (alice, "both hold .*alice.txt"),
        (ngramprob.count("alice.txt"), "both hold alice.txt"),
        ("bare.ngp", "without its text"),
    ]:
        with pytest.raises(ngramprob.NgramprobError, match=cause):
            ngramprob.merge([alice, other])

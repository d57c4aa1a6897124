import pytest

from ngramprob.tokens import framing


@pytest.fixture(autouse=True, params=["block", "short"])
def both_ways(request, monkeypatch):
    """Each text goes the way of a long one, and that of a short one."""
    monkeypatch.setattr(framing, "SHORT", 0 if request.param == "block" else 20_000)

import numpy as np
from hypothesis import given, strategies as st

from ngramprob.store.offsets import Offsets, write_places


@given(st.lists(st.sampled_from([0, 0, 1, 7, 255, 256, 900]), min_size=1), st.integers(1, 5))
def test_offsets_are_those_that_were_written(steps, pieces):
    whole, places = np.cumsum(steps), []
    pages = write_places(np.array_split(whole, pieces), places.append)
    bytes_ = np.arange(whole[-1] + 600)
    for offsets in Offsets(np.concatenate(places), pages), Offsets(whole, np.zeros(1, np.uint8)):
        assert offsets.at(np.arange(len(whole))).tolist() == whole.tolist()
        assert offsets.first_from(bytes_).tolist() == whole.searchsorted(bytes_).tolist()

import queue

import pytest

from ngramprob.core.parallel import limited_to, map_as_they_come


@pytest.mark.parametrize("jobs", [1, 3])
def test_a_result_does_not_wait_for_the_next_task_and_an_error_comes_in_its_turn(jobs):
    waiting = queue.SimpleQueue()

    def tasks():
        while task := waiting.get(timeout=30):
            yield task
        raise KeyError

    with limited_to(jobs):
        results = map_as_they_come(str, tasks())
        for task in (1, 2, 3):
            waiting.put(task)
            assert next(results) == str(task)
        for task in (*range(4, 20), 0):
            waiting.put(task)
        assert [next(results) for _ in range(4, 20)] == list(map(str, range(4, 20)))
        with pytest.raises(KeyError):
            next(results)

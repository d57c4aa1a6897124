"""Running a stage's tasks on threads or on a cluster, in order and in bounded memory."""

from collections import deque
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager, nullcontext
from contextvars import ContextVar
from itertools import chain, islice
from typing import TYPE_CHECKING, NamedTuple

from ngramprob.core.machine import usable_cores

if TYPE_CHECKING:
    from concurrent.futures import Executor, Future


_jobs: ContextVar[int | None] = ContextVar("jobs", default=None)


class Workers(NamedTuple):
    executor: Executor | None
    """None runs each task in the caller's thread."""
    size: int

    def pairs[Task, Result](
        self, stage: Callable[[Task], Result], tasks: Iterable[Task]
    ) -> Iterator[tuple[Task, Result]]:
        """Each task with its result. A task is taken only when a worker is about to need it."""
        if self.executor is None:
            yield from ((task, stage(task)) for task in tasks)
            return
        running: deque[tuple[Task, Future[Result]]] = deque()
        for task in tasks:
            try:
                running.append((task, self.executor.submit(stage, task)))
            except RuntimeError as error:  # no room for a new thread's stack
                raise MemoryError from error
            if len(running) > self.size + 1:
                task, future = running.popleft()
                yield task, future.result()
        while running:
            task, future = running.popleft()
            yield task, future.result()

    def map[Task, Result](
        self, stage: Callable[[Task], Result], tasks: Iterable[Task]
    ) -> Iterator[Result]:
        return (result for _, result in self.pairs(stage, tasks))


@contextmanager
def limited_to(jobs: int) -> Iterator[None]:
    """Within the block, every pool of threads has this size."""
    token = _jobs.set(jobs)
    try:
        yield
    finally:
        _jobs.reset(token)


@contextmanager
def threads() -> Iterator[Workers]:
    if (size := _jobs.get() or usable_cores()) == 1:
        yield Workers(None, 1)
        return
    from concurrent.futures import ThreadPoolExecutor

    executor = ThreadPoolExecutor(size, initializer=_jobs.set, initargs=(1,))
    try:
        yield Workers(executor, size)
    finally:
        executor.shutdown(wait=False, cancel_futures=True)  # Ctrl-C does not wait for tasks


def map_as_they_come[Task, Result](
    stage: Callable[[Task], Result], tasks: Iterable[Task]
) -> Iterator[Result]:
    """`map_on_threads` for tasks that may be slow to come: no result waits for a later task."""
    import queue
    import threading

    with threads() as (executor, size):
        if executor is None:
            yield from map(stage, tasks)
            return
        running: queue.SimpleQueue[Callable[[], Result] | BaseException | None] = (
            queue.SimpleQueue()
        )
        room, is_over = threading.Semaphore(size), threading.Event()

        def feed() -> None:
            try:
                for task in tasks:
                    running.put(executor.submit(stage, task).result)
                    room.acquire()
                    if is_over.is_set():
                        return
                running.put(None)
            except BaseException as error:
                running.put(error)

        threading.Thread(target=feed, daemon=True).start()
        try:
            while result := running.get():
                if isinstance(result, BaseException):
                    raise result
                yield result()
                room.release()
        finally:
            is_over.set()
            room.release()


def map_on_threads[Task, Result](
    stage: Callable[[Task], Result], tasks: Iterable[Task], shared: Workers | None = None
) -> Iterator[Result]:
    """Stages of one pipeline share their threads, since each thread has a heap of its own."""
    tasks = iter(tasks)
    first = list(islice(tasks, 2))
    if len(first) < 2:  # one task gains nothing from a thread
        yield from map(stage, first)
        return
    with nullcontext(shared) if shared else threads() as workers:
        yield from workers.map(stage, chain(first, tasks))

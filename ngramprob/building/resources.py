"""How much memory and how many workers a count may use, and what that makes of each stage."""

import os
import re
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager
from typing import NamedTuple

from ngramprob.building.scratch import Scratch, scratch_in
from ngramprob.core.errors import InputError, require
from ngramprob.core.machine import usable_cores, usable_memory
from ngramprob.core.parallel import Workers, limited_to, threads
from ngramprob.core.settings import Limits, Progress
from ngramprob.tokens.blocks import BLOCK_SIZE

_PROGRAM = 150 << 20  # the interpreter and its libraries
_PER_BLOCK_BYTE = 30  # what tokenizing needs for each byte of its block


class Resources(NamedTuple):
    workers: Workers
    scratch: Scratch
    task_memory: int
    progress: Progress

    @property
    def block_size(self) -> int:
        return min(max(self.task_memory // _PER_BLOCK_BYTE, 1 << 16), BLOCK_SIZE)

    def block_size_for(self, size: int | None) -> int:
        """A text of a few blocks gets smaller ones, which keep all threads busy to the end.

        That saves a tenth of the time for 20 MB of prose, and a quarter of the memory. For 300M
        tokens they would cost a tenth.
        """
        is_small = size is not None and size < 16 * BLOCK_SIZE
        return min(self.block_size, BLOCK_SIZE // 2) if is_small else self.block_size

    def partition_bits(self, tokens: int, order: int) -> int:
        """Log2 of a partition's tokens: few enough to stay in cache, unless that makes too many."""
        fitting = self.task_memory // (12 * order + 90)
        return max(min(max(tokens // 512, 1 << 17), fitting), 1 << 14).bit_length() - 1


def parse_size(size: int | str) -> int:
    """Bytes, from a number of them or from text such as `2G` or `500 MB`."""
    match = re.fullmatch(r"(\d{1,18}(?:\.\d+)?) ?(?:([KMGT])I?)?B?", str(size).strip().upper())
    if not match or not float(match[1]):
        raise InputError(f"{size!r} is not a size. Write it like 500M or 2G.")
    return int(float(match[1]) * 1024 ** " KMGT".index(match[2] or " "))


@contextmanager
def allocate(limits: Limits, output: str | None) -> Iterator[Resources]:
    """The memory defaults to half of what is usable.

    A third is for running tasks, a third for arrays that wait between stages,
    and a third for the vocabulary, the documents and the allocator's slack.
    """
    memory, temp_dir, jobs, scheduler, progress = limits
    require(jobs is None or jobs > 0, "The number of jobs must be at least 1.")
    memory = usable_memory() // 2 if memory is None else parse_size(memory)
    share = max(memory - _PROGRAM, memory // 4) // 3
    jobs = min(jobs or usable_cores(), max(share >> 25, 1))
    beside_output = output and (os.path.dirname(output) or os.curdir)
    parent = temp_dir or os.environ.get("TMPDIR") or beside_output or tempfile.gettempdir()
    with scratch_in(os.fspath(parent), room=0 if scheduler else share) as scratch:
        if scheduler:
            from ngramprob.building.cluster import cluster

            pool = cluster(scheduler, scratch.folder)
        else:
            pool = threads()
        with limited_to(jobs), pool as workers:
            yield Resources(workers, scratch, share // jobs, progress or (lambda *_: None))

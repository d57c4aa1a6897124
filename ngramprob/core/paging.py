"""Giving memory back to the system between the stages of a long job."""

import mmap
import sys

from ngramprob.core.arrays import Array

_LARGE = 128 << 20  # bytes


def release(array: Array) -> None:
    """If a large array lies in a file mapped for reading, let go of the pages read so far.

    They stay in the system's cache, and come back when they are next read.
    """
    owner: object = array
    while hasattr(owner, "base"):
        owner = owner.base
    if isinstance(owner, memoryview):
        owner = owner.obj
    if sys.platform != "win32" and isinstance(owner, mmap.mmap) and array.nbytes >= _LARGE:
        owner.madvise(mmap.MADV_DONTNEED)


def trim_heaps() -> None:
    """Let go of freed memory, which the C library keeps, though no large array can use it."""
    import pyarrow as pa

    pa.system_memory_pool().release_unused()

"""The workers of a Dask cluster, in place of threads."""

import os
import platform
from collections.abc import Iterator
from concurrent.futures import CancelledError
from contextlib import contextmanager
from typing import Any

from ngramprob.core.errors import InputError, require
from ngramprob.core.parallel import Workers
from ngramprob.core.shell import how_to_install
from ngramprob.core.version import __version__

_CONNECT_SECONDS = 3
_WORKER_SECONDS = 10


@contextmanager
def cluster(address: str, scratch_folder: str) -> Iterator[Workers]:
    try:
        import distributed
    except ImportError:
        raise InputError(f"--scheduler needs Dask. {how_to_install('dask')}") from None
    try:
        client = distributed.Client(address, timeout=_CONNECT_SECONDS, set_as_default=False)
    except OSError, ValueError:
        raise InputError(
            f"No Dask scheduler answers at {address}. Check the address, as in tcp://host:8786, "
            "and that `dask scheduler` runs there."
        ) from None
    with client:
        _check_workers(client, address, scratch_folder)
        try:
            yield Workers(client.get_executor(pure=False), 2 * sum(client.nthreads().values()))
        except (
            distributed.KilledWorker,
            distributed.comm.CommClosedError,
            CancelledError,
        ) as error:
            raise InputError(
                f"The cluster at {address} gave up ({type(error).__name__}). See its logs; "
                "if workers ran out of memory, give a smaller --memory."
            ) from None


def _check_workers(client: Any, address: str, scratch_folder: str) -> None:
    try:
        client.wait_for_workers(1, timeout=_WORKER_SECONDS)
    except TimeoutError:
        raise InputError(f"The cluster has no workers. Run: dask worker {address}") from None

    # Asked first, since a function that is sent to another Python can crash it.
    ours, versions = platform.python_version(), client.get_versions()
    for machine, facts in {address: versions["scheduler"], **versions["workers"]}.items():
        theirs = ".".join(facts["host"]["python"].split(".")[:3])
        require(
            theirs.split(".")[:2] == ours.split(".")[:2],
            f"{machine} runs Python {theirs}, and this is Python {ours}. Run the same one on both.",
        )

    def survey() -> tuple[str, bool]:
        import ngramprob.core.version

        return ngramprob.core.version.__version__, os.access(scratch_folder, os.W_OK)

    for worker, answer in client.run(survey, on_error="return").items():
        if isinstance(answer, OSError):  # it has just died, which the cluster survives
            continue
        require(
            isinstance(answer, tuple | list) and answer[0] == __version__,
            f"The worker {worker} does not have ngramprob {__version__}. Install it there.",
        )
        require(
            answer[1],
            f"The worker {worker} cannot write in {os.path.dirname(scratch_folder)}. "
            "Give a --temp-dir on a file system that all workers share.",
        )

"""The settings of a process that is ours alone: signals, streams and memory."""

import gc
import io
import os
import signal
import sys

from ngramprob.cli.nltk_import import shorten_nltk_import

was_interrupted = False


def prepare() -> None:
    _handle_signals()
    # No matrices are multiplied here. BLAS's threads and Arrow's own allocator would only take
    # address space that `ulimit -d` counts.
    os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")
    os.environ.setdefault("ARROW_DEFAULT_MEMORY_POOL", "system")
    gc.set_threshold(500_000)  # saves 39% of 100,000 queries through `cond -`
    _reuse_memory()
    shorten_nltk_import()
    for name, mode in (("stdin", "r"), ("stdout", "w"), ("stderr", "w")):
        if getattr(sys, name) is None:  # the shell closed it
            setattr(sys, name, open(os.devnull, mode))  # noqa: SIM115
    for stream in (sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):
            stream.reconfigure(encoding="utf-8", errors="backslashreplace", newline="\n")


def _handle_signals() -> None:
    """Each becomes an exception, so that half-written files are removed."""
    if signal.getsignal(signal.SIGINT) != signal.SIG_IGN:
        signal.signal(signal.SIGINT, _interrupt)
    sys.unraisablehook = _interrupt_again
    signal.signal(signal.SIGTERM, lambda number, _: sys.exit(128 + number))
    if sys.platform != "win32":
        signal.signal(signal.SIGPIPE, signal.SIG_DFL)
        if signal.getsignal(signal.SIGHUP) != signal.SIG_IGN:
            signal.signal(signal.SIGHUP, lambda number, _: sys.exit(128 + number))


def _interrupt(*_: object) -> None:
    global was_interrupted
    was_interrupted = True
    raise KeyboardInterrupt


def _interrupt_again(lost: sys.UnraisableHookArgs) -> None:
    """Python prints and drops an exception that falls into a finalizer, as imports have."""
    if lost.exc_type is KeyboardInterrupt:
        import threading

        threading.Timer(0.005, signal.raise_signal, [signal.SIGINT]).start()
    else:
        sys.__unraisablehook__(lost)


def _reuse_memory() -> None:
    """Once glibc has freed a block of some size, it keeps smaller ones for reuse.

    Until then each array is fresh memory from the kernel, which costs more than arithmetic on it.
    This saves 13% of a long concordance.
    """
    bytes(30 << 20)

"""A report for each thread, so that threads can share what makes reports."""

import threading
from typing import Any

from ngramprob.reading.report import Report


class Notes(threading.local):
    """A thread sees the first report until it has made one of its own."""

    def __init__(self, first: Report | None = None) -> None:
        self.report = first or Report()

    def __reduce__(self) -> tuple[Any, ...]:
        return Notes, (self.report,)

"""Notes and errors, for standard error."""

import sys

from ngramprob.core.escaping import visible


def tell(message: str) -> None:
    """A terminal gets it wrapped at words. A command to copy starts a line, and stays on it."""
    text = visible(message)
    if sys.stderr.isatty():
        import shutil
        import textwrap

        width = shutil.get_terminal_size().columns
        prose, colon, command = text.partition(": ngramprob ")
        if len(text) > width:
            lines = [
                textwrap.fill(line, width, break_long_words=False, break_on_hyphens=False)
                for line in (prose + colon[:1]).split("\n")
            ]
            text = "\n".join(lines) + (f"\n  ngramprob {command}" if command else "")
    print(text, file=sys.stderr, flush=True)

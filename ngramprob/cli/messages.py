"""Notes and errors, for standard error."""

import re
import sys

from ngramprob.core.escaping import visible

_BEFORE_COMMAND = r"(?<=:) (?=(?:ngramprob|pip install|pipx install|uv tool|tr) )"


def tell(message: str) -> None:
    """A terminal gets it wrapped at words. A command to copy starts a line, and stays on it."""
    text = visible(message)
    if sys.stderr.isatty():
        import shutil
        import textwrap

        width = shutil.get_terminal_size().columns
        prose, *command = re.split(_BEFORE_COMMAND, text, maxsplit=1)
        if len(text) > width:
            lines = [
                textwrap.fill(line, width, break_long_words=False, break_on_hyphens=False)
                for line in prose.split("\n")
            ]
            text = "\n  ".join(["\n".join(lines), *command])
    print(text, file=sys.stderr, flush=True)

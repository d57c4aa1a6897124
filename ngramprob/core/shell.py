"""Commands for the user to copy, written for their shell and their way of installing."""

import os
import re
import shlex
import sys
from collections.abc import Iterable

# The file that each leaves in the environments it makes, where pip would install somewhere else.
_TOOL_INSTALLERS = {"pipx_metadata.json": "pipx install", "uv-receipt.toml": "uv tool install"}


def quoted(argument: str) -> str:
    """Windows's cmd takes a single quote for a letter, so there they are double."""
    if sys.platform != "win32":
        return shlex.quote(argument)
    if re.fullmatch(r"[\w+=:./\\-]+", argument):
        return argument
    # Before a quote, the closing one too, backslashes are doubled.
    escaped = re.sub(r'(\\+)(?="|\Z)', r"\1\1", argument).replace('"', '""')
    return f'"{escaped}"'


def command_line(arguments: Iterable[str]) -> str:
    return " ".join(["ngramprob", *map(quoted, arguments)])


def how_to_install(extra: str) -> str:
    """A tool's environment is made anew each time, so it is given both common extras."""
    command = f'pip install ".[{extra}]"'
    for marker, installer in _TOOL_INSTALLERS.items():
        if os.path.exists(os.path.join(sys.prefix, marker)):
            extras = ",".join(dict.fromkeys(["plot", "documents", extra]))
            command = f'{installer} --force ".[{extras}]"'
    return f"In a clone of ngramprob, run: {command}"

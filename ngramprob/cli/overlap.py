"""The `overlap` command."""

from ngramprob.cli.command import command


@command()
def overlap() -> None:
    """Find shared passages."""

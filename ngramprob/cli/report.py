"""The `report` command."""

from ngramprob.cli.command import command


@command()
def report() -> None:
    """Write one page about the corpus."""

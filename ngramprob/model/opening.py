"""A path in; the model that is there out, or what to do instead."""

import os
from dataclasses import replace

from ngramprob.core.errors import ModelError, require
from ngramprob.core.files import Path, permissions_for
from ngramprob.core.shell import quoted
from ngramprob.lm.arpa.signature import beginning, is_arpa
from ngramprob.store.container import SIGNATURE, begins_a_model
from ngramprob.store.mapped import open_file
from ngramprob.store.schema import Contents


def open_contents(path: Path, encoding: str = "utf-8") -> Contents:
    name = os.fspath(path)
    require(name != "-", "A model is read from a file. For ARPA from a pipe, give -m /dev/stdin.")
    try:
        return _contents(name, encoding)
    except FileNotFoundError:
        from ngramprob.reading.sources import suffix_of

        if suffix_of(name) == ".arpa":
            raise ModelError(f"There is no ARPA file at {name}.") from None
        output = "" if name == "model.ngp" else f" -o {quoted(name)}"
        raise ModelError(
            f"There is no model at {name}. Build one with: ngramprob count TEXT{output}"
        ) from None
    except OSError as error:
        raise ModelError(f"Cannot read the model {name}: {error.strerror}.") from None


def with_settings(
    contents: Contents, tokenizer: str | None, sentences: str | None, lower: bool | None
) -> Contents:
    """An ARPA model can be told how to read text. A counted one must agree already."""
    own = contents.manifest.settings
    wanted = replace(
        own,
        tokenizer=tokenizer or own.tokenizer,
        # Another tokenizer brings its own default for sentences.
        sentences=sentences or (own.sentences if tokenizer in (None, own.tokenizer) else "auto"),
        lower=own.lower if lower is None else lower,
    )
    if wanted == own:
        return contents
    require(
        contents.counts is None,
        f"{contents.name} carries its own text settings; "
        "others can be given only to an ARPA model.",
    )
    manifest = replace(contents.manifest, settings=wanted, modes=[wanted.sentences])
    return replace(contents, manifest=manifest)


def _contents(name: str, encoding: str) -> Contents:
    if os.path.isdir(name):
        raise ModelError(
            f"{name} is a folder. Name a model, or count it: ngramprob count {quoted(name)}"
        )
    is_pipe = os.path.exists(name) and not os.path.isfile(name)
    if not is_pipe:
        with open(name, "rb") as file:
            start = file.read(len(SIGNATURE))
        if begins_a_model(start):
            return Contents.of(open_file(name), permissions_for([name]))
        # One wrong byte in the signature, or a file that ends inside it, is still ours.
        if sum(a != b for a, b in zip(start, SIGNATURE, strict=False)) <= len(start) // 32:
            raise ModelError(f"{name} is empty, damaged or truncated. Count the text again.")
    if is_pipe or is_arpa(name):
        from ngramprob.lm.arpa.reader import read_arpa

        return read_arpa(name, encoding)
    start = beginning(name)
    if start.startswith(b"mmap lm "):
        raise ModelError(
            f"{name} is in KenLM's binary format. Give the ARPA file that it was made from."
        )
    if begins_a_model(start):
        raise ModelError(f"{name} is a compressed model. Decompress it first.")
    raise ModelError(
        f"{name} is neither an ngramprob model nor an ARPA file. "
        f"If it is a text, count it first: ngramprob count {quoted(name)}"
    )

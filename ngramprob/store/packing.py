"""What another process needs to have a model: a saved one's path, or else its bytes."""

import io
from dataclasses import replace
from typing import NamedTuple

from ngramprob.core.errors import ModelError
from ngramprob.store.container import Container
from ngramprob.store.mapped import MappedFile, open_file
from ngramprob.store.schema import Contents, Manifest


class Package(NamedTuple):
    source: str | bytes
    checksum: str | None
    """Of the file, if `source` is a path."""
    name: str
    manifest: Manifest
    """It may have other settings than the file's."""
    permissions: int


def packed(contents: Contents) -> Package:
    file, rest = contents.container, (contents.name, contents.manifest, contents.permissions)
    if isinstance(file, MappedFile) and file.is_in_place():
        return Package(file.path, file.checksum, *rest)
    if file:
        return Package(file.data.tobytes(), None, *rest)
    buffer = io.BytesIO()
    contents.write(buffer)
    return Package(buffer.getvalue(), None, *rest)


def unpacked(package: Package) -> Contents:
    source, checksum, name, manifest, permissions = package
    if isinstance(source, bytes):
        container = Container(memoryview(source), name)
    else:
        try:
            container = open_file(source)
        except OSError as error:
            raise ModelError(f"Cannot open the pickled model {source}: {error.strerror}.") from None
        if container.checksum != checksum:
            raise ModelError(f"{source} is no longer the model that was pickled.")
    return replace(Contents.of(container, permissions), name=name, manifest=manifest)

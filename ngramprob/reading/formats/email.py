"""E-mail: the subject and the body of one message, without other headers or attachments."""

from collections.abc import Iterator

from ngramprob.core.errors import InputError
from ngramprob.reading.contents import Document
from ngramprob.reading.decoding import Decoder
from ngramprob.reading.file import File
from ngramprob.reading.formats.html import html_text


def fits(file: File) -> bool:
    """Only the name tells, since a text may begin with headers too."""
    return file.suffix == ".eml"


def read(file: File) -> Iterator[Document]:
    yield Document.of(_text(file))


def _text(file: File) -> Iterator[str]:
    from email import message_from_bytes, policy

    message = message_from_bytes(b"".join(file.pieces()), policy=policy.default)
    yield f"{message.get('Subject', '')}\n\n"
    body = message.get_body(("plain", "html"))
    data = body.get_payload(decode=True) if body is not None else None
    if body is None or not isinstance(data, bytes):
        return
    charset = body.get_content_charset("us-ascii")
    try:
        "".encode(charset)
    except LookupError, ValueError:
        raise InputError(f"{file.shown} declares the unknown encoding {charset!r}.") from None
    pieces = Decoder(file.shown, file.encoding if charset == "us-ascii" else charset).decode([data])
    yield from html_text(pieces) if body.get_content_subtype() == "html" else pieces

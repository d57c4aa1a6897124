"""Plain text: the file is one document."""

from collections.abc import Iterator

from ngramprob.reading.contents import Document
from ngramprob.reading.file import File


def read(file: File) -> Iterator[Document]:
    is_in_doubt = file.reading.input_format == "auto" and not file.job.settings.pretokenized
    if (
        is_in_doubt
        and b"\t" in file.start
        and all("\t" in line.strip() for line in file.head_lines)
    ):
        file.details = "a tab in each line: to count one column, give its number as --text-field"
    yield Document(file.utf8())

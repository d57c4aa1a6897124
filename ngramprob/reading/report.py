"""What a reading of files has to tell the user besides the text."""

from collections import Counter
from dataclasses import dataclass, field

from ngramprob.core.wording import counted, some_of

PLAIN_TEXT = "plain text"


@dataclass
class Report:
    formats: Counter[str] = field(default_factory=Counter)
    """How many files were read in each way."""
    skipped_files: list[str] = field(default_factory=list)
    reasons: dict[str, str] = field(default_factory=dict)
    """Why a file was skipped, unless it is merely hidden or holds no text."""
    fields: dict[str, None] = field(default_factory=dict)
    """The fields that records had besides their text and label, in order."""
    bad_records: int = 0
    unlabelled_records: int = 0
    boilerplate_lines: int = 0
    bytes_read: int = 0
    doubtful_encodings: list[str] = field(default_factory=list)
    remarks: list[str] = field(default_factory=list)

    def skip(self, name: str, reason: str = "") -> None:
        """Note that a file was passed over."""
        self.skipped_files.append(name)
        if reason:
            self.reasons[name] = reason

    def read_as(self) -> str:
        """How many files were read in each way; nothing if all were plain text."""
        if set(self.formats) <= {PLAIN_TEXT}:
            return ""
        ways = self.formats.most_common()
        return ", ".join(f"{counted(count, 'file')} as {way}" for way, count in ways)

    def notes(self) -> list[str]:
        """All that was not read as plain text, was left out or may be misread, a sentence each."""
        notes = [f"Read {self.read_as()}."] if self.read_as() else []
        notes += self._skipped()
        if self.bad_records:
            notes.append(f"Skipped {counted(self.bad_records, 'bad record')}.")
        if self.unlabelled_records:
            notes.append(
                f"Found {counted(self.unlabelled_records, 'record')} with no label. "
                "`classify` leaves such records out."
            )
        if self.boilerplate_lines:
            lines = counted(self.boilerplate_lines, "line")
            notes.append(f"Dropped {lines} of Project Gutenberg boilerplate.")
        if self.doubtful_encodings:
            notes.append(
                f"The encoding has probably garbled {some_of(self.doubtful_encodings)}, which "
                "seems to be UTF-8. Count such files apart, and join the models with `merge`."
            )
        return notes + self.remarks

    def _skipped(self) -> list[str]:
        by_reason: dict[str, list[str]] = {}
        for name in sorted(self.skipped_files, key=lambda name: "/." in f"/{name}"):
            by_reason.setdefault(self.reasons.get(name, ""), []).append(name)
        return [
            f"Skipped {some_of(names)}: {reason}."
            if reason
            else f"Skipped {counted(len(names), 'hidden or non-text file')}: {some_of(names)}."
            for reason, names in by_reason.items()
        ]

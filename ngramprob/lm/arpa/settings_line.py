"""The comment before `\\data\\` in which an ARPA file says how its text was made into tokens."""

import json
import re
from dataclasses import asdict, replace

from ngramprob.core.errors import InputError, ModelError
from ngramprob.core.settings import WORD, Settings
from ngramprob.store.schema import Manifest

_DEFAULTS = Settings(tokenizer="whitespace", keep_boilerplate=True)
_START = b"# ngramprob "
_BESIDES_SETTINGS = ("modes", "text_rules", "nltk", "unit")


def settings_line(manifest: Manifest) -> bytes:
    """Nothing for tokens between spaces and a sentence a line, which every ARPA tool assumes."""
    if replace(manifest.settings, keep_boilerplate=True) == _DEFAULTS and manifest.unit == WORD:
        return b""
    values = asdict(manifest.settings)
    values |= {name: getattr(manifest, name) for name in _BESIDES_SETTINGS}
    return _START + json.dumps(values, ensure_ascii=False, separators=(",", ":")).encode() + b"\n"


def read_manifest(preamble: bytes, order: int, path: str) -> Manifest:
    """The manifest of the file at `path`, from what stands before its `\\data\\`."""
    line = re.search(b"^" + _START + rb"(\{.*)", preamble, re.MULTILINE)
    if line is None:
        return Manifest(_DEFAULTS, order, [_DEFAULTS.sentences])
    try:
        values = json.loads(line[1])
        others = {name: values.pop(name) for name in _BESIDES_SETTINGS}
        return Manifest(Settings(**values), order, **others)
    except ValueError, KeyError, TypeError, AttributeError, InputError:
        raise ModelError(
            f"The `# ngramprob` line of {path} is damaged, or from a later version. "
            "Remove it, and give the text settings as options."
        ) from None

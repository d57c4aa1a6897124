"""Keeping a user's text from steering a terminal or breaking a picture."""

import re

_CONTROLS = "[\x00-\x08\x0b-\x1f\x7f-\x9f\u061c\u200e\u200f\u2028-\u202e\u2066-\u2069\ufffe\uffff]"


def visible(text: str) -> str:
    """Show control and bidirectional characters as the escapes that JSON would read."""
    return re.sub(_CONTROLS, lambda control: f"\\u{ord(control[0]):04x}", text)


def shortened(text: str, most: int) -> str:
    return text if len(text) <= most else text[: most - 1] + "…"

"""The arrays and manifest of format 1 in; those of format 2 out."""

from typing import Any

import numpy as np

from ngramprob.core.arrays import Array, narrowest


def upgraded(
    arrays: dict[str, Array], manifest: dict[str, Any]
) -> tuple[dict[str, Array], dict[str, Any]]:
    """Format 1 knew one version of the text rules, and no format that gives its own tokens.

    It stored offsets whole, which is to have the text on one page.
    """
    added = {"text_rules": 1, "modes": [manifest["settings"]["sentences"]]}
    if "stream" in arrays:
        arrays = arrays | {
            "documents.has_tokens": np.zeros(manifest["documents"], np.uint8),
            "offsets.pages": np.zeros(1, narrowest(len(arrays["stream"]))),
        }
    return arrays, added | manifest

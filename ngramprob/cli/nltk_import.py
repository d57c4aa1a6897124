"""Importing NLTK's tokenizer without the rest of NLTK. For the command's own process only.

`import nltk` imports nearly all of NLTK, and SciPy and scikit-learn too where they are installed.
Even without those, counting a novel would take 0.28 s of CPU time instead of 0.22 s.

Two helpers of the tokenizer, which tokenizing never calls, import `urllib`, `ssl` and `xml`. Doing
without those two saves a fifth of `score --text`.
"""

import sys
from importlib import import_module
from importlib.util import find_spec, module_from_spec
from types import ModuleType

from ngramprob.tokens import treebank

_UNUSED = {"nltk.tokenize.api": "TokenizerI", "nltk.tokenize.util": "align_tokens"}


def shorten_nltk_import() -> None:
    """Have the tokenizer imported in the short way, if it is ever needed."""
    treebank.importer = _import_alone


def _import_alone(name: str) -> ModuleType:
    """Import a module of `nltk.tokenize` without running the code of those two packages.

    No half-made package stays behind, and an NLTK that needs that code is imported as usual.
    """
    if "nltk" in sys.modules:
        return import_module(name)
    try:
        for package in ("nltk", "nltk.tokenize"):
            if spec := find_spec(package):
                sys.modules[package] = module_from_spec(spec)
        for helper, unused in _UNUSED.items():
            sys.modules[helper] = ModuleType(helper)
            setattr(sys.modules[helper], unused, object)
        return import_module(name)
    except ImportError, AttributeError:
        pass
    finally:
        for loaded in [key for key in list(sys.modules) if key.partition(".")[0] == "nltk"]:
            del sys.modules[loaded]
    return import_module(name)

"""Count the n-grams of a corpus, ask for probabilities, sample sentences.

>>> import ngramprob
>>> ngramprob.count(texts=["I am Sam", "Sam I am", "I do not"]).cond("I am").count
2
"""

from importlib import import_module

TYPE_CHECKING = False
if TYPE_CHECKING:
    from ngramprob.analysis.bayes import Bayes as Bayes
    from ngramprob.analysis.classify import (
        Classifier as Classifier,
        Evaluation as Evaluation,
        Verdict as Verdict,
    )
    from ngramprob.analysis.collocations import Collocation as Collocation
    from ngramprob.analysis.concordance import Concordance as Concordance
    from ngramprob.analysis.dispersion import Dispersion as Dispersion
    from ngramprob.analysis.intervals import Interval as Interval
    from ngramprob.analysis.keyness import Keyword as Keyword
    from ngramprob.analysis.overlap.rows import (
        Overlap as Overlap,
        SharedPassage as SharedPassage,
        SharingPair as SharingPair,
    )
    from ngramprob.analysis.results import (
        Conditional as Conditional,
        Neighbour as Neighbour,
        Ngram as Ngram,
        Probability as Probability,
        Step as Step,
    )
    from ngramprob.analysis.summary import (
        Document as Document,
        FieldSummary as FieldSummary,
        Info as Info,
        Statistics as Statistics,
    )
    from ngramprob.core.errors import (
        InputError as InputError,
        ModelError as ModelError,
        NgramprobError as NgramprobError,
        NoAnswerError as NoAnswerError,
    )
    from ngramprob.core.rows import Rows as Rows
    from ngramprob.core.settings import Settings as Settings
    from ngramprob.core.version import __version__ as __version__
    from ngramprob.lm.results import Factor as Factor, Perplexity as Perplexity, Score as Score
    from ngramprob.lm.sampling import Sample as Sample
    from ngramprob.lm.smoothing import Description as Description, Tuned as Tuned
    from ngramprob.model import Model as Model
    from ngramprob.model.api import (
        count as count,
        load as load,
        merge as merge,
        read_lines as read_lines,
        read_words as read_words,
        tokenize as tokenize,
    )
    from ngramprob.model.mixing import (
        Mixture as Mixture,
        Tuning as Tuning,
        Weight as Weight,
        mix as mix,
    )
    from ngramprob.model.scorer import Scorer as Scorer
    from ngramprob.reading.options import Reading as Reading
    from ngramprob.reading.report import Report as Report

_EXPORTS = {
    "analysis.bayes": "Bayes",
    "analysis.classify": "Classifier Evaluation Verdict",
    "analysis.collocations": "Collocation",
    "analysis.concordance": "Concordance",
    "analysis.dispersion": "Dispersion",
    "analysis.intervals": "Interval",
    "analysis.keyness": "Keyword",
    "analysis.overlap.rows": "Overlap SharedPassage SharingPair",
    "analysis.results": "Conditional Neighbour Ngram Probability Step",
    "analysis.summary": "Document FieldSummary Info Statistics",
    "core.errors": "InputError ModelError NgramprobError NoAnswerError",
    "core.rows": "Rows",
    "core.settings": "Settings",
    "core.version": "__version__",
    "lm.sampling": "Sample",
    "lm.results": "Factor Perplexity Score",
    "lm.smoothing": "Description Tuned",
    "model": "Model",
    "model.api": "count load merge read_lines read_words tokenize",
    "model.mixing": "Mixture Tuning Weight mix",
    "model.scorer": "Scorer",
    "reading.options": "Reading",
    "reading.report": "Report",
}
_HOMES = {name: module for module, names in _EXPORTS.items() for name in names.split()}
__all__ = sorted(_HOMES)

if not TYPE_CHECKING:

    def __getattr__(name: str) -> object:
        """Import on first use, so that `ngramprob --help` does not wait for NumPy."""
        if name not in _HOMES:
            raise AttributeError(f"module 'ngramprob' has no attribute {name!r}")
        globals()[name] = getattr(import_module(f"ngramprob.{_HOMES[name]}"), name)
        return globals()[name]


def __dir__() -> list[str]:
    return __all__

"""One short text in; the row that `scoring` would give it out, by way of `stepping`."""

import math

from ngramprob.core.rows import Column, Rows
from ngramprob.core.settings import Settings
from ngramprob.corpus.vocabulary import MISSING
from ngramprob.lm.results import Score
from ngramprob.lm.stepping import Stepper, log10_of
from ngramprob.tokens.blocks import SHORT
from ngramprob.tokens.short import short_texts


def score_one(
    stepper: Stepper, settings: Settings, text: str, bos: bool, eos: bool
) -> Rows[Score] | None:
    """None if the text is not one for `tokens.short`."""
    is_short = type(text) is str and len(text) <= SHORT and text.isprintable()
    if not (is_short and (sentences := short_texts(settings).sentences(text)) and sentences.tokens):
        return None
    vocabulary = stepper.model.vocabulary
    log10, tokens, oov = 0.0, 0, 0
    for index, sentence in enumerate(sentences.tokens):
        ids = [vocabulary.unk if id_ == MISSING else id_ for id_ in map(vocabulary.id_of, sentence)]
        if eos or sentence is not sentences.tokens[-1]:
            ids.append(vocabulary.eos)
        probabilities, _ = stepper.along(stepper.start if bos or index else (), ids)
        log10 += sum(map(log10_of, probabilities))
        tokens += len(ids)
        oov += ids.count(vocabulary.unk)
    columns: dict[str, Column] = {
        "log10_probability": [log10],
        "perplexity": [_perplexity(log10, tokens) if stepper.model.is_proper else None],
        "tokens": [tokens],
        "oov": [oov],
        "text": [text],
    }
    return Rows(Score, 1, columns)


def _perplexity(log10: float, tokens: int) -> float:
    try:
        return math.pow(10, -log10 / tokens)
    except OverflowError:
        return math.inf

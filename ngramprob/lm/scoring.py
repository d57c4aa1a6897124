"""Text in; its probability under a language model, by the chain rule, out."""

import math
from collections.abc import Iterable, Iterator, Sequence
from typing import NamedTuple

import numpy as np

from ngramprob.core.arrays import Array, bounds_of, ratio
from ngramprob.core.parallel import map_on_threads, threads
from ngramprob.core.rows import Column, Rows
from ngramprob.core.settings import Settings
from ngramprob.lm.backoff import LOG10_OF_ZERO
from ngramprob.lm.language_model import LanguageModel
from ngramprob.lm.results import Factor, Perplexity, Score
from ngramprob.reading.passages import Passage
from ngramprob.reading.reader import Reader, line_passages
from ngramprob.reading.text_lines import TextLines
from ngramprob.store.schema import Contents
from ngramprob.tokens.framing import Tokens, token_stream

_UNKNOWN_ODDS = 10


class _Scored(NamedTuple):
    ids: Array
    """The block's ids, after `lead` ids of history from earlier blocks."""
    lead: int
    documents: Array
    """Where each document that starts in the block does so, among its own ids."""
    openings: Array
    """The same among all the `ids`, with the documents that start in the history."""
    modes: frozenset[str]
    log10: list[Array]
    """For each model, the log probability of each of the block's own ids; 0 at <s>."""

    @property
    def own_ids(self) -> Array:
        return self.ids[self.lead :]


def _scored_blocks(
    models: Sequence[LanguageModel],
    passages: Iterable[Passage],
    settings: Settings,
    bos: bool = True,
) -> Iterator[_Scored]:
    """The models have one vocabulary. Without `bos`, a document's first <s> is no history."""
    vocabulary, reach = models[0].vocabulary, max(model.order for model in models)

    def with_history(blocks: Iterable[Tokens]) -> Iterator[_Scored]:
        history, openings = np.empty((2, 0), np.int32)
        for block in blocks:
            ids, documents = np.append(history, block.ids), block.documents.clip(max=len(block.ids))
            openings = np.append(openings, documents + len(history))
            yield _Scored(ids, len(history), documents, openings, block.modes, [])
            history = ids[-reach:]
            dropped = len(ids) - len(history)
            openings = openings[openings >= dropped] - dropped

    def score(block: _Scored) -> _Scored:
        ids = models[0].known(block.ids)
        fresh = None if bos else _first_words(block.openings, ids)
        log10 = [model.log10_along(ids, fresh)[block.lead :] for model in models]
        return block._replace(ids=ids, log10=log10)

    with threads() as workers:
        blocks = token_stream(passages, settings, vocabulary, workers)
        yield from map_on_threads(score, with_history(blocks), workers)


def _first_words(openings: Array, ids: Array) -> Array:
    """The place after each document's first <s>."""
    return np.asarray(openings[openings + 1 < len(ids)] + 1)


class _Runs(NamedTuple):
    """A block's own ids, cut into the runs that belong to one line."""

    lines: Array
    starts: Array
    stops: Array

    def tally(self, is_counted: Array) -> Array:
        return np.add.reduceat(is_counted.astype(np.int64), self.starts)

    def add_to(self, totals: Array, values: Array) -> None:
        """One by one, so that equal lines tie exactly wherever the edges of blocks fall."""
        np.add.at(totals, np.repeat(self.lines, self.stops - self.starts), values)


def _scored_lines(
    model: LanguageModel, settings: Settings, lines: Sequence[str], bos: bool = True
) -> Iterator[tuple[_Scored, _Runs]]:
    line = -1  # a block's first ids may belong to the last line that began before it
    for block in _scored_blocks([model], line_passages(lines, settings), settings, bos):
        starts = np.append(0, block.documents)
        stops = np.append(block.documents, len(block.own_ids))
        filled = np.flatnonzero(starts < stops)
        yield block, _Runs(line + filled, starts[filled], stops[filled])
        line += len(block.documents)


def score_lines(
    model: LanguageModel,
    settings: Settings,
    lines: Sequence[str],
    bos: bool = True,
    eos: bool = True,
) -> Rows[Score]:
    """Without `bos` a line lacks its first <s>, and without `eos` its last </s>."""
    vocabulary = model.vocabulary
    log10, tokens, oov, held_back = np.zeros((4, len(lines)))
    for block, runs in _scored_lines(model, settings, lines, bos):
        (factors,) = block.log10
        if not eos:  # a run's last factor counts only once its line is seen to go on
            log10[runs.lines] += held_back[runs.lines]
            held_back[runs.lines] = factors[runs.stops - 1]
            factors[runs.stops - 1] = 0
        runs.add_to(log10, factors)
        tokens[runs.lines] += runs.tally(block.own_ids != vocabulary.bos)
        oov[runs.lines] += runs.tally(block.own_ids == vocabulary.unk)
    if not eos:
        tokens[tokens > 0] -= 1
    log10[tokens == 0] = np.nan
    with np.errstate(over="ignore"):
        perplexity = 10 ** ratio(-log10, tokens) if model.is_proper else np.full(len(lines), np.nan)
    columns = {"log10_probability": log10, "perplexity": perplexity}
    columns |= {"tokens": tokens.astype(int), "oov": oov.astype(int)}
    texts = lines.cells if isinstance(lines, TextLines) else list(lines)
    return Rows(Score, len(lines), {**columns, "text": texts})


def cross_entropy_differences(
    model: LanguageModel, reference: LanguageModel, settings: Settings, lines: Sequence[str]
) -> Array:
    """Moore and Lewis's (2010) H_model − H_reference of each line, in bits a token; NaN if blank.

    What a model gives <unk> depends on its size, and a small one would win every foreign line by
    it. So a word that a model lacks counts against it by a fixed odds; if both do, against `model`.
    """
    sums, tokens = np.zeros((2, len(lines)))
    scored = (_scored_lines(each, settings, lines) for each in (model, reference))
    for (ours, runs), (theirs, _) in zip(*scored, strict=True):
        ratios = theirs.log10[0].clip(min=LOG10_OF_ZERO) - ours.log10[0].clip(min=LOG10_OF_ZERO)
        ratios[theirs.own_ids == reference.vocabulary.unk] = -math.log10(_UNKNOWN_ODDS)
        ratios[ours.own_ids == model.vocabulary.unk] = math.log10(_UNKNOWN_ODDS)
        runs.add_to(sums, ratios)
        tokens[runs.lines] += runs.tally(ours.own_ids != model.vocabulary.bos)
    return ratio(sums / math.log10(2), tokens)


def explain_lines(
    model: LanguageModel,
    settings: Settings,
    lines: Sequence[str],
    first_line: int = 1,
    bos: bool = True,
    eos: bool = True,
) -> Rows[Factor]:
    """A row for each factor of the chain rule.

    These are sorted places in the stream of all lines: `starts` of each line, `opens` where a
    history begins, `scored` of each row's word, and `reach` of the first word of its context.
    """
    vocabulary = model.vocabulary
    blocks = list(token_stream(line_passages(lines, settings), settings))
    words = [word for block in blocks for word in block.decode()]
    if not words:
        return Rows.of(Factor, [])
    ids = model.known(np.array(vocabulary.ids_of_all(words)))
    firsts = bounds_of(np.array([len(block.ids) for block in blocks])).tolist()
    starts = np.concatenate(
        [b.documents.clip(max=len(b.ids)) + first for b, first in zip(blocks, firsts, strict=False)]
    )
    fresh = np.empty(0, np.int64) if bos else _first_words(starts, ids)

    matched = np.zeros(len(ids), np.int64)
    for k, stage in enumerate(model.stages_along(ids, fresh), 1):
        matched[model.is_stored(k, stage.nodes) & (ids != vocabulary.unk)] = k
    is_scored = ids != vocabulary.bos
    opens = np.union1d(np.flatnonzero(~is_scored), fresh)
    if not eos:
        is_scored[starts - 1] = is_scored[-1] = False
    scored = np.flatnonzero(is_scored)
    reach = np.maximum(opens[opens.searchsorted(scored, "right") - 1], scored - model.order + 1)
    probabilities = stage.probabilities[scored]
    with np.errstate(divide="ignore"):
        log10 = np.log10(probabilities)
    columns: dict[str, Column] = {
        "line": starts.searchsorted(scored, "right") + first_line - 1,
        "context": [" ".join(words[a:b]) for a, b in zip(reach, scored, strict=True)],
        "word": [words[position] for position in scored],
        "probability": probabilities,
        "log10_probability": log10,
        "surprisal_bits": 0.0 - log10 / math.log10(2),
        "matched_order": matched[scored],
    }
    return Rows(Factor, len(scored), columns)


def perplexities(
    models: Sequence[LanguageModel], reader: Reader, contents: Contents
) -> Rows[Perplexity]:
    """Read the text once and score it under each model."""
    vocabulary = models[0].vocabulary
    known_log10, unknown_log10 = np.zeros((2, len(models)))
    first_zeros: list[str | None] = [None] * len(models)
    tokens = oov = 0
    modes: set[str] = set()
    for block in _scored_blocks(models, reader, reader.settings):
        ids = block.own_ids
        modes |= block.modes
        unknown = np.flatnonzero(ids == vocabulary.unk)
        tokens += int(np.count_nonzero(ids != vocabulary.bos))
        oov += len(unknown)
        for index, log10 in enumerate(block.log10):
            if not first_zeros[index] and log10.min(initial=0) == -np.inf:
                stop = block.lead + int(np.argmin(log10)) + 1
                first_zeros[index] = _last_ngram(models[index], block.ids[:stop])
            unknown_log10[index] += log10.take(unknown).sum()
            log10[unknown] = 0
            known_log10[index] += log10.sum()
    if not tokens:
        raise reader.no_tokens()
    results = [
        Perplexity(
            smoothing=model.name,
            order=model.order,
            perplexity=float(10 ** (-(known + unknown) / tokens)),
            perplexity_excluding_oov=float(10 ** (-known / (tokens - oov))),
            tokens=tokens,
            oov=oov,
            cross_entropy_bits=float(0.0 - (known + unknown) / tokens / math.log10(2)),
            signature=_signature(model, contents, modes),
            first_zero=zero,
        )
        for model, known, unknown, zero in zip(
            models, known_log10, unknown_log10, first_zeros, strict=True
        )
    ]
    return Rows.of(Perplexity, results)


def _last_ngram(model: LanguageModel, ids: Array) -> str:
    """The n-gram that ends a stream, cut at the start of its sentence."""
    vocabulary, ngram = model.vocabulary, ids[-model.order :]
    start = np.flatnonzero(ngram == vocabulary.bos).max(initial=0)
    return " ".join(vocabulary.decode(ngram[start:]))


def _signature(model: LanguageModel, contents: Contents, modes: set[str]) -> str:
    """Every setting that changes the number, so that two perplexities can be seen to compare."""
    import xxhash

    settings, version = contents.manifest.settings, contents.manifest.nltk
    extra = xxhash.xxh32_hexdigest(" ".join(settings.abbreviations).encode())
    parts = {
        "smoothing": model.name,
        "order": model.order,
        "tokenizer": f"nltk-{version}" if version else settings.tokenizer,
        "sentences": "+".join(sorted(modes)),
        "case": "lower" if settings.lower else "kept",
        "abbreviations": f"built-in+{extra}" if settings.abbreviations else "built-in",
        "boilerplate": "kept" if settings.keep_boilerplate else "dropped",
        "vocabulary": model.outcomes,
        "model": contents.checksum[:8],
    }
    return "|".join(f"{name}={value}" for name, value in parts.items())

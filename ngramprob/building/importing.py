"""Tables of n-gram counts in; a model without text out."""

import re
from dataclasses import asdict, replace

import numpy as np

from ngramprob.building.completing import Completion, Ngrams, added_up, totals
from ngramprob.building.counting import describe_level
from ngramprob.building.listing import ListingBuilder
from ngramprob.building.resources import Resources
from ngramprob.building.restriction import Restriction
from ngramprob.building.tables import Tallies, write_unigrams
from ngramprob.core.arrays import Array, best_first
from ngramprob.core.errors import InputError, require
from ngramprob.core.settings import MAX_ORDER, Settings
from ngramprob.corpus.trie import Trie, pack_keys, require_room
from ngramprob.corpus.vocabulary import Vocabulary
from ngramprob.reading.reader import Reader
from ngramprob.store.container import Writer
from ngramprob.store.schema import Manifest, Name

_CONTRACTION = re.compile(r"\w+(?:n['’]t|['’](?:s|ll|re|ve))", re.IGNORECASE)


def import_tables(
    reader: Reader,
    order: int | None,
    restriction: Restriction,
    writer: Writer,
    resources: Resources,
    manifest: Manifest,
) -> None:
    """With no `order`, it is that of the longest n-grams."""
    listing, report = ListingBuilder(reader, resources), reader.report
    for passage in reader:
        raise InputError(f"{passage.source} is a text, and no table of counts.")
    vocabulary, listed = listing.finish(restriction.words)
    order = _order_of(listed, order)
    top = min(k for k in listed if k >= order)
    completion = Completion({k: listed[k] for k in listed if k <= top}, vocabulary)
    levels = {k: completion.levels[k] for k in range(1, order + 1)}
    counts = totals(levels[1].ids[:, 0], levels[1].counts, len(vocabulary))
    tokens, sentences = int(counts[vocabulary.non_markers()].sum()), int(counts[vocabulary.bos])
    require(tokens, "The tables list no words.")
    require(sentences, "The n-grams run in a circle, so that no sentence begins. Give more counts.")
    if top > 1 and not completion.has_markers:
        report.remarks.append(
            "The counts have no <s> or </s>, so a sentence is taken to end wherever they give no "
            "next word, and likewise to begin. If rare n-grams were left out, that is too often."
        )
    report.remarks += _unsplit(vocabulary, counts, reader.settings)
    if not restriction.is_open:
        vocabulary, ids = restriction.apply(vocabulary, counts, report)
        counts = totals(ids, counts, len(vocabulary))
        levels = {k: added_up(Ngrams(ids[own.ids], own.counts)) for k, own in levels.items()}
    writer.add_all(vocabulary.arrays.named(Name.VOCABULARY))
    tallies = _write_levels(writer, vocabulary, counts, levels)
    writer.finish(asdict(replace(manifest, order=order, tokens=tokens, tallies=tallies)))


def _order_of(listed: dict[int, Ngrams], asked: int | None) -> int:
    require(listed, "Found no n-grams with counts above 0.")
    longest = max(listed)
    require(
        longest <= MAX_ORDER,
        f"An entry has {longest} words, and n-grams can have {MAX_ORDER}.",
    )
    require(
        (asked or longest) <= longest,
        f"The tables have no {asked}-grams. Give -n {longest}, or leave it out.",
    )
    return asked or longest


def _unsplit(vocabulary: Vocabulary, counts: Array, settings: Settings) -> list[str]:
    """A remark, if common words show that the table was made by other rules than the model's."""
    commonest = vocabulary.decode(best_first(counts, 1000))
    word = next(filter(_CONTRACTION.fullmatch, commonest), None)
    if word is None or settings.tokenizer != "nltk":
        return []
    return [
        f"The counts have {word} as one word, which the default tokenizer splits in any text that "
        "you score or compare. To keep such words whole, give --tokenizer words or whitespace."
    ]


def _write_levels(
    writer: Writer, vocabulary: Vocabulary, word_counts: Array, levels: dict[int, Ngrams]
) -> Tallies:
    """Each level is sorted, and holds the prefixes and suffixes of the next."""
    order, trie = len(levels), Trie({}, len(vocabulary))
    for k in range(2, order + 1):
        ids = levels[k].ids
        require_room(trie.sizes[k - 1], trie.bits)
        keys = pack_keys(trie.walk(ids[:, :-1]), ids[:, -1], trie.bits)
        trie = Trie(trie.keys | {k: keys}, len(vocabulary))
        writer.add(Name.KEYS.at(k), keys)

    def predecessors(k: int) -> Array | None:
        if k == order:
            return None
        return np.bincount(trie.walk(levels[k + 1].ids[:, 1:]), minlength=trie.sizes[k])

    tallies = write_unigrams(writer, word_counts, vocabulary.bos, predecessors(1))
    for k in range(2, order + 1):
        (ids, counts), adjusted = levels[k], predecessors(k)
        if adjusted is not None:
            adjusted = np.where(ids[:, 0] == vocabulary.bos, counts, adjusted)
        parents = trie.keys[k] >> trie.bits
        arrays, own = describe_level(parents, trie.sizes[k - 1], counts, adjusted)
        writer.add_all({name.at(k): array for name, array in arrays.items()})
        tallies |= {name.at(k): tally for name, tally in own.items()}
    return tallies

"""The dearer features, for the few candidates that the first look lets through."""

import numpy as np
from rapidfuzz import fuzz, process

from indexer.arrays import Flags, Floats, Ints, count_within, ranges, unit_rows
from indexer.roster.terms import Terms
from indexer.text.bags import Bags
from indexer.text.hashing import mix, owned
from indexer.text.lexicon import COMPANY_SUFFIX_SET, common_words
from indexer.text.standard import StandardWords
from indexer.weights.topics import topics
from linker.batch import Batch
from linker.names.alignment import Side, align, is_turning
from linker.own.columns import Column, Columns, Holdings, behind_best, highest, lead, ratio, total
from linker.own.first_look import Options, Scene
from linker.ranking.features.surroundings import Surroundings

_SIGNS = ".!?+#"
_ALIKE = 0.5
_WINDOW_WORDS = 20
_PASSAGE_WORDS = 1_500


def second_look(scene: Scene, options: Options, chances: Floats) -> Columns:
    """`chances` are the first look's probabilities."""
    described = scene.roster.terms("entry", options.entries)
    columns = (
        _names(scene, options, described) | _coherence(scene, options, chances) | _context(scene, options, described)
    )
    for name in _COMPARED_WITH_RIVALS:
        columns[f"{name}, behind the best"] = behind_best(options.mentions, columns[name])
    columns |= {f"{name}, lead": lead(options.mentions, columns[name]) for name in _LEADS}
    return options.columns | columns


_COMPARED_WITH_RIVALS = (
    "name/taught vector",
    "name/aligned",
    "name/mention unexplained",
    "name/name matched",
    "other names/shared facts",
    "other names/cited",
    "context/words",
    "context/topic",
)
_LEADS = ("name/aligned", "name/mention matched")


def _names(scene: Scene, options: Options, described: Bags) -> Columns:
    roster, count = scene.roster, len(options.names)
    (readings, lefts), (names, rights) = (
        np.unique(ids, return_inverse=True) for ids in (options.readings, options.names)
    )
    texts = [scene.readings.texts[number] for number in readings.tolist()] + roster.texts(names)
    vectors = roster.vectors(roster.terms("name", names), len(names))[rights]
    rights = rights + len(readings)
    words = StandardWords.of(texts)
    stems = Terms(words).stems
    rarity = roster.rarity("name", stems) / roster.highest_rarity
    is_common = common_words().has(words.tokens.words)[words.sources]
    # However a name is split into words, it is the same name.
    is_same = options.columns["name/same standard"]
    mention, name = align(words, stems, np.where(is_same, rights, lefts), rights)
    columns: Columns = {}
    for label, side in (("mention", mention), ("name", name)):
        columns |= {f"name/{label} {what}": one for what, one in _side(words, side, rarity, is_common).items()}

    # A word that the name lacks may still be among the entry's facts or other names.
    known = Holdings(Bags.count(described.owners, described.terms))(mention.pairs, stems[mention.words]) > 0
    weights = rarity[mention.words] ** 2
    unexplained = weights * (mention.likeness < _ALIKE) * ~known
    clauses = words.clauses[words.sources[mention.words]] * (count + 1) + mention.pairs
    _, clauses = np.unique(clauses, return_inverse=True)
    clause_pairs = np.zeros(clauses.max(initial=-1) + 1, np.int64)
    clause_pairs[clauses] = mention.pairs
    matched, sizes = np.bincount(clauses, weights * mention.likeness), np.bincount(clauses, weights)
    strings = np.array(texts, object)
    written, listed = strings[lefts], strings[rights]
    folded = np.array([text.lower() for text in texts], object)
    shapes = np.array([(text.isupper(), text[:1].islower(), text[1:].islower()) for text in texts], bool)
    first, stop = words.whole
    is_company = count_within(COMPANY_SUFFIX_SET.has(words.tokens.words), (first + 1).clip(max=stop), stop) > 0
    in_prose = ~scene.is_row[options.mentions]
    nearness = np.maximum(np.einsum("ij,ij->i", scene.matcher.vectors[options.readings], vectors), is_same)
    return columns | {
        "name/vector": nearness,
        "name/taught vector": (nearness - 0.6) * roster.trust_in_vectors,
        "name/aligned": np.sqrt(columns["name/mention matched"] * columns["name/name matched"]),
        "name/mention unexplained": ratio(
            total(mention.pairs, unexplained, count), total(mention.pairs, weights, count)
        ),
        "name/rarest unexplained": highest(mention.pairs, unexplained, count),
        "name/best clause": highest(clause_pairs, ratio(matched, sizes + 0.1), count),
        "name/edits": process.cpdist(folded[lefts], folded[rights], scorer=fuzz.ratio) / 100,
        "name/same spelling": ((written == listed) | _stand_with_signs(scene.batch, options, listed)) & in_prose,
        "name/name in capitals": shapes[rights, 0] & in_prose,
        "name/capitals differ": (shapes[rights, 0] != shapes[lefts, 0]) & in_prose,
        "name/name in lower case": (shapes[rights, 1] | shapes[rights, 2] & (name.counts > 1)) & in_prose,
        "name/name of a company": is_company[rights],
        "name/mention of a company": is_company[lefts],
    }


def _stand_with_signs(batch: Batch, options: Options, names: Column) -> Flags:
    """A span gets the signs at its edges only once it is linked, but `.NET` is written as listed before that."""
    flags = np.zeros(len(names), bool)
    for at in np.flatnonzero(options.columns["name/same letters"]).tolist():
        if (name := names[at]) != name.strip(_SIGNS):
            mention, before = options.mentions[at], len(name) - len(name.lstrip(_SIGNS))
            text = batch.documents[batch.owners[mention]].text
            flags[at] = text.startswith(name, max(0, batch.spans[mention].start - before))
    return flags


def _side(words: StandardWords, side: Side, rarity: Floats, is_common: Column) -> Columns:
    count, pairs, at = len(side.counts), side.pairs, side.words
    is_missing, weights = side.likeness < _ALIKE, rarity[at] ** 2
    is_loose = ~is_missing & (side.likeness < 0.9)
    is_letter = (words.lengths[at] == 1) & ~words.is_number[at]
    matched = np.flatnonzero(~is_missing)
    follows = pairs[matched[1:]] == pairs[matched[:-1]]
    later, earlier = matched[1:][follows], matched[:-1][follows]

    def counted(flags: Column) -> Column:
        return np.log1p(total(pairs, flags, count))

    return {
        "words": np.log1p(side.counts),
        "matched": ratio(total(pairs, weights * side.likeness, count), total(pairs, weights, count)),
        "missing words": counted(is_missing),
        "missing common words": counted(is_missing & is_common[at]),
        "missing numbers": counted(is_missing & words.is_number[at]),
        "missing letters": counted(is_missing & is_letter),
        "missing turning words": counted(is_missing & is_turning(words)[at]),
        "rarest missing": highest(pairs, rarity[at] * is_missing, count),
        "rarest matched": highest(pairs, rarity[at] * ~is_missing, count),
        "matched numbers": counted(~is_missing & words.is_number[at]),
        "matched uncommon words": counted(~is_missing & ~is_common[at] & (words.lengths[at] > 2)),
        "initials": counted(is_loose & is_letter),
        "loose words": counted(is_loose & ~is_letter),
        "loose known words": counted(is_loose & ~is_letter & (is_common[at] | (rarity[at] < 0.999))),
        "other endings": counted(is_loose & side.is_other_ending),
        "first word": total(pairs, side.likeness * (side.places == 0), count),
        "last word": total(pairs, side.likeness * (side.places == side.counts[pairs] - 1), count),
        "gaps": np.log1p(total(pairs[later], later - earlier - 1, count)),
        "swaps": np.log1p(total(pairs[later], side.partners[later] < side.partners[earlier], count)),
    }


def _coherence(scene: Scene, options: Options, chances: Floats) -> Columns:
    """What the document's other names probably mean: the places of one story share a region."""
    batch, mentions, count = scene.batch, options.mentions, len(options.mentions)
    passages = batch.owners << 20 | (batch.first - batch.tokens.bounds[batch.owners]) // _PASSAGE_WORDS
    _, strings, repeats = np.unique(
        mix(passages.view(np.uint64)) + scene.readings.written.view(np.uint64), False, True, True
    )
    passages, strings = passages[mentions], strings[mentions]
    votes = chances / repeats[strings]

    def from_others(keys: np.ndarray, pairs: Ints, *weights: Column) -> list[Column]:
        in_passage, in_string = (
            np.unique(owned(keys, group[pairs]), return_inverse=True)[1] for group in (passages, strings)
        )
        sums = (np.bincount(in_passage, one)[in_passage] - np.bincount(in_string, one)[in_string] for one in weights)
        return [one.clip(min=0) for one in sums]

    values, pairs = scene.roster.runs("entry", "values", options.entries)
    own_keys, every = scene.roster.entries(options.entries)["key"], np.arange(count)
    keys, holders = np.concatenate([values["key"], own_keys]), np.concatenate([pairs, every])
    is_fact = np.arange(len(keys)) < len(pairs)
    by_facts, by_names = from_others(keys, holders, votes[holders] * is_fact, votes[holders] * ~is_fact)
    rarity = values["rarity"].astype(np.float32)
    _, senses = np.unique(strings << 32 | options.entries, return_inverse=True)
    # A name with a fact beside it needs no help from its other uses, which may mean a namesake.
    beside = options.columns["facts/beside"]
    is_open = (total(mentions, beside, len(batch)) == 0)[mentions]
    return {
        "other names/shared facts": total(pairs, np.log1p(by_facts[is_fact]) * rarity, count),
        "other names/rarest shared fact": highest(pairs, by_facts[is_fact].clip(max=1) * rarity, count),
        "other names/a fact of this": highest(pairs, by_names[is_fact].clip(max=1) * (0.3 + rarity), count),
        "other names/cited": np.log1p(by_facts[~is_fact]),
        "other names/same entry": np.log1p(from_others(options.entries.view(np.uint64), every, votes)[0]),
        "other names/same string": (np.bincount(senses, votes)[senses] - chances) * is_open,
        "other names/same string with a fact": np.where(is_open, highest(senses, beside, count)[senses], beside),
        "other names/repeats": np.log(repeats[strings]),
    }


def _context(scene: Scene, options: Options, described: Bags) -> Columns:
    """The words around a mention against the entry's description and facts."""
    batch, words, mentions, count = scene.batch, scene.words, options.mentions, len(options.mentions)
    in_prose, askers = ~scene.is_row[mentions], mentions[described.owners]
    stems = scene.terms.stems

    def within(low: Ints, high: Ints) -> Column:
        places, owners = ranges(words.starts[low], words.starts[high] - words.starts[low])
        return Holdings(Bags.count(owners, stems[places]))(askers, described.terms) > 0

    low, high = (batch.tokens.bounds[batch.owners + side] for side in (0, 1))
    # Where a rival's fact stands beside the name, the words further off are about other names.
    is_heeded = options.columns["facts/beside, behind the best"] <= options.columns["facts/beside"]
    weights = described.weights**2 * ~within(batch.first, batch.stop) * is_heeded[described.owners]
    is_near = within(np.maximum(low, batch.first - _WINDOW_WORDS), np.minimum(high, batch.stop + _WINDOW_WORDS))
    is_used = Holdings(scene.document_terms)(batch.owners[askers], described.terms) > 0
    mass = total(described.owners, weights, count) + 30
    records = scene.roster.entries(options.entries)
    is_described = (records["description_words"] > 0) & in_prose
    columns = {
        "context/words": total(described.owners, weights * is_used, count) / mass * in_prose,
        "context/near words": np.log1p(total(described.owners, weights * is_near, count) / 30) * in_prose,
        "context/length": np.log1p((high - low)[mentions].clip(max=500)) * in_prose,
        "context/is described": is_described,
    }
    nearness = np.zeros((3, count), np.float32)
    if is_described.any():
        around = Surroundings(batch)
        own = unit_rows(batch.index.records(records["row"].astype(np.int64))["topic"].astype(np.float32))
        passages, windows, _ = around.topic_bags
        whole = topics([passages], around.passage_count)[around.passages]
        views = (whole, topics([windows], len(batch)), around.description_topics())
        nearness[:] = [np.einsum("ij,ij->i", unit_rows(view)[mentions], own) * is_described for view in views]
    return columns | dict(zip(("context/topic", "context/near topic", "context/introduction"), nearness, strict=True))

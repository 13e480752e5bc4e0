"""What clustering knows of a chain: the NIL mentions in one document that stand for the same full name."""

import hashlib
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from indexer.records import PERSON
from indexer.text.tokens import Tokens
from linker.batch import Batch
from linker.core.decision import Decision
from linker.core.records import Document
from linker.nil.contexts import Context, contexts_of
from linker.nil.naming import TITLE, exact_key, listing_keys, plain_name
from linker.nil.term_space import UNSEEN, shipped_term_space

_MOST_NAMES = 3
LONGEST_NAME = 200
TRAITS = ("one word", "two words", "short", "capitals", "lower case", "headed", "rarity", "last rarity", "length")


class Keys(NamedTuple):
    """How a chain finds its candidates, and is found by later chains."""

    name: str
    own: list[str]
    """Those of its names as they stand, the fullest first, and of its title."""
    offered: list[str]
    wanted: list[str]
    """With `offered`, as `naming.listing_keys` gives them."""


class BatchKeys(NamedTuple):
    """Those of all chains that were described together, so that a memory can fetch for all of them at once."""

    chains: list[Keys]
    documents: list[str]


class Profile(NamedTuple):
    """All mentions of a chain hold the same object."""

    label: str
    type: str
    names: list[str]
    """As `naming` writes them, the fullest first."""
    title: str
    """Of the link target outside the KB that the ranker chose, if any."""
    traits: tuple[float, ...]
    """Laid out as `TRAITS`."""
    context: Context
    keys: Keys
    batch: BatchKeys


def fingerprint(document: Document) -> str:
    whole = f"{len(document.id)} {document.id}{document.text}"
    return hashlib.sha256(whole.encode(errors="surrogatepass")).hexdigest()[:32]


def describe_chains(batch: Batch, decisions: Sequence[Decision]) -> None:
    chains = _chains(batch, decisions)
    if not chains:
        return
    contexts = contexts_of(batch, np.array([next(iter(chain.values()))[0] for chain in chains.values()]))
    rarities = _rarities([name for _, name in chains])
    keys = BatchKeys([], [fingerprint(batch.documents[owner]) for owner in {owner for owner, _ in chains}])
    for ((_, full_name), chain), context, rarity in zip(chains.items(), contexts, rarities, strict=True):
        profile = _profile(batch, decisions, full_name, chain, context, rarity, keys)
        keys.chains.append(profile.keys)
        for mentions in chain.values():
            for mention in mentions:
                decisions[mention].profile = profile


def _chains(batch: Batch, decisions: Sequence[Decision]) -> dict[tuple[int, str], dict[str, list[int]]]:
    """For each document and full name, the mentions of each of its forms."""
    chains: dict[tuple[int, str], dict[str, list[int]]] = {}
    for mention, (decision, owner) in enumerate(zip(decisions, batch.owners.tolist(), strict=True)):
        if not decision.is_nil:
            continue
        words, head, is_person = batch.words[mention], batch.heads.words[mention], decision.span.type == PERSON
        name = full_name = " ".join(plain_name(words, is_person))[:LONGEST_NAME] or decision.name[:LONGEST_NAME] or "?"
        if head is not words and batch.heads.is_sure(mention, words, batch.type_views[mention], is_person):
            full_name = " ".join(plain_name(head, is_person))[:LONGEST_NAME]
        chains.setdefault((owner, full_name), {}).setdefault(name, []).append(mention)
    return chains


def _rarities(names: list[str]) -> list[tuple[float, float, float]]:
    """Of each name's first word, its last word, and all its words together."""
    space, tokens = shipped_term_space(), Tokens(names)
    rarities = np.concatenate([space.rarities[space.rows(tokens.terms)], [0]]) / UNSEEN
    first, stop = tokens.bounds[:-1], tokens.bounds[1:]
    together = np.sqrt(np.bincount(tokens.owners, rarities[:-1] ** 2, len(names)))
    ends = [(rarities[words] * (stop > first)).tolist() for words in (first, stop - 1)]
    return list(zip(*ends, np.minimum(together, 2).tolist(), strict=True))


def _profile(
    batch: Batch,
    decisions: Sequence[Decision],
    full_name: str,
    chain: dict[str, list[int]],
    context: Context,
    rarity: tuple[float, float, float],
    batch_keys: BatchKeys,
) -> Profile:
    forms = sorted(chain, key=len, reverse=True)
    mention, is_headed = chain[forms[0]][0], full_name not in chain
    decision, words = decisions[mention], full_name.split()
    title = decision.label.title if decision.label else ""
    spelling = batch.heads.names[mention] if is_headed else decision.name
    names = [full_name, *(form for form in forms if " " in form and form != full_name)][:_MOST_NAMES]
    variants = listing_keys(words, decision.span.type == PERSON, *rarity[:2])
    keys = Keys(full_name, [*map(exact_key, names), *([TITLE + title] if title else [])], *variants)
    shape = len(words) == 1, len(words) == 2, len(full_name) < 5, spelling.isupper(), spelling.islower(), is_headed
    traits = (*shape, rarity[2], rarity[1], min(len(full_name), 40) / 40)
    label = title or " ".join(spelling[:LONGEST_NAME].split())
    return Profile(label, decision.span.type, names, title, traits, context, keys, batch_keys)

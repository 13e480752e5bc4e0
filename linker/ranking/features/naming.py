"""How well the mention, and the fuller name that it is short for, name the candidate."""

import numpy as np
from numpy.typing import NDArray

from indexer.arrays import Flags, Ints
from indexer.store.schema import NAMING, Kind, Vector
from indexer.text.name_runs import name_terms
from indexer.text.titles import split_title
from linker.mentions.chains import Relation
from linker.mentions.forms import Form
from linker.names.similarity import name_similarity
from linker.ranking.features.overlap import Side
from linker.ranking.features.view import WHOLE_NAME, Columns, PairView


def _is(kinds: NDArray[np.uint8], wanted: int) -> Flags:
    return (kinds & int(wanted)) > 0


def link_prior(view: PairView) -> Columns:
    links, totals = view.form_matches.links, view.batch.forms.links[view.mentions].T
    exact_links = view.exact_matches[0].astype(np.float32)
    exact_total, popularity = view.about.exact_links[view.mentions], view.records["links"].astype(np.float32)
    columns = view.with_margins(
        {
            "links": np.log1p(links[Form.WHOLE]),
            "exact links": np.log1p(exact_links),
            "popularity": np.log1p(popularity),
        }
    )
    for form in (Form.WHOLE, Form.CORE, Form.SHORT, Form.FRONT, Form.BACK):
        columns[f"{form.name.lower()} prior"] = np.sqrt(view.priors[form])
    in_kb_links = (links[Form.WHOLE] + links[Form.CORE]) * view.in_kb
    # Such a target is often a redirect that the index was not told of.
    is_bare_title = _is(view.form_matches.kinds[Form.WHOLE], Kind.TITLE) & ~view.in_kb
    other_links = links[Form.WHOLE] * ~is_bare_title
    return columns | {
        "share of a title outside": view.total(view.priors[Form.WHOLE] * is_bare_title),
        "prior without that title": other_links / (view.total(other_links) + 0.5),
        "prior within the KB": in_kb_links / (view.total(in_kb_links) + 0.5),
        "KB's share": view.total((view.priors[Form.WHOLE] + view.priors[Form.CORE]) * view.in_kb),
        "front's links": np.log1p(links[Form.FRONT]),
        "back's links": np.log1p(links[Form.BACK]),
        "exact prior": exact_links / (exact_total + 0.5),
        "exact share of links": (exact_total + 0.5) / (totals[Form.WHOLE] + 1),
        "name's links": np.log1p(totals[Form.WHOLE]),
        "core's links": np.log1p(totals[Form.CORE]),
        "name given entity": np.sqrt((links[Form.WHOLE] + links[Form.CORE]) / (popularity + 1.0)),
        "capitalised anchors": view.records["capitalised_share"] / 255,
    }


def _same_ends(view: PairView, first: Ints, stop: Ints) -> Columns:
    """Whether the words from `first` to `stop` of each mention begin and end as the candidate's name does."""
    mentions = view.mentions[view.starts]
    first, stop = first[mentions], stop[mentions]
    ends = {"first": (first, np.minimum(first + 1, stop)), "last": (np.maximum(first, stop - 1), stop)}
    return {
        f"same {end} word": view.spread(name_terms(view.batch.tokens, *word)) == view.records[f"{end}_word"]
        for end, word in ends.items()
    }


def _word_match(view: PairView, of_head: bool) -> Columns:
    overlap, above = view.overlap, 0 if of_head else 1
    rarity = (view.about.head_rarity if of_head else view.about.name_rarity)[view.mentions] + 0.01
    found = overlap.rarity_found(Side.NAME, view.batch.index.weighting, above) / rarity[:, None]
    return {
        "words in aliases": found[:, Vector.ALIAS_WORDS],
        "words in text": np.minimum(found[:, Vector.TEXT] + found[:, Vector.FACTS], 1),
        "words in qualifier": found[:, Vector.QUALIFIER],
        **view.with_margins(
            {
                "words in name": found[:, Vector.NAME_WORDS],
                "name in words": overlap.coverage(Side.NAME, above)[:, Vector.NAME_WORDS],
            }
        ),
    }


def name_match(view: PairView) -> Columns:
    kinds, (_, exact_kinds) = view.form_matches.kinds, view.exact_matches
    whole, core = kinds[Form.WHOLE], kinds[Form.CORE]
    is_named = _is(whole | core, NAMING | Kind.CORE)
    columns: Columns = {f"is {kind.name}".lower(): _is(whole, kind) for kind in Kind if kind is not Kind.RESERVED}
    address_links, address_kinds = view.about.addresses.of(view.mentions, view.rows)
    is_address = (address_links > 0) | (address_kinds > 0)
    return columns | {
        "is the address": is_address,
        "address's links": np.log1p(address_links.astype(np.float32)),
        "address is known": view.best(is_address),
        "is exact name": _is(exact_kinds, NAMING),
        "core is name": _is(core, NAMING),
        "core is variant": _is(core, Kind.CORE | Kind.SHORT | Kind.ACRONYM),
        "short form is name": _is(kinds[Form.SHORT], NAMING | Kind.SHORT),
        "front is name": _is(kinds[Form.FRONT], NAMING | Kind.CORE),
        "back is name": _is(kinds[Form.BACK], NAMING | Kind.CORE),
        "is loose match": kinds[Form.LOOSE] > 0,
        "KB has the name": view.best(is_named & view.in_kb),
        "namesakes": np.log1p(view.total(is_named)),
        "name's length": np.log1p(view.records["vector_lengths"][:, Vector.NAME_WORDS].astype(np.float32)),
        "search rank": view.pairs.scores,
        **_same_ends(view, *view.batch.word_spans),
    }


def name_words(view: PairView) -> Columns:
    spelling, loose = np.zeros(len(view.rows), np.float32), np.flatnonzero(view.form_matches.kinds[Form.LOOSE])
    names = (" ".join(view.batch.forms.heads[mention]) for mention in view.mentions[loose].tolist())
    titles = (split_title(label.title)[0] for label in view.batch.index.labels(view.rows[loose]))
    spelling[loose] = [max(0, 2 * likeness - 1) for likeness in map(name_similarity, names, titles)]
    return {"loose spelling": spelling, **_word_match(view, of_head=False)}


def fuller_name(view: PairView) -> Columns:
    heads, (links, kinds) = view.batch.heads, view.form_matches
    relations = heads.relations[view.mentions]
    has_head = relations != Relation.ITSELF
    columns = {name: values * has_head for name, values in _same_ends(view, *heads.span).items()}
    is_named = _is(kinds[Form.HEAD], NAMING | Kind.CORE)
    return columns | {
        **{f"is {relation.name.lower()}": relations == relation for relation in Relation if relation},
        "rivals": np.log1p(heads.rivals[view.mentions]),
        "precedes": has_head & (heads.stop <= view.batch.first)[view.mentions],
        "head is variant": _is(kinds[Form.HEAD], Kind.SHORT),
        "head's links": np.log1p(view.batch.forms.links[view.mentions, Form.HEAD]),
        **view.with_margins(
            {
                "head is name": is_named.astype(np.float32),
                "head prior": view.priors[Form.HEAD],
                "head links": np.log1p(links[Form.HEAD]),
            }
        ),
    }


def fuller_name_words(view: PairView) -> Columns:
    has_head = view.batch.heads.relations[view.mentions] != Relation.ITSELF
    return {
        **{name: values * has_head for name, values in _word_match(view, of_head=True).items()},
        **view.with_margins(
            {
                "name in passage": np.sqrt(view.with_passage[:, WHOLE_NAME]),
                "name's words in passage": view.in_passage[:, Vector.NAME_WORDS],
            }
        ),
        "name's words in window": view.with_window[:, Vector.NAME_WORDS],
        "aliases in passage": view.in_passage[:, Vector.ALIAS_WORDS],
    }

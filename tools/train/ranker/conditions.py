"""The same examples against several kinds of KB, so that one model serves them all."""

import tempfile
from collections.abc import Iterator, Sequence
from itertools import chain
from pathlib import Path
from random import Random

from indexer.records import ORGANISATION, PERSON
from indexer.store.index import Index
from linker.batch import Batch
from linker.candidates.fielded import fielded_candidates
from linker.core.examples import Example, all_truths, on_index
from linker.training.from_links import excerpts, link_examples
from linker.training.passages import Passage
from linker.training.table import Table
from tools.data.sets import index_folder, labelled_mentions
from tools.train.ranker.everyday import Everyday
from tools.train.ranker.small_kbs import small_kb

_ALL_PAGES = 4_000
_EXAMPLES_FOR_RIVALS = 1_000
_SMALL_KBS = ((5_000, False), (5_000, False), (8_000, True), (300, False), (300, True), (100, False), (100, True))


def sources(index: Index) -> dict[str, list[Example]]:
    """The links' examples by kind, and gum-train whole and in excerpts."""
    gum, random = labelled_mentions(index, "gum-train"), Random(0)
    cut = [part.example(one.document.id) for one in gum * 3 for part in excerpts(Passage.of(one), random)]
    kinds: dict[str, list[Example]] = {"gum": gum, "gum excerpts": cut}
    made = Everyday(index, gum)
    for example in chain(link_examples(index, _ALL_PAGES), made.posts(), made.datelines(), made.sports()):
        kinds.setdefault(example.kind, []).append(example)
    return kinds


def tables(
    kinds: dict[str, list[Example]], only_full_index: bool
) -> Iterator[tuple[str, str, Sequence[Example], Table]]:
    """Each condition and kind, with its examples and their table."""
    full, kb_only = Index.open(index_folder()).without_reserved_links(), Index.open(index_folder("kb-only"))
    for kind, examples in kinds.items():
        yield "full", kind, examples, Table.of(full, examples)
    if only_full_index:
        return
    for kind, examples in kinds.items():
        is_gum = kind.startswith("gum")
        some = examples if is_gum else examples[: len(examples) // 8]
        yield "no wiki text", kind, some, Table.of(full, some, reads_wiki_text=False)
        some = examples if is_gum else examples[-len(examples) // 3 :]
        yield "KB only", kind, some, Table.of(kb_only, on_index(kb_only, some))
    for number, (size, described) in enumerate(_SMALL_KBS):
        chosen = {
            kind: examples if kind.startswith("gum") else examples[number :: len(_SMALL_KBS) + 3]
            for kind, examples in kinds.items()
            if kind != "contested"
        }
        every, random = [example for examples in chosen.values() for example in examples], Random(number)
        named = [truth for truth in all_truths(every) if not truth.nil]
        ids = sorted({truth.link for truth in named if described or _is_agent(full, truth.row)})
        rivals = _rivals(kb_only, random.sample(every, _EXAMPLES_FOR_RIVALS))
        kept = random.sample(ids, min(len(ids) * 2 // 3, max(size // 2, min(size, 200))))
        with tempfile.TemporaryDirectory() as folder:
            small = small_kb(full, kept + random.sample(rivals, size // 5), size, Path(folder), described)
            for kind, examples in chosen.items():
                yield "small KB", kind, examples, Table.of(small, on_index(small, examples))


def _rivals(index: Index, examples: list[Example]) -> list[str]:
    """A real KB's entries resemble its documents' other names more than random ones do."""
    rows = fielded_candidates(Batch(index, [example.document for example in examples])).rows
    return [index.label(row).id for row in sorted(set(rows.tolist()))]


def _is_agent(index: Index, row: int | None) -> bool:
    return row is not None and index.label(row).type in (PERSON, ORGANISATION)

"""`--ner spacy:MODEL`: finding names with a spaCy model."""

from collections.abc import Sequence
from functools import cache
from typing import TYPE_CHECKING

from indexer.errors import KblinkError
from linker.integrations.spacy_labels import NOT_NAMES, as_span
from linker.records import Span

if TYPE_CHECKING:
    from spacy.language import Language

_PREFIX = "spacy:"
# A recogniser needs about 100 MB for this many characters.
_PIECE_CHARACTERS = 100_000
_PIECES_IN_BATCH = 32


def spacy_spans(texts: Sequence[str], ner: str) -> list[tuple[Span, ...]]:
    spans: list[list[Span]] = [[] for _ in texts]
    pieces = ((text[start:end], (at, start)) for at, text in enumerate(texts) for start, end in _pieces(text))
    for doc, (at, offset) in load_model(ner).pipe(pieces, as_tuples=True, batch_size=_PIECES_IN_BATCH):
        names = (as_span(entity) for entity in doc.ents if entity.label_ not in NOT_NAMES and entity.text.strip())
        spans[at] += (Span(start + offset, end + offset, span_type) for start, end, span_type in names)
    return [tuple(own) for own in spans]


def _pieces(text: str) -> list[tuple[int, int]]:
    """A long text is cut after a paragraph, or failing that a sentence or a word."""
    cuts = [0]
    while len(text) - cuts[-1] > _PIECE_CHARACTERS:
        low, high = cuts[-1] + _PIECE_CHARACTERS // 2, cuts[-1] + _PIECE_CHARACTERS
        ends = (text.rfind(mark, low, high) + 1 for mark in ("\n\n", ". ", " "))
        cuts.append(next(filter(None, ends), high))
    return list(zip(cuts, [*cuts[1:], len(text)], strict=True))


@cache
def load_model(ner: str) -> "Language":
    name = ner.removeprefix(_PREFIX)
    if name == ner or not name:
        raise KblinkError(f"there is no finder {ner!r}. Write spacy:MODEL, or leave --ner out for the built-in one.")
    try:
        import spacy
    except ImportError as error:
        raise KblinkError(f"--ner {ner} needs spaCy. Install kblink[spacy].") from error
    try:
        nlp = spacy.load(name)
    except (OSError, ValueError) as error:
        raise KblinkError(f"spaCy can't load the model {name!r}. Install it, or give its folder.") from error
    if not any(
        "doc.ents" in nlp.get_pipe_meta(pipe).assigns or nlp.get_pipe_meta(pipe).factory == "span_ruler"
        for pipe in nlp.pipe_names
    ):
        raise KblinkError(f"the spaCy model {name!r} finds no entities. Give one with a recogniser or an entity ruler.")
    return nlp

"""Names that share words with a neighbour, as in `hepatitis B and C` or `breast and ovarian cancer`."""

import re
from collections.abc import Iterator, Sequence

import numpy as np

from indexer.roster.roster import Roster
from indexer.text.standard import Sameness, StandardWords

_WORD = re.compile(r"[\w-]+")
_JOINT = re.compile(r" (?:and|or) (?=([\w-]+)( [\w-]+)?)")
_BEFORE = re.compile(r"(,?[\w-]+(?: ,[\w-]+){0,4})( [\w-]+)?")
_REACH = 100

type Place = tuple[int, int, int]
"""A text's number, and a start and end in it."""


def completed_names(texts: Sequence[str], roster: Roster) -> dict[Place, str]:
    """The full name for each such part, where the KB has both that and the neighbour's."""
    tried = [((at, *span), full, other) for at, text in enumerate(texts) for span, full, other in _completions(text)]
    if not tried:
        return {}
    words = StandardWords.of([name for _, full, other in tried for name in (full, other)])
    is_listed = np.zeros(2 * len(tried), bool)
    is_listed[roster.named(words.keys(*words.whole)[:, Sameness.ANY_ORDER])[0]] = True
    is_listed &= np.diff(words.bounds) > 1
    return {place: full for (place, full, _), both in zip(tried, is_listed.reshape(-1, 2), strict=True) if both.all()}


def _completions(text: str) -> Iterator[tuple[tuple[int, int], str, str]]:
    """Where a part stands, its full name, and the neighbour's."""
    for joint in _JOINT.finditer(text):
        # The words before it are read backwards, since a pattern that starts with them would be tried everywhere.
        if not (before := _BEFORE.match(text[max(0, joint.start() - _REACH) : joint.start()][::-1])):
            continue
        items = [*_WORD.finditer(text, joint.start() - before.end(1), joint.start())]
        parts = [*((item.span(), item[0]) for item in items), (joint.span(1), joint[1])]
        if before[2]:
            front = before[2][::-1]
            yield from ((span, front + part, front + parts[0][1]) for span, part in parts[1:])
        if back := joint[2]:
            yield from ((span, part + back, parts[-1][1] + back) for span, part in parts[:-1])

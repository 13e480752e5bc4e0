"""A TAC source document without its markup, and the way back to its offsets.

Web documents are almost never well-formed, so tags are found by pattern. No pattern backtracks.
"""

import html.entities
import re
from bisect import bisect_left, bisect_right
from collections.abc import Iterator

_VALUE = r"""(?:"[^"]*+"|'[^']*+'|[^\s<>"']++)"""
_MARKUP = re.compile(
    r"<(?:(?:DOCID|DOCNO|DOCTYPE|DATE_?TIME|POSTDATE|ENDTIME)\b[^<>]*+>[^<]*+"
    # An earlier post is quoted inside an attribute, which may hold quotation marks and may never be closed.
    r"""|QUOTE\s++PREVIOUSPOST="(?P<quoted>(?:[^"<]++|"(?!\s*+/?>)|<(?!/?(?:QUOTE|POST|TEXT|DOC)\b))*+)(?:"\s*+/?>)?"""
    rf"|/?(?P<tag>[a-z][\w:-]*+)(?P<attributes>(?:\s++[\w:-]++\s*+=\s*+{_VALUE}){{0,30}}+)\s*+/?>"
    r"|[!?][^<>]*+>)",
    re.IGNORECASE,
)
_AUTHOR = re.compile(r"""\s(?:orig_)?author\s*+=\s*+(?:"([^"]*+)"|'([^']*+)')""", re.IGNORECASE)
_ESCAPE = re.compile(r"&(?:#\d{1,7}|#[xX][0-9a-fA-F]{1,6}|[a-zA-Z][a-zA-Z0-9]{1,31});|\r\n?")
_INLINE_TAGS = frozenset(("a", "b", "i", "u", "em", "strong", "span", "font", "img", "sub", "sup", "small", "big"))
_BLOCK_BREAK = "\n\n"


class SourceDocument:
    """`text` has no markup, decoded entities, and a blank line between blocks. `source` starts at `<DOC`."""

    __slots__ = ("_source_ends", "_source_starts", "_text_ends", "_text_starts", "id", "source", "text")

    def __init__(self, id: str, source: str) -> None:
        self.id, self.source = id, source
        self._source_starts: list[int] = []
        self._source_ends: list[int] = []
        self._text_starts: list[int] = []
        self._text_ends: list[int] = []
        parts: list[str] = []
        length = 0
        for gap, start, end, text in _pieces(source):
            if gap and parts:
                parts.append(_BLOCK_BREAK)
                length += len(_BLOCK_BREAK)
            self._source_starts.append(start)
            self._source_ends.append(end)
            self._text_starts.append(length)
            length += len(text)
            self._text_ends.append(length)
            parts.append(text)
        self.text = "".join(parts)

    def to_text(self, start: int, end: int) -> tuple[int, int]:
        """The part of `text` that comes from `source[start:end]`. It is empty if that is all markup."""
        return _map_span(start, end, self._source_starts, self._source_ends, self._text_starts, self._text_ends)

    def to_source(self, start: int, end: int) -> tuple[int, int]:
        """The part of `source` that `text[start:end]` comes from."""
        return _map_span(start, end, self._text_starts, self._text_ends, self._source_starts, self._source_ends)


def _map_span(
    start: int, end: int, starts: list[int], ends: list[int], new_starts: list[int], new_ends: list[int]
) -> tuple[int, int]:
    """Carry a span from one side's pieces to the other's. A piece that changes length is taken whole."""
    first, last = bisect_right(ends, start), bisect_left(starts, end) - 1
    if first == len(starts):
        return (new_ends[-1], new_ends[-1]) if starts else (0, 0)

    def is_copied(piece: int) -> bool:
        return ends[piece] - starts[piece] == new_ends[piece] - new_starts[piece]

    new_start = new_starts[first] + (max(0, start - starts[first]) if is_copied(first) else 0)
    if last < first or end <= start:
        return new_start, new_start
    return new_start, new_ends[last] - (max(0, ends[last] - end) if is_copied(last) else 0)


def _pieces(source: str) -> Iterator[tuple[bool, int, int, str]]:
    """Each piece of text with whether it opens a block, and its place in the source."""
    for block in _blocks(source):
        opens = True
        for start, end in _trimmed(source, block):
            text = source[start:end]
            if "&" in text or "\r" in text:
                for escape in _ESCAPE.finditer(source, start, end):
                    if escape.start() > start:
                        yield opens, start, escape.start(), source[start : escape.start()]
                        opens = False
                    yield opens, escape.start(), escape.end(), _decode(escape[0])
                    opens, start = False, escape.end()
                text = source[start:end]
            if text:
                yield opens, start, end, text
                opens = False


def _decode(escape: str) -> str:
    if escape[0] == "\r":
        return "\n"
    if escape[1] == "#":
        return html.unescape(escape) or " "
    # `html.unescape` would also take the start of an unknown name: "&notes;" as "¬es;".
    return html.entities.html5.get(escape[1:], escape)


def _blocks(source: str) -> Iterator[list[tuple[int, int]]]:
    """The runs of text between block tags. Inline tags split a block into several runs."""
    runs: list[tuple[int, int]] = []
    position = 0
    for markup in _MARKUP.finditer(source):
        start, end = markup.span()
        if runs or start - position > 1 or source[position:start].strip():
            runs.append((position, start))
        position = end
        quoted, tag, attributes = markup.groups()
        if tag and tag.lower() in _INLINE_TAGS:
            continue
        if runs:
            yield runs
            runs = []
        if quoted:
            yield [markup.span("quoted")]
        elif attributes and (author := _AUTHOR.search(source, start, end)):
            yield [author.span(author.lastindex or 0)]
    yield [*runs, (position, len(source))]


def _trimmed(source: str, runs: list[tuple[int, int]]) -> list[tuple[int, int]]:
    """A block's runs without the white space at its two ends."""
    for index, (start, end) in enumerate(runs):
        if kept := len(source[start:end].lstrip()):
            runs = [(end - kept, end), *runs[index + 1 :]]
            break
    else:
        return []
    while True:
        start, end = runs.pop()
        if kept := len(source[start:end].rstrip()):
            return [*runs, (start, start + kept)]

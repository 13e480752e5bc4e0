"""XML read one record at a time, in constant memory, without fetching anything."""

from collections.abc import Iterable, Iterator
from pathlib import Path
from typing import Any, cast

from lxml import etree

from indexer.io.errors import InputError
from indexer.io.files import open_bytes

Element = etree._Element

# A Wikipedia page holds 2 MB at most. libxml2 adds limits of its own: 10 MB of text in a node, and a depth of 256.
MAX_RECORD_BYTES = 16 << 20
MAX_RECORD_TAGS = 500_000
# bzip2 is much slower when other work clears the processor's cache in the middle of its blocks.
CHUNK_BYTES = 1 << 20


def stream_elements(path: Path, *tags: str, root: str = "") -> Iterator[Element]:
    """Each element with one of these names, in any namespace. It is emptied when the next one is asked for.

    With `root`, a file whose outermost element has another name is refused.
    """
    return parse_elements(path, file_chunks(path), *tags, root=root)


def file_chunks(path: Path) -> Iterator[bytes]:
    with open_bytes(path) as stream:
        while chunk := stream.read(CHUNK_BYTES):
            yield chunk


def parse_elements(path: Path, chunks: Iterable[bytes], *tags: str, root: str = "") -> Iterator[Element]:
    """Like `stream_elements`, for bytes that the caller takes from the file."""
    options: dict[str, Any] = {"resolve_entities": "internal", "remove_comments": True, "remove_pis": True}
    parser = etree.XMLPullParser(tag=[f"{{*}}{tag}" for tag in tags], no_network=True, collect_ids=False, **options)
    size = tag_count = line = 0
    try:
        for chunk in chunks:
            parser.feed(chunk)
            size, tag_count = size + len(chunk), tag_count + chunk.count(b"<")
            for _, element in parser.read_events():
                assert isinstance(element, Element)
                if not line:
                    _check_root(path, element.getroottree().getroot(), root)
                size, tag_count, line = 0, 0, cast(int, element.sourceline)
                yield element
                _release(element)
            if size > MAX_RECORD_BYTES or tag_count > MAX_RECORD_TAGS:
                limits = f"{MAX_RECORD_BYTES >> 20} MB or {MAX_RECORD_TAGS:,} tags"
                problem = f"no <{tags[-1]}> ends within the limit of {limits}. Check that this is the right file."
                raise InputError(path, problem, f"after line {line}" if line else "")
        _check_root(path, parser.close(), root)
    except etree.XMLSyntaxError as error:
        raise _syntax_error(path, error) from error


def local_name(element: Element) -> str:
    return element.tag.rpartition("}")[2]


def element_text(element: Element) -> str:
    """All the text inside an element, that of its children included."""
    return "".join(map(str, element.itertext())) if len(element) else element.text or ""


def _check_root(path: Path, found: Element, expected: str) -> None:
    if expected and local_name(found).lower() != expected:
        raise InputError(path, f"opens with <{local_name(found)}>, not <{expected}>. Check that it is the right file.")


def _release(element: Element) -> None:
    """Drop an element's content and all that came before it, at every depth."""
    element.clear()
    while (parent := element.getparent()) is not None:
        while element.getprevious() is not None:
            del parent[0]
        element = parent


def _syntax_error(path: Path, error: etree.XMLSyntaxError) -> InputError:
    cause = " ".join(str(error.msg).rsplit(", line ", 1)[0].split())
    place = f"line {error.lineno}" if error.lineno else ""
    if any(sign in cause.lower() for sign in ("huge", "amplification", "excessive depth", "limit exceeded")):
        limits = "10 MB of text in an element, 256 levels of nesting, entities that expand fivefold"
        return InputError(path, f"is past a limit on XML ({limits}). Shorten or remove that record.", place)
    return InputError(path, f"is cut short or not well-formed XML ({cause}). Repair it or get a whole copy.", place)

"""Markup that is no running text: comments, footnotes, formulas, tables and pictures.

Parts that may hold links worth counting are added to `asides`.
"""

import re

from indexer.sources.wikitext.site import Prefix, Site

_TAGGED = re.compile(
    r"""<(?:
        !--.*?(?:-->|\Z)
        | (ref|references|nowiki|pre|math|chem|ce|gallery|imagemap|timeline|score|source|syntaxhighlight|hiero|graph
           |mapframe|maplink|templatedata|includeonly|inputbox|categorytree|table)
          (?=[\s/>])[^<>]*+>
          (?:(?<=/>) | ((?:[^<]++|<(?!/?\1[\s/>]))*+)</\1\s*>)
    )""",
    re.VERBOSE | re.DOTALL | re.IGNORECASE,
)
_AS_ENTITIES = {ord(sign): f"&#{ord(sign)};" for sign in "[]{}|<>'=*_"}
# An entity that decodes to nothing. Until then it ends a link's trail, as `<nowiki/>` does.
_SEPARATOR = "&#1;"
# A heading ends a table that a template would have closed.
_TABLE_EDGE = re.compile(r"\n(?:[ \t:]*+(?:(\{\|)|(\|\}))|==)")
_STRAY_ROW = re.compile(r"\n[|!][^\n]*")
_INNER_LINK = r"\[\[(?:[^\[\]]++|\[\[[^\[\]]*+\]\])*+\]\]"
_PREFIXED_LINK = re.compile(
    rf"\[\[( *+:)?+([^\[\]|:\n]{{1,40}}+):((?:[^\[\]]++|{_INNER_LINK}|\[(?!\[)(?:[^\[\]]*+\])?|\](?!\]))*+)\]\]"
)
_PICTURE = re.compile(r"[^|]*\.(?:jpe?g|png|svg|gif|tiff?|ogg|ogv|webm) *(?:\||$)", re.IGNORECASE)


def without_tagged_blocks(text: str, asides: list[str]) -> str:
    def replace(block: re.Match[str]) -> str:
        tag = block[1]
        if tag == "ref" or tag is None:
            return ""
        tag, content = tag.lower(), block[2] or ""
        if tag == "nowiki":
            return _SEPARATOR + content.translate(_AS_ENTITIES)
        if tag in ("gallery", "imagemap", "table"):
            asides.append(content)
        return ""

    return _TAGGED.sub(replace, text)


def without_tables(text: str, asides: list[str]) -> str:
    """The text must open with a line end."""
    if "{|" in text:
        kept, depth, position = [], 0, 0
        for edge in _TABLE_EDGE.finditer(text):
            if edge[1]:
                if not depth:
                    kept.append(text[position : edge.start()])
                    position = edge.start()
                depth += 1
            elif depth:
                depth = depth - 1 if edge[2] else 0
                if not depth:
                    end = edge.end() if edge[2] else edge.start()
                    asides.append(text[position:end])
                    position = end
        (asides if depth else kept).append(text[position:])
        text = "\n\n".join(kept)
    if rows := _STRAY_ROW.findall(text):
        asides += rows
        text = _STRAY_ROW.sub("\n", text)
    return text


def without_foreign_links(text: str, site: Site, asides: list[str]) -> str:
    """Leave only links to articles. The others vanish, or become the words that a reader sees."""

    def replace(link: re.Match[str]) -> str:
        colon, prefix, rest = link.groups()
        kind = site.prefix(prefix)
        if kind is Prefix.ARTICLE and not _PICTURE.match(rest):
            return link[0]
        if colon or kind is Prefix.ELSEWHERE:
            name, _, label = rest.partition("|")
            return label or name
        if "[[" in rest:
            asides.append(rest)
        return ""

    return _PREFIXED_LINK.sub(replace, text)

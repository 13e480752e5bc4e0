"""The text that a web page shows, with the way back to the page's offsets."""

import re

from linker.formats.tac_markup import SourceDocument

# Anything left open runs to the end of the page, as in a browser. So no part is scanned twice.
_ATTRIBUTES = r"""(?:=\s*+"[^"]*+"|=\s*+'[^']*+'|[^>])*+"""
_MARKUP = re.compile(
    r"<!--.*?(?:-->|\Z)"
    rf"|<(?P<unseen>script|style|template)(?=[\s>]){_ATTRIBUTES}(?<!/)>.*?(?:</(?P=unseen)\s*+>|\Z)"
    rf"|<(?P<closing>/?)(?P<tag>[a-z][^\s/>]*+){_ATTRIBUTES}(?:>|\Z)"
    r"|(?P<line_end>[\r\n]++)",
    re.IGNORECASE | re.DOTALL,
)
_INLINE_TAG = re.compile(
    "a|abbr|b|bdi|bdo|big|cite|code|data|del|dfn|em|font|i|img|ins|kbd|mark|nobr|q|s|samp|small|span|strong|sub|time"
    "|tt|u|var|wbr"
)


def read_html(document_id: str, page: str) -> SourceDocument:
    """Rewrite each piece of markup as a plain `<b>` or `<p>` of the same length, which the TAC reader then removes."""
    is_preformatted = False

    def simplify(markup: re.Match[str]) -> str:
        nonlocal is_preformatted
        length = len(markup[0])
        if markup["line_end"]:
            return markup[0] if is_preformatted else " " * length
        tag = (markup["tag"] or "b").lower()
        if tag == "pre":
            is_preformatted = not markup["closing"]
        plain = "<b" if _INLINE_TAG.fullmatch(tag) else "<p"
        return plain.ljust(length - 1) + ">" if length > len(plain) else " " * length

    document = SourceDocument(document_id, _MARKUP.sub(simplify, page))
    document.source = page
    return document

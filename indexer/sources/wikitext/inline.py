"""The last step: formatting is dropped, and links become offsets into the text."""

import html
import re
from functools import lru_cache

from indexer.records import Link
from indexer.text.titles import canonical_title, split_title

MAX_TITLE_CHARACTERS = 255

_LINK = r"\[\[([^\[\]|\n<>{}]{1,400}+)(?:\|([^\[\]]*+(?:\[[^\[\]]*+\][^\[\]]*+)?))?\]\]"
_LINK_WITH_TRAIL = re.compile(_LINK + "([a-zß-öø-ÿа-яё]*)")
_LINK_ALONE = re.compile(_LINK + "()")
_NO_TRAIL = ("zh", "ja", "ko")
_TAG = re.compile(r"</?([a-zA-Z][a-zA-Z0-9]*+)(?:[\s/][^<>]*+)?>")
_LINE_TAGS = frozenset(("br", "p", "div", "li", "dd", "dt", "tr", "td", "th", "hr", "blockquote"))
_EXTERNAL_LINK = re.compile(r"\[(?:https?:|ftp:)?//[^\s\[\]]*+ *+((?:[^\[\]\n]++|\[\[[^\[\]]*+\]\])*+)\]")
_SWITCH = re.compile(r"__[A-Z]++(?:_[A-Z]++)*+__")
_LINE_MARKUP = re.compile(r"\n(?:=[^\n]*=[ \t]*+(?=\n)|[*#:; \t]++|-{4,})")
_VARIANTS = re.compile(r"-\{([^{}]*+)\}-")
_FIRST_VARIANT = re.compile(r"\s*zh(?:-\w+)?\s*:([^;]*)")
_ENTITY = re.compile(r"&#?\w{1,10};")
# Decoded signs must not be read as markup, so control characters, which XML can't hold, stand in for them.
_STAND_INS = {"[": "\x03", "]": "\x04", "|": "\x05"}
_NOTHING = "\x06"
_TIDYING = [
    (re.compile(pattern), replacement)
    for pattern, replacement in (
        # What a dropped pronunciation leaves behind.
        (r"\([ ,;]++", "("),
        (r"（[ ，；、]*+）", ""),
        (r"\(\)(?<= \(\))", ""),
        (r"  ++", " "),
        (r" (?:(?=\n|[,.]\s)|(?<=\n ))", ""),
        (r"\n\n\n++", "\n\n"),
    )
]


def render(text: str, language: str) -> tuple[str, list[Link]]:
    """Plain text and its links, from wikitext with no templates, tables or links outside the articles."""
    text = _unformatted(text)
    parts = (_LINK_ALONE if language.startswith(_NO_TRAIL) else _LINK_WITH_TRAIL).split(text)
    between = "".join(parts[::4])
    has_leftovers = _NOTHING in text or "[[" in between or "]]" in between
    pieces = [_without_leftovers(parts[0])]
    links = []
    position = len(pieces[0])
    for target, label, trail, after in zip(parts[1::4], parts[2::4], parts[3::4], parts[4::4], strict=True):
        shown = (label or (target.lstrip(":") if label is None else _pipe_trick(target))) + trail
        if has_leftovers:
            shown, after = shown.replace(_NOTHING, ""), _without_leftovers(after)
        if (title := _title(target)) and (anchor := shown.strip()):
            start = position if anchor is shown else position + shown.index(anchor)
            links.append(Link(start, start + len(anchor), title))
        pieces += (shown, after)
        position += len(shown) + len(after)
    return _restored("".join(pieces)), links


def _unformatted(text: str) -> str:
    text = f"\n{text}\n".replace("'''''", "").replace("'''", "").replace("''", "")
    text = _EXTERNAL_LINK.sub(_label, _TAG.sub(_tag_gap, text))
    text = _LINE_MARKUP.sub("\n", _SWITCH.sub("", _VARIANTS.sub(_one_variant, text)))
    text = _ENTITY.sub(_decoded, text).replace("\xa0", " ").replace("\t", " ")
    for pattern, replacement in _TIDYING:
        text = pattern.sub(replacement, text)
    return text.strip()


def _label(link: re.Match[str]) -> str:
    return link[1]


def _tag_gap(tag: re.Match[str]) -> str:
    return "\n" if tag[1].lower() in _LINE_TAGS else ""


def _one_variant(rule: re.Match[str]) -> str:
    """Chinese Wikipedia gives a word in several scripts as `-{zh-hans:…;zh-hant:…}-`."""
    words = rule[1]
    if words[1:2] == "|":
        words = "" if words[0] in "HT-" else words[2:]
    return variant[1] if (variant := _FIRST_VARIANT.match(words)) else words


def _decoded(entity: re.Match[str]) -> str:
    sign = html.unescape(entity[0])
    return _STAND_INS.get(sign, sign) or _NOTHING


def _restored(text: str) -> str:
    for sign, stand_in in _STAND_INS.items():
        text = text.replace(stand_in, sign)
    return text


def _without_leftovers(text: str) -> str:
    return text.replace("[[", "").replace("]]", "").replace(_NOTHING, "")


def _pipe_trick(target: str) -> str:
    """`[[Mercury (planet)|]]` shows `Mercury`."""
    return split_title(target.strip(" :"))[0]


@lru_cache(maxsize=1 << 16)
def _title(target: str) -> str:
    title = canonical_title(target.lstrip(" :"))
    return title if len(title) <= MAX_TITLE_CHARACTERS and title.isprintable() else ""

"""Anchor strings that name nothing, told by their pattern."""

import re

MAX_ANCHOR_CHARACTERS = 150

_JUNK = re.compile(
    r"""
    [\W_]*                                              # no letter or digit
    | [\[(^↑]\s*(?:note\s|nb\s)?\d{1,3}\s*[\])]? | \[\w\] | \d{1,2}\.? | \d+(?:\.\d+)?\s?px    # footnotes, image sizes
    | \W*(?:(?:https?|ftp)://|www\.\w).*
    | \S*\.(?:com|org|net|edu|gov)/.* | \S*wikipedia\.org\S+ | /?wiki/.* | .*\s(?:https?://|www\.\w).*
    | \S+\.(?:html?|php|aspx?|jpe?g|png|gif|svg|pdf)
    | .*(?:</\w+>|<(?:a|img|br)\b[^<]*>|\[\[|\]\]|\{\{|\}\}|\ufffd).*                   # leftover markup
    | .*\s[-–—|]\s(?:wikipedia|维基百科).* | .*wikipedia,\s(?:the\sfree\sencyclopedia|la\senciclopedia\slibre).*
    """,
    re.VERBOSE | re.IGNORECASE | re.DOTALL,
)
# Every pattern above needs a digit or a sign, which most anchors lack.
_SUSPECT = re.compile(r"[./<\[\]{}\ufffd]|\s[-–—|]\s|edia, |^[\W\d_]")
_NAVIGATION = re.compile(
    r"""
    (?:click|see)\ here | here | this(?:\ (?:page|article|link|site|one))? | (?:external\ )?links? | permalink | edit
    | (?:(?:read|learn|see)\ )?more | more\ info(?:rmation)? | see\ (?:also|below|above) | continue\ reading
    | (?:full|main)\ article | web\ ?site | citation\ needed | wiki(?:pedia)?\ (?:article|page|entry)
    | (?:from|on)\ wikipedia | aqu[ií] | (?:leer|ver)\ más | enlace | (?:点击|點擊)?(?:这里|這裡) | 更多
    """,
    re.VERBOSE,
)


def is_junk_anchor(string: str) -> bool:
    """Whether a string is a URL, a footnote mark, a phrase such as "click here", markup, or too long for a name."""
    string = string.strip()
    if not string or len(string) > MAX_ANCHOR_CHARACTERS:
        return True
    if _NAVIGATION.fullmatch(string.lower().strip(" .:!…»>[]()")):
        return True
    if string.replace(" ", "").isalpha():
        return False
    return _SUSPECT.search(string) is not None and _JUNK.fullmatch(string) is not None

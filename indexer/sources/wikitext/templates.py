"""Templates, taken from the inside out: some are worded, infoboxes are set aside, and the rest are dropped."""

import re
from dataclasses import dataclass, field

from indexer.sources.wikitext.phrases import Arguments, italian_biography, phrase_for

MAX_DEPTH = 100

_INNERMOST = re.compile(r"\{\{(?:\{[^{}|]*+(?:\|[^{}]*+)?\}\}\}|((?:[^{}]++|\{(?!\{)|\}(?!\}))*+)\}\})")
_ARGUMENT = re.compile(r"\|((?:[^|\[]++|\[\[[^\[\]]*+(?:\[\[[^\[\]]*+\]\][^\[\]]*+)*+\]\]|\[)*+)")
_DISAMBIGUATION = re.compile(
    "disambig(?:uation)?(?:[ -]cleanup)?|disamb|dab|dbig|(?:hn|geo|road|school|math|number)(?:dis|dab)(?:-cleanup)?"
    "|(?!italic).* disambiguation|surname|given name|set index(?: article)?|sia|(?:ship|mountain) ?index"
    "|desambiguación|desambig|des|disambigua|begriffsklärung|homonymie|desambiguação|dp|doorverwijspagina"
    "|неоднозначность|aimai|消歧[义義][页頁]?|分歧[页頁]?"
)
_INFOBOX = re.compile("infobox|^ficha de|^info/|^(?:taxo|species|chem|drug|geo)box|automatic taxobox|信息框|資訊框")
# Many wikis don't mark infoboxes by name. There, a form of many lines that is none of these counts as one.
_OTHER_FORM = re.compile("cit|quot|image|imagen|immagin|multiple|sidebar|navbox|listen|note|nota|map|coord|^#")
_FORM_LINE = re.compile(r"\n *\|[^=|\n]*+=")
_MIN_FORM_LINES = 4
# Where an infobox stood. XML can't hold these characters.
_MARK = re.compile("\x01([0-9]+)\x02")


class NestingError(ValueError):
    """Templates are nested deeper than MediaWiki itself expands them."""


@dataclass
class Templates:
    """What the templates of one page tell."""

    asides: list[str]
    is_disambiguation: bool = False
    infobox_name: str = ""
    infobox: Arguments = field(default_factory=dict)
    _forms: list[tuple[bool, str]] = field(default_factory=list)

    def expand(self, text: str) -> str:
        for _ in range(MAX_DEPTH + 1):
            text, count = _INNERMOST.subn(self._replace, text)
            if not count:
                break
        else:
            raise NestingError
        if self._forms:
            self._choose_infobox(text)
        return unmarked(text).replace("{{", "").replace("}}", "")

    def _replace(self, template: re.Match[str]) -> str:
        body = template[1] or ""
        written = body.partition("|")[0]
        name = written[:100].replace("_", " ").strip().lower().removeprefix("template:")
        if phrase := phrase_for(name):
            return phrase(_arguments(body))
        if name.startswith("formatnum:"):
            return written.partition(":")[2]
        if "[[" in body:
            self.asides.append(body)
        if name.startswith("cit"):
            return ""
        if _DISAMBIGUATION.fullmatch(name):
            self.is_disambiguation = True
        is_named = _INFOBOX.search(name) is not None
        if is_named or (len(_FORM_LINE.findall(body)) >= _MIN_FORM_LINES and not _OTHER_FORM.search(name)):
            self._forms.append((is_named, body))
            mark = f"\x01{len(self._forms) - 1}\x02"
            return mark + italian_biography(_arguments(body)) if name == "bio" else mark
        return ""

    def _choose_infobox(self, text: str) -> None:
        """The first outermost one that is named an infobox, or else a form above the first heading."""
        lead_end = len(text.partition("\n==")[0])
        outermost = [(self._forms[int(mark[1])], mark.start()) for mark in _MARK.finditer(text)]
        bodies = [body for (is_named, body), _ in outermost if is_named]
        bodies += [body for (_, body), start in outermost if start < lead_end]
        bodies += [body for is_named, body in self._forms if is_named]
        if bodies:
            body = unmarked(bodies[0])
            self.infobox_name = " ".join(body.partition("|")[0].split())
            self.infobox = _arguments(body)


def unmarked(text: str) -> str:
    return _MARK.sub("", text)


def _arguments(body: str) -> Arguments:
    """Arguments by name. Those with none are numbered from 1, as MediaWiki does it."""
    arguments = {}
    position = 0
    for argument in _ARGUMENT.findall(body) if "[[" in body else body.split("|")[1:]:
        key, equals, value = argument.partition("=")
        if not equals or "[" in key or "<" in key:
            position += 1
            key, value = str(position), argument
        arguments[key.strip()] = value.strip()
    return arguments

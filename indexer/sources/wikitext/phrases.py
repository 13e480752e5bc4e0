"""The common templates that put words into a sentence or a fact. None repeats an argument, so text can't multiply."""

import re
from collections.abc import Callable

Arguments = dict[str, str]
Phrase = Callable[[Arguments], str]

_SIGNS = {
    **dict.fromkeys(("ndash", "en dash", "--"), "–"),
    **dict.fromkeys(("snd", "spnd", "spaced ndash", "spaced en dash"), " – "),
    **dict.fromkeys(("mdash", "em dash", "mdashb"), "—"),
    **dict.fromkeys(("nbsp", "space", "spaces", "thinsp", "sp"), " "),
    **dict.fromkeys(("·", "•", "dot", "middot", ","), " · "),
    **dict.fromkeys(("br", "break", "clear", "-"), "\n"),
    "'": "&#39;",
    "'s": "&#39;s",
    "=": "&#61;",
    "!": "|",
}
_RANGE_WORDS = ("-", "–", "to", "and", "or", "by", "x", "×", "to(-)", "+/-")


def _positional(arguments: Arguments) -> list[str]:
    return [value for key, value in arguments.items() if key.isdigit() and value]


def _first(arguments: Arguments) -> str:
    return arguments.get("1") or arguments.get("text", "")


def _last(arguments: Arguments) -> str:
    return "".join(_positional(arguments)[-1:]) or arguments.get("text", "")


def _quantity(arguments: Arguments) -> str:
    values = _positional(arguments)
    return " ".join(values[: 4 if arguments.get("2") in _RANGE_WORDS else 2])


def _date(arguments: Arguments) -> str:
    return "-".join(value.zfill(2) for value in _positional(arguments)[:3] if value.isdigit()) or _first(arguments)


def _as_of(arguments: Arguments) -> str:
    return _first(arguments) and f"As of {_first(arguments)}"


def _link(arguments: Arguments) -> str:
    """Old uses of `ill` put a language code first."""
    title = _first(arguments)
    if len(title) == 2 and title.islower():
        title = arguments.get("2", "")
    label = arguments.get("lt")
    return f"[[{title}|{label}]]" if label else f"[[{title}]]"


def _ship(prefix: str) -> Phrase:
    def phrase(arguments: Arguments) -> str:
        name, number = f"{prefix} {_first(arguments)}", arguments.get("2")
        return f"[[{name} ({number})|]]" if number else f"[[{name}]]"

    return phrase


def italian_biography(arguments: Arguments) -> str:
    """Italian Wikipedia's `Bio` writes the first sentence of every biography."""

    def words(*keys: str) -> str:
        return " ".join(filter(None, map(arguments.get, keys)))

    life = filter(None, (words("LuogoNascita", "AnnoNascita"), words("LuogoMorte", "AnnoMorte")))
    role = words("FineIncipit") or "è " + words("Attività", "Attività2", "Nazionalità", "PostNazionalità")
    return f"{words('Nome', 'Cognome')} ({' – '.join(life)}) {role}."


_PHRASES: list[tuple[str, Phrase]] = [
    (
        "nowrap|nobr|small|smaller|big|larger|nobold|noitalic|sic|em|strong|abbr|tooltip|sc|smallcaps|small caps|sup"
        "|sub|math|mvar|var|val|nts|keypress|code|nihongo|nihongo2|flag|flagu|flagcountry|url|quote|blockquote|cquote"
        "|quotation|cita|citazione|center|marriage|lang-[a-z-]+",
        _first,
    ),
    ("lang|langx|transl|transliteration|rtl-lang|sort|resize|color|columns-list|div col", _last),
    ("convert|cvt|unidad", _quantity),
    ("(?:birth|death|start|end|film|release)[ -](?:date|year)(?: and age)?|bda|dob|dts|date|fecha", _date),
    ("as of", _as_of),
    ("circa|c\\.", lambda arguments: f"c. {_first(arguments)}"),
    ("ill|interlanguage link(?: multi)?|link-[a-z]{2}|le", _link),
    ("frac|sfrac", lambda arguments: "/".join(_positional(arguments))),
    ("sortname", lambda arguments: " ".join(_positional(arguments)[:2])),
    ("zh", lambda arguments: arguments.get("c") or arguments.get("s") or arguments.get("t", "")),
    (
        "hlist|ubl|unbulleted list|plain ?list|flat ?list|bulleted list|collapsible list",
        lambda arguments: "\n".join(_positional(arguments)),
    ),
    *((prefix.lower(), _ship(prefix)) for prefix in ("USS", "HMS", "HMAS", "RMS", "SMS")),
]
_NAMES = re.compile("|".join(f"({names})" for names, _ in _PHRASES))


def phrase_for(name: str) -> Phrase | None:
    """How a template with this lower-case name is worded, if it is."""
    if sign := _SIGNS.get(name):
        return lambda _: sign
    match = _NAMES.fullmatch(name)
    return _PHRASES[match.lastindex - 1][1] if match and match.lastindex else None

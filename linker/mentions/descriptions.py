"""What a text says outright about a name: `plumber Ada Röe`, or `Ada Röe, a retired dentist`."""

import re

_ROLE_ENDINGS = ("er ", "or ", "ist ", "ian ", "man ", "ess ")
_ROLE_BEFORE = re.compile(
    rf"(?:\b\w+ )?\b(?!after|under|whether|however|other|former|later)[a-z]{{3,}}(?:{'|'.join(_ROLE_ENDINGS)})$"
)
_PHRASE_AFTER = re.compile(r"(?:, \d\d)?(?:, (?:an?|the)| (?:is|was) an?) ([\w -]{3,60})")
_REACH = 40


def description(text: str, start: int, end: int) -> str:
    """Empty for most names. Only with a description can a text show that it means a famous person's namesake."""
    role = text.endswith(_ROLE_ENDINGS, 0, start) and _ROLE_BEFORE.search(text, max(0, start - _REACH), start)
    phrase = _PHRASE_AFTER.match(text, end)
    return f"{role[0] if role else ''}{phrase[1] if phrase else ''}"

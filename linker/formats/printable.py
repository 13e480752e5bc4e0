"""Text from a KB or a document, made safe to print."""

import re

# Control characters, marks that reverse the text after them, and halves of an emoji.
_UNPRINTABLE = re.compile("[\x00-\x08\x0b-\x1f\x7f-\x9f\u202a-\u202e\u2066-\u2069\ud800-\udfff]")


def printable(text: str) -> str:
    """Nothing is left that a terminal would take as an order, but for tabs and line ends."""
    return _UNPRINTABLE.sub("\ufffd", text.replace("\r\n", "\n"))


def one_line(text: str) -> str:
    return printable(" ".join(text.split()))

"""Lines of text, read within limits.

A bad record is yielded as an error, not raised, so that a caller may report it and read on.
"""

from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import TextIO

from indexer.io.cells import SURROGATE
from indexer.io.errors import InputError
from indexer.io.files import open_text, wrong_encoding

MAX_CELL_CHARACTERS = 10_000_000
# Room for the largest cell with every character written as \uXXXX.
MAX_ROW_CHARACTERS = 64_000_000
MAX_BLANK_CHARACTERS = 64_000_000
# A spreadsheet may be saved with all of its 1,048,576 rows.
_MAX_BLANK_LINES = 1_100_000
SEPARATORS = "\t;,|"

_BLANK = f" \r\n{SEPARATORS}"
_SKIPPED_CHUNK = 1 << 20


@contextmanager
def open_records(path: Path, encoding: str) -> Iterator[TextIO]:
    """Open text in which a bad byte spoils only its own record. Pass each record to `check_decoded`."""
    with open_text(path, encoding) as stream:
        stream.reconfigure(errors="surrogateescape")  # type: ignore[attr-defined]
        yield stream


def check_decoded(text: str, path: Path, encoding: str, place: str = "") -> None:
    if not text.isascii() and SURROGATE.search(text):
        raise wrong_encoding(path, encoding, place)
    if "\0" in text:
        raise InputError(path, "holds a NUL character. Remove it, or for UTF-16 text use --encoding utf-16-le.", place)


def too_long(path: Path, limit: int, place: str) -> InputError:
    return InputError(path, f"is over the limit of {limit:,} characters. Split it.", place)


def endless_blanks(path: Path, line: int) -> InputError:
    return InputError(path, "has millions of empty lines or spaces in a row. Remove them.", f"line {line}")


def _numbered_lines(stream: TextIO, path: Path, longest: int) -> Iterator[tuple[int, str]]:
    last_filled = blanks = 0
    for number, line in enumerate(iter(lambda: stream.readline(longest), ""), 1):
        if line.strip(_BLANK):
            last_filled, blanks = number, 0
        elif blanks > MAX_BLANK_CHARACTERS or number - last_filled > _MAX_BLANK_LINES:
            raise endless_blanks(path, number)
        else:
            blanks += len(line)
        yield number, line


def read_lines(path: Path, encoding: str, limit: int = MAX_ROW_CHARACTERS) -> Iterator[tuple[int, str] | InputError]:
    """Each line with its number and its line end. A line past the limit is never held whole."""
    with open_records(path, encoding) as stream:
        for number, line in _numbered_lines(stream, path, limit + 2):
            try:
                if len(line) > limit and len(line.rstrip("\r\n")) > limit:
                    raise too_long(path, limit, f"line {number}")
                check_decoded(line, path, encoding, f"line {number}")
            except InputError as error:
                yield error
                while line and line[-1] not in "\r\n":
                    line = stream.readline(_SKIPPED_CHUNK)
            else:
                yield number, line


def endless_row(path: Path, line: int) -> InputError:
    problem = f"is over the limit of {MAX_ROW_CHARACTERS:,} characters, so the rest of the file is not read."
    return InputError(path, f"{problem} Close its quote, or split it.", f"line {line}")


def bounded_lines(stream: TextIO, path: Path) -> Iterator[str]:
    for number, line in _numbered_lines(stream, path, MAX_ROW_CHARACTERS + 1):
        if len(line) > MAX_ROW_CHARACTERS:
            raise endless_row(path, number)
        yield line

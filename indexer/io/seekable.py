"""Opening files such as workbooks, Parquet and PDF, which keep their list of contents at the end."""

import tempfile
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import BinaryIO

from indexer.io.errors import InputError
from indexer.io.files import COMPRESSION_SUFFIXES, STANDARD_INPUT, open_bytes

MAX_UNPACKED_BYTES = 1 << 30


@contextmanager
def open_seekable(path: Path) -> Iterator[BinaryIO]:
    """A compressed file or a pipe is copied out first."""
    with open_bytes(path) as stream:
        if path != STANDARD_INPUT and path.is_file() and path.suffix.lower() not in COMPRESSION_SUFFIXES:
            yield stream
            return
        with tempfile.TemporaryFile() as unpacked:
            while chunk := stream.read(1 << 20):
                check_unpacked_size(unpacked.tell() + len(chunk), path)
                unpacked.write(chunk)
            unpacked.seek(0)
            yield unpacked


def check_unpacked_size(size: int, path: Path, limit: int | None = None) -> None:
    if size > (limit := limit or MAX_UNPACKED_BYTES):
        raise InputError(path, f"unpacks to over the limit of {limit:,} bytes. Split it, or save it as CSV or text.")

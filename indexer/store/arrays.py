"""A segment's arrays as raw files: appended to while building, memory-mapped afterwards."""

import mmap
import os
import threading
import weakref
from collections.abc import Iterable, Iterator, Sequence
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import ArrayLike, NDArray

from indexer.arrays import Ints, group_starts
from indexer.store.schema import ARRAYS

# Windows would otherwise change line ends, and stop at a Ctrl-Z.
_READ_BYTES = os.O_RDONLY | getattr(os, "O_BINARY", 0)
_seeking = threading.Lock()
_KEPT_RECORDS = 1 << 16


def array_path(segment: Path, name: str) -> Path:
    return segment / f"{name}.bin"


def map_file(path: Path, dtype: np.dtype) -> NDArray[Any]:
    """The whole records of a file. The manifest's check reports one that is missing or cut short."""
    if not path.exists() or not (count := path.stat().st_size // dtype.itemsize):
        return np.zeros(0, dtype)
    with path.open("rb") as stream:
        return np.frombuffer(mmap.mmap(stream.fileno(), 0, access=mmap.ACCESS_READ), dtype, count)


def map_arrays(segment: Path) -> dict[str, NDArray[Any]]:
    return {name: map_file(array_path(segment, name), dtype) for name, dtype in ARRAYS.items()}


class ArrayFiles:
    """An array of all segments as one, read piece by piece.

    Mapping suits lookups. For scattered runs of values it is no faster, and soon makes the whole file resident.
    """

    def __init__(self, segments: Sequence[Path], name: str) -> None:
        self._dtype, files, size = ARRAYS[name], [], 0
        for path in filter(Path.exists, (array_path(segment, name) for segment in segments)):
            descriptor = os.open(path, _READ_BYTES)
            weakref.finalize(self, os.close, descriptor)
            files.append((descriptor, size))
            size += path.stat().st_size // self._dtype.itemsize
        self._descriptors, self._firsts = np.array(files, np.int64).reshape(-1, 2).T.copy()

    def read(self, starts: Ints, lengths: Ints) -> NDArray[Any]:
        """The values at each start and length, joined. No run may span two segments."""
        starts, lengths, width = starts[used := lengths > 0], lengths[used], self._dtype.itemsize
        files = self._firsts.searchsorted(starts, "right") - 1
        runs = read_runs(self._descriptors[files].tolist(), (starts - self._firsts[files]) * width, lengths * width)
        return np.frombuffer(b"".join(runs), self._dtype)


class Records:
    """The records of one segment's array, by position.

    Scattered reads soon make a whole mapped file resident, so of a large one only recent records are kept in memory.
    """

    def __init__(self, segment: Path, name: str, mapped: NDArray[np.void]) -> None:
        self._mapped, self._file, self._keeping = mapped, ArrayFiles([segment], name), threading.Lock()
        # Plain bytes are copied many times faster than records with fields.
        self._kept = np.empty(_KEPT_RECORDS, f"V{mapped.dtype.itemsize}")
        self._kept_places = np.full(_KEPT_RECORDS, -1)

    def take(self, places: Ints) -> NDArray[np.void]:
        slots = places % _KEPT_RECORDS
        with self._keeping:
            records, (missing,) = self._kept.take(slots), (self._kept_places.take(slots) != places).nonzero()
            if len(missing) > _KEPT_RECORDS:
                return self._mapped.take(places)
            if len(missing):
                wanted = np.sort(asked := places[missing])
                wanted = wanted[group_starts(wanted)]
                read, slots = self._file.read(wanted, np.ones_like(wanted)).view(records.dtype), wanted % _KEPT_RECORDS
                records[missing] = read.take(wanted.searchsorted(asked))
                # An interruption between these steps must not leave a record under another's place.
                self._kept_places[slots] = -1
                self._kept[slots], self._kept_places[slots] = read, wanted
        return records.view(self._mapped.dtype)


def read_runs(descriptors: Iterable[int], starts: Ints, lengths: Ints) -> Iterator[bytes]:
    """Each run of bytes from its open file."""
    return map(getattr(os, "pread", _seek_and_read), descriptors, lengths.tolist(), starts.tolist())


def _seek_and_read(descriptor: int, length: int, start: int) -> bytes:
    """`os.pread` for Windows, which lacks it. Threads share a file's position."""
    with _seeking:
        os.lseek(descriptor, start, os.SEEK_SET)
        return os.read(descriptor, length)


def append_array(segment: Path, name: str, values: ArrayLike) -> int:
    """Append to an array, and return the position of the first new value."""
    with array_path(segment, name).open("ab") as stream:
        start = stream.tell() // ARRAYS[name].itemsize
        stream.write(np.ascontiguousarray(values, ARRAYS[name]).view(np.uint8).data)
    return start

"""A segment's arrays as raw files: appended to while building, memory-mapped afterwards."""

import mmap
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import ArrayLike, NDArray

from indexer.store.schema import ARRAYS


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


def append_array(segment: Path, name: str, values: ArrayLike) -> int:
    """Append to an array, and return the position of the first new value."""
    with array_path(segment, name).open("ab") as stream:
        start = stream.tell() // ARRAYS[name].itemsize
        stream.write(np.ascontiguousarray(values, ARRAYS[name]).tobytes())
    return start

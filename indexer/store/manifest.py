"""The one file that says what an index consists of. Replacing it is the commit."""

import json
from dataclasses import asdict, dataclass, field
from pathlib import Path

from isal import isal_zlib

from indexer.io.errors import InputError
from indexer.io.versions import check_version
from indexer.weights.files import Fingerprints

FORMAT_VERSION = 2
LAYERED_VERSION = 3
"""Format 2 with several deltas. It has a number of its own, as a kblink that knows only one delta would misread it."""
MANIFEST_NAME = "kblink-index.json"


@dataclass(frozen=True)
class Manifest:
    segments: list[str]
    """The base's folder, then those of the deltas that updates wrote, the newest last."""
    counts: dict[str, int]
    language: str
    made_with: Fingerprints = field(default_factory=dict)
    """The shipped weights that built the base."""
    files: dict[str, list[int]] = field(default_factory=dict)
    """Each file's size, modification time and CRC-32."""
    columns: dict[str, list[str]] = field(default_factory=dict)
    """The headings that options have named for each field of a table."""
    format_version: int = FORMAT_VERSION

    @property
    def generation(self) -> str:
        """Differs after every build and every update."""
        return self.segments[-1]

    def to_json(self) -> str:
        return json.dumps(asdict(self), indent=1)


def damaged(folder: Path, cause: str) -> InputError:
    return InputError(folder, f"the index is damaged ({cause}). Build it again with index-kb.")


def read_manifest(folder: Path) -> Manifest:
    if not (folder / MANIFEST_NAME).is_file():
        raise InputError(folder, "there is no index here. Build one with index-kb, or name another with --index.")
    try:
        fields = json.loads((folder / MANIFEST_NAME).read_bytes())
        check_version(folder, "index", fields["format_version"], LAYERED_VERSION)
        manifest = Manifest(**fields)
        if not manifest.segments or not all(name.replace("-", "").isalnum() for name in manifest.segments):
            raise ValueError(manifest.segments)
        if not isinstance(manifest.made_with, dict) or any(len(facts) != 3 for facts in manifest.files.values()):
            raise ValueError(manifest)
    except (ValueError, TypeError, KeyError, AttributeError) as error:
        raise damaged(folder, f"{MANIFEST_NAME} can't be read") from error
    return manifest


def file_facts(path: Path) -> list[int]:
    checksum = 0
    with path.open("rb") as stream:
        while block := stream.read(1 << 20):
            checksum = isal_zlib.crc32(block, checksum)
    status = path.stat()
    return [status.st_size, status.st_mtime_ns, checksum]


def check_files(folder: Path, manifest: Manifest) -> None:
    """Refuse a damaged index. Only files that were touched since the commit are read through."""
    for name, (size, modified, checksum) in manifest.files.items():
        path = folder / name
        if not path.is_file():
            raise damaged(folder, f"{name} is missing")
        status = path.stat()
        if status.st_size != size or (status.st_mtime_ns != modified and file_facts(path)[2] != checksum):
            raise damaged(folder, f"{name} has changed")

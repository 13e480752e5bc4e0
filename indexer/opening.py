"""Opening a user's index, whichever kblink wrote it. The rest of the code meets only the current format."""

from pathlib import Path

from indexer.store.index import Index
from indexer.store.manifest import FORMAT_VERSION, read_manifest


def open_index(folder: Path, defers_java: bool = False) -> Index:
    """An older index is converted first.

    With `defers_java`, an index of own entries starts Java only if it is searched. That is for a process of our own:
    in a user's, another library could start Java meanwhile, without Lucene.
    """
    if read_manifest(folder).format_version >= FORMAT_VERSION:
        return Index.open(folder, defers_java)
    # A step may need the builder's libraries, which are slow to import.
    from indexer.build.migrations import open_converted

    return open_converted(folder)

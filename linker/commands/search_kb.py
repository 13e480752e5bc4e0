"""`search-kb`: look into a KB or a memory, at a prompt, in one shot or from a pipe."""

import sys
from collections.abc import Callable, Iterable
from pathlib import Path
from typing import Annotated

import typer

from indexer.errors import KblinkError
from linker.api import Linker
from linker.commands.common import command, say
from linker.commands.linking_options import with_linker_opener
from linker.repl.session import Session
from linker.repl.views import Screen
from linker.search.finding import MOST_HITS

_LIMIT = 10


def search_kb(
    open_linker: Callable[[], Linker],
    query: Annotated[
        list[str] | None, typer.Argument(metavar="[QUERY]", help="Any line that the prompt takes, such as /help.")
    ] = None,
    limit: Annotated[
        int | None,
        typer.Option(min=1, max=MOST_HITS, help=f"The most to list. By default {_LIMIT}, or all of a memory."),
    ] = None,
    memory: Annotated[
        Path | None, typer.Option(metavar="DIR", help="List the entities discovered in this memory instead.")
    ] = None,
    export: Annotated[
        Path | None, typer.Option(metavar="FILE", help="Write the memory's entities as a table for update-kb.")
    ] = None,
) -> None:
    """Search the KB. With no query, open a prompt, or answer each line of a pipe."""
    line = " ".join(query or ())
    if export:
        _export(memory, export, is_filtered=bool(line or limit))
    elif memory:
        _list_memory(memory, line, limit)
    else:
        with open_linker() as linker:
            _explore(linker, line if query else None, limit or _LIMIT)


def _explore(linker: Linker, line: str | None, limit: int) -> None:
    screen = Screen()
    session = Session(linker, screen, limit)
    if line is not None:
        session.run(line)
    elif sys.stdin.isatty():
        from linker.repl.prompt import typed_lines

        _run_lines(session, typed_lines(linker, screen), is_typed=True)
    elif not _run_lines(session, _piped_lines(), is_typed=False):
        raise typer.Exit(1)


def _piped_lines() -> Iterable[str]:
    return (line.decode("utf-8-sig", errors="replace") for line in sys.stdin.buffer)


def _run_lines(session: Session, lines: Iterable[str], is_typed: bool) -> bool:
    """Run on past a faulty line, and tell whether there was none."""
    is_faultless = True
    for number, line in enumerate(lines, 1):
        try:
            session.run(line)
        except KblinkError as error:
            say(f"error: {error}" if is_typed else f"error: line {number}: {error}")
            is_faultless = False
        except KeyboardInterrupt:
            if not is_typed:
                raise
        if session.is_over:
            break
        if line.strip():
            print(flush=True)
    return is_faultless


def _list_memory(memory: Path, query: str, limit: int | None) -> None:
    from linker.memory.reading import discovered_entities

    if not Screen().discovered(discovered_entities(memory, query, limit)):
        say(f"No discovered entity matches {query!r}." if query else f"{memory} holds no entities yet.")


def _export(memory: Path | None, output: Path, is_filtered: bool) -> None:
    from linker.memory.reading import export_memory

    if not memory:
        raise KblinkError("--export writes the entities of a memory. Add --memory DIR.")
    if is_filtered:
        raise KblinkError("--export writes the whole memory. Leave out the query and --limit.")
    say(f"Wrote {export_memory(memory, output):,} entities to {output}")


app = command(with_linker_opener(search_kb, without=("memory", "workers", "cluster", "nil", "no_kb")))

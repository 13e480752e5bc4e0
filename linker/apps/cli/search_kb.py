"""`search-kb`: look into a KB or a memory, at a prompt, in one shot or from a pipe."""

import sys
from collections.abc import Callable
from contextlib import suppress
from pathlib import Path
from typing import Annotated

import typer

from indexer.io.errors import InputError, KblinkError
from indexer.io.files import STANDARD_INPUT
from indexer.io.lines import read_lines
from linker.api import Linker
from linker.apps.cli.common import DEFAULT_INDEX, EncodingOption, TextCommand, command, say
from linker.apps.cli.linking_options import with_linker_opener
from linker.apps.repl.session import Session
from linker.apps.repl.views import Screen
from linker.core.records import MAX_DOCUMENT_CHARACTERS
from linker.search.finding import MOST_HITS

_LIMIT = 10


def search_kb(
    open_linker: Callable[..., Linker],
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
        Path | None, typer.Option(metavar="FILE", help="Write the memory's entities that the KB lacks to a new table.")
    ] = None,
    index: Annotated[
        Path | None, typer.Option(help=f"The index folder. By default {DEFAULT_INDEX}, or for --export the memory's.")
    ] = None,
    encoding: EncodingOption = "utf-8",
) -> None:
    """Search the KB. With no query, open a prompt, or answer each line of a pipe."""
    line = " ".join(query or ())
    if export:
        _export(memory, export, index, is_filtered=bool(line or limit))
    elif memory:
        _list_memory(memory, line, limit)
    else:
        with open_linker(index=index or DEFAULT_INDEX) as linker:
            screen = Screen()
            session = Session(linker, screen, limit or _LIMIT)
            if query:
                session.run(line)
            elif sys.stdin.isatty():
                _converse(linker, screen, session)
            else:
                _answer_pipe(session, encoding)


def _converse(linker: Linker, screen: Screen, session: Session) -> None:
    from linker.apps.repl.prompt import typed_lines

    for line in typed_lines(linker, screen):
        with suppress(KeyboardInterrupt):
            _answer(session, line)
        if session.is_over:
            return


def _answer_pipe(session: Session, encoding: str) -> None:
    """A faulty line is reported, and sets the exit status once the rest are answered."""
    is_faultless = True
    for item in read_lines(STANDARD_INPUT, encoding, MAX_DOCUMENT_CHARACTERS):
        if isinstance(item, InputError):
            say(f"error: {item}")
            is_faultless = False
        else:
            is_faultless &= _answer(session, item[1], f"line {item[0]}: ")
        if session.is_over:
            break
    if not is_faultless:
        raise typer.Exit(1)


def _answer(session: Session, line: str, place: str = "") -> bool:
    """Tell whether the line had no fault."""
    try:
        session.run(line)
    except KblinkError as error:
        say(f"error: {place}{error}")
        return False
    if line.strip() and not session.is_over:
        print(flush=True)
    return True


def _list_memory(memory: Path, query: str, limit: int | None) -> None:
    from linker.nil.memory.reading import discovered_entities

    if not Screen().discovered(discovered_entities(memory, query, limit)):
        say(f"No discovered entity matches {query!r}." if query else f"{memory} holds no entities yet.")


def _export(memory: Path | None, output: Path, index: Path | None, is_filtered: bool) -> None:
    from linker.nil.memory.reading import export_memory

    if not memory:
        raise KblinkError("--export writes the entities of a memory. Add --memory DIR.")
    if is_filtered:
        raise KblinkError("--export writes the whole memory. Leave out the query and --limit.")
    say(f"Wrote {export_memory(memory, output, index):,} entities to {output}")


app = command(
    with_linker_opener(search_kb, without=("index", "memory", "workers", "cluster", "nil", "no_kb")), TextCommand
)

"""Examples and rules on the command line. The linker is imported only by a call that teaches."""

import json
from collections.abc import Sequence
from pathlib import Path
from typing import Annotated

import typer

from indexer.io.errors import raising
from indexer.io.files import list_files
from indexer.io.row_writing import writing_rows
from indexer.io.writing import replacing
from indexer.opening import open_index
from indexer.store.manifest import read_manifest
from indexer.store.schema import Space
from indexer.store.teaching import read_teaching
from linker.apps.cli.common import refuse_overwriting, say
from linker.formats.examples import Lessons, as_record
from linker.formats.printable import one_line

type _Files = list[Path] | None

ExamplesOption = Annotated[
    list[Path] | None, typer.Option(metavar="FILE", help="Labelled mentions, or corrected output, to learn from.")
]
DocsOption = Annotated[list[Path] | None, typer.Option(metavar="PATH", help="The documents of the examples.")]
NameColumnOption = Annotated[str, typer.Option(metavar="HEADING", help="In examples from match-table, the names.")]
RulesOption = Annotated[list[Path] | None, typer.Option(metavar="FILE", help="A table of text and link to obey.")]


def read_lessons(examples: _Files, docs: _Files, column: str, rules: _Files, encoding: str) -> Lessons:
    from linker.formats.documents import ReadingOptions, read_documents

    files = (file for path in docs or () for file in list_files(path))
    documents = raising(read_documents(files, ReadingOptions(encoding=encoding)))
    lessons = Lessons({one.document.id: one.markup or one.document.text for one in documents}, column)
    for path in examples or ():
        lessons.read_examples(path, encoding)
    for path in rules or ():
        lessons.read_rules(path, encoding)
    if lessons.unconfirmed:
        say(f"Answers left out, since they are not confirmed: {lessons.unconfirmed:,}.")
    return lessons


def teach_and_report(folder: Path, lessons: Lessons, forget: Sequence[str] = ()) -> None:
    from linker.training.teaching import counts_of, held_out_accuracy, teach

    before = open_index(folder)
    held = counts_of(teach(folder, lessons, forget))
    say(f"Taught {folder}. Examples held: {held['examples']:,}. Rules held: {held['rules']:,}.")
    if scores := held_out_accuracy(before, lessons):
        say("Accuracy on {:,} held-out mentions: {:.3f} before, {:.3f} after.".format(*scores))
    elif lessons.documents:
        say("A held-out score needs five documents or rows.")


def list_taught(folder: Path) -> None:
    index = open_index(folder)
    gone = {link for link in index.teaching.links if index.find(Space.ID, link) is None}

    def show(kind: str, name: str, link: str, otherwise: str, document: str = "") -> None:
        meaning = f"{link} (no such entry now)" if link in gone else link or otherwise
        print(*map(one_line, (kind, name, meaning, document)), sep="\t")

    for text, link in index.teaching.rules.items():
        show("rule", text, link, "(never)")
    for one in index.teaching.documents:
        for mark in one.marks:
            show("example", one.name(mark), mark.link, "(not in the KB)" if mark.is_mention else "(no mention)", one.id)


def export_taught(folder: Path, examples: Path | None, rules: Path | None) -> None:
    refuse_overwriting([], [examples, rules])
    read_manifest(folder)
    teaching = read_teaching(folder)
    if examples:
        with replacing(examples) as stream:
            stream.writelines(json.dumps(as_record(one), ensure_ascii=False) + "\n" for one in teaching.documents)
    if rules:
        with writing_rows(rules, ["text", "link"]) as write:
            for rule in teaching.rules.items():
                write(rule)

"""One timed run in a process of its own: `python -m tools.benchmarks.speed_runs SYSTEM INDEX JOB`.

The job is JSON: documents to warm up on, and the documents of each timed call. Each is a text with its spans or null.
Only the system under test is imported, so that the process's start and memory are its own.
Times are CPU times, which on one core equal those of the clock unless other programs are running.
"""

import json
import resource
import sys
import time
from collections.abc import Callable
from pathlib import Path
from typing import Any

Documents = list[tuple[str, Any]]
Link = Callable[[Documents], list[list[Any]]]


def kblink(system: str, index: str) -> Link:
    from linker import Document, Linker

    linker = Linker.open(index, system=system, workers=1)

    def link(documents: Documents) -> list[list[str]]:
        linked = linker.link_many(Document(text, spans=spans) for text, spans in documents)
        return [["NIL" if mention.nil else mention.link for mention in one.mentions] for one in linked]

    return link


def component(_: str, index: str) -> Link:
    import spacy

    from tools.benchmarks import spacy_peer

    nlp = spacy.blank("en")
    nlp.add_pipe("kblink", config={"index": index})
    return lambda documents: list(spacy_peer.link_spans(nlp, documents))


def peer(mode: str, _: str) -> Link:
    from tools.benchmarks import spacy_peer

    nlp = spacy_peer.load(mode)
    if mode.startswith("ner"):
        return lambda documents: list(spacy_peer.link_texts(nlp, (text for text, _ in documents)))
    return lambda documents: list(spacy_peer.link_spans(nlp, documents))


if __name__ == "__main__":
    (maker, _, option), folder, job = sys.argv[1].partition(":"), sys.argv[2], json.loads(Path(sys.argv[3]).read_text())
    link_documents = {"kblink": kblink, "component": component, "spacy": peer}[maker](option, folder)
    link_documents(job["warm-up"])
    ready = time.process_time()
    links = [own for call in job["timed"] for own in link_documents(call)]
    seconds, megabytes = time.process_time() - ready, resource.getrusage(resource.RUSAGE_SELF).ru_maxrss >> 10
    print(json.dumps({"ready": ready, "seconds": seconds, "megabytes": megabytes, "links": links}))

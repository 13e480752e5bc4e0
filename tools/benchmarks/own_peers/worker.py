"""Runs one peer on one job. It imports nothing of kblink, and must also run on the older Python that scispaCy needs."""

import json
import sys
import time
from collections.abc import Callable, Sequence
from pathlib import Path
from typing import Any

# Each takes the entries as (id, names), and gives a function from inputs to answers.
Entries = Sequence[tuple[str, list[str]]]
Answering = Callable[[list[str]], list[Any]]


def _flat(entries: Entries) -> tuple[list[str], list[str]]:
    return [entry for entry, names in entries for _ in names], [name for _, names in entries for name in names]


def _grounder(entries: Entries) -> Any:
    from gilda import Grounder, Term
    from gilda.process import normalize

    terms = [
        Term(normalize(name), name, "kb", entry, names[0], "synonym" if at else "name", "kb")
        for entry, names in entries
        for at, name in enumerate(names)
        if normalize(name).strip()
    ]
    grounder = Grounder(terms)
    # Otherwise it tries to download models.
    grounder.gilda_disambiguators, grounder.adeft_disambiguators = {}, {}
    return grounder


def gilda(entries: Entries) -> Answering:
    grounder = _grounder(entries)
    return lambda names: [next(([one.term.id, one.score] for one in grounder.ground(name)), ["", 0]) for name in names]


def gilda_raw(entries: Entries) -> Answering:
    from gilda.ner import annotate

    grounder = _grounder(entries)
    return lambda texts: [
        [[one.start, one.end, one.matches[0].term.id] for one in annotate(text, grounder=grounder)] for text in texts
    ]


def scispacy(entries: Entries) -> Answering:
    from scispacy.linking import EntityLinker
    from scispacy.linking_utils import Entity, KnowledgeBase

    kb = KnowledgeBase([Entity(entry, names[0], names[1:], [], None) for entry, names in entries])
    generator = EntityLinker.from_kb(kb).candidate_generator
    return lambda names: [
        max(([one.concept_id, float(max(one.similarities))] for one in found), key=lambda one: one[1], default=["", 0])
        for found in generator(names, 30)
    ]


def string_grouper(entries: Entries) -> Answering:
    """It fits its vectors to both lists together, so all its work is in answering."""
    import pandas
    from numpy import float32
    from string_grouper import match_strings

    ids, listed = _flat(entries)

    def answer(names: list[str]) -> list[Any]:
        options = {"min_similarity": 0.2, "max_n_matches": 1, "number_of_processes": 1, "tfidf_matrix_dtype": float32}
        # It keeps so many matches for each string of its first list.
        found = match_strings(pandas.Series(names), pandas.Series(listed), **options)
        best = {
            left: [ids[right], score]
            for left, right, score in zip(found.left_index, found.right_index, found.similarity, strict=True)
        }
        return [best.get(at, ["", 0]) for at in range(len(names))]

    return answer


def rapidfuzz(entries: Entries) -> Answering:
    from rapidfuzz import fuzz, process, utils

    ids, listed = _flat(entries)
    listed = list(map(utils.default_process, listed))

    def best(name: str) -> list[Any]:
        _, score, at = process.extractOne(utils.default_process(name), listed, scorer=fuzz.WRatio) or ("", 0, 0)
        return [ids[int(at)], score]

    return lambda names: list(map(best, names))


def trigram(entries: Entries) -> Answering:
    from numpy import float32
    from sklearn.feature_extraction.text import TfidfVectorizer
    from sparse_dot_topn import sp_matmul_topn

    ids, listed = _flat(entries)
    vectorizer = TfidfVectorizer(analyzer="char_wb", ngram_range=(3, 3), strip_accents="unicode", dtype=float32)
    by_term = vectorizer.fit_transform(listed).T.tocsr()
    return lambda names: [
        [ids[row.indices[0]], float(row.data[0])] if row.nnz else ["", 0]
        for row in sp_matmul_topn(vectorizer.transform(names), by_term, 1)
    ]


if __name__ == "__main__":
    peer, job_file, result_file = sys.argv[1:]
    job, start = json.loads(Path(job_file).read_bytes()), time.process_time()
    answering = globals()[peer](job["entries"])
    ready = time.process_time()
    answers = answering(job["inputs"])
    Path(result_file).write_text(json.dumps([answers, ready - start, time.process_time() - ready]))

"""Everything that is known of one or two runs, whichever the layout, ready to be shown."""

from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from indexer.io.errors import InputError
from linker.evaluation.calibration import calibration_error, outcomes
from linker.evaluation.causes import Cause, count_causes, find_mistakes
from linker.evaluation.comparison import Difference, compare_edl_runs, compare_runs
from linker.evaluation.edl_scores import EdlMentions, score_edl
from linker.evaluation.scores import Answers, Difficulty, difficulty, score, unanswered
from linker.formats.edl import is_edl, read_edl
from linker.formats.tac_queries import Query, read_queries
from linker.formats.tac_rows import filled_rows, holds_json
from linker.formats.tac_runs import read_answers

type Table = list[tuple[str, ...]]
"""Figures for a person: headings, then rows."""


class RunAssessment:
    def __init__(self, path: Path, gold: Answers, answers: Answers, figures: dict[str, Any], table: Table) -> None:
        self.name, self.answers, self.table = str(path), answers, table
        self.outcomes, self.mistakes = outcomes(gold, answers), find_mistakes(gold, answers)
        self.calibration_error = calibration_error(self.outcomes) if self.outcomes else None
        self.causes: dict[Cause, int | None] = {**count_causes(self.mistakes)}
        """The count of each cause, or None where the run can't tell."""
        if all(answer.candidates is None for answer in answers.values()):
            self.causes[Cause.NOT_A_CANDIDATE] = None
        errors = {cause.name.lower(): count for cause, count in self.causes.items()}
        self.figures = {**figures, "expected_calibration_error": self.calibration_error, "errors": errors}


@dataclass(frozen=True, slots=True)
class Assessment:
    gold_name: str
    runs: list[RunAssessment]
    queries: list[Query]
    """From the query file if there is one, or from the spans of an EDL gold file."""
    difficulty: Difficulty | None
    differences: dict[str, Difference]
    is_edl: bool = False

    def to_dict(self) -> dict[str, Any]:
        fields = self.runs[0].figures | (self.difficulty._asdict() if self.difficulty else {})
        if self.differences:
            fields["second_run"] = self.runs[1].figures
            fields["differences"] = {name: change._asdict() for name, change in self.differences.items()}
        return fields


def assess(gold: Path, runs: Sequence[Path], queries: Path | None = None, encoding: str = "utf-8") -> Assessment:
    """Score one or two runs. The gold file tells the layout."""
    gold_is_edl = is_edl(gold, encoding)
    for run in runs:
        # A finder that found nothing writes an empty run.
        is_filled = holds_json(run, encoding) or any(filled_rows(run, encoding))
        if is_filled and is_edl(run, encoding) != gold_is_edl:
            edl, other = (gold, run) if gold_is_edl else (run, gold)
            raise InputError(other, f"is not in the EDL layout, as {edl} is. Give gold and runs in one layout.")
    if gold_is_edl and queries:
        raise InputError(gold, "is in the EDL layout, which has no query file. Leave out --queries.")
    return _assess_edl(gold, runs, encoding) if gold_is_edl else _assess_tac(gold, runs, queries, encoding)


def _assess_tac(gold_path: Path, paths: Sequence[Path], queries_path: Path | None, encoding: str) -> Assessment:
    gold = read_answers(gold_path, encoding)
    runs = [_tac_run(gold, path, encoding) for path in paths]
    queries = [query for query in read_queries(queries_path) if query.id in gold] if queries_path else []
    if queries_path and not queries:
        raise InputError(queries_path, f"has none of the queries of {gold_path}. Name the gold's own query file.")
    differences = compare_runs(gold, runs[0].answers, runs[1].answers) if len(runs) > 1 else {}
    return Assessment(gold_path.name, runs, queries, difficulty(queries, gold) if queries else None, differences)


def _tac_run(gold: Answers, path: Path, encoding: str) -> RunAssessment:
    run = read_answers(path, encoding)
    if problem := unanswered(gold, run):
        raise InputError(path, problem)
    for query_id, truth in gold.items():
        if truth.nil and run[query_id].kb_id == truth.link:
            problem = f"links {query_id!r} to the KB id {truth.link!r}, which the gold can't tell from a NIL"
            raise InputError(path, f"""{problem}. Give the gold as JSON Lines, with "id", "link" and "nil".""")
    scores = score(gold, run)
    table: Table = [("", "Queries", "Accuracy", "B3 P", "B3 R", "B3 F1", "B3+ P", "B3+ R", "B3+ F1")]
    for label, part in scores.rows():
        count, *shares = part.to_dict().values()
        table.append((label, f"{count:,}", *(f"{share:.3f}" for share in shares)))
    return RunAssessment(path, gold, run, scores.to_dict(), table)


def _assess_edl(gold_path: Path, paths: Sequence[Path], encoding: str) -> Assessment:
    gold = read_edl(gold_path, encoding)
    found = [read_edl(path, encoding) for path in paths]
    runs = [_edl_run(gold, mentions, path) for mentions, path in zip(found, paths, strict=True)]
    queries = [Query(span, m.answer.name, m.document_id, m.start, m.end) for span, m in gold.items()]
    differences = compare_edl_runs(gold, *found) if len(runs) > 1 else {}
    answers = {span: mention.answer for span, mention in gold.items()}
    return Assessment(gold_path.name, runs, queries, difficulty(queries, answers), differences, is_edl=True)


def _edl_run(gold: EdlMentions, mentions: EdlMentions, path: Path) -> RunAssessment:
    """Causes and calibration are those of the spans that both sides have."""
    measures = score_edl(gold, mentions)
    run = {span: mention.answer for span, mention in mentions.items()}
    shared = {span: mention.answer for span, mention in gold.items() if span in run}
    figures = {
        "gold_mentions": len(gold),
        "run_mentions": len(run),
        # With gold spans given, these two are the TAC measures.
        "accuracy": measures["strong_all_match"].recall,
        "b_cubed_plus_f1": measures["b_cubed_plus"].f1,
        **{name: result.to_dict() for name, result in measures.items()},
    }
    table: Table = [("", "Precision", "Recall", "F1")]
    table += [(name, *(f"{share:.3f}" for share in result.to_dict().values())) for name, result in measures.items()]
    return RunAssessment(path, shared, run, figures, table)

"""What marking found. It is stored in the autograded notebook's metadata, under KEY."""

import json
from contextlib import suppress
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

KEY = "coursepack"
MISSING, UNREADABLE, HELD = "missing", "unreadable", "held for review"


@dataclass(frozen=True)
class Problem:
    """Why a whole notebook has no marks. `status` is MISSING, UNREADABLE or HELD."""

    status: str
    cause: str


@dataclass(frozen=True)
class Shown:
    """One of the student's cells, at or after `place` in the master, and what came of running it.

    Pictures are base64, by type. What came of a `private` cell might quote a hidden test.
    """

    place: int
    kind: str
    source: str
    printed: str = ""
    error: str = ""
    pictures: list[dict[str, str]] = field(default_factory=list)
    attachments: dict[str, dict[str, str]] = field(default_factory=dict)
    private: bool = False


@dataclass(frozen=True)
class Criterion:
    name: str
    points: float
    mistake: str


@dataclass(frozen=True)
class Verdict:
    """One question. `score` is None where a person must give it.

    `digest` identifies the answer. `mistake` and `detail` are those of the visible examples, and
    `plot` is the figure that they drew, as SVG. `card` is for markers: it shows hidden inputs.
    `doubt` says why a loss may be the grader's doing. `wording` is a digest of the answer's
    words, if two students would hardly hit on the same ones.
    """

    digest: str
    score: float | None = None
    attempted: bool = True
    cells: list[Shown] = field(default_factory=list)
    criteria: list[Criterion] = field(default_factory=list)
    mistake: str = ""
    detail: str = ""
    note: str = ""
    plot: str = ""
    card: str = ""
    doubt: str = ""
    wording: str = ""
    given: str = ""  # the student's own numbers, as Markdown
    elsewhere: list[Shown] = field(default_factory=list)  # where else the answer may be

    def repeats(self, old: "Verdict") -> bool:
        """Format 1 knew fewer kinds of picture and no other files, so its digests may differ."""
        return [cell.source for cell in self.cells] == [cell.source for cell in old.cells] and all(
            picture.items() <= new.attachments.get(name, {}).items()
            for new, cell in zip(self.cells, old.cells, strict=True)
            for name, picture in cell.attachments.items()
        )


@dataclass(frozen=True)
class Findings:
    """One notebook: a verdict for each question's id, or else a `problem`.

    `fingerprint` covers all that the verdicts depend on. `added` are the student's cells that
    answer nothing, `repairs` what had to be put right, and `notes` what the instructor should know.
    """

    fingerprint: str = ""
    questions: dict[str, Verdict] = field(default_factory=dict)
    added: list[Shown] = field(default_factory=list)
    repairs: list[str] = field(default_factory=list)
    notes: list[str] = field(default_factory=list)
    extras: list[str] = field(default_factory=list)  # files that came with it, unexplained
    problem: Problem | None = None
    identity: str = ""  # the id that the student's own numbers follow from, if there are any

    @property
    def in_doubt(self) -> bool:
        return any(verdict.doubt for verdict in self.questions.values())


def read_findings(path: Path) -> Findings:
    """What the autograded notebook at `path` records, which is nothing if we did not write it."""
    with suppress(OSError, ValueError, KeyError, TypeError):
        notebook = json.loads(path.read_bytes())
        if "added" not in (record := notebook["metadata"][KEY]):
            return _format_1(record, notebook["cells"])
        record["questions"] = {id_: _verdict(q) for id_, q in record["questions"].items()}
        record["added"] = [Shown(**cell) for cell in record["added"]]
        return Findings(**record)
    return Findings()


def _format_1(record: dict[str, Any], cells: list[dict[str, Any]]) -> Findings:
    """All that still matters is which answers were marked."""
    verdicts = {id_: Verdict(q["digest"]) for id_, q in record["questions"].items()}
    for cell in cells:
        if verdict := verdicts.get(cell["metadata"].get(KEY, {}).get("question")):
            source, attachments = "".join(cell["source"]), cell.get("attachments", {})
            verdict.cells.append(Shown(0, cell["cell_type"], source, attachments=attachments))
    return Findings("", verdicts)


def _verdict(record: dict[str, Any]) -> Verdict:
    for cells in ("cells", "elsewhere"):
        record[cells] = [Shown(**cell) for cell in record.get(cells, [])]
    record["criteria"] = [Criterion(**criterion) for criterion in record["criteria"]]
    return Verdict(**record)

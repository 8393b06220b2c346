"""What an answer in code rests on: `plt.plot(xs)` is right or wrong as the student's `xs` is."""

from pathlib import Path

from coursepack.course.code import read_code
from coursepack.course.master import Master
from coursepack.course.program import Program
from coursepack.files import digest
from coursepack.grading.beside import MAX_NAMED
from coursepack.grading.rebuild import Rebuilt
from coursepack.grading.verdict import Shown


class Basis:
    def __init__(self, master: Master, work: Rebuilt) -> None:
        groups = [*work.answers.values(), *work.added.values()]
        self.own = [cell.source for cells in groups for cell in cells if cell.kind == "code"]
        self.program = Program([*master.provided.values(), *self.own])
        text = "\n".join(self.own)
        self.files = [
            digest(work.files[name])
            for name in sorted(work.files)[:MAX_NAMED]
            if Path(name).stem in text
        ]

    def behind(self, test: str, cells: list[Shown]) -> list[Shown]:
        """Those of `cells` that define what a test uses or, failing that, all that hold code."""
        names = self.program.reach(read_code(test).uses)
        code = [cell for cell in cells if cell.kind == "code"]
        return [cell for cell in code if read_code(cell.source).binds & names] or code

    def of(self, cells: list[Shown]) -> str:
        """An addition to the digest of these cells, so that no mark passes to another result."""
        sources = {cell.source for cell in cells if cell.kind == "code"}
        names = self.program.reach(name for each in sources for name in read_code(each).uses)
        others = (read_code(source) for source in self.own if source not in sources)
        used = [
            s.text for code in others for s in code.statements if self.program.changes(s) & names
        ]
        return (
            f"@{digest(repr([used, self.files]), 16)}" if sources and (used or self.files) else ""
        )

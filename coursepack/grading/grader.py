"""What all the notebooks of a class share: the proven tests, and the warm processes."""

import json
import sys
import threading
from concurrent.futures import Future, ThreadPoolExecutor
from contextlib import suppress
from dataclasses import replace
from pathlib import Path

import helpers
from coursepack.course.code import read_code
from coursepack.course.folder import Course
from coursepack.course.master import Master
from coursepack.course.questions import arguments, declaration
from coursepack.errors import Refusal, for_all
from coursepack.files import digest
from coursepack.grading.findings import gather
from coursepack.grading.mark import Scheme, load_exercises, mark
from coursepack.grading.rebuild import rebuild
from coursepack.grading.trial import proven
from coursepack.grading.upload import Upload
from coursepack.grading.verdict import Findings
from coursepack.sandbox.launcher import Launcher
from coursepack.sandbox.limits import Budget, Disturbed
from coursepack.sandbox.python import cores, has_head_start


class Grader:
    """It waits for its processes only when there is a notebook to mark."""

    def __init__(self, course: Course, masters: list[Master], sandbox: bool = True) -> None:
        self.course, self.masters = course, masters
        set_ups = [read_code(next(iter(master.provided.values()), "")) for master in masters]
        imports = dict.fromkeys(s.text for code in set_ups for s in code.statements if s.imports)
        self.launcher = Launcher("\n".join(imports), sandbox, course.root)
        if has_head_start():  # it is there anyway, so let it finish while the gradebook is read
            with suppress(Refusal):  # which comes again if it is needed
                self.launcher.start()
        self.schemes: dict[str, Scheme] = {}
        self.loading, self.proving = threading.Lock(), {m.name: threading.Lock() for m in masters}
        self.limits = Budget(course.cell_seconds, course.submission_seconds)
        self.limits.left += sum(max(0, asked - self.limits.cell) for asked in self._asked_seconds())
        packages = [Path(helpers.__path__[0]), Path(__file__).parents[1]]
        sources = [path for package in packages for path in sorted(package.rglob("*"))]
        code = (path.read_bytes() for path in sources if path.is_file() and path.suffix != ".pyc")
        shared = _digest(*code, sys.version, repr(self.limits))
        self.versions = {master.name: _digest(shared, *_contents(master)) for master in masters}
        self.version = _digest(repr(self.versions))

    def budget(self) -> Budget:
        """A fresh one, for all the notebooks of one submission."""
        return replace(self.limits)

    def fingerprint(self, master: Master, upload: Upload) -> str:
        """It covers all that a notebook's marks depend on."""
        files = (part for item in upload.files.items() for part in item)
        own = repr((upload.name, upload.cells, upload.extras))
        return _digest(self.versions[master.name], own, *files)

    def autograde(self, master: Master, upload: Upload, budget: Budget | None = None) -> Findings:
        work = rebuild(upload, master)
        try:
            found = mark(work, self.prove(master), self.launcher, budget or self.budget())
        except Disturbed:  # once may be bad luck
            found = mark(work, self.prove(master), self.launcher, self.budget())
        return replace(gather(master, work, *found), fingerprint=self.fingerprint(master, upload))

    def prove(self, master: Master) -> Scheme:
        """Load and try a master's tests, before their first use."""
        with self.proving[master.name]:
            if master.name not in self.schemes:
                self.launcher.start()
                with self.loading:  # which changes the working folder
                    scheme = Scheme(master, load_exercises(master))
                self.schemes[master.name] = proven(scheme, self.launcher, self.budget)
            return self.schemes[master.name]

    def prove_all(self) -> None:
        with ThreadPoolExecutor(cores()) as pool:
            try:
                for_all(Future.result, [pool.submit(self.prove, each) for each in self.masters])
            except KeyboardInterrupt:
                self.launcher.cancel()
                raise

    def close(self) -> None:
        self.launcher.close()

    def _asked_seconds(self) -> list[float]:
        checks = (m.cells[q.index] for m in self.masters for q in m.questions if q.kind == "check")
        declared = filter(None, (declaration(c.source) for c in checks if "seconds=" in c.source))
        asked = (arguments(call).get("seconds") for _, call in declared)
        return [seconds for seconds in asked if isinstance(seconds, int | float)]


def _contents(master: Master) -> list[str | bytes]:
    files = sorted((master.data.public | master.data.hidden).items())
    cells = json.dumps([master.cells, master.released.cells], sort_keys=True)
    names = repr([*(name for name, _ in files), *sorted(master.data.editable)])
    return [cells, names, *(path.read_bytes() for _, path in files)]


def _digest(*parts: str | bytes) -> str:
    return digest("".join(map(digest, parts)))

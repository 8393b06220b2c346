"""What runs inside a confined process: one notebook's cells, with no Jupyter kernel around them."""

import ast
import builtins
import contextlib
import copy
import io
import linecache
import math
import os
import random
import sys
from collections.abc import Callable
from types import ModuleType
from typing import Any

import numpy as np

from coursepack.sandbox.wire import Wire
from helpers.checks.data import Crash
from helpers.checks.reading import crash_of, read_answer, undisturbed

MAX_OUTPUT = 5_000  # characters kept from each cell
DEFINITIONS = (ast.FunctionDef, ast.ClassDef, ast.Import, ast.ImportFrom)


class Output(io.StringIO):
    def write(self, text: str) -> int:
        super().write(text[: max(0, MAX_OUTPUT - self.tell())])
        return len(text)


class Shell:
    """Stands in for IPython, so that magics and `!commands` do nothing."""

    def __getattr__(self, name: str) -> Any:
        return lambda *args, **kwargs: None


class Workspace:
    def __init__(self) -> None:
        sys.modules["__main__"] = ModuleType("__main__")
        self.names = vars(sys.modules["__main__"])
        self.names.update(get_ipython=Shell, display=print)
        self.libraries: dict[str, ModuleType] = {}
        self.moments: dict[str, dict[str, Any]] = {}
        self.cells_run = 0

    def run(
        self, python: str, stop: float = math.inf, reached: Callable[[int], Any] = int
    ) -> tuple[str, Crash | None, str]:
        """Run a cell. Returns what it printed, its exception, and its last value as text.

        From statement number `stop` on, only definitions run. `reached` is told of each other
        statement as it starts, so that the caller knows which to blame if the process dies.
        """
        self.cells_run += 1
        file = f"<cell {self.cells_run}>"
        linecache.cache[file] = (0, None, python.splitlines(keepends=True), file)
        crash, value = None, None
        with contextlib.redirect_stdout(Output()) as output, undisturbed():
            try:
                for number, statement in enumerate(ast.parse(python, file).body):
                    if not isinstance(statement, DEFINITIONS):
                        if number >= stop:
                            continue
                        reached(number)
                    try:
                        value = self._execute(statement, file)
                    except (ImportError, OSError) as error:
                        crash = crash_of(error)  # it may well have worked on the student's machine
            except MemoryError:
                os._exit(1)  # what filled the memory is still there, so start afresh
            except BaseException as error:
                crash = crash_of(error)
        self._keep_libraries()
        return output.getvalue(), crash, repr(value) if type(value) in (int, float) else ""

    def remember(self, moment: str, answers: list[str]) -> None:
        """Note what every name means now, since later cells may reuse some."""
        names = {name: value for name, value in self.names.items() if value is not ...}
        for name in names.keys() & answers:
            if isinstance(names[name], list | set | dict | np.ndarray):
                names[name] = copy.copy(names[name])
        self.moments[moment] = names

    def recall(self, moment: str, overrides: dict[str, Any]) -> None:
        """Go back to a moment. Names that had no value then take their final one."""
        self.names.update(self.moments["end"] | self.moments[moment] | overrides)
        _seed()

    def read(self, answers: list[str]) -> dict[str, Any]:
        return {name: read_answer(self.names, name) for name in answers}

    def _execute(self, statement: ast.stmt, file: str) -> Any:
        if isinstance(statement, ast.Expr):
            return eval(compile(ast.Expression(statement.value), file, "eval"), self.names)
        return exec(compile(ast.Module([statement], []), file, "exec"), self.names)

    def _keep_libraries(self) -> None:
        """Undo `np = 3` and its like."""
        for name in ("np", "plt", "sp"):
            if isinstance(self.names.get(name), ModuleType):
                self.libraries.setdefault(name, self.names[name])
            elif name in self.libraries:
                self.names[name] = self.libraries[name]


def serve(reader: int, writer: int, scratch: str) -> None:
    """Offer a workspace to the trusted process, and answer its calls until it hangs up."""
    os.chdir(scratch)
    os.environ.update(HOME=scratch, TMPDIR=scratch)
    builtins.input = lambda prompt="": "1"  # a reply that int() and float() accept
    np.random.bit_generator.randbits = random.getrandbits  # type: ignore[attr-defined]
    sys.stdout = Output()  # what is printed while under test goes nowhere
    _seed()
    workspace, wire = Workspace(), Wire(reader, writer)
    wire.send("return", [workspace.run, workspace.remember, workspace.recall, workspace.read])
    wire.result()


def _seed() -> None:
    """An answer that uses unseeded random numbers still gets the same mark every time."""
    random.seed(0)
    np.random.seed(0)

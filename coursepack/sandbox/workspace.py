"""What runs inside a confined process: one notebook's cells, and the names that they leave."""

import base64
import builtins
import contextlib
import copy
import getpass
import io
import math
import os
import random
import sys
import traceback
import warnings
from collections.abc import Callable
from types import ModuleType
from typing import Any

import matplotlib.pyplot as plt
import numpy as np

from coursepack.sandbox.guard import Guard
from coursepack.sandbox.shell import Shell
from coursepack.sandbox.wire import Wire
from helpers.checks.data import Crash
from helpers.checks.reading import crash_of, read_answer

MAX_OUTPUT, MAX_PICTURES = 5_000, 6  # characters and figures kept from each cell


class Output(io.StringIO):
    """With `unless`, it drops what is written from within the cells of those names."""

    def __init__(self, unless: set[str] | None = None) -> None:
        super().__init__()
        self.unless = unless

    def write(self, text: str) -> int:
        frames = traceback.walk_stack(sys._getframe()) if self.unless else ()
        if not any(frame.f_code.co_filename in (self.unless or ()) for frame, _ in frames):
            super().write(text[: max(0, MAX_OUTPUT - self.tell())])
        return len(text)


class Workspace:
    def __init__(self, shell: Shell, doubt: Callable[[str, list[str]], Any]) -> None:
        self.shell, self.guard = shell, Guard(shell.user_ns, doubt)
        self.moments: dict[str, dict[str, Any]] = {}
        self.error: BaseException | None = None
        self.pictures: list[str] | None = None
        self.students_files: set[str] = set()
        shell.ast_transformers.append(self.guard)
        shell.on_error, shell.on_refusal = self._on_error, self.guard.refused
        builtins.input = getpass.getpass = self.guard.input  # type: ignore[assignment]
        plt.show = lambda *args, **kwargs: self._flush_figures()  # type: ignore[assignment]

    def run(
        self,
        source: str,
        own: bool = True,
        stop: float = math.inf,
        reached: Callable[[int], Any] = int,
        draw: bool = False,
    ) -> tuple[str, Crash | None, list[str]]:
        """Run a cell: what it printed, its exception, and with `draw` its figures as base64 PNGs.

        It is the student's `own`, or else the author's. `stop` and `reached` are the guard's.
        """
        self.pictures, self.guard.files, self.guard.excused = [] if draw else None, set(), None
        self.guard.begin(reached, stop)
        output, _ = self._run_cell(source)
        if isinstance(self.error, SyntaxError) and not self.guard.statements:
            with contextlib.suppress(Exception):  # IPython itself may be what fails on it
                self.guard.check_syntax(self.shell.transform_cell(source))
        self.guard.begin(None)
        self.students_files |= self.guard.files if own else set()
        error, pictures, self.pictures = self.error or self.guard.excused, self.pictures, None
        return output, crash_of(error) if error else None, pictures or []

    def test(self, source: str) -> tuple[Crash | None, bool, float | None]:
        """Run a plain test: its exception, whether it wrote to stderr, and any number it gave.

        A test that gives 0 is explained by the last exception that it swallowed.
        """
        self.guard.swallowed = None
        with contextlib.redirect_stderr(Output(self.students_files)) as complaints:
            _, value = self._run_cell(source)
        number = None
        with contextlib.suppress(Exception):  # nbgrader reads the value as it is shown
            plain = value.tolist() if isinstance(value, np.generic | np.ndarray) else value
            number = float(repr(plain))
        error = self.error or (self.guard.swallowed if number == 0 else None)
        return crash_of(error) if error else None, bool(complaints.getvalue()), number

    def remember(self, moment: str, watched: list[str]) -> None:
        """Note what each name means now, with copies of those `watched` for changes in place."""
        names = {name: value for name, value in self.shell.user_ns.items() if value is not ...}
        copies: dict[int, Any] = {}  # shared, so that two names for one thing stay so
        for name in names.keys() & watched:
            if not (callable(names[name]) or isinstance(names[name], ModuleType)):
                with contextlib.suppress(Exception):
                    names[name] = copy.deepcopy(names[name], copies)
        self.moments[moment] = names

    def recall(self, moment: str, overrides: dict[str, Any]) -> None:
        """Go back to a moment. Names that had no value then take their final one."""
        self.shell.user_ns.update(self.moments["end"] | self.moments[moment] | overrides)
        _seed()

    def read(self, answers: list[str]) -> dict[str, Any]:
        return {name: read_answer(self.shell.user_ns, name) for name in answers}

    def _run_cell(self, source: str) -> tuple[str, Any]:
        self.error = None
        with contextlib.redirect_stdout(Output()) as output:
            result = self.shell.run_cell(source, store_history=True)
            self._flush_figures()
        return output.getvalue(), result.result

    def _on_error(self, error: BaseException) -> None:
        if isinstance(error, MemoryError):
            os._exit(1)  # what filled the memory is still there, so start afresh
        if not self.guard.excuses(error):  # a cell's last statement is in no block
            self.error = error

    def _flush_figures(self) -> None:
        """As a notebook does, once it has shown them."""
        for number in plt.get_fignums():
            if self.pictures is not None and len(self.pictures) < MAX_PICTURES:
                with contextlib.suppress(Exception), io.BytesIO() as png:
                    plt.figure(number).savefig(png, format="png", dpi=80)
                    self.pictures.append(base64.b64encode(png.getvalue()).decode())
        plt.close("all")


def serve(shell: Shell, reader: int, writer: int, scratch: str) -> None:
    """Offer a workspace to the trusted process, and answer its calls until it hangs up."""
    os.chdir(scratch)
    os.environ.update(HOME=scratch, TMPDIR=scratch)
    sys.path.insert(0, "")  # as in a kernel, modules beside the notebook can be imported
    np.random.bit_generator.randbits = random.getrandbits  # type: ignore[attr-defined]
    sys.stdout, sys.stderr = Output(), Output()  # what is printed while under test goes nowhere
    warnings.showwarning = lambda *args, **kwargs: None
    _seed()

    def open_workspace(doubt: Callable[[str, list[str]], Any]) -> list[Callable]:
        space = Workspace(shell, doubt)
        return [space.run, space.test, space.remember, space.recall, space.read]

    wire = Wire(reader, writer)
    wire.send("return", open_workspace)
    wire.result()


def _seed(seeds: tuple[Callable[[int], None], ...] = (random.seed, np.random.seed)) -> None:
    """An answer that uses unseeded random numbers still gets the same mark every time."""
    for seed in seeds:  # bound early, since `np.random.seed = 0` is a common slip
        seed(0)

"""What to tell a student after a restart, a skipped cell, a broken cell or an interrupt."""

import linecache
import re
import traceback
from types import CodeType
from typing import Any

from IPython import get_ipython

from helpers.checks import history
from helpers.checks.advice import advice
from helpers.checks.reading import crash_of
from helpers.checks.result import listed_names
from helpers.checks.screen import note, watched

# Students' copies have this at the top of each check, and of each cell that needs an earlier one.
GUARD = "from helpers import checks  # in case of a restart; if it fails, run the cells above"

RUN_ABOVE = (
    "Run all the cells above this one, then run it again. In JupyterLab, click this cell and "
    "choose **Run ▸ Run All Above Selected Cell**."
)
NO_SET_UP = (
    "The imports at the top have not been run since the kernel started. A restart forgets "
    f"everything, though what you wrote is still here.\n{RUN_ABOVE}"
)


def watch() -> None:
    """Follow what IPython runs, if this is IPython and somebody is looking."""
    shell = get_ipython()
    if shell is not None and watched():
        history.watch(shell)
        shell.events.register("post_run_cell", _notice_overwritten)
        if not shell.custom_exceptions:
            shell.set_custom_exc((NameError, KeyboardInterrupt), _explain)


def set_up_cells() -> list[history.Run]:
    """The cells that have imported `checks` other than by a guard."""
    runs = history.runs.values()
    return [run for run in runs if "checks" in run.defined and GUARD not in run.python]


def set_up_skipped(code: CodeType) -> bool:
    """Whether the cell that holds `code` has `checks` only thanks to a guard."""
    return _guarded(code) and not set_up_cells()


def why_undefined(name: str) -> str:
    """What became of a name, and how to get it back."""
    run = history.latest_for(name)
    if run is None:
        return (
            f"`{name}` is not defined. Has its cell been run since the kernel started, and does "
            f"it define that name, spelt just so?\n{RUN_ABOVE}"
        )
    if compared := [n for n in re.findall(r"^(\w+) *==", run.python, re.M) if n in run.lost]:
        return f"`{compared[0]} ==` only compares. To give it a value, write one `=`."
    if run.error:
        return _stopped(run, name)
    if dropped := sorted((run.uses & run.lost) - {name}):
        names = listed_names(dropped)
        return f"`{name}` is not defined afresh: its cell uses {names} but no longer defines that."
    return (
        f"`{name}` is not defined any more: the cell that defined it no longer does. "
        f"Put back the name `{name}`, spelt just so, and run that cell, then this one."
    )


def interruption(error: BaseException) -> str:
    line = crash_of(error).line
    place = f"It had reached the line `{line}`. " if line else ""
    return f"{place}If it seemed stuck, look for a loop that never ends. If not, run it again."


def _stopped(run: history.Run, name: str) -> str:
    """The same words for each name that the cell lost, so that a card says them once."""
    gone = {each for each, value in history.corrections().items() if value is history.ABSENT}
    written = set(re.findall(r"\w+", run.python))  # and not the names of its older versions
    names = sorted(run.lost & gone & written | {name})
    subject = "is not defined, because its" if len(names) == 1 else "are not defined, because their"
    start = f"{listed_names(names)} {subject} cell"
    if run.error.startswith("KeyboardInterrupt"):
        return f"{start} was interrupted. Run that cell again."
    return (
        f"{start} stopped with `{run.error[:200]}`.{advice(run.error)}\n"
        "Mend that cell and run it, then this one."
    )


def _notice_overwritten(result: Any) -> None:
    """Under the traceback of a given cell, name what a cell of the student's may have spoilt."""
    if not history.runs:
        return
    *earlier, failed = history.runs.values()
    if not (failed.error and GUARD in failed.python):
        return
    definers = {name: [run for run in earlier if name in run.defined] for name in failed.uses}
    names = [
        name
        for name, runs in sorted(definers.items())
        if len({id(run.defined[name]) for run in runs}) > 1 and GUARD not in runs[-1].python
    ]
    if names:
        note(
            f"This cell uses {listed_names(names)}, which more than one cell has defined. If one "
            f"of those is yours, choose another name there.\n{RUN_ABOVE}"
        )


def _guarded(code: CodeType) -> bool:
    return any(GUARD in line for line in linecache.getlines(code.co_filename))


def _explain(shell: Any, kind: type, error: BaseException, trace: Any, **_: Any) -> None:
    """A card in place of a traceback, in the cells that students were given."""
    frames = (frame for frame, _ in traceback.walk_tb(trace))
    cell = next((f.f_code for f in frames if f.f_globals is shell.user_global_ns), None)
    name = getattr(error, "name", None)
    if cell and _guarded(cell) and kind is KeyboardInterrupt:
        note(f"Interrupted. {interruption(error)}")
    elif cell and _guarded(cell) and name:
        note(NO_SET_UP if set_up_skipped(cell) else why_undefined(name))
    else:
        shell.showtraceback((kind, error, trace), running_compiled_code=True)

"""What each cell defined when it last ran.

A kernel keeps a function after its cell has been broken or the function renamed, but marking starts
afresh. This record lets a check set aside whatever the notebook no longer holds.
"""

import ast
import re
import symtable
import traceback
import warnings
from collections.abc import Iterable
from contextlib import suppress
from dataclasses import dataclass, field
from types import ModuleType
from typing import Any

from helpers.checks.references import globals_used

ABSENT: Any = object()  # in place of the value of a name that should have none


@dataclass(frozen=True)
class Run:
    """A cell's latest run. `lost` holds the names that it used to define, or failed to."""

    python: str
    lost: frozenset[str]
    defined: dict[str, Any] = field(compare=False)
    uses: frozenset[str] = field(compare=False)
    error: str = field(compare=False)


runs: dict[str, Run] = {}  # by cell, in the order of running
before: set[str] = set()  # the names that were there when the record began


def watch(shell: Any) -> None:
    """Record every cell that IPython runs from now on, the current one included."""
    last = dict(shell.user_ns)
    before.update(last)

    def forget_deleted(info: Any = None) -> None:
        request = getattr(shell, "parent_header", None) or {}
        for cell in runs.keys() & request.get("metadata", {}).get("deletedCells", []):
            runs[cell] = Run("", runs[cell].lost.union(runs[cell].defined), {}, frozenset(), "")

    def record(result: Any) -> None:
        if result is not None and result.info is not None:
            now = shell.user_ns
            _record(shell, result, {name for name in now if now[name] is not last.get(name)})
        last.clear()
        last.update(shell.user_ns)

    shell.events.register("pre_run_cell", forget_deleted)
    shell.events.register("post_run_cell", record)


def latest_for(name: str) -> Run | None:
    """The run that last defined `name`, or lost it."""
    return next((r for r in reversed(runs.values()) if name in r.defined or name in r.lost), None)


def corrections() -> dict[str, Any]:
    """Each left-over name, with the value that another cell gave it, or else `ABSENT`."""
    values = {name: value for run in runs.values() for name, value in run.defined.items()}
    lost = {name for run in runs.values() for name in run.lost if latest_for(name) is run}
    return {name: values.get(name, ABSENT) for name in lost}


def behind(names: Iterable[str]) -> dict[str, Run]:
    """The cells that define these names, those that define what they use, and so on."""
    found: dict[str, Run] = {}
    seen, waiting = set(names), list(names)
    while waiting:
        name = waiting.pop()
        run = latest_for(name)
        if run and not isinstance(run.defined.get(name), ModuleType):
            found |= {cell: run for cell in runs if runs[cell] is run}
            waiting += run.uses - seen
            seen |= run.uses
    return found


def parse(python: str) -> list[ast.stmt]:
    """A cell's statements, or none if it has a syntax error."""
    with (
        suppress(SyntaxError, ValueError, RecursionError),
        warnings.catch_warnings(action="ignore"),
    ):
        return ast.parse(python).body
    return []


def _record(shell: Any, result: Any, changed: set[str]) -> None:
    source = result.info.raw_cell
    error = result.error_before_exec or result.error_in_exec
    try:
        with warnings.catch_warnings(action="ignore"):
            python = shell.transform_cell(source)
            statements = ast.parse(python).body
            done = [s for s in statements if (s.end_lineno or 0) < _line_reached(shell, result)]
            table = symtable.symtable(ast.unparse(ast.Module(done, [])), "<cell>", "exec")
            uses = frozenset(globals_used(symtable.symtable(python, "<cell>", "exec")))
        assigned = {s.get_name() for s in table.get_symbols() if s.is_local()}
    except (SyntaxError, ValueError, RecursionError):
        python, statements, assigned, uses = source, [], set(), frozenset()

    cell = getattr(result.info, "cell_id", None)  # older versions of IPython do not know it
    earlier = runs.pop(cell or source, None)
    meant = {*earlier.defined, *earlier.lost} if earlier else set()
    if error:
        heads = re.findall(r"^def +(\w+)|(?:^|; *)(\w+) *=(?!=)", source, re.M)
        meant |= {function or value for function, value in heads}
    elif "import *" in python:
        assigned |= meant
    elif python.strip() != source.strip() or not assigned:  # a magic hides the code that it wraps
        assigned |= meant.intersection(re.findall(r"(\w+) *[=,]", source))

    names = (changed | assigned) & shell.user_ns.keys()
    elsewhere = {name for run in runs.values() for name in run.defined}
    spoilt = meant & _set_after_using(meant - names - elsewhere, statements)
    names = {name for name in names if callable(shell.user_ns[name]) or name not in spoilt}
    defined = {name: shell.user_ns[name] for name in names if not name.startswith("_")}
    lost = frozenset(meant - names)
    if not cell:  # so any cell that defined these may be an older version of this one
        for run in runs.values():
            for name in lost & run.defined.keys():
                del run.defined[name]
    text = error.msg if isinstance(error, SyntaxError) else error  # without a temporary file's name
    problem = f"{type(error).__name__}: {text}" if error else ""
    runs[cell or source] = Run(python, lost, defined, uses, problem)


def _set_after_using(dropped: set[str], statements: list[ast.stmt]) -> set[str]:
    """The names that a fresh kernel would not reach, for want of one that the cell has dropped."""
    spoilt, stopped = set[str](), False
    for statement in statements:
        names = [node for node in ast.walk(statement) if isinstance(node, ast.Name)]
        stopped = stopped or any(name.id in dropped for name in names)
        spoilt |= {name.id for name in names if stopped and isinstance(name.ctx, ast.Store)}
    return spoilt


def _line_reached(shell: Any, result: Any) -> float:
    """The cell's statements ran to their end if they lie above this line."""
    if result.success:
        return float("inf")
    frames = traceback.walk_tb(getattr(result.error_in_exec, "__traceback__", None))
    return next((line for frame, line in frames if frame.f_globals is shell.user_global_ns), 0)

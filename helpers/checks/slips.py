"""Slips that can be read off a failing answer's source, whatever values they lead to."""

import ast
from collections.abc import Iterator, Sequence
from difflib import get_close_matches
from inspect import isfunction

from helpers.checks import history
from helpers.checks.result import listed_names


def slips(names: Sequence[str]) -> list[str]:
    """Each says only what is true of the code as it stands."""
    found = [slip for function in _functions(names) for slip in _in_function(function)]
    values = [s.value for s in _statements(names) if isinstance(s, ast.Assign)]
    if any(_is_caret(node) for value in values for node in ast.walk(value)):
        found.append("Your answer uses `^`. If you mean a power, write `**`.")
    return found


def meant(unknown: str, names: Sequence[str]) -> str:
    """The function, or the variable of these answers, that an `unknown` name nearly spells."""
    nodes = [node for function in _functions(names) for node in ast.walk(function)]
    own = {node.arg for node in nodes if isinstance(node, ast.arg)}
    own |= {n.id for n in nodes if isinstance(n, ast.Name) and isinstance(n.ctx, ast.Store)}
    own |= {n for run in history.runs.values() for n, v in run.defined.items() if isfunction(v)}
    spellings = {name.lower(): name for name in sorted(own - {unknown})}
    return "".join(spellings[m] for m in get_close_matches(unknown.lower(), spellings, 1, 0.8))


def _statements(names: Sequence[str]) -> list[ast.stmt]:
    cells = (run.python for run in history.behind(names).values() if not run.error)
    return [statement for cell in cells for statement in history.parse(cell)]


def _functions(names: Sequence[str]) -> list[ast.FunctionDef]:
    """The last definition of each."""
    cells = {name: run.python for name in names if (run := history.latest_for(name))}
    found = {
        name: statement
        for name, cell in cells.items()
        for statement in history.parse(cell)
        if isinstance(statement, ast.FunctionDef) and statement.name == name
    }
    return list(found.values())


def _in_function(function: ast.FunctionDef) -> Iterator[str]:
    stubs = [s for s in function.body if ast.unparse(s).startswith("raise NotImplementedError")]
    if stubs:
        if stubs[0] is not function.body[-1]:
            yield "Delete the line `raise NotImplementedError()`: nothing below it can run."
        return
    nodes = list(ast.walk(function))
    used = {node.id for node in nodes if isinstance(node, ast.Name)}
    if unused := [each.arg for each in function.args.args if each.arg not in used]:
        word = "parameter" if len(unused) == 1 else "parameters"
        yield f"`{function.name}` never uses its {word} {listed_names(unused)}."
    for loop in (node for node in nodes if isinstance(node, ast.For | ast.While)):
        goes_on = any(isinstance(node, ast.Continue) for node in ast.walk(loop))
        if _always_returns(loop.body) and not goes_on:
            yield "A `return` is indented inside a loop, so that loop ends in its first round."
            break


def _always_returns(block: list[ast.stmt]) -> bool:
    return any(
        isinstance(s, ast.Return)
        or (isinstance(s, ast.If) and _always_returns(s.body) and _always_returns(s.orelse))
        for s in block
    )


def _is_caret(node: ast.AST) -> bool:
    """Between whole numbers `^` gives no error, only a value that the student did not mean."""
    match node:
        case ast.BinOp(op=ast.BitXor(), right=right):
            return ast.unparse(right)[0].isdigit()
    return False

"""Watching a cell statement by statement, so that a line which fails only here stops nothing."""

import ast
import builtins
import math
import re
import sys
from collections.abc import Callable
from contextlib import suppress
from types import ModuleType
from typing import Any

from coursepack.course.code import DEFINITIONS, UNPARSABLE, read_statement
from helpers.checks.reading import is_local

NAME, CAUGHT = "__guard__", "__caught__"
ANY = "*"  # stands for whatever names a statement would have defined
MAX_INPUTS = 100


class Guard(ast.NodeTransformer):
    """IPython passes it each cell's tree, and that of any code inside a magic such as `%%time`.

    `doubt` is told each cause of a difference from the student's own machine, with the names that
    it may have left wrong. `reached` is told of each statement but a definition as it starts, so
    that the caller knows which to blame if the process dies.
    """

    def __init__(self, namespace: dict[str, Any], doubt: Callable[[str, list[str]], Any]) -> None:
        self.namespace, self.doubt = namespace, doubt
        self.tainted: dict[str, str] = {}
        self.files: set[str] = set()  # what Python calls the cells that have been guarded
        self.excused: BaseException | None = None
        self.swallowed: BaseException | None = None
        self.begin(None)
        setattr(builtins, NAME, self)
        setattr(builtins, CAUGHT, self.caught)

    def begin(self, reached: Callable[[int], Any] | None, stop: float = math.inf) -> None:
        """Start on a cell, in which only definitions run from statement number `stop` on.

        Without `reached`, its statements are not watched.
        """
        self.reached, self.stop, self.inputs = reached, stop, 0
        self.statements: list[ast.stmt] = []
        self.current, self.cause = -1, ""

    def visit_Module(self, module: ast.Module) -> ast.Module:
        for handler in ast.walk(module):
            if isinstance(handler, ast.ExceptHandler) and _catches_all(handler):
                handler.body.insert(0, ast.copy_location(_report(), handler))
            elif isinstance(handler, ast.With) and _suppresses_all(handler):
                passing = ast.ExceptHandler(None, None, [_report(), ast.Raise()])
                handler.body[:] = [ast.Try(handler.body[:], [passing], [], [])]
        body: list[ast.stmt] = []
        for node in module.body if self.reached else ():
            number = len(self.statements)
            self.statements.append(node)
            call = ast.Call(ast.Name(NAME, ast.Load()), [ast.Constant(number)], [])
            if getattr(node, "module", "") == "__future__":
                body.append(node)
            elif number >= self.stop and not isinstance(node, DEFINITIONS):
                body.append(ast.copy_location(ast.Pass(), node))
            elif node is module.body[-1] and isinstance(node, ast.Expr):  # its value is shown
                body += [ast.copy_location(ast.Expr(call), node), node]
            else:
                body.append(ast.copy_location(ast.With([ast.withitem(call)], [node]), node))
        return ast.Module(body, []) if self.reached else module

    def __call__(self, number: int) -> "Guard":
        if self.reached and number > self.current:
            self.current, self.cause, self.inputs = number, "", 0
            self.files.add(sys._getframe(1).f_code.co_filename)
            if not isinstance(self.statements[number], DEFINITIONS):
                self.reached(number)
        return self

    def __enter__(self) -> None:
        """The call that made this block has done all that is needed."""

    def __exit__(self, kind: Any, error: BaseException | None, traceback: Any) -> bool:
        return error is not None and self.excuses(error)

    def excuses(self, error: BaseException) -> bool:
        """Whether the running statement may well have worked on the student's machine."""
        if self.current < 0 or not isinstance(error, Exception):
            return False
        binds, uses = self._names()
        if isinstance(error, NameError):
            uses |= {error.name or ANY, ANY}
        inherited = [self.tainted[name] for name in sorted(uses & self.tainted.keys())]
        own = f"{type(error).__name__}: {error}" if is_local(error) else ""
        if cause := own or self.cause or next(iter(inherited), ""):
            self._taint(cause, binds | {ANY} if "get_ipython" in uses else binds)
            self.excused = self.excused or error
        return bool(cause)

    def caught(self) -> None:
        """A handler for any error at all has taken one, which its author may not have foreseen."""
        self.swallowed = error = sys.exception()
        if is_local(error):
            self.refused(f"{type(error).__name__}: {error}")

    def refused(self, cause: str) -> None:
        """Note that the running code has been denied something, and carries on without it."""
        if cause != self.cause or self.current < 0:
            self.cause = cause
            self._taint(cause, self._names()[0])

    def input(self, prompt: str = "") -> str:
        """A reply that `int` and `float` accept, until the question has been asked too often."""
        self.refused("`input()` has nobody to answer it in marking")
        self.inputs += 1
        if self.inputs > MAX_INPUTS and self.current >= 0:
            raise OSError(self.cause)
        return "1"

    def check_syntax(self, python: str) -> None:
        """Given a cell that does not parse here, see whether a later Python would take it."""
        import libcst  # which is slow to import, and knows every version's grammar

        with suppress(SyntaxError):
            ast.parse(python)
            return  # the error is not one of grammar
        with suppress(libcst.ParserSyntaxError, libcst.CSTValidationError, *UNPARSABLE):
            libcst.parse_module(python)
            version = ".".join(map(str, sys.version_info[:2]))
            cause = f"a cell needs a newer Python than the {version} that marks it"
            self._taint(cause, {ANY})

    def _names(self) -> tuple[set[str], set[str]]:
        """What the running statement changes, and what it uses."""
        with suppress(*UNPARSABLE):
            if self.current >= 0:
                each = read_statement(self.statements[self.current])
                data = (n for n in each.receivers if not self._is_module(n))
                return {*each.binds, *data}, set(each.uses)
        return set(), set()

    def _is_module(self, name: str) -> bool:
        return isinstance(self.namespace.get(name), ModuleType)

    def _taint(self, cause: str, names: set[str]) -> None:
        self.tainted |= dict.fromkeys(names, cause)
        self.doubt(cause, sorted(names))


def _catches_all(handler: ast.ExceptHandler) -> bool:
    return handler.type is None or getattr(handler.type, "id", "") in ("Exception", "BaseException")


def _suppresses_all(block: ast.With) -> bool:
    return any(re.search(r"suppress\((Base)?Exception\b", ast.unparse(i)) for i in block.items)


def _report() -> ast.stmt:
    return ast.Expr(ast.Call(ast.Name(CAUGHT, ast.Load()), [], []))

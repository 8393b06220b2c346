"""What the commands share."""

import atexit
import gc
import sys
from collections.abc import Iterator
from contextlib import closing, contextmanager
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from coursepack.errors import Refusal

if TYPE_CHECKING:
    from coursepack.course.folder import Course
    from coursepack.gradebook.marks import Gradebook

Root = Annotated[
    Path, typer.Option("--course", exists=True, file_okay=False, help="The course's folder.")
]
Assignment = Annotated[str, typer.Argument(help="A folder of solutions/, such as quizzes.")]
Sandbox = Annotated[
    bool, typer.Option(help="Confine students' code. Turn off only for work that you trust.")
]
Workers = Annotated[int | None, typer.Option(min=1, help="Default: one for each core.")]


@contextmanager
def opened(root: Path) -> Iterator["Course"]:
    # jsonschema spends over a second building a parser for this optional package's formats,
    # which the notebook schema does not use.
    sys.modules.setdefault("rfc3987_syntax", None)  # type: ignore[arg-type]
    gc.set_threshold(200_000)  # or the collector spends a fifth of start-up on the libraries
    atexit.register(gc.freeze)  # and a tenth of a small run on taking them apart at the end
    if (root / "helpers" / "checks").is_dir():
        sys.path.insert(0, str(root.resolve()))
    from coursepack.sandbox.python import head_start

    with refusals(), head_start():
        from coursepack.course.folder import open_course

        yield open_course(root)


@contextmanager
def gradebook(course: "Course", assignment: str) -> Iterator["Gradebook"]:
    from coursepack.gradebook.database import database_errors
    from coursepack.gradebook.marks import Gradebook

    masters = course.masters(assignment)
    with database_errors(course), closing(Gradebook(course, assignment, masters)) as book:
        yield book


@contextmanager
def refusals() -> Iterator[None]:
    try:
        yield
    except (Refusal, OSError) as error:
        for cause in error.args if isinstance(error, Refusal) else [error]:
            say(str(cause), err=True)
        raise typer.Exit(1) from None
    except KeyboardInterrupt:
        say("Stopped. Nothing was stored for unfinished work; run it again to go on.", err=True)
        raise typer.Exit(130) from None


def say(text: str, err: bool = False) -> None:
    """File names come from students, and must not steer the terminal."""
    typer.echo("".join(c if c.isprintable() else "?" for c in text).rstrip(), err=err)

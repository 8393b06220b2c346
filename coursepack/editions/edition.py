"""The files of one edition, proofread and tried before anybody can be given them."""

from contextlib import closing
from pathlib import Path

import nbformat

import helpers
from coursepack.course.data import files_in
from coursepack.course.folder import Course
from coursepack.course.proofread import proofread
from coursepack.editions.leaks import refuse_leaks
from coursepack.editions.practice import practice_notebook
from coursepack.errors import Refusal, each_of, for_all, refuse


def edition(
    course: Course, assignments: list[str], practice: bool = False, solved: bool = False
) -> dict[str, bytes]:
    """Notebooks and their data, by paths such as `linear/00_start_here.ipynb`."""
    advice = "is in no assignment. Move it into one of the folders beside it."
    everything: dict[str, bytes] = {}

    def add(assignment: str) -> None:
        masters, files = course.masters(assignment), {}
        for_all(proofread, masters)
        for master in masters:
            notebook = practice_notebook(master, solved) if practice else master.released
            files[f"{assignment}/{master.name}.ipynb"] = (
                f"{nbformat.v4.writes(notebook)}\n".encode()
            )
        data = masters[0].data.public | (masters[0].data.hidden if practice else {})
        files |= {f"{assignment}/{name}": path.read_bytes() for name, path in data.items()}
        if practice:  # which holds its own answers, but must not hold those that are still to come
            others = [name for name in course.assignments() if name not in assignments]
            masters = [master for name in others for master in course.masters(name)]
        refuse_leaks(files, masters)
        everything.update(files)

    each_of(
        lambda: refuse(f"{stray} {advice}" for stray in course.strays()),
        lambda: for_all(add, assignments),
    )
    return everything


def library(course: Course) -> dict[str, bytes]:
    """The files of `helpers/`, which every student gets whatever the assignment."""
    paths = files_in(Path(helpers.__path__[0]), course.directory)
    files = {f"helpers/{name}": path.read_bytes() for name, path in paths.items()}
    refuse_leaks(files, [m for name in course.assignments() for m in course.masters(name)])
    return files


def try_out(course: Course, assignments: list[str]) -> None:
    """Refuse a test that fails its model answer, or passes its stub."""
    from coursepack.grading.grader import Grader  # slow to import

    masters = [master for name in assignments for master in course.masters(name)]
    with closing(Grader(course, masters, sandbox=False)) as grader:  # the course's own code
        grader.prove_all()


def refuse_course_folders(course: Course, target: Path) -> None:
    """Another edition would be taken for masters there, or be handed out with the marked one."""
    for folder in (course.folder("source"), course.folder("release"), Path(helpers.__path__[0])):
        if target.resolve().is_relative_to(folder.resolve()):
            raise Refusal(f"{folder.name}/ is the course's own. Name a folder outside it.")

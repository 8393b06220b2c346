"""The students' notebooks, generated from the masters, and the zip that holds all they need."""

import ast
import io
import zipfile
from pathlib import Path

import nbformat

import helpers
from coursepack import files
from coursepack.course import Course
from coursepack.errors import Refusal
from coursepack.master import HEADING, Master, declaration

TEMPLATES = Path(__file__).parent / "templates"


def student_files(course: Course, assignments: list[str]) -> dict[Path, bytes]:
    """Notebooks only: any other file beside a master might hold answers, so it stays behind."""
    released = {}
    for assignment in assignments:
        for master in course.masters(assignment):
            _proofread(master)
            path = course.folder("release", ".", assignment) / f"{master.name}.ipynb"
            released[path] = f"{nbformat.v4.writes(master.released)}\n".encode()
    return released


def stale(course: Course, released: dict[Path, bytes]) -> list[Path]:
    """The notebooks that differ from `released`, or that no master stands behind."""
    present = {path: path.read_bytes() for path in course.folder("release").glob("[!.]*/*.ipynb")}
    return sorted(path for path in present | released if present.get(path) != released.get(path))


def write_bundle(course: Course, released: dict[Path, bytes], target: Path) -> None:
    library = Path(helpers.__path__[0])
    contents = {
        "README.md": (TEMPLATES / "bundle-README.md").read_bytes(),
        "pyproject.toml": (TEMPLATES / "bundle-pyproject.toml").read_bytes(),
    }
    contents |= {path.name: path.read_bytes() for path in course.root.glob("LICENSE")}
    for path in sorted(library.rglob("*.py")):
        if ".ipynb_checkpoints" not in path.parts:
            contents[path.relative_to(library.parent).as_posix()] = path.read_bytes()
    for path, notebook in released.items():
        contents[f"notebooks/{path.parent.name}/{path.name}"] = notebook
    zipped = io.BytesIO()
    with zipfile.ZipFile(zipped, "w") as bundle:
        for name, content in contents.items():
            entry = zipfile.ZipInfo(f"classification/{name}")  # undated, so the zip is repeatable
            entry.external_attr = 0o644 << 16
            bundle.writestr(entry, content, zipfile.ZIP_DEFLATED)
    files.write(target, zipped.getvalue())


def _proofread(master: Master) -> None:
    """Refuse a master that would mislead students or show them its tests."""
    for question in master.questions:
        place = f"In {master.name}.ipynb, {question.label}"
        stated = {}
        if question.statement is not None:
            stated["its heading"] = HEADING.findall(master.cells[question.statement].source)[0][2]
        if question.kind == "check" and (
            declared := declaration(master.cells[question.index].source)
        ):
            call = declared[1]
            points = [*call.args[1:2], *(k.value for k in call.keywords if k.arg == "points")]
            stated["`points=` in its check"] = ast.unparse(points[0]) if points else "nothing"
            if "criterion(" in master.released.cells[question.index].source:
                raise Refusal(f"{place} has a criterion outside the hidden-test markers.")
        if wrong := [
            f"{where} says {n}" for where, n in stated.items() if n != f"{question.points:g}"
        ]:
            raise Refusal(
                f"{place} is worth {question.points:g} in nbgrader's toolbar, but "
                f"{' and '.join(wrong)}. Make them agree."
            )

"""Either edition as notebooks that each run alone: in Colab, in VS Code, or on any hub."""

import json
import os
import re
from pathlib import Path, PurePosixPath

import nbformat

from coursepack import files
from coursepack.course.folder import Course
from coursepack.course.packing import packed
from coursepack.editions.edition import edition, library, refuse_course_folders
from coursepack.errors import Refusal

MAX_PACKED = 1_000_000  # characters: half of the code that a notebook may hold when it is handed in
IMPORT = re.compile(r"(?:from|import) +(helpers[\w.]*)(?: +import +(\([^)]*|[^#\n]*))?")
STAMP = "coursepack_standalone"  # in a notebook's metadata: its edition, and its cells' digest


def standalone_edition(course: Course, assignments: list[str], practice: bool) -> dict[str, bytes]:
    """By paths such as `linear/00_start_here.ipynb`."""
    given, helpers = edition(course, assignments, practice), library(course)
    notebooks = {}
    for name in (name for name in given if name.endswith(".ipynb")):
        notebook = nbformat.v4.reads(given[name])
        home = name.partition("/")[0] + "/"
        data = {
            f"data/{path.removeprefix(home)}": content
            for path, content in given.items()
            if path.startswith(home) and not path.endswith(".ipynb")
        }
        code = [cell.source for cell in notebook.cells if cell.cell_type == "code"]
        modules = [c.decode(errors="replace") for path, c in data.items() if path.endswith(".py")]
        if needed := _imported(code + modules, helpers) | data:
            cell = nbformat.v4.new_code_cell(packed(needed), id="standalone-helpers")
            if len(cell.source) > MAX_PACKED:
                raise Refusal(f"The data of {name} is too large to go inside it. Use --bundle.")
            cell.metadata.jupyter = {"source_hidden": True}
            kinds = [each.cell_type for each in notebook.cells]
            notebook.cells.insert(kinds.index("code") if code else len(kinds), cell)
        for cell in notebook.cells:
            if cell.metadata.get("jupyter", {}).get("source_hidden"):
                cell.metadata.cellView = "form"  # which is how Colab folds code
        cells = json.loads(nbformat.v4.writes(notebook))["cells"]
        notebook.metadata[STAMP] = {"practice": practice, "digest": _digest(cells)}
        notebooks[name] = f"{nbformat.v4.writes(notebook)}\n".encode()
    return notebooks


def write_standalone(
    course: Course, assignments: list[str], practice: bool, target: Path
) -> list[Path]:
    """Bring `target` up to date, and name any notebooks left there from other releases.

    Nothing is written if that would lose work, or mix the two editions.
    """
    refuse_course_folders(course, target)
    wanted = {target / n: c for n, c in standalone_edition(course, assignments, practice).items()}
    present = {path: _stamp(path) for path in sorted(target.glob("*/*.ipynb"))}
    for path, (edition_there, _) in present.items():
        if edition_there == (not practice):
            raise Refusal(f"{path} is of the other edition. Give each a folder of its own.")
    for path in wanted:
        if os.path.lexists(path) and not _stamp(path)[1]:
            raise Refusal(f"{path} may hold somebody's work. Move it away, or name a new folder.")
    for path, content in wanted.items():
        if practice:
            _ignore(path)
        files.write(path, content)
    return [path for path in present if path not in wanted and present[path][0] is not None]


def _imported(sources: list[str], helpers: dict[str, bytes]) -> dict[str, bytes]:
    """Only the modules that a notebook reaches, so that it holds nothing of another's topic."""
    found: dict[str, bytes] = {}
    waiting = list(sources)
    while waiting:
        for module, names in IMPORT.findall(waiting.pop()):
            base = PurePosixPath(module.replace(".", "/"))
            for path in [*base.parents, base, *(base / n for n in re.findall(r"\w+", names))]:
                for file in {f"{path}.py", f"{path}/__init__.py"} & helpers.keys() - found.keys():
                    found[file] = helpers[file]
                    waiting.append(found[file].decode())
    if found:  # nothing says which module reads which other file
        found |= {name: content for name, content in helpers.items() if not name.endswith(".py")}
    return found


def _digest(cells: list[dict]) -> str:
    work = [["".join(c["source"]), c.get("outputs"), c.get("attachments")] for c in cells]
    return files.digest(json.dumps(work, sort_keys=True))


def _stamp(path: Path) -> tuple[bool | None, bool]:
    """Whether a notebook is of the practice edition, if it is ours, and whether it is untouched."""
    try:
        notebook = json.loads(path.read_bytes())
        stamp = notebook["metadata"][STAMP]
        return stamp["practice"], stamp["digest"] == _digest(notebook["cells"])
    except (OSError, ValueError, LookupError, TypeError):
        return None, False


def _ignore(path: Path) -> None:
    """Keep one file out of git, wherever it is."""
    listing = path.with_name(".gitignore")
    text = listing.read_bytes() if listing.exists() else b"# These hold answers.\n/.gitignore\n"
    line = b"/" + re.sub(rb"[][*?\\]", rb"\\\g<0>", path.name.encode())
    if line not in text.splitlines():
        files.write(listing, text.removesuffix(b"\n") + b"\n" + line + b"\n")

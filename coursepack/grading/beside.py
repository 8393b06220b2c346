"""A student's other files: data for their code, pictures in their text, and anything else."""

import base64
import re
from contextlib import suppress
from dataclasses import replace
from pathlib import PurePosixPath
from urllib.parse import unquote

from coursepack.course.master import Master
from coursepack.errors import Refusal
from coursepack.files import digest
from coursepack.grading.upload import PICTURES, Cell, Upload
from coursepack.lms.archive import Entry

MAX_BYTES = 100_000_000  # to lay beside a notebook as it runs
MAX_NAMED = 200  # files that are looked for in a notebook's text
HANDED_OUT = re.compile(
    r"(^|/)(helpers/.*|\..*|README\.md|LICENSE|pyproject\.toml|start\.py|feedback/.*)$"
)


def with_files(
    upload: Upload, notebooks: list[Upload], entries: list[Entry], master: Master
) -> Upload:
    """`notebooks` are all the student's for this assignment, and `entries` their other files."""
    folder = PurePosixPath(upload.name).parent
    files = _near(folder, entries)
    pictures = {name: data for name, data in files.items() if _suffix(name) in PICTURES}
    pictures = dict(list(pictures.items())[:MAX_NAMED])
    cells = [_with_pictures(cell, pictures) for cell in upload.cells]
    code = "\n".join(
        cell.source for each in notebooks for cell in each.cells if cell.kind == "code"
    )
    known = {*master.data.public, *master.data.hidden}
    known |= {name for cell in cells for name in cell.attachments}
    known |= {name for name in list(files)[:MAX_NAMED] if _is_used(name, code)}
    explained = {(folder / name).as_posix() for name in known}
    rest = [e for e in entries if e.name not in explained and not HANDED_OUT.search(e.name)]
    return replace(upload, cells=cells, files=files, extras={e.name: _digest(e) for e in rest})


def _near(folder: PurePosixPath, entries: list[Entry]) -> dict[str, bytes]:
    """The smaller files first. Code that needs one of the rest is held, for want of it."""
    files, room = dict[str, bytes](), MAX_BYTES
    folders: set[PurePosixPath] = set()
    for entry in sorted(entries, key=lambda entry: entry.size):
        path = PurePosixPath(entry.name)
        if not path.is_relative_to(folder) or entry.size > room:
            continue
        path = path.relative_to(folder)
        # A zip may hold any name at all.
        long = len(str(path).encode(errors="replace")) > 250
        odd = long or path.is_absolute() or ".." in path.parts or not path.name
        if not (odd or path in folders or any(str(parent) in files for parent in path.parents)):
            with suppress(Refusal):
                files[str(path)], room = entry.read(), room - entry.size
                folders.update(path.parents)
    return files


def _with_pictures(cell: Cell, pictures: dict[str, bytes]) -> Cell:
    """A picture that a cell links to becomes one of its attachments."""
    if cell.kind == "code" or not pictures:
        return cell
    text = unquote(cell.source)
    linked = {
        name: {PICTURES[_suffix(name)]: base64.b64encode(content).decode()}
        for name, content in pictures.items()
        if name in text and re.search(rf"""[(<"'= ](\./)?{re.escape(name)}""", text)
    }
    return replace(cell, attachments=linked | cell.attachments)


def _is_used(name: str, code: str) -> bool:
    """Data and modules that the code names are no answers. A photo or a PDF always may be."""
    if _suffix(name) in (*PICTURES, ".pdf"):
        return any("savefig" in line and name in line for line in code.splitlines())
    return name in code or (_suffix(name) == ".py" and PurePosixPath(name).stem in code)


def _suffix(name: str) -> str:
    return PurePosixPath(name).suffix.lower()


def _digest(entry: Entry) -> str:
    with suppress(Refusal):
        return digest(entry.read(), 16)
    return "unreadable"

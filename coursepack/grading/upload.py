"""A student's notebook file, read for the little that marking takes from it."""

import base64
import json
import re
from dataclasses import dataclass, field
from typing import Any

import nbformat
from nbgrader.utils import compute_checksum

from coursepack.course.packing import unpacked
from coursepack.errors import Refusal
from coursepack.lms import archive

MAX_NOTEBOOK_BYTES = 50_000_000
MAX_CELLS = 2_000
MAX_CODE = 2_000_000  # characters, in all the cells of a notebook
PICTURES = {f".{kind}": f"image/{kind}" for kind in ("png", "jpeg", "gif", "webp", "bmp", "avif")}
PICTURES |= {".jpg": "image/jpeg", ".svg": "image/svg+xml"}


@dataclass(frozen=True)
class Cell:
    """What is taken from a student's cell. Its tags and other metadata are left behind.

    It is `pristine` if nbgrader's checksum fits, and has `passed` if it was saved with a score.
    It `ran` if it was saved after a run with no error.
    """

    kind: str
    source: str
    id: str = ""
    grade_id: str = ""
    attachments: dict[str, dict[str, str]] = field(default_factory=dict)
    pictures: tuple[dict[str, str], ...] = ()
    pristine: bool = False
    passed: bool = False
    ran: bool = False


@dataclass(frozen=True)
class Upload:
    """A notebook, and the student's other files by their paths from it.

    `extras` has a digest of each file that nothing explains, by its name in the submission.
    """

    name: str
    cells: list[Cell]
    files: dict[str, bytes] = field(default_factory=dict)
    extras: dict[str, str] = field(default_factory=dict)


def read_upload(entry: archive.Entry) -> Upload:
    if entry.size > MAX_NOTEBOOK_BYTES:
        raise Refusal(f"{entry.name} is over the limit of {MAX_NOTEBOOK_BYTES / 1e6:g} MB.")
    content = entry.read()
    try:
        notebook = json.loads(content)
        if "worksheets" in notebook:
            notebook = nbformat.convert(nbformat.reader.reads(json.dumps(notebook)), 4)
        cells = [_cell(cell) for cell in notebook["cells"][: MAX_CELLS + 1]]
    except Exception as error:  # whatever is wrong with it, the student can do the same about it
        cause = "is not a notebook"
        if not content.strip():
            cause = "is empty"
        elif content.startswith(b"%PDF"):
            cause = "is a PDF, not a notebook"
        elif isinstance(error, ValueError) and b'"cell' in content[:2000]:
            cause = "is cut short or damaged"
        raise Refusal(f"{entry.name} {cause}.") from error
    if len(cells) > MAX_CELLS:
        raise Refusal(f"{entry.name} is over the limit of {MAX_CELLS:,} cells.")
    if sum(len(cell.source) for cell in cells if cell.kind == "code") > MAX_CODE:
        raise Refusal(f"{entry.name} is over the limit of {MAX_CODE / 1e6:g} MB of code.")
    return Upload(entry.name, cells)


def _cell(cell: dict[str, Any]) -> Cell:
    metadata = cell.get("metadata") or {}
    outputs = [output.get("data") or {} for output in cell.get("outputs") or []]
    source = "".join(cell.get("source") or "").replace("\r\n", "\n")
    kind, source = str(cell.get("cell_type")), source.encode(errors="replace").decode()
    source = unpacked(source)  # marking uses its own helpers, never a stand-alone notebook's
    nbgrader = metadata.get("nbgrader") or {}
    score = "".join(outputs[-1].get("text/plain", "")) if outputs else ""
    return Cell(
        kind,
        source,
        str(cell.get("id") or metadata.get("id") or ""),  # Colab keeps ids in the metadata
        str(nbgrader.get("grade_id") or ""),
        {str(name): _images(data) for name, data in (cell.get("attachments") or {}).items()},
        tuple(filter(None, map(_images, outputs))),
        _fits_checksum(kind, source, nbgrader),
        bool(re.fullmatch(r"\d{1,4}\.\d{1,2}", score) and float(score)),
        bool(cell.get("execution_count"))
        and not any("ename" in o for o in cell.get("outputs") or []),
    )


def _fits_checksum(kind: str, source: str, nbgrader: dict[str, Any]) -> bool:
    try:
        return "checksum" in nbgrader and nbgrader["checksum"] == compute_checksum(
            nbformat.from_dict(
                {"cell_type": kind, "source": source, "metadata": {"nbgrader": nbgrader}}
            )
        )
    except Exception:  # metadata that nbgrader did not write
        return False


def _images(data: dict[str, Any]) -> dict[str, str]:
    found = {kind: "".join(data[kind]) for kind in PICTURES.values() if kind in data}
    if "<" in (drawing := found.get("image/svg+xml", "")):  # which is stored as it is
        found["image/svg+xml"] = base64.b64encode(drawing.encode(errors="replace")).decode()
    return {kind: re.sub(r"[^\w+/=]", "", text, flags=re.ASCII) for kind, text in found.items()}

"""The cell that lets a notebook run alone: it carries `helpers/`, and any data, as a zip."""

import base64
import re
from pathlib import Path

from coursepack.files import zipped

TEMPLATE = Path(__file__).with_suffix(".txt")
# Each part is known alone, since a student may split the cell, reformat it or add to it.
PARTS = re.compile(
    r"^# ?@title Set-up: run this cell first.*\n?"
    r"|^def _unpack_helpers\(.*\n?(?:[ \t].*\n?|\n)*"
    r"|^[ \t#]*_unpack_helpers\([^()]*\)",
    re.MULTILINE,
)


def packed(files: dict[str, bytes]) -> str:
    """The cell's source. `files` are under `helpers/` or `data/`."""
    text = base64.b64encode(zipped(files)).decode()
    return TEMPLATE.read_text("utf-8").strip().replace("ARCHIVE", text)


def unpacked(source: str) -> str:
    """What is left of a cell without any of the packing: whatever a student has added to it."""
    return PARTS.sub("", source)

"""A grade sheet as cells that know their place, so that filling one in changes nothing else."""

import codecs
import re
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path

from charset_normalizer import from_bytes

from coursepack.errors import Refusal


@dataclass(frozen=True)
class Row:
    cells: list[str]
    spans: list[tuple[int, int]]  # of each cell in the sheet's text, quotes included

    def __getitem__(self, index: int) -> str:
        # Spreadsheets leave out empty cells at the end of a row.
        return self.cells[index] if index < len(self.cells) else ""


@dataclass(frozen=True)
class Sheet:
    text: str
    encoding: str
    bom: bytes


def read_sheet(path: Path) -> Sheet:
    if not path.is_file():
        raise Refusal(f"There is no file {path}.")
    raw = path.read_bytes()
    # Left to itself, the detector can prefer an old code page to valid UTF-8.
    if match := (from_bytes(raw, cp_isolation=["utf_8"], threshold=1) or from_bytes(raw)).best():
        text, encoding = str(match), match.encoding
        if encoding in ("utf_16", "utf_32"):  # to write it back in the same byte order
            encoding += "_le" if raw.startswith(codecs.BOM_LE) else "_be"
        body = text.encode(encoding)
        if raw.endswith(body):
            return Sheet(text, encoding, raw.removesuffix(body))
    raise Refusal(f"{path.name} is not a text sheet. Download or save it as CSV, in UTF-8.")


def split(sheet: Sheet, separator: str) -> list[Row]:
    """The rows that are not empty. The csv module would not say where each cell lies."""
    cell = re.compile(rf'(?: *"((?:[^"]|"")*+)")?([^{separator}\r\n]*)({separator}|[\r\n]|\Z)')
    rows, row = [], Row([], [])
    for match in cell.finditer(sheet.text):
        row.cells.append(((match[1] or "").replace('""', '"') + match[2]).strip())
        row.spans.append((match.start(), match.end(2)))
        if match[3] != separator:
            rows.append(row)
            row = Row([], [])
    return [row for row in rows if any(row.cells)]


def headers(sheet: Sheet, separator: str) -> Iterator[tuple[Row, list[Row]]]:
    """Each row that might be the header, as titles may come first, with the other rows below it."""
    rows = split(sheet, separator)
    for at, header in enumerate(rows[:20]):
        yield header, [row for row in rows[at + 1 :] if row.cells != header.cells]


def fill(sheet: Sheet, separator: str, index: int, values: list[tuple[Row, str]]) -> bytes:
    """The sheet's bytes, with these values in column `index` of their rows."""
    pieces, done = [], 0
    for row, value in sorted(values, key=lambda pair: pair[0].spans):
        missing = max(0, index + 1 - len(row.spans))
        start, end = (row.spans[-1][1],) * 2 if missing else row.spans[index]
        if separator in value or sheet.text[start:end].startswith('"'):
            value = f'"{value}"'
        pieces += [sheet.text[done:start], separator * missing, value]
        done = end
    return sheet.bom + "".join([*pieces, sheet.text[done:]]).encode(sheet.encoding)

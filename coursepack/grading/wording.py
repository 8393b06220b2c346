"""Whether an answer is so much its author's own that another like it is worth a look."""

import re

from coursepack.course.master import Master
from coursepack.files import digest
from coursepack.grading.verdict import Shown

MIN_WORDS = 30  # of prose, besides any formulas
MIN_REMARKS = 12  # words, in the comments on some code
MIN_WRONG_CODE = 200  # characters


def unusual_wording(master: Master, cells: list[Shown], wrong: bool) -> str:
    """A digest of the student's own lines, or nothing if many might write them alike.

    Right code has few natural forms, so code counts only with its comments, or if it is wrong.
    """
    lines = [line.strip() for cell in cells for line in cell.source.splitlines()]
    own = "\n".join(line for line in lines if line not in master.released_lines)
    if all(cell.kind != "code" for cell in cells):
        unusual = _words(" ".join(re.split(r"\$+", own)[::2])) >= MIN_WORDS
    else:
        remarks = _words(" ".join(re.findall("#.*", own)))
        unusual = remarks >= MIN_REMARKS or (wrong and len(own) >= MIN_WRONG_CODE)
    return digest(" ".join(own.split()), 16) if unusual else ""


def _words(text: str) -> int:
    return len(re.findall(r"(?<!\S)[^\W\d_]{2,20}[.,;:]?(?!\S)", text))

"""Names for students and their files that are safe on every operating system."""

import hashlib
import re
import unicodedata
from collections.abc import Iterable
from pathlib import Path, PurePosixPath

from coursepack.lms.origin import Origin, read_origin

DEVICE = re.compile(r"^(?=(con|prn|aux|nul|com\d|lpt\d)(\.|$))", re.IGNORECASE)  # Windows


def slug(text: str) -> str:
    """`text` as letters of any script, digits and -_."""
    kept = "".join(c if unicodedata.category(c)[0] in "LMN" or c in "_." else "-" for c in text)
    return DEVICE.sub("student-", re.sub("-+", "-", kept)[:50].strip("-_.")) or "student"


def student_ids(origins: list[Origin], submitted: Path) -> list[str]:
    """An id for each origin: the one that the student already has, or else a free one."""
    taken = {folder.name.casefold(): folder.name for folder in submitted.glob("*")}
    known, uploads = {}, {}
    for folder in sorted(submitted.glob("*/*")):
        if earlier := read_origin(folder):
            known[earlier.system, earlier.key] = folder.parent.name
            uploads[earlier.attachment] = folder.parent.name, earlier.anonymous
    claimed = {(system, student) for (system, _), student in known.items()}

    def identify(origin: Origin) -> str:
        if (origin.system, origin.key) in known:
            return known[origin.system, origin.key]
        if origin.attachment and origin.attachment in uploads:
            # When Canvas lifts anonymity, only the number of the file stays the same.
            student, anonymous = uploads[origin.attachment]
            if anonymous != origin.anonymous:
                return student
        numbered = origin.system in ("canvas", "moodle") and not origin.anonymous
        student = f"{slug(origin.name)}_{origin.key[:20]}" if numbered else slug(origin.key)
        # A login or a folder spelled exactly like an existing id means that student.
        same = taken.get(student.casefold()) == origin.key
        if student.casefold() in taken and (not same or (origin.system, student) in claimed):
            student += "-" + hashlib.sha256(ascii(origin.key).encode()).hexdigest()[:6]
        taken[student.casefold()] = student
        claimed.add((origin.system, student))
        return student

    return [identify(origin) for origin in origins]


def file_names(paths: Iterable[str], reserved: Iterable[str]) -> list[str]:
    """Portable paths. One that would clash with another goes into a folder copy-2, copy-3, ..."""
    files, folders, names = set(reserved), set[str](), []
    for path in paths:
        name = first = "/".join(_portable(part) for part in path.split("/") if part)
        copy = 1
        while (folded := name.casefold()) in files or folded in folders or files & _above(folded):
            copy += 1
            name = f"copy-{copy}/{first}"
        files.add(folded)
        folders |= _above(folded)
        names.append(name)
    return names


def _above(path: str) -> set[str]:
    return {str(parent) for parent in PurePosixPath(path).parents}


def _portable(part: str) -> str:
    part = re.sub(r'[\x00-\x1f<>:"|?*\\\ud800-\udfff]', "_", part).rstrip(". ") or "_"
    if len(part.encode()) > 200:
        part = f"{part[:30]}~{part[-15:]}"
    return DEVICE.sub("_", part)

"""From a download to submitted/<student>/<assignment>/, keeping every earlier attempt."""

import json
import shutil
from collections import defaultdict
from dataclasses import asdict, dataclass, replace
from pathlib import Path
from zoneinfo import ZoneInfo, ZoneInfoNotFoundError

from coursepack import files
from coursepack.course.master import Master
from coursepack.errors import Refusal
from coursepack.gradebook.timestamp import TIMESTAMP
from coursepack.lms import archive, vetting
from coursepack.lms.attempts import Attempts, move
from coursepack.lms.folders import FOLDERS
from coursepack.lms.layouts import RECEIPT, Attempt, Download, Unplaced, is_work
from coursepack.lms.names import file_names
from coursepack.lms.origin import ORIGIN, Origin, read_origin
from coursepack.lms.systems import attempts_in, is_anonymous, system_of

# An attempt is written in DRAFT, and moved to READY once whole. From there on it only needs
# renaming, which the next import does if this one is killed.
DRAFT, READY = ".draft", ".ready"
MAX_PATH_BYTES = 600


@dataclass(frozen=True)
class Imported:
    system: str
    new: list[str]
    updated: list[str]
    unchanged: list[str]
    unplaced: list[tuple[str, str]]  # (file name, reason)


def import_download(
    source: Path,
    assignment: str,
    submitted: Path,
    attempts: Path,
    timezone: str = "UTC",
    masters: list[Master] | None = None,
    same_class: bool = False,
) -> Imported:
    """Import an LMS download, a folder or zip of students' work, or one notebook.

    Given `masters`, it must be work on those. A refusal changes nothing.
    """

    def attempts_of(student: str) -> Attempts:
        return Attempts(submitted / student / assignment, attempts / student / assignment)

    try:
        zone = ZoneInfo(timezone)
    except (ZoneInfoNotFoundError, ValueError, OSError) as error:
        raise Refusal(f"The timezone {timezone!r} is unknown. Try one like Europe/Oslo.") from error
    if source.resolve() in submitted.resolve().parents:
        raise Refusal(f"{source} holds the course itself. Name the download alone.")
    if source.is_file() and not is_work(source.name):
        raise Refusal(f"{source.name} is not a zip, a folder or a notebook.")
    _finish(submitted, attempts)
    present = sorted(folder.parent.name for folder in submitted.glob(f"*/{assignment}"))
    if source.resolve() == submitted.resolve():
        return Imported(FOLDERS.name, [], [], present, [])
    if source.resolve().is_relative_to(attempts.resolve()):
        match source.resolve().relative_to(attempts.resolve()).parts:
            case (student, name, number, *_) if name == assignment and number.isdecimal():
                attempts_of(student).choose(int(number))
                return Imported("chosen attempt", [], [student], [], [])
        raise Refusal(f"To mark an earlier attempt, run: coursepack attempt {assignment} STUDENT")

    unplaced: Unplaced = []
    outcomes: dict[str, list[str]] = defaultdict(list)
    with archive.entries(source) as found:
        inside = [entry for entry in found if _stays_inside(entry.name, unplaced)]
        download = Download(inside, assignment, zone, archive.is_zip(source.name), unplaced)
        by_key = defaultdict(list)
        for attempt in sorted(attempts_in(download), key=lambda attempt: attempt.origin.order):
            if checked := _checked(attempt, source.stat().st_mtime, unplaced):
                by_key[attempt.origin.key].append(checked)
        if not by_key:
            causes = "".join(f" ({name}: {reason})" for name, reason in unplaced[:3])
            raise Refusal(f"{source.name} holds no submission for {assignment}{causes}.")
        origins = [group[-1].origin for group in by_key.values()]
        offered = dict(
            zip(_student_ids(origins, submitted, attempts), by_key.values(), strict=True)
        )
        stored = {} if same_class or _is_notebook(source) else {s: attempts_of(s) for s in present}
        wrong_work = vetting.wrong_work(offered, masters) if masters else ""
        if cause := wrong_work or vetting.wrong_class(offered, stored):
            raise Refusal(f"{source.name} was not imported. {cause}")

        for student, group in offered.items():
            own = attempts_of(student)
            existed, before = own.current.exists(), read_origin(own.current)
            if not existed and len(group) == 1:
                _restore(group[0], own)
            is_current = [_store(attempt, own, attempts) for attempt in group]
            if not is_current[-1]:
                reason = f"kept as an earlier attempt by {student}; the later one stays current"
                if own.chosen:
                    reason = f"kept, but you chose attempt {own.chosen} of {student}"
                unplaced.append((group[-1].files[0][1].name, reason))
            changed = "unchanged" if read_origin(own.current) == before else "updated"
            outcomes[changed if existed else "new"].append(student)
    new, updated, unchanged = (sorted(outcomes[kind]) for kind in ("new", "updated", "unchanged"))
    return Imported(origins[0].system, new, updated, unchanged, sorted(set(unplaced)))


def _is_notebook(source: Path) -> bool:
    return source.suffix.lower() == ".ipynb"


def _stays_inside(name: str, unplaced: Unplaced) -> bool:
    if name.startswith("/") or ".." in name.split("/"):
        unplaced.append((name, "its path leads outside the download"))
    elif len(name.encode(errors="replace")) > MAX_PATH_BYTES:
        unplaced.append((name, "its path is too long"))
    else:
        return True
    return False


def _student_ids(origins: list[Origin], submitted: Path, attempts: Path) -> list[str]:
    """An id for each origin: the one that the student already has, or else a free one."""
    taken = {folder.name.casefold(): folder.name for folder in submitted.glob("*")}
    known, uploads = {}, {}
    places = [(folder, folder.parts[-3]) for folder in sorted(attempts.glob("*/*/*/"))]
    places += [(folder, folder.parts[-2]) for folder in sorted(submitted.glob("*/*"))]
    for folder, student in places:
        if earlier := read_origin(folder):
            known[earlier.system, earlier.key] = student
            uploads[earlier.attachment] = student, is_anonymous(earlier)
    claimed = {(system, student) for (system, _), student in known.items()}

    def identify(origin: Origin) -> str:
        if (origin.system, origin.key) in known:
            return known[origin.system, origin.key]
        if origin.attachment and origin.attachment in uploads:
            # When anonymity is lifted, only the number of the file stays the same.
            student, anonymous = uploads[origin.attachment]
            if anonymous != is_anonymous(origin):
                return student
        student = system_of(origin).student_id(origin)
        # A login or a folder spelled like an existing id means that student.
        existing = taken.get(student.casefold(), "")
        same = existing.casefold() == origin.key.casefold()
        student = existing if same and (origin.system, existing) not in claimed else student
        if student.casefold() in taken and (not same or (origin.system, existing) in claimed):
            student += "-" + files.digest(ascii(origin.key), 6)
        taken[student.casefold()] = student
        claimed.add((origin.system, student))
        return student

    return [identify(origin) for origin in origins]


def _checked(attempt: Attempt, downloaded: float, unplaced: Unplaced) -> Attempt | None:
    """The attempt with safe file names and its digest, or None if it cannot be read."""
    names = file_names((path for path, _ in attempt.files), reserved=[ORIGIN, TIMESTAMP, RECEIPT])
    kept, digests = [], []
    for name, (_, entry) in zip(names, attempt.files, strict=True):
        try:
            digests.append((name, files.digest(entry.read())))
            kept.append((name, entry))
        except Refusal as error:
            if entry.size <= archive.MAX_FILE_BYTES:
                # What is left of a damaged attempt must not replace a whole one.
                unplaced += [(other.name, str(error)) for _, other in attempt.files]
                return None
            unplaced.append((entry.name, str(error)))
    digest = files.digest(json.dumps(sorted(digests)))
    origin = replace(attempt.origin, digest=digest, downloaded=downloaded)
    return Attempt(origin, kept, attempt.notes) if kept else None


def _restore(attempt: Attempt, own: Attempts) -> None:
    """To import an earlier attempt alone, after moving the current one away, is to choose it."""
    for number, folder in own.others.items():
        if (earlier := read_origin(folder)) and attempt.origin.repeats(earlier):
            return own.choose(number)


def _store(attempt: Attempt, own: Attempts, attempts: Path) -> bool:
    """File an attempt where it belongs, and say whether it is the current one."""
    origin, standing = attempt.origin, read_origin(own.current)
    outside_lms = system_of(origin).outside_lms
    if standing and (outside_lms or is_anonymous(origin)):
        # Work handed over outside the LMS still belongs in that student's row of the sheet.
        origin = replace(origin, system=standing.system, key=standing.key, name=standing.name)
        origin = replace(origin, attachment=origin.attachment or standing.attachment)
    if standing and outside_lms:
        origin = replace(origin, late=standing.late)
    if standing and outside_lms and TIMESTAMP not in attempt.notes:
        origin = replace(origin, replaces=standing.timed_as)
    notes = attempt.notes | {ORIGIN: json.dumps(asdict(origin), indent=1).encode()}
    if outside_lms and TIMESTAMP not in notes and (own.current / TIMESTAMP).is_file():
        notes[TIMESTAMP] = (own.current / TIMESTAMP).read_bytes()  # it is as late as that was

    known = {f: other for f in own.numbered.values() if (other := read_origin(f))}
    same = [folder for folder, other in known.items() if origin.repeats(other)]
    if same and own.current.exists():
        folder = own.current if own.current in same else same[0]
        # A name, a deadline or the zone may have changed, but an older download cannot know.
        if not outside_lms and origin.downloaded >= known[folder].downloaded:
            for name, content in notes.items():
                files.write(folder / name, content)
        return folder == own.current
    draft = attempts / DRAFT
    attempt.write(draft)
    for name, content in notes.items():
        (draft / name).write_bytes(content)
    rivals = [other for other in known.values() if other.system == origin.system]
    if own.chosen or (own.current.exists() and any(0 < origin.order < o.order for o in rivals)):
        own.keep(draft)
        return False
    move(draft, attempts / READY / own.history.relative_to(attempts))
    _finish(own.current.parents[1], attempts)
    return True


def _finish(submitted: Path, attempts: Path) -> None:
    """Make the attempts that are ready current, and discard any half-written copy."""
    for ready in list((attempts / READY).glob("*/*")):
        place = Path(*ready.parts[-2:])
        Attempts(submitted / place, attempts / place).replace(ready)
    for leftover in (attempts / READY, attempts / DRAFT):
        if leftover.exists():
            shutil.rmtree(leftover)

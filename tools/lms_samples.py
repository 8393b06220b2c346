"""Downloads and grade sheets of a simulated class, as each learning-management system writes them.

Students are numbered from 0. Students 3 and 4 share a name, as do 13 and 14, and so on.
"""

import csv
import re
import zipfile
from datetime import datetime, timedelta

SYSTEMS = ["canvas", "moodle", "blackboard"]
TITLE = "Problem set"


def name(i):
    word = {1: "Étudiante", 2: "学生", 5: "Студент"}.get(i % 10, "Student")
    return f"{word} {i - (i % 10 == 4):03}"


def login(i):
    return f"sim_{i:03}"


def key(system, i):
    """Student i's `Origin.key`."""
    return {"canvas": str(5000 + i), "moodle": str(70000 + i), "blackboard": login(i)}[system]


def members(system, work, attempt=0, late=(), name=name, zone="", word="attempt"):
    """The files of a download. A student whose dict is empty has handed nothing in."""
    found = {}
    for i, files in enumerate(work):
        time = datetime(2026, 7, 1, 9) + timedelta(days=attempt, seconds=i)
        head = f"{TITLE}_{login(i)}_{word}_{time:%Y-%m-%d-%H-%M-%S}"
        if system == "blackboard" and files:
            receipt = f"Name: {name(i)} ({login(i)})\nAssignment: {TITLE}\n"
            if zone:
                receipt += f"Date Submitted: {time:%A, %d %B %Y %H:%M:%S} o'clock {zone}\n"
            found[f"{head}.txt"] = receipt.encode()
        for number, (file, content) in enumerate(files.items()):
            flat = file.replace("/", "_")  # only Moodle takes folders
            if system == "canvas":
                who = re.sub(r"\W", "", name(i).lower()) + ("_LATE" if i in late else "")
                upload = 1_000_000 * (attempt + 1) + 100 * i + number
                found[f"{who}_{key(system, i)}_{upload}_{flat}"] = content
            elif system == "moodle":
                found[f"{name(i)}_{key(system, i)}_assignsubmission_file/{file}"] = content
            else:
                found[f"{head}_{flat}"] = content
    return found


def zipped(files, path):
    with zipfile.ZipFile(path, "w", zipfile.ZIP_DEFLATED) as archive:
        for file, content in files.items():
            archive.writestr(file, content)
    return path


def download(system, work, path, **options):
    """Write the zip of submissions. A greater `attempt` is later; `late` is for Canvas."""
    return zipped(members(system, work, **options), path)


def rows(system, n, maximum=100):
    """The grade sheet's cells. It has one column that takes marks."""
    if system == "canvas":
        header = ["Student", "ID", "SIS User ID", "SIS Login ID", "Section", f"{TITLE} (4321)"]
        return [
            [*header, "Current Score"],
            ["", "", "", "", "", "Manual Posting", ""],
            ["    Points Possible", "", "", "", "", f"{maximum:.2f}", "(read only)"],
        ] + [
            [f"{name(i)}, Simulated", key(system, i), f"S{i:05}", login(i), "Lab A", "", ""]
            for i in range(n)
        ]
    if system == "moodle":
        header = ["Identifier", "Full name", "Email address", "Status", "Grade", "Maximum Grade"]
        header += ["Grade can be changed", "Last modified (submission)", "Last modified (grade)"]
        return [[*header, "Feedback comments"]] + [
            [
                f"Participant {key(system, i)}",
                name(i),
                f"{login(i)}@example.org",
                "Submitted for grading",
            ]
            + ["", f"{maximum:.2f}", "Yes", "Wednesday, 1 July 2026, 9:00 AM", "-", ""]
            for i in range(n)
        ]
    header = ["Last Name", "First Name", "Username", "Student ID", "Availability"]
    header += [f"Total [Total Pts: up to {maximum:g} Score] |4320"]
    return [[*header, f"{TITLE} [Total Pts: {maximum:g} Score] |4321"]] + [
        [name(i), "Simulated", login(i), f"S{i:05}", "Yes", "", "Needs Grading"] for i in range(n)
    ]


def sheet(system, n, path, maximum=100, statuses=(), attempt=0):
    """Write the grade sheet for students 0 to n - 1.

    `statuses` are for Moodle's first rows, which then have the date of that `attempt`.
    """
    cells = rows(system, n, maximum)
    for row, status in zip(cells[1:], statuses, strict=False):
        time = datetime(2026, 7, 1, 9) + timedelta(days=attempt)
        row[3], row[7] = status, f"{time:%A}, {time.day} {time:%B %Y}, 9:00 AM"
    quoting = csv.QUOTE_ALL if system == "blackboard" else csv.QUOTE_MINIMAL
    with open(path, "w", newline="", encoding="utf-8-sig") as file:
        csv.writer(file, quoting=quoting).writerows(cells)
    return path


def filled(system, path):
    """The marks in a sheet that `sheet` wrote, in student order."""
    first, column = {"canvas": (3, 5), "moodle": (1, 4), "blackboard": (1, 6)}[system]
    with open(path, newline="", encoding="utf-8-sig") as file:
        cells = [row[column] for row in list(csv.reader(file))[first:]]
    return [None if cell in ("", "Needs Grading") else float(cell) for cell in cells]

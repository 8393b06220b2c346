import csv
import os
import re
import subprocess
import sys
from pathlib import Path

import matplotlib
import pytest

from coursepack.course.folder import open_course
from coursepack.grading.grader import Grader
from tools import simulated

matplotlib.use("agg")
BIN = Path(sys.executable).parent
os.environ["PATH"] = f"{BIN}{os.pathsep}{os.environ['PATH']}"  # nbgrader runs `alembic`


@pytest.fixture(scope="session")
def why_unconfined():
    """Empty where students' code can be confined."""
    return simulated.why_unconfined()


@pytest.fixture(scope="session")
def confined(why_unconfined):
    if why_unconfined:
        assert not os.environ.get("CI"), why_unconfined
        pytest.skip(why_unconfined)


@pytest.fixture(scope="session")
def grader(why_unconfined):
    """One warm grader for all the masters."""
    masters = [m for assignment in simulated.ASSIGNMENTS for m in simulated.masters(assignment)]
    grader = Grader(open_course(simulated.ROOT), masters, sandbox=not why_unconfined)
    yield grader
    grader.close()


@pytest.fixture
def course(tmp_path):
    return simulated.new_course(tmp_path / "course", "quizzes")


@pytest.fixture(scope="session")
def run(why_unconfined):
    """Run a command in a folder, and return all that it printed."""

    def run(folder, *words, succeeds=True):
        words = [str(word) for word in words]
        if (
            why_unconfined
            and words[0] == "coursepack"
            and words[1] in ("grade", "marking", "export")
        ):
            words.append("--no-sandbox")
        if why_unconfined and words[0] == "nbgrader":
            words.append("--Coursepack.sandbox=False")
        done = subprocess.run(words, cwd=folder, capture_output=True, text=True, timeout=900)
        assert (done.returncode == 0) == succeeds, done.stdout + done.stderr
        # Under load, a kernel of stock nbgrader's sometimes logs one as its sockets close.
        assert not re.search(r"(?<!ZMQStream callback\n)Traceback", done.stderr), done.stderr
        return done.stdout + done.stderr

    return run


@pytest.fixture(scope="session")
def grade(why_unconfined):
    """Grade in this process, and return the rows of grades.csv by student."""
    from coursepack.grading.pipeline import grade

    def graded(course, assignment="quizzes", **options):
        grade(open_course(course), assignment, sandbox=not why_unconfined, **options)
        with open(course / "reports" / assignment / "grades.csv", encoding="utf-8-sig") as file:
            return {row["student"]: row for row in csv.DictReader(file)}

    return graded

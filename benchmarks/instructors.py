"""What an instructor waits for."""

import json
import shutil
import subprocess
import sys
import time
from contextlib import suppress
from pathlib import Path
from statistics import median
from tempfile import TemporaryDirectory

import psutil

from tools import lms_samples, simulated

FIRST_SEED = 5000  # students whom no test has seen
SIZES = {"quizzes": 100, "linear": 20, "logistic": 20, "multiclass": 20}


def seconds(folder, *command):
    start = time.perf_counter()
    subprocess.run([str(word) for word in command], cwd=folder, check=True, capture_output=True)
    return time.perf_counter() - start


def new_class(folder, assignment, size):
    course = simulated.new_course(Path(folder), assignment)
    return course, simulated.hand_in_class(course, assignment, size, FIRST_SEED)


def save_outputs(course):
    """Give each submission the outputs of a notebook that has been run: the master's."""
    for path in course.glob("submitted/*/*/*.ipynb"):
        master = json.loads((course / "solutions" / path.parent.name / path.name).read_bytes())
        outputs = {cell["id"]: cell.get("outputs") for cell in master["cells"]}
        notebook = json.loads(path.read_bytes())
        for cell in (cell for cell in notebook["cells"] if cell["cell_type"] == "code"):
            if not cell["metadata"].get("nbgrader", {}).get("grade"):  # those would claim a pass
                cell["outputs"] = outputs[cell["id"]]
        path.write_text(json.dumps(notebook, indent=1))


def marking(assignment=None, size=None, saved=False):
    """from files to gradebook and feedback, against nbgrader with only the folder names"""
    for name in [assignment] if assignment else SIZES:
        with TemporaryDirectory() as folder:
            stock, expected = new_class(f"{folder}/stock", name, int(size or SIZES[name]))
            if saved:
                save_outputs(stock)
            ours = {}
            for label, options in [("coursepack", []), ("one worker", ["--workers", 1])]:
                copies = [shutil.copytree(stock, Path(folder, f"{label} {n}")) for n in range(3)]
                times = [seconds(copy, "coursepack", "grade", name, *options) for copy in copies]
                assert all(simulated.gradebook_scores(c, name) == expected for c in copies)
                ours[label] = median(times)
            simulated.unconfigure(stock)
            seconds(stock, "nbgrader", "generate_assignment", name)
            theirs = sum(
                seconds(stock, "nbgrader", step, name)
                for step in ("autograde", "generate_feedback")
            )
            assert simulated.gradebook_scores(stock, name) == expected
        ratios = [f"{n} {time:.1f} s ({theirs / time:.1f}x)" for n, time in ours.items()]
        print(
            f"  {name}, {len(expected)} students: nbgrader {theirs:.0f} s;",
            "; ".join(ratios),
            flush=True,
        )


def saved(size=100):
    """the same, for quizzes that were run and saved with their figures"""
    marking("quizzes", size, saved=True)


def cores(size=300):
    """on one core and on two; and the work that only one process at a time can do"""
    with TemporaryDirectory() as folder:
        course, expected = new_class(f"{folder}/class", "quizzes", int(size))
        times = []
        for chosen in ("0", "0,1"):
            copy = shutil.copytree(course, Path(folder, chosen))
            times.append(seconds(copy, "taskset", "-c", chosen, "coursepack", "grade", "quizzes"))
            assert simulated.gradebook_scores(copy, "quizzes") == expected
        print(f"  {size}: {times[0]:.1f} s on one, {times[1]:.1f} s on two", end=" ")
        print(f"({times[0] / times[1]:.2f}x)", flush=True)
        subprocess.run(["taskset", "-c", "0", sys.executable, "-c", UNSHARED], cwd=course)


# With one worker on one core: the time outside students' work, and inside it under either lock.
UNSHARED = """
import time
start, spent = time.perf_counter(), {}
from coursepack.commands.common import opened
from pathlib import Path

def time_each(owner, name):
    def timed(*args, method=getattr(owner, name)):
        begun = time.perf_counter()
        result = method(*args)
        spent[name] = spent.get(name, 0) + time.perf_counter() - begun
        return result
    setattr(owner, name, timed)

with opened(Path()) as course:
    from coursepack.grading import pipeline
    from coursepack.sandbox.launcher import Launcher
    def prove_first(self, *args, init=pipeline.Grader.__init__):
        init(self, *args)
        self.prove_all()
        time_each(Launcher, "launch")
    pipeline.Grader.__init__ = prove_first
    time_each(pipeline.Submission, "update"), time_each(pipeline.Gradebook, "record")
    pipeline.grade(course, "quizzes", workers=1)
whole = time.perf_counter() - start
parts = {"start and reports": whole - spent.pop("update")} | spent
print("  not shared:", ", ".join(f"{name} {part / whole:.0%}" for name, part in parts.items()))
"""


def setting_up():
    """from a fresh clone and empty caches to JupyterLab's start, against the same by pip"""
    by_pip = "python3 -m venv .venv && .venv/bin/pip install -q -c constraints.txt -e . && "
    times = []
    for command in (f"{by_pip} .venv/bin/coursepack lab --version", "make lab ARGS=--version"):
        with TemporaryDirectory(ignore_cleanup_errors=True) as folder:
            subprocess.run(["git", "clone", "--quiet", simulated.ROOT, folder], check=True)
            caches = [f"{tool}_CACHE_DIR={folder}/.cache" for tool in ("PIP", "UV")]
            times.append(seconds(folder, "env", *caches, "sh", "-c", command))
    print(f"  make lab {times[1]:.1f} s; pip {times[0]:.1f} s ({times[0] / times[1]:.1f}x)")


def scaling():
    """time, and peak memory of all processes together (proportional set size)"""
    for size in (100, 1000):
        with TemporaryDirectory() as folder:
            course, expected = new_class(folder, "quizzes", size)
            start, peak = time.perf_counter(), 0
            run = psutil.Popen(
                ["coursepack", "grade", "quizzes"], cwd=course, stdout=subprocess.DEVNULL
            )
            while run.poll() is None:
                with suppress(psutil.Error):
                    family = [run, *run.children(recursive=True)]
                    peak = max(peak, sum(each.memory_full_info().pss for each in family))
                time.sleep(0.25)
            print(f"  {size}: {time.perf_counter() - start:.1f} s, {peak / 1e6:.0f} MB", flush=True)
            assert simulated.gradebook_scores(course, "quizzes") == expected


def commands():
    """each command, against nbgrader's nearest one in the same course"""

    def compare(label, folder, ours, *theirs):
        time = seconds(folder, "coursepack", *ours.split())
        peer = sum(seconds(f"{folder}-stock", "nbgrader", *each.split()) for each in theirs)
        against = f"; nbgrader {peer:.1f} s ({peer / time:.1f}x)" if theirs else ""
        print(f"  {label}: {time:.2f} s{against}", flush=True)

    for size in (1, 1000):
        with TemporaryDirectory() as parent:
            course = simulated.new_course(Path(parent, "course"), *simulated.ASSIGNMENTS)
            stock, _ = new_class(f"{course}-stock", "quizzes", size)
            simulated.unconfigure(stock)
            work = [
                {"quizzes.ipynb": path.read_bytes()}
                for path in sorted(stock.glob("submitted/*/*/*"))
            ]
            lms_samples.download("canvas", work, course / "all.zip")
            lms_samples.sheet("canvas", size, course / "sheet.csv")
            if size == 1:
                shutil.copytree(course / "solutions", stock / "solutions", dirs_exist_ok=True)
                compare("--help", course, "--help", "--help")
                compare("release", course, "release", "generate_assignment *")
                compare("release --check", course, "release --check")
                compare("lab --version", course, "lab --version")
            marking = ["autograde quizzes", "generate_feedback quizzes"] if size == 1 else []
            compare(f"import and grade {size}", course, "grade quizzes all.zip", *marking)
            if size > 1:  # nbgrader would take over an hour to get here by itself
                shutil.rmtree(stock)
                shutil.copytree(course, stock)
                simulated.unconfigure(stock)
            again = ["autograde quizzes", "generate_feedback quizzes"]
            compare(f"grade {size} again, unchanged", course, "grade quizzes", *again)
            compare(f"export {size}", course, "export quizzes sheet.csv --out marks.csv", "export")

"""What a student waits for."""

import gc
import inspect
import io
import statistics
import sys
import time
from functools import partial
from unittest import mock

import matplotlib.pyplot as plt
import nbformat
from nbclient import NotebookClient

from benchmarks.instructors import seconds
from coursepack.editions.practice import practice_notebook
from helpers import explorer
from tests.kernel import kernel
from tools.simulated import NOTEBOOKS, ROOT, master, solved

PLAIN = "import numpy as np\nimport matplotlib.pyplot as plt"


def timed(action):
    start = time.perf_counter()
    action()
    return time.perf_counter() - start


def notebooks():
    """each solved notebook, against one that imports NumPy and Matplotlib and draws a figure"""

    def best(notebook):
        return min(
            timed(NotebookClient(notebook, extra_arguments=["--log-level=ERROR"]).execute)
            for _ in range(3)
        )

    plain = nbformat.v4.new_notebook(
        cells=[nbformat.v4.new_code_cell(f"{PLAIN}\nplt.plot(np.arange(9));")]
    )
    print(f"  the plain one: {(peer := best(plain)):.2f} s")
    for name in NOTEBOOKS:
        print(f"  {name}: {best(nbformat.from_dict(solved(name))) / peer:.2f}x", flush=True)


def imports():
    """each helpers module with the checks, against NumPy and pyplot"""
    for path in sorted(ROOT.glob("helpers/[a-z]*.py")):
        sources = [f"{PLAIN}\nfrom helpers import checks, {path.stem}", PLAIN]
        times = [[seconds(ROOT, sys.executable, "-c", s) for s in sources] for _ in range(5)]
        ours, peer = map(min, zip(*times, strict=True))
        print(f"  {path.stem}: {ours / peer:.2f}x", flush=True)


def run_solved(name, practice=False):
    """Run a solved notebook here, and return each code cell's time by its id."""
    gc.collect()
    gc.freeze()  # or some cell would be charged for a collection of all that was run before
    with kernel(practice_notebook(master(name), solved=True) if practice else solved(name)) as lab:
        return {cell: timed(partial(lab.run, cell)) for cell in lab.cells}


def figure_seconds():
    def draw():
        plt.plot(range(9))
        plt.savefig(io.BytesIO(), bbox_inches="tight")  # as a notebook does
        plt.close()

    seconds = statistics.median(timed(draw) for _ in range(15))
    print(f"  the figure: {1000 * seconds:.0f} ms")
    return seconds


def time_checks(practice, limit):
    peer = figure_seconds()
    for name in (name for name in NOTEBOOKS if master(name).questions):
        runs = [run_solved(name, practice) for _ in range(3)]
        questions = [question for question in master(name).questions if question.kind == "check"]
        best = {q.number: min(run[q.id] for run in runs) / peer for q in questions}
        which = max(best, key=best.get)
        first = max(runs[0][question.id] for question in questions) / peer
        print(f"  {name}: {best[which]:.2f}x ({which}); first use {first:.2f}x", flush=True)
        for number in (number for number in best if best[number] > limit):
            print(f"    over the limit of {limit}x: {number}, {best[number]:.2f}x")


def checks():
    """each notebook's slowest visible check, against drawing one default figure"""
    time_checks(practice=False, limit=1)


def practice():
    """each notebook's slowest practice check, against drawing one default figure"""
    time_checks(practice=True, limit=3)


def paper():
    """a new paper of the problem sheet in the practice edition, against drawing one figure"""
    peer = figure_seconds()
    with kernel(practice_notebook(master("problems"), solved=True)) as lab:

        def new_paper(student_id):
            lab.cells["student_id"] = f"student_id = {student_id}"
            start = time.process_time()
            return timed(partial(lab.run_all, *lab.cells)), time.process_time() - start

        first, *later = map(new_paper, range(8))
    wall, cpu = map(statistics.median, zip(*later, strict=True))
    print(f"  Run All, with every picture, check and worked solution: {wall / peer:.1f}x")
    print(f"  that is {wall:.2f} s, or {cpu:.2f} s of processor time; first use {first[0]:.2f} s")


def sliders():
    """a slider move, against `interact` building and drawing the same figure again"""
    import ipywidgets

    explore, busy = explorer.explore, []

    def measure(fig, draw, alt, **sliders):
        name, slider = next(iter(sliders.items()))
        values = {key: each.start for key, each in sliders.items()}
        if busy:  # called again by `rebuild`: draw as `interact` would
            draw(**values | busy[0])
            return fig.savefig(io.BytesIO(), format="png")
        frame = inspect.currentframe().f_back
        caller = inspect.getargvalues(frame)
        build = frame.f_globals[frame.f_code.co_name]
        arguments = {key: caller.locals[key] for key in caller.args}

        def rebuild(value):
            busy.append({name: value})
            build(**arguments)
            busy.clear()

        with mock.patch.object(ipywidgets, "VBox", wraps=ipywidgets.VBox) as box:
            explore(fig, draw, alt, **sliders)
        ours = box.call_args.args[0][0].children[0]
        theirs = ipywidgets.SelectionSlider(options=slider.values, value=slider.start)
        ipywidgets.interactive(rebuild, value=theirs)
        stops = [value for value in slider.values if value != slider.start]
        moves = [v for stop in stops[:: max(1, len(stops) // 4)] for v in (stop, slider.start)]
        times = [
            [timed(lambda c=c, v=v: setattr(c, "value", v)) for c in (ours, theirs)] for v in moves
        ]
        fast, slow = map(statistics.median, zip(*times, strict=True))
        print(
            f"  {build.__name__}: {1000 * fast:.0f} ms, {slow / fast:.1f}x as fast",
            file=sys.__stdout__,
            flush=True,
        )

    for path in ROOT.glob("helpers/[a-z]*.py"):
        module = __import__(f"helpers.{path.stem}", fromlist=["explore"])
        if hasattr(module, "explore"):
            module.explore = measure
    for name in NOTEBOOKS:
        run_solved(name)

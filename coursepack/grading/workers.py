"""Sharing a class out among the cores."""

import gc
import multiprocessing
import os
import signal
import threading
from collections.abc import Callable, Iterator
from concurrent.futures import BrokenExecutor, Executor, ProcessPoolExecutor, ThreadPoolExecutor
from contextlib import contextmanager, suppress

from coursepack.errors import Refusal
from coursepack.grading.grader import Grader
from coursepack.grading.memo import Seen
from coursepack.sandbox.launcher import Launcher
from coursepack.sandbox.python import CAN_FORK, PROCESSES, cores

Task = Callable[[str], Seen]
_task: Task  # in a worker, what it was forked to do


@contextmanager
def shared_out(
    task: Task, students: list[str], grader: Grader, workers: int | None
) -> Iterator[Iterator[Seen]]:
    """The results, in order. Leaving the block drops whatever is still under way."""
    count = min(workers or cores(), len(students))
    pool: Executor
    if CAN_FORK and count > 1:
        with suppress(Refusal):  # it comes again, if any student's work turns out to need the tests
            grader.prove_all()
        gc.freeze()  # or the first collection, here or in a worker, would copy every page
        pool, task = ProcessPoolExecutor(count, PROCESSES, _begin, (task, grader.launcher)), _do
    else:
        pool = ThreadPoolExecutor(count or 1)
    try:
        yield pool.map(task, students)
    except BrokenExecutor as error:
        cause = "One of the marking processes was killed, perhaps for want of memory."
        raise Refusal(f"{cause} Run it again to go on, with fewer --workers if need be.") from error
    finally:
        grader.launcher.cancel()
        pool.shutdown(cancel_futures=True)
        gc.unfreeze()


def _begin(task: Task, launcher: Launcher) -> None:
    global _task
    _task = task
    gc.collect()  # until it has, it counts what is frozen, and puts full collections off for long
    gc.set_threshold(2_000, 5, 5)
    signal.set_wakeup_fd(-1)  # these three are for the parent, which may be Formgrader's server
    signal.signal(signal.SIGINT, signal.SIG_IGN)
    signal.signal(signal.SIGTERM, signal.SIG_DFL)
    threading.Thread(target=_end_with_the_run, args=[launcher], daemon=True).start()


def _do(student: str) -> Seen:
    return _task(student)


def _end_with_the_run(launcher: Launcher) -> None:
    """A parent that is killed, or interrupted twice, never tells its workers to go."""
    parent = multiprocessing.parent_process()
    assert parent
    while parent.is_alive() and not launcher.cancelled:
        parent.join(0.2)
    parent.join(1)
    os._exit(1)

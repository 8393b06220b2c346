"""The trusted side's hold on one confined process: its functions, and its limits."""

import math
import shutil
import signal
import threading
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from typing import Any

import psutil

from coursepack.sandbox.launcher import Launcher
from coursepack.sandbox.limits import (
    DISK_BYTES,
    MAX_THREADS,
    MEMORY_BYTES,
    Budget,
    Cancelled,
    Disturbed,
    OutOfTime,
    Stopped,
)
from coursepack.sandbox.wire import Broken, Wire

TICK = 0.1
CRASHED = (
    "Your code ended Python itself: by a crash, by a call to exit, or by using more than "
    f"{MEMORY_BYTES / 1e9:g} GB of memory."
)
# Confined code can send no signal, and these are not how a fault of its own shows.
FROM_OUTSIDE = {-getattr(signal, f"SIG{name}", 99) for name in ("KILL", "TERM", "INT", "HUP")}


class Session:
    """`run`, `test`, `remember`, `recall` and `read` are the methods of the `Workspace` inside."""

    def __init__(
        self, launcher: Launcher, budget: Budget, vet: Callable[[Any], Any], doubt: Callable
    ) -> None:
        self.launcher, self.budget, self.child = launcher, budget, launcher.launch()
        self.wire = Wire(self.child.reader, self.child.writer, vet)
        self.used, self.asleep, self.deadline = 0.0, 0.0, math.inf
        self.at_deadline: Exception = OutOfTime()
        self.killed_for: BaseException | None = None
        self.closed = threading.Event()
        threading.Thread(target=self._watch, daemon=True).start()
        try:
            self.run, self.test, self.remember, self.recall, self.read = self.wire.result()(doubt)
        except Broken:  # no student's code has run yet, so nobody may lose marks for it
            self.close()
            raise self.killed_for or Disturbed("its process did not start") from None

    @contextmanager
    def limit(self, seconds: float) -> Iterator[None]:
        """Calls in this block share `seconds`. If the process ends, raise what `ending` gives."""
        if self.budget.left <= 0:
            raise OutOfTime
        late = f"Your code did not finish within {seconds:.3g} seconds."
        advice = Stopped(f"{late} Look for a loop that never ends.")
        self.at_deadline = advice if seconds <= self.budget.left else OutOfTime()
        start = self._charged()  # the clock was read as the last block ended
        self.deadline = start + min(seconds, self.budget.left)
        try:
            yield
        except Broken:
            raise self.ending() from None
        finally:
            self.deadline = math.inf
            self.budget.left -= self.clock() - start

    def ending(self) -> BaseException:
        """Why the line has broken. This closes the session."""
        if not (self.killed_for or self.closed.is_set()):
            status = self.launcher.status(self.child)
            outside = Disturbed("its process was killed from outside")
            self.killed_for = outside if status in FROM_OUTSIDE else Stopped(CRASHED)
        self.close()
        return Cancelled() if self.launcher.cancelled else self.killed_for or Stopped(CRASHED)

    def clock(self) -> float:
        """Time spent computing, asleep, or having the tests' own functions compute."""
        with suppress(psutil.Error, OSError):
            self.used = max(self.used, _processor_seconds(self.child.process))
        return self._charged()

    def close(self) -> None:
        if not self.closed.is_set():
            self.closed.set()
            self._kill(None)
            self.wire.close()
            with suppress(RecursionError):
                shutil.rmtree(self.child.scratch, ignore_errors=True)

    def _charged(self) -> float:
        return self.used + self.asleep + self.wire.seconds_serving

    def _watch(self) -> None:
        process, awaited, used = self.child.process, None, 0.0
        while not self.closed.wait(TICK):
            with suppress(psutil.Error):
                now = self.clock()
                # It is asleep by its own doing only if it has owed us a reply for the whole tick.
                owing = self.wire.awaiting is not None and self.wire.awaiting == awaited
                if owing and (not psutil.LINUX or process.status() == psutil.STATUS_SLEEPING):
                    self.asleep += max(0, TICK - (self.used - used))
                awaited, used = self.wire.awaiting, self.used
                written = process.io_counters().write_chars if psutil.LINUX else 0
                if self.launcher.cancelled:
                    self._kill(Cancelled())
                elif now > self.deadline:
                    self._kill(self.at_deadline)
                elif written > DISK_BYTES + self.wire.bytes_received:
                    self._kill(
                        Stopped(f"Your code wrote more than {DISK_BYTES / 1e6:g} MB to disk.")
                    )
                elif process.num_threads() > MAX_THREADS:
                    self._kill(Stopped(f"Your code started more than {MAX_THREADS} threads."))

    def _kill(self, cause: BaseException | None) -> None:
        self.killed_for = self.killed_for or cause
        with suppress(psutil.Error):
            self.child.process.kill()


def _processor_seconds(process: psutil.Process) -> float:
    if psutil.LINUX:  # the id that clock_getcpuclockid gives; far quicker than reading /proc
        return time.clock_gettime(~process.pid << 3 | 2)
    # On Windows a virtual environment's python starts the real one as its child.
    family = [process, *process.children()] if psutil.WINDOWS else [process]
    return sum(sum(each.cpu_times()[:2]) for each in family)

"""The trusted side's hold on one confined process: its functions, and its limits."""

import math
import os
import shutil
import threading
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from typing import Any

import psutil

from coursepack.errors import Refusal
from coursepack.sandbox.confine import DISK_BYTES, MEMORY_BYTES
from coursepack.sandbox.launcher import Child
from coursepack.sandbox.wire import Broken, Wire

TICK = 0.1
CRASHED = (
    "Your code ended Python itself: by a crash, by a call to exit, or by using more than "
    f"{MEMORY_BYTES / 1e9:g} GB of memory."
)


class Stopped(Exception):
    """The process has ended early. The message is for the student."""


class Session:
    """`run`, `remember`, `recall` and `read` are the methods of the `Workspace` inside."""

    def __init__(self, child: Child, vet: Callable[[Any], Any]) -> None:
        self.child, self.wire = child, Wire(child.reader, child.writer, vet)
        self.allowed, self.deadline, self.idle = 0.0, math.inf, 0.0
        self.cause, self.closed = CRASHED, threading.Event()
        try:
            self.run, self.remember, self.recall, self.read = self.wire.result()
        except Broken as error:  # no student's code has run yet, so nobody may lose marks for it
            raise Refusal("A process for students' code did not start.") from error
        threading.Thread(target=self._watch, daemon=True).start()

    @contextmanager
    def limit(self, seconds: float) -> Iterator[None]:
        """Calls in this block share `seconds`. If the process ends, raise Stopped."""
        self.allowed, self.deadline = seconds, self.clock() + seconds
        try:
            yield
        except Broken:
            self.close()
            raise Stopped(self.cause) from None
        finally:
            self.deadline = math.inf

    def clock(self) -> float:
        """Time spent computing or asleep. Waiting for a busy machine does not count."""
        with suppress(psutil.Error):
            # On Windows a virtual environment's python starts the real one as its child.
            family = self.child.process.children() if psutil.WINDOWS else []
            used = sum(sum(each.cpu_times()[:2]) for each in [self.child.process, *family])
            return used + self.idle + self.wire.seconds_serving
        return 0

    def close(self) -> None:
        if not self.closed.is_set():
            self.closed.set()
            self._kill()
            os.close(self.child.reader)
            os.close(self.child.writer)
            self.wire.reader = (
                self.wire.writer
            ) = -1  # the numbers may go to another student's pipes
            with suppress(RecursionError):
                shutil.rmtree(self.child.scratch, ignore_errors=True)

    def _watch(self) -> None:
        process, before = self.child.process, None
        while not self.closed.wait(TICK):
            with suppress(psutil.Error):
                progress = (self.clock() - self.idle, self.wire.bytes_received)
                waiting_to_run = psutil.LINUX and process.status() != psutil.STATUS_SLEEPING
                if progress == before and not waiting_to_run:
                    self.idle += TICK
                before = progress
                if self.clock() > self.deadline:
                    self.cause = (
                        f"Your code did not finish within {self.allowed:g} seconds. "
                        "Look for a loop that never ends."
                    )
                    self._kill()
                written = process.io_counters().write_chars if psutil.LINUX else 0
                if written > DISK_BYTES + self.wire.bytes_received:
                    self.cause = f"Your code wrote more than {DISK_BYTES / 1e6:g} MB to disk."
                    self._kill()

    def _kill(self) -> None:
        with suppress(psutil.Error):
            self.child.process.kill()

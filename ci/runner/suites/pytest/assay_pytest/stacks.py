# SPDX-License-Identifier: Apache-2.0
"""Python's stacks for a crash or a hang, which a tracer cannot read. PYTEST_DONT_REWRITE"""

from __future__ import annotations

import faulthandler
import os
import time


class Stacks:
    """Has faulthandler write them to a file: at a crash, and shortly before a time-out."""

    def __init__(self, path: str) -> None:
        self.file = os.open(path, os.O_WRONLY | os.O_APPEND | os.O_CREAT)
        self.due: float | None = None
        # Tests replace such functions with fakes.
        self.now, self.truncate = time.monotonic, os.ftruncate
        # A child that inherits the timer waits for ever, as it exits, for a thread that it lacks.
        os.register_at_fork(
            before=faulthandler.cancel_dump_traceback_later, after_in_parent=self.resume
        )

    def expect_within(self, timeout: float) -> None:
        faulthandler.enable(self.file)  # Again, as a test may have changed it.
        # Setting the timer starts a thread, so a run of quick tests shares one.
        now = self.now()
        if self.due is None or not 0.85 * timeout < self.due - now <= 0.9 * timeout:
            self.truncate(self.file, 0)
            self.due = now + 0.9 * timeout
            self.resume()

    def resume(self) -> None:
        left = 0 if self.due is None else self.due - self.now()
        if left > 0.001:
            faulthandler.dump_traceback_later(left, file=self.file)

    def stop(self) -> None:
        self.due = None
        faulthandler.cancel_dump_traceback_later()

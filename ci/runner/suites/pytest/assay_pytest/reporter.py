# SPDX-License-Identifier: Apache-2.0
"""Tells assay when each test starts, and how it ends. PYTEST_DONT_REWRITE"""

from __future__ import annotations

import logging
import os
import traceback
import warnings
from collections.abc import Generator
from dataclasses import dataclass, field
from typing import Any

import pytest

from .channel import Channel, Request, valid
from .stacks import Stacks

LONGEST_MESSAGE = 8000
MOST_FRAMES = 256
# A test has the last of these that any of its phases and subtests earns.
OUTCOMES = ("not_run", "passed", "skipped", "flaky", "failed")


@dataclass
class Result:
    test: str
    outcome: str = "not_run"
    message: str = "pytest did not call it"
    frames: list[tuple[str, str, int]] = field(default_factory=list)
    abnormal: bool = False
    expected_failure: bool = False
    seconds: float = 0.0

    def worsen(self, outcome: str, message: str = "") -> bool:
        if OUTCOMES.index(outcome) <= OUTCOMES.index(self.outcome):
            return False
        self.outcome, self.message = outcome, message[:LONGEST_MESSAGE]
        return True


def describe(error: BaseException) -> tuple[str, list[tuple[str, str, int]]]:
    """Its message, and its frames, innermost first."""
    if isinstance(error, pytest.Collector.CollectError):
        error = error.__cause__ or error
    frames = [
        (frame.f_code.co_name, frame.f_code.co_filename, line or 0)
        for frame, line in traceback.walk_tb(error.__traceback__)
    ]
    if isinstance(error, SyntaxError) and error.filename:
        frames.append(("", str(error.filename), error.lineno or 0))
    try:
        text = str(error)
    except Exception:  # noqa: BLE001
        text = ""
    if not (type(error) is AssertionError and text.startswith("assert ")):
        text = type(error).__name__ + (f": {text}" if text else "")
    return text, frames[::-1][:MOST_FRAMES]


def explain(report: Any, call: Any) -> None:
    """Leaves on a report what only the exception knows. Plugins copy reports as JSON."""
    if not report.failed or call is None or call.excinfo is None:
        return
    message, frames = describe(call.excinfo.value)
    if hasattr(report.longrepr, "errorstring"):  # A fixture is unknown.
        message = report.longrepr.errorstring
    elif hasattr(report.longrepr, "reprlocation_lines"):
        message, frames = f"a doctest failed\n{report.longrepr}", []
    report.assay_explanation = (message, frames)


class LogPrinter(logging.Handler):
    """pytest holds log records back until the test ends, which it may never do."""

    def __init__(self, channel: Channel) -> None:
        super().__init__()
        self.channel = channel
        self.setFormatter(logging.Formatter("%(levelname)s %(name)s: %(message)s"))

    def emit(self, record: logging.LogRecord) -> None:
        try:
            self.channel.print(self.format(record))
        except Exception:  # noqa: BLE001
            self.handleError(record)


class Reporter:
    def __init__(self, request: Request, channel: Channel) -> None:
        self.channel = channel
        self.timeout = request["timeout"]
        self.stacks = Stacks(request["stacks"])
        self.stacks.expect_within(request["patience"])
        self.log_printer = LogPrinter(channel)
        self.result: Result | None = None
        self.failures = 0  # Those that pytest counts, and that assay hears of.
        self.was_stopped = False
        self.terminal: Any = None
        self.terminal_stream: object = None

    def start(self, name: str) -> None:
        self.result = Result(name)
        self.stacks.expect_within(self.timeout)
        self.channel.send("start", test=name)

    def end(self) -> None:
        self.channel.send("end", **vars(self.result))
        self.result = None

    def take(self, report: Any) -> None:
        """Takes in the report of one phase, subtest or collector."""
        result = self.result
        if result is None:
            return
        is_subtest = hasattr(report, "context")
        if not is_subtest:
            result.seconds += getattr(report, "duration", 0.0)
        if report.failed or report.outcome == "rerun":
            self.take_failure(result, report)
        elif is_subtest:
            return
        elif report.skipped and hasattr(report, "wasxfail"):
            if report.when != "call":
                result.worsen("skipped", f"xfail: {report.wasxfail}")
            elif result.worsen("passed"):
                result.expected_failure = True
        elif report.skipped:
            reason = report.longrepr[2] if isinstance(report.longrepr, tuple) else report.longrepr
            result.worsen("skipped", str(reason).replace("Skipped: ", "", 1))
        elif report.when == "call":
            result.worsen("passed")

    def take_failure(self, result: Result, report: Any) -> None:
        details = str(report.longrepr or "Unexpected success")
        self.channel.print(details)
        message, frames = getattr(report, "assay_explanation", (details, []))
        phase = {"setup": "set-up", "teardown": "tear-down", "collect": "collection"}.get(
            report.when
        )
        if phase:
            message = f"error in {phase}: {message}"
        if result.worsen("failed" if report.failed else "flaky", message):
            file, line, _ = report.location
            result.frames = [*frames, ("", str(file), 0 if line is None else line + 1)]
            result.abnormal = phase is not None

    @pytest.hookimpl(hookwrapper=True, tryfirst=True)
    def pytest_runtest_protocol(self, item: Any, nextitem: Any) -> Generator[None, Any, None]:
        if self.result is None:
            self.start(valid(item.nodeid))
        logging.getLogger().addHandler(self.log_printer)
        outcome = yield
        logging.getLogger().removeHandler(self.log_printer)
        if outcome.excinfo and self.result:
            message, frames = describe(outcome.excinfo[1])
            message = f"pytest was stopped in the middle of the test: {message}"
            self.result = Result(self.result.test, "failed", message, frames, abnormal=True)
            self.was_stopped = True
        # Items that share a node id are one test.
        if self.was_stopped or nextitem is None or nextitem.nodeid != item.nodeid:
            self.end()

    @pytest.hookimpl(hookwrapper=True, tryfirst=True)
    def pytest_runtest_makereport(self, call: Any) -> Generator[None, Any, None]:
        outcome = yield
        if not outcome.excinfo:
            explain(outcome.get_result(), call)

    @pytest.hookimpl(hookwrapper=True)
    def pytest_make_collect_report(self) -> Generator[None, Any, None]:
        outcome = yield
        if not outcome.excinfo:
            explain(outcome.get_result(), getattr(outcome.get_result(), "call", None))

    def pytest_collectreport(self, report: pytest.CollectReport) -> None:
        self.failures += report.failed

    @pytest.hookimpl(trylast=True)
    def pytest_runtest_logreport(self, report: pytest.TestReport) -> None:
        self.failures += report.failed and self.result is not None
        self.take(report)

    @pytest.hookimpl(trylast=True)
    def pytest_exception_interact(self) -> None:
        self.stacks.resume()  # pytest has just cancelled the timer.

    def pytest_warning_recorded(self, warning_message: warnings.WarningMessage) -> None:
        seen = warning_message
        self.channel.print(
            f"{seen.filename}:{seen.lineno}: {seen.category.__name__}: {seen.message}"
        )

    def pytest_internalerror(self, excrepr: object) -> None:
        self.channel.print(str(excrepr))

    @pytest.hookimpl(hookwrapper=True, tryfirst=True)
    def pytest_sessionstart(self, session: Any) -> Generator[None, Any, None]:
        """Silences pytest's progress, so that `fail_on` sees only what the tests print."""
        self.terminal = session.config.pluginmanager.get_plugin("terminalreporter")
        if self.terminal:
            hidden = open(os.devnull, "w", encoding="utf-8")  # noqa: SIM115
            session.config.add_cleanup(hidden.close)
            self.terminal_stream, self.terminal._tw._file = self.terminal._tw._file, hidden
        yield

    @pytest.hookimpl(hookwrapper=True, tryfirst=True)
    def pytest_sessionfinish(self, session: Any) -> Generator[None, Any, None]:
        """Clears a status that the events explain, so that any other is a failure."""
        self.stacks.stop()
        codes = pytest.ExitCode
        is_explained = session.exitstatus == codes.NO_TESTS_COLLECTED or (
            session.exitstatus == codes.TESTS_FAILED and 0 < session.testsfailed <= self.failures
        )
        if is_explained or self.was_stopped:
            session.exitstatus = codes.OK
        # A plugin that objects to the session may now say why.
        if self.terminal and not self.was_stopped:
            self.terminal._tw._file = self.terminal_stream
            session.config.option.no_summary = True
            session.config.option.verbose = -2
        outcome = yield
        if not outcome.excinfo:
            self.channel.send("finished")

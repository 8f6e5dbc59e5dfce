# SPDX-License-Identifier: Apache-2.0
"""Lists the tests, or leaves pytest with those that assay names. PYTEST_DONT_REWRITE"""

from __future__ import annotations

from collections.abc import Generator
from types import FunctionType
from typing import Any

import pytest

from .channel import Channel, Request, valid
from .reporter import Reporter


class Selection:
    """A module that fails or skips as it is collected counts as one test, named after it."""

    def __init__(self, request: Request, channel: Channel, reporter: Reporter) -> None:
        self.channel, self.reporter = channel, reporter
        self.wanted = request["tests"]
        self.narrow = request["narrow"]
        self.positions = {name: position for position, name in enumerate(self.wanted or ())}
        self.files = {name.partition("::")[0] for name in self.positions}
        self.functions = {
            name.partition("::")[2].partition("[")[0].rpartition("::")[2] for name in self.positions
        }
        self.uncollected: dict[str, pytest.CollectReport] = {}

    def pytest_sessionstart(self, session: pytest.Session) -> None:
        # pytest refuses an argument that names a test, unless it finds that test.
        if any("::" in str(argument) for argument in session.config.args):
            self.narrow = False

    @pytest.hookimpl(tryfirst=True)
    def pytest_make_collect_report(self, collector: Any) -> pytest.CollectReport | None:
        is_file = isinstance(collector, pytest.File) and not isinstance(collector, pytest.Package)
        if self.narrow and is_file and valid(collector.nodeid) not in self.files:
            return pytest.CollectReport(collector.nodeid, "passed", None, [])
        return None

    @pytest.hookimpl(tryfirst=True)
    def pytest_pycollect_makeitem(self, name: str, obj: object) -> list[pytest.Item] | None:
        is_test = type(obj) is FunctionType and name.startswith("test")
        return [] if self.narrow and is_test and name not in self.functions else None

    def pytest_collectreport(self, report: pytest.CollectReport) -> None:
        if not report.passed:
            self.uncollected[valid(report.nodeid) or "."] = report

    @pytest.hookimpl(hookwrapper=True, tryfirst=True)
    def pytest_collection_modifyitems(self, items: list[pytest.Item]) -> Generator[None, Any, None]:
        yield
        if self.wanted is not None:
            chosen = [item for item in items if valid(item.nodeid) in self.positions]
            items[:] = sorted(chosen, key=lambda item: self.positions[valid(item.nodeid)])

    @pytest.hookimpl(hookwrapper=True, tryfirst=True)
    def pytest_runtestloop(self, session: pytest.Session) -> Generator[None, Any, None]:
        found = dict.fromkeys([*self.uncollected, *(valid(item.nodeid) for item in session.items)])
        if self.wanted is None:
            for name in found:
                self.channel.send("listed", test=name)
        for name in self.positions:
            if name in self.uncollected:
                self.tell_of_uncollected(name, name)
            elif name not in found:
                self.tell_of_missing(name)
        self.channel.send("collected")
        yield

    def tell_of_uncollected(self, name: str, collector: str) -> None:
        self.reporter.start(name)
        self.reporter.take(self.uncollected[collector])
        self.reporter.end()

    def tell_of_missing(self, name: str) -> None:
        file = name.partition("::")[0]
        if file in self.uncollected and not self.narrow:
            self.tell_of_uncollected(name, file)
        else:
            self.channel.send("missing", test=name)

# SPDX-License-Identifier: Apache-2.0
"""The plugin through which assay lists and runs a project's tests. PYTEST_DONT_REWRITE"""

from __future__ import annotations

import gc
from collections.abc import Generator
from typing import Any

import pytest

from . import bytecode
from .channel import Channel, take_request

REQUEST = take_request()
# Now, since pytest is about to capture stdout.
CHANNEL = Channel(REQUEST)
bytecode.keep_in(REQUEST["bytecode"])
if REQUEST["tests"] is None:
    gc.disable()  # Every batch waits for the listing, which makes little garbage.


@pytest.hookimpl(hookwrapper=True, tryfirst=True)
def pytest_load_initial_conftests(early_config: Any) -> Generator[None, Any, None]:
    from .options import override

    override(early_config, early_config.known_args_namespace, REQUEST)
    yield


@pytest.hookimpl(hookwrapper=True, tryfirst=True)
def pytest_cmdline_main(config: Any) -> Generator[None, Any, None]:
    from .options import give_seeds, override

    override(config, config.option, REQUEST)
    CHANNEL.send("seeds", seeds=give_seeds(config.option, REQUEST["seed"]))
    yield


@pytest.hookimpl(trylast=True)
def pytest_configure(config: pytest.Config) -> None:
    """Registers late, so that these hooks enclose those of other plugins."""
    from .reporter import Reporter
    from .selection import Selection

    reporter = Reporter(REQUEST, CHANNEL)
    config.pluginmanager.register(Selection(REQUEST, CHANNEL, reporter))
    config.pluginmanager.register(reporter)

# SPDX-License-Identifier: Apache-2.0
"""The options that assay decides, whatever the project says. PYTEST_DONT_REWRITE"""

from __future__ import annotations

from argparse import Namespace
from typing import Any

from .channel import Request

FIXED: dict[str, object] = {
    # assay keeps the output, which pytest would lose in a crash.
    "capture": "no",
    # Every test that is asked for runs.
    "continue_on_collection_errors": True,
    "maxfail": 0,
    "lf": False,
    "failedfirst": False,
    "newfirst": False,
    "stepwise": False,
    "stepwise_skip": False,
    "usepdb": False,
    # assay shares out the tests, in place of pytest-xdist.
    "numprocesses": 0,
    "dist": "no",
    "distload": False,
    "tx": [],
    "looponfail": False,
    # Each batch would write a report of a part of the tests over that of the last.
    "no_cov": True,
    "xmlpath": None,
}


def override(config: Any, options: Namespace, request: Request) -> None:
    for name, value in FIXED.items():
        if hasattr(options, name):
            setattr(options, name, value)
    options.collectonly = request["tests"] is None
    if options.collectonly:
        options.verbose = -2  # Drawing the tree of tests takes time.
    # pytest empties this folder as it starts, while other batches use it.
    if options.basetemp and not str(options.basetemp).startswith(request["scratch"]):
        options.basetemp = request["scratch"] + "/pytest-tmp"
    # `-o cache_dir` would be an unknown setting under `-p no:cacheprovider`.
    config._inicache["cache_dir"] = request["scratch"] + "/pytest-cache"


def give_seeds(options: Namespace, seed: int) -> dict[str, str]:
    """Seeds the plugins that the project leaves to chance, and gives the seeds in use."""
    seeds = {}
    if hasattr(options, "randomly_seed"):
        if not isinstance(options.randomly_seed, int):
            options.randomly_seed = seed
        seeds["randomly-seed"] = str(options.randomly_seed)
    if hasattr(options, "random_order_seed"):
        # pytest-random-order turns itself on for a value without this prefix.
        unset = "default:"
        if not options.random_order_seed.startswith(unset):
            seeds["random-order-seed"] = options.random_order_seed
        else:
            options.random_order_seed = f"{unset}{seed}"
            if options.random_order_enabled or not options.random_order_bucket.startswith(unset):
                seeds["random-order-seed"] = str(seed)
    return seeds

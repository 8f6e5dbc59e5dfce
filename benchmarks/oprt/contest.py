# SPDX-License-Identifier: Apache-2.0
"""What the two comparisons share: taking turns, and calling `oprt bench`."""

import argparse
import json
import statistics
import subprocess
import time
from collections.abc import Callable
from pathlib import Path
from typing import Any

Times = dict[str, float]
"""Milliseconds, by name."""


def parse_arguments(description: str | None) -> argparse.Namespace:
    parser = argparse.ArgumentParser(description=description)
    parser.add_argument("names", nargs="*", help="default: all")
    parser.add_argument("--oprt", type=Path, default=Path("build/bin/oprt"))
    parser.add_argument("--threads", type=int, default=2)
    parser.add_argument("--rounds", type=int, default=5)
    return parser.parse_args()


def time_oprt(arguments: argparse.Namespace, words: list[str], runs: int) -> Times:
    command = [arguments.oprt, "bench", *words, "--json", f"--threads={arguments.threads}"]
    output = subprocess.check_output([*command, "--warmup=3", f"--runs={runs}"])
    in_milliseconds = {"ns": 1e-6, "us": 1e-3, "ms": 1}
    return {
        one["name"]: one["real_time"] * in_milliseconds[one["time_unit"]]
        for one in json.loads(output)["benchmarks"]
    }


def median_time(
    run: Callable[[Any], Any], runs: int, prepare: Callable[[], Any] = lambda: None
) -> float:
    """Of `run(prepare())` without the preparing, after as many warm-up runs as oprt gets."""
    times = []
    for _ in range(3 + runs):
        prepared = prepare()
        start = time.perf_counter()
        run(prepared)
        times.append(1000 * (time.perf_counter() - start))
    return statistics.median(times[3:])


def take_turns(rounds: int, *contenders: Callable[[], Times]) -> list[Times]:
    """The best of each contender's rounds, since a busy machine only ever adds time."""
    best: list[Times] = [{} for _ in contenders]
    for _ in range(rounds):
        for contender, times in zip(contenders, best, strict=True):
            for name, value in contender().items():
                times[name] = min(value, times.get(name, value))
    return best

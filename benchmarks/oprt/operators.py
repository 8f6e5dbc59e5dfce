# SPDX-License-Identifier: Apache-2.0
"""Times oprt's 19 basic operators beside PyTorch, in turns, on the defaults of `oprt bench`.

Needs `pip install torch`.
"""

import argparse
import statistics

from contest import Times, median_time, parse_arguments, take_turns, time_oprt
from in_pytorch import OPERATORS, Case, torch

RUNS = 15


def time_pytorch(name: str, case: Case) -> Times:
    call, watched = case
    with torch.no_grad():
        gradient = torch.rand_like(call())
        forward = median_time(lambda _: call(), RUNS)
    backward = median_time(lambda y: torch.autograd.grad(y, watched, gradient), RUNS, call)
    return {f"{name}/forward": forward, f"{name}/backward": backward}


def compare(arguments: argparse.Namespace, operator: str) -> list[float]:
    """Prints a row for each default case of the operator, and gives the ratios."""
    cases = {}
    for name in time_oprt(arguments, [operator], 1):
        _, shape, *attributes, _ = name.split("/")
        values = {key: int(value) for key, value in (one.split(":") for one in attributes)}
        lengths = [int(length) for length in shape.split("x")]
        cases[name.rpartition("/")[0]] = OPERATORS[operator](lengths, **values)
    ours, theirs = take_turns(
        arguments.rounds,
        lambda: time_oprt(arguments, [operator], RUNS),
        lambda: {key: t for name in cases for key, t in time_pytorch(name, cases[name]).items()},
    )
    for name in cases:
        passes = (f"{name}/forward", f"{name}/backward")
        cells = [f"{ours[p]:.2f} | {theirs[p]:.2f} | {ours[p] / theirs[p]:.2f}" for p in passes]
        print(f"| {name} | {' | '.join(cells)} |", flush=True)
    return [ours[key] / theirs[key] for key in ours]


def main() -> None:
    arguments = parse_arguments(__doc__)
    torch.set_num_threads(arguments.threads)
    print(f"PyTorch {torch.__version__}, {arguments.threads} threads, milliseconds\n")
    print("| Case | Forward | PyTorch | Ratio | Backward | PyTorch | Ratio |")
    print("|---" * 7 + "|")
    ratios = [ratio for name in arguments.names or OPERATORS for ratio in compare(arguments, name)]
    print(f"\nGeometric mean {statistics.geometric_mean(ratios):.2f}, worst {max(ratios):.2f}")


if __name__ == "__main__":
    main()

# SPDX-License-Identifier: Apache-2.0
"""Sends every case to oprt_formulas, and compares what each back end answers with the formula.

A request is lines of `option KEY NUMBER...`, `input TENSOR`, `watch TENSOR` (an input whose
gradient is wanted) and `gradient TENSOR` (of an output), then `call NAME`. A tensor is
`LENGTH... : VALUE...`. An answer is the outputs and the gradients, or `error TEXT`; then `end`.
"""

from __future__ import annotations

import subprocess
import tempfile
from pathlib import Path
from typing import Any, Iterator

import detection
import images
import layers
import losses
import norms
import numpy as np
import recurrent
from formula import Array, Case, Draw

TOLERANCE = 2e-5  # For float32, relative to the largest value.
STEP = 1e-30
DIRECTIONS = 3


def as_tuple(result: Any) -> tuple[Array, ...]:
    return tuple(map(np.asarray, result if isinstance(result, tuple) else (result,)))


def format_tensor(x: Array) -> str:
    return " ".join([*map(str, x.shape), ":", *map(repr, x.ravel().tolist())])


def parse_tensor(line: str) -> Array:
    lengths, values = line.split(":")
    return np.array(values.split(), float).reshape([int(n) for n in lengths.split()])


class Trial:
    """A case, with the gradients that its outputs are given."""

    def __init__(self, case: Case, draw: Draw) -> None:
        self.case = case
        self.draw = draw
        outputs = as_tuple(case.formula(*case.inputs, **case.options))
        self.weights = [draw(*y.shape) for y in outputs[: case.weighted]] if case.watched else []

    def __str__(self) -> str:
        case = self.case
        return f"{case.formula.__name__} {[x.shape for x in case.inputs]} {case.options}"

    def request(self) -> Iterator[str]:
        for key, value in self.case.options.items():
            yield " ".join(["option", key, *(repr(float(v)) for v in np.ravel(value))])
        for i, x in enumerate(self.case.inputs):
            yield f"{'watch' if i in self.case.watched else 'input'} {format_tensor(x)}"
        for weight in self.weights:
            yield f"gradient {format_tensor(weight)}"
        yield f"call {self.case.formula.__name__}"

    def faults(self, answer: list[str]) -> Iterator[str]:
        if answer[-1].startswith("error"):
            yield answer[-1]
            return
        case = self.case
        actual = [parse_tensor(line) for line in answer]
        options = {**case.options, **(case.observe(actual[0]) if case.observe else {})}
        expected = as_tuple(case.formula(*case.inputs, **options))
        if len(actual) != len(expected) + len(case.watched):
            yield f"{len(actual)} results, for {len(expected)} outputs and the gradients"
            return
        for i, output in enumerate(expected):
            yield from differences(f"output {i}", actual[i], output)
        for i, gradient in zip(case.watched, actual[len(expected) :]):
            if case.backward:
                stated = case.backward(self.weights[0], *case.inputs, **options)
                yield from differences("the gradient", gradient, stated)
            else:
                yield from self.derivative_faults(i, gradient, options)

    def derivative_faults(self, i: int, gradient: Array, options: dict[str, Any]) -> Iterator[str]:
        """Compares along random directions, where one wrong element shows."""
        for _ in range(DIRECTIONS):
            inputs = list(self.case.inputs)
            direction = self.draw(*inputs[i].shape)
            inputs[i] = inputs[i] + 1j * STEP * direction
            outputs = as_tuple(self.case.formula(*inputs, **options))
            slope = sum((y.imag * w).sum() for y, w in zip(outputs, self.weights)) / STEP
            terms = gradient * direction
            if not abs(terms.sum() - slope) <= TOLERANCE * (0.1 + abs(terms).sum()):
                yield f"the slope along input {i} is {terms.sum()}, and {slope} by the formula"
                return


def differences(what: str, actual: Array, expected: Array) -> Iterator[str]:
    if actual.shape != expected.shape:
        yield f"{what} is {actual.shape}, and {expected.shape} by the formula"
        return
    error = abs(actual - expected)
    if not error.max() <= TOLERANCE * (0.1 + abs(expected).max()):
        at = np.unravel_index(error.argmax(), error.shape)
        yield f"{what} at {at} is {actual[at]}, and {expected[at]} by the formula"


def ask(program: str, trials: list[Trial]) -> dict[str, list[str]]:
    """Gives each back end's answers."""
    with tempfile.TemporaryDirectory() as name:
        requests, answers = Path(name, "requests"), Path(name, "answers")
        requests.write_text("".join(f"{line}\n" for trial in trials for line in trial.request()))
        answers.mkdir()
        subprocess.run([program, requests, answers], check=True)
        return {f.name: f.read_text().split("\nend\n")[:-1] for f in sorted(answers.iterdir())}


def check_all(program: str, seed: int) -> bool:
    draw = Draw(seed)
    families = (detection, images, layers, losses, norms, recurrent)
    trials = [Trial(case, draw) for family in families for case in family.cases(draw)]
    operators = len({trial.case.formula for trial in trials})
    by_backend = ask(program, trials)
    passed = "reference" in by_backend
    for backend, answers in by_backend.items():
        matched = 0
        for trial, answer in zip(trials, answers):
            faults = list(trial.faults(answer.splitlines()))
            matched += not faults
            for fault in faults:
                print(f"FAILED on {backend}: {trial}: {fault}")
        print(f"{backend}: {matched} of {len(trials)} calls of {operators} operators match")
        passed = passed and matched == len(trials)
    return passed

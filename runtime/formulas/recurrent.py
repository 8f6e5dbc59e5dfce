# SPDX-License-Identifier: Apache-2.0
"""Recurrent networks, from one flat vector of parameters."""

from __future__ import annotations

from itertools import product
from typing import Any, Iterator

import numpy as np
from formula import Array, Case, Draw, sigmoid

RELU, TANH, LSTM, GRU = range(4)
GATES = {RELU: 1, TANH: 1, LSTM: 4, GRU: 3}


def parameter_shapes(
    features: int, kind: int, hidden: int, layers: int, directions: int
) -> list[tuple[int, ...]]:
    rows = GATES[kind] * hidden
    widths = [features] * directions + [directions * hidden] * directions * (layers - 1)
    matrices = [(rows, columns) for width in widths for columns in (width, hidden)]
    return [*matrices, *[(rows,)] * len(matrices)]


def step(kind: int, from_x: Array, from_h: Array, h: Array, c: Array) -> tuple[Array, Array]:
    total = from_x + from_h
    if kind == RELU:
        return total * (total.real > 0), c
    if kind == TANH:
        return np.tanh(total), c
    if kind == LSTM:
        enter, forget, candidate, leave = np.split(total, 4, 1)
        c = sigmoid(forget) * c + sigmoid(enter) * np.tanh(candidate)
        return sigmoid(leave) * np.tanh(c), c
    reset, update, _ = np.split(sigmoid(total), 3, 1)
    new = np.tanh(np.split(from_x, 3, 1)[2] + reset * np.split(from_h, 3, 1)[2])
    return (1 - update) * new + update * h, c


def rnn(
    x: Array,
    parameters: Array,
    *initial: Array,
    hidden: int,
    kind: int = LSTM,
    layers: int = 1,
    bidirectional: bool = False,
) -> tuple[Array, ...]:
    directions = 2 if bidirectional else 1
    shapes = parameter_shapes(x.shape[2], kind, hidden, layers, directions)
    pieces = np.split(parameters, np.cumsum([np.prod(shape) for shape in shapes])[:-1])
    parts = [piece.reshape(shape) for piece, shape in zip(pieces, shapes)]
    matrices, biases = parts[: len(parts) // 2], parts[len(parts) // 2 :]
    zeros = np.zeros((layers * directions, x.shape[1], hidden))
    states, cells = (list(given) for given in [*initial, zeros, zeros][:2])
    for layer in range(layers):
        sides = []
        for direction, order in enumerate((1, -1)[:directions]):
            i = layer * directions + direction
            outputs = []
            for frame in x[::order]:
                from_x = frame @ matrices[2 * i].T + biases[2 * i]
                from_h = states[i] @ matrices[2 * i + 1].T + biases[2 * i + 1]
                states[i], cells[i] = step(kind, from_x, from_h, states[i], cells[i])
                outputs.append(states[i])
            sides.append(np.stack(outputs[::order]))
        x = np.concatenate(sides, 2)
    return (x, np.stack(states), np.stack(cells))[: 3 if kind == LSTM else 2]


def cases(draw: Draw) -> Iterator[Case]:
    def case(kind: int, layers: int, directions: int, states: int, /, **options: Any) -> Case:
        count = sum(int(np.prod(s)) for s in parameter_shapes(5, kind, 3, layers, directions))
        inputs = [draw(4, 2, 5), draw(count) / 2]
        inputs += [draw(layers * directions, 2, 3) for _ in range(states)]
        return Case(rnn, inputs, {"hidden": 3, **options}, range(len(inputs)))

    yield case(LSTM, 1, 1, 0)
    for kind, layers, directions in product(GATES, (1, 2), (1, 2)):
        options = {"kind": kind, "layers": layers, "bidirectional": directions == 2}
        yield case(kind, layers, directions, 2 if kind == LSTM else 1, **options)

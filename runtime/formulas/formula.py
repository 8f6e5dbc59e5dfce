# SPDX-License-Identifier: Apache-2.0
"""What the formulas share.

A formula has the name, the options and the defaults of its operator, and is written from the
operator's documentation, never from its code. Its gradient is taken by a complex step, the
imaginary part of f(x + ih) / h. So it must take complex inputs, and branch on real parts alone.
"""

from __future__ import annotations

from dataclasses import dataclass
from typing import Any, Callable, Sequence

import numpy as np

Array = Any  # NumPy's own annotations lose the type at most operations.


@dataclass
class Case:
    """One call. The formula gives an array, or a tuple of them."""

    formula: Callable[..., Any]
    inputs: Sequence[Array]
    options: dict[str, Any]
    watched: Sequence[int] = (0,)
    """The inputs whose gradients are compared."""
    weighted: int | None = None
    """How many of the outputs get a gradient, if not all."""
    backward: Callable[..., Array] | None = None
    """Gives the first input's gradient from (dy, inputs, options), if that is no derivative."""
    observe: Callable[[Array], dict[str, Any]] | None = None
    """Gives the formula further options, from the operator's first output: its random choices."""


class Draw:
    """Random values that float32 holds exactly."""

    def __init__(self, seed: int) -> None:
        self.generator = np.random.default_rng(seed)

    def __call__(self, *shape: int, low: float = -1, high: float = 1) -> Array:
        return self.generator.uniform(low, high, shape).astype(np.float32).astype(float)

    def integers(self, *shape: int, low: int = 0, below: int) -> Array:
        return self.generator.integers(low, below, shape).astype(float)


def magnitude(x: Array) -> Array:
    return np.where(x.real < 0, -x, x)


def sigmoid(x: Array) -> Array:
    return 1 / (1 + np.exp(-x))


def softmax(x: Array, axis: int) -> Array:
    return np.exp(x) / np.exp(x).sum(axis, keepdims=True)

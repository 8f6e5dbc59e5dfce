# SPDX-License-Identifier: Apache-2.0
"""Dense layers, dropout, and small operators that ONNX can only compose."""

from __future__ import annotations

import math
from functools import partial
from typing import Any, Iterator

import numpy as np
from formula import Array, Case, Draw, sigmoid


def fully_connected(x: Array, weight: Array, bias: Array = 0, flatten: bool = True) -> Array:
    return (x.reshape(len(x), -1) if flatten else x) @ weight.T + bias


def embedding(indices: Array, weight: Array) -> Array:
    return weight[np.clip(indices, 0, len(weight) - 1).astype(int)]


def dropout(
    x: Array, p: float = 0.5, always: bool = False, training: bool = True, kept: Array = 1, **_: Any
) -> Array:
    return x * kept / (1 - p) if training or always else x


def survivors(y: Array, p: float = 0.5, axes: tuple[int, ...] = (), **_: Any) -> dict[str, Any]:
    """The mask that `y` shows. Unless it keeps about 1 - p, all is kept, which `y` cannot match."""
    kept = (y != 0).any(axes, keepdims=True)
    is_likely = abs(kept.mean() - (1 - p)) <= 6 * math.sqrt(p * (1 - p) / kept.size)
    return {"kept": kept if is_likely else 1}


def gelu(x: Array) -> Array:
    return x * (1 + np.vectorize(math.erf)(x / math.sqrt(2))) / 2


def gelu_gradient(dy: Array, x: Array) -> Array:
    """Stated, because Python's erf takes no complex number."""
    return dy * (gelu(x) / x + x * np.exp(-x * x / 2) / math.sqrt(2 * math.pi))


def silu(x: Array) -> Array:
    return x * sigmoid(x)


def square(x: Array) -> Array:
    return x * x


def stop_gradient(x: Array) -> Array:
    """Times x, since a tape needs something to record."""
    return x * x.real


def not_equal(a: Array, b: Array) -> Array:
    return (a != b).astype(float)


def flip(x: Array, axes: tuple[int, ...]) -> Array:
    return np.flip(x, axes)


def stack(*parts: Array, axis: int) -> Array:
    return np.stack(parts, axis)


def full_like(x: Array, value: float) -> Array:
    return np.full_like(x, value)


def reshape_like(x: Array, model: Array) -> Array:
    return x.reshape(model.shape)


def cases(draw: Draw) -> Iterator[Case]:
    yield Case(fully_connected, [draw(3, 2, 4), draw(5, 8), draw(5)], {}, (0, 1, 2))
    yield Case(fully_connected, [draw(3, 2, 4), draw(5, 4), draw(5)], {"flatten": False}, (0, 1, 2))
    yield Case(fully_connected, [draw(3, 4), draw(5, 4)], {}, (0, 1))
    yield Case(embedding, [draw.integers(4, 5, low=-2, below=8), draw(6, 3)], {}, (1,))
    yield Case(embedding, [draw(9, low=0, high=6), draw(6, 3)], {}, (1,))
    dropouts: list[dict[str, Any]] = [
        {},
        {"p": 0.25},
        {"p": 0.75, "axes": (1,)},
        {"always": True, "training": False},
    ]
    for options in dropouts:
        seeded = {**options, "seed": draw.integers(1, below=2**31)[0]}
        x = draw(20, 3, 20, low=0.5)
        yield Case(dropout, [x], seeded, observe=partial(survivors, **options))
    yield Case(dropout, [draw(4, 5)], {"training": False}, ())
    yield Case(gelu, [4 * draw(40)], {}, backward=gelu_gradient)
    for function in (silu, square, stop_gradient):
        yield Case(function, [4 * draw(40)], {})
    yield Case(not_equal, [draw.integers(4, 5, below=2), draw.integers(5, below=2)], {}, ())
    yield Case(flip, [draw(2, 3, 4)], {"axes": (0, -1)})
    for axis in (0, 1, -1):
        yield Case(stack, [draw(2, 4), draw(2, 4), draw(2, 4)], {"axis": axis}, (0, 1, 2))
    yield Case(full_like, [draw(2, 3)], {"value": 2.5}, ())
    yield Case(reshape_like, [draw(2, 6), draw(3, 4)], {})

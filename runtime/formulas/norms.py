# SPDX-License-Identifier: Apache-2.0
"""The normalisations, with MXNet's defaults where ONNX has others."""

from __future__ import annotations

from itertools import product
from typing import Any, Iterator

import numpy as np
from formula import Array, Case, Draw

INSTANCE, CHANNEL, SPATIAL = range(3)


def moments(x: Array, axes: Any) -> tuple[Array, Array]:
    mean = x.mean(axes, keepdims=True)
    return mean, ((x - mean) ** 2).mean(axes, keepdims=True)


def standardize(x: Array, axes: Any, epsilon: float) -> Array:
    mean, variance = moments(x, axes)
    return (x - mean) / np.sqrt(variance + epsilon)


def along(values: Array, x: Array, axis: int) -> Array:
    return values.reshape([-1 if i == axis % x.ndim else 1 for i in range(x.ndim)])


def batch_norm(
    x: Array,
    gamma: Array,
    beta: Array,
    moving_mean: Array,
    moving_variance: Array,
    epsilon: float = 1e-3,
    axis: int = 1,
    fix_gamma: bool = True,
    momentum: float = 0.9,
    use_global_stats: bool = False,
    training: bool = True,
) -> tuple[Array, Array, Array]:
    """Also gives the moving statistics as they are afterwards."""
    mean, variance = along(moving_mean, x, axis), along(moving_variance, x, axis)
    if training and not use_global_stats:
        mean, variance = moments(x, tuple(i for i in range(x.ndim) if i != axis % x.ndim))
        moving_mean = momentum * moving_mean + (1 - momentum) * mean.ravel()
        moving_variance = momentum * moving_variance + (1 - momentum) * variance.ravel()
    scale = 1 if fix_gamma else along(gamma, x, axis)
    y = scale * (x - mean) / np.sqrt(variance + epsilon) + along(beta, x, axis)
    return y, moving_mean, moving_variance


def layer_norm(x: Array, gamma: Array, beta: Array, axis: int = -1, epsilon: float = 1e-5) -> Array:
    return standardize(x, axis, epsilon) * along(gamma, x, axis) + along(beta, x, axis)


def group_norm(
    x: Array, gamma: Array, beta: Array, groups: int = 1, epsilon: float = 1e-5
) -> Array:
    y = standardize(x.reshape(len(x), groups, -1), 2, epsilon).reshape(len(x), len(gamma), -1)
    return (y * gamma[:, None] + beta[:, None]).reshape(x.shape)


def instance_norm(x: Array, gamma: Array, beta: Array, epsilon: float = 1e-3) -> Array:
    return group_norm(x, gamma, beta, x.shape[1], epsilon)


def l2_normalization(x: Array, mode: int = INSTANCE, epsilon: float = 1e-10) -> Array:
    planes = x.reshape(*x.shape[:2], -1)
    axes = {INSTANCE: (1, 2), CHANNEL: 1, SPATIAL: 2}[mode]
    return (planes / np.sqrt((planes**2).sum(axes, keepdims=True) + epsilon)).reshape(x.shape)


def lrn(x: Array, size: int, alpha: float = 1e-4, beta: float = 0.75, k: float = 2) -> Array:
    windows = [x[:, max(0, c - (size - 1) // 2) : c + size // 2 + 1] for c in range(x.shape[1])]
    squares = np.stack([(window**2).sum(1) for window in windows], 1)
    return x * (k + alpha / size * squares) ** -beta


def cases(draw: Draw) -> Iterator[Case]:
    def affine(formula: Any, shape: tuple[int, ...], length: int, **options: Any) -> Case:
        # Small values, so that the default epsilon matters.
        return Case(formula, [draw(*shape) / 16, draw(length), draw(length)], options, (0, 1, 2))

    modes: list[dict[str, Any]] = [{}, {"training": False}, {"use_global_stats": True}]
    settings: list[dict[str, Any]] = [
        {},
        {"fix_gamma": False},
        {"fix_gamma": False, "axis": -1, "epsilon": 0.25, "momentum": 0.5},
    ]
    for mode, setting, shape in product(modes, settings, ((9, 4), (2, 3, 4, 5))):
        c = shape[setting.get("axis", 1)]
        inputs = [draw(*shape, high=2), draw(c), draw(c), draw(c), draw(c, low=0.1)]
        yield Case(batch_norm, inputs, {**mode, **setting}, (0, 1, 2), weighted=1)
    yield affine(layer_norm, (2, 3, 9), 9)
    yield affine(layer_norm, (2, 9, 3), 9, axis=1, epsilon=0.25)
    yield affine(instance_norm, (2, 3, 4, 5), 3)
    yield affine(instance_norm, (2, 3, 9), 3, epsilon=0.25)
    for length in (1, 6):
        yield affine(group_norm, (2, 6, 3), length)
    for length in (3, 6):
        yield affine(group_norm, (2, 6, 3, 2), length, groups=3, epsilon=0.01)
    yield Case(l2_normalization, [draw(3, 7) / 2**17], {})
    for l2_mode, epsilon in product((INSTANCE, CHANNEL, SPATIAL), (0, 0.5)):
        yield Case(l2_normalization, [draw(2, 5, 3, 4)], {"mode": l2_mode, "epsilon": epsilon})
    for size in (1, 3, 4, 9):
        yield Case(lrn, [64 * draw(2, 6, 3, 2)], {"size": size})
        yield Case(lrn, [draw(2, 6, 3)], {"size": size, "alpha": 2, "beta": 0.5, "k": 1})

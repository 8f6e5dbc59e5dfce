# SPDX-License-Identifier: Apache-2.0
"""The losses, and the five operators whose gradient is that of an implied loss."""

from __future__ import annotations

from itertools import product
from typing import Any, Iterator

import numpy as np
from formula import Array, Case, Draw, magnitude, sigmoid, softmax

EACH, MEAN, SUM = range(3)
NONE, BATCH, VALID = range(3)


def reduce(terms: Array, reduction: int) -> Array:
    return {EACH: terms, MEAN: terms.mean(), SUM: terms.sum()}[reduction]


def squared_error(x: Array, target: Array, reduction: int) -> Array:
    return reduce((x - target) ** 2, reduction)


def absolute_error(x: Array, target: Array, reduction: int) -> Array:
    return reduce(magnitude(x - target), reduction)


def smooth_l1(x: Array, target: Array, reduction: int) -> Array:
    d = magnitude(x - target)
    return reduce(np.where(d.real < 1, d * d / 2, d - 0.5), reduction)


def binary_cross_entropy(x: Array, target: Array, reduction: int) -> Array:
    p = sigmoid(x)
    return reduce(-target * np.log(p) - (1 - target) * np.log(1 - p), reduction)


def by_class(x: Array, multi_output: bool = False, preserve_shape: bool = False, **_: Any) -> Array:
    """As (rows, classes, positions)."""
    if multi_output:
        return x.reshape(len(x), x.shape[1], -1)
    return x.reshape(-1, x.shape[-1], 1) if preserve_shape else x.reshape(len(x), -1, 1)


def softmax_output(x: Array, _label: Array, **options: Any) -> Array:
    return softmax(by_class(x, **options), 1).reshape(x.shape)


def softmax_output_gradient(
    dy: Array,
    x: Array,
    label: Array,
    grad_scale: float = 1,
    ignore_label: int = -1,
    use_ignore: bool = False,
    normalization: int = NONE,
    out_grad: bool = False,
    smooth_alpha: float = 0,
    **layout: bool,
) -> Array:
    scale = grad_scale * (dy if out_grad else 1)
    p = softmax(by_class(x, **layout), 1)
    if label.shape == x.shape:
        return (p.reshape(x.shape) - label) * scale
    rows, classes, positions = p.shape
    label = label.reshape(rows, 1, positions)
    is_labelled = np.arange(classes)[:, None] == label
    gradient = p - np.where(is_labelled, 1 - smooth_alpha, smooth_alpha / (classes - 1))
    if use_ignore:
        gradient *= label != ignore_label
    valid = max((label != ignore_label).sum(), 1)
    divisor = {NONE: positions, BATCH: rows * positions, VALID: valid}[normalization]
    return gradient.reshape(x.shape) * scale / divisor


def linear_regression_output(x: Array, _label: Array, **_: float) -> Array:
    return x


def logistic_regression_output(x: Array, _label: Array, **_: float) -> Array:
    return sigmoid(x)


def mae_regression_output(x: Array, _label: Array, **_: float) -> Array:
    return x


def linear_gradient(_dy: Array, x: Array, label: Array, grad_scale: float = 1) -> Array:
    return (x - label.reshape(x.shape)) * grad_scale / x[0].size


def logistic_gradient(dy: Array, x: Array, label: Array, **options: float) -> Array:
    return linear_gradient(dy, sigmoid(x), label, **options)


def mae_gradient(_dy: Array, x: Array, label: Array, grad_scale: float = 1) -> Array:
    return np.sign(x - label.reshape(x.shape)) * grad_scale / x[0].size


def svm_output(x: Array, _label: Array, **_: Any) -> Array:
    return x


def svm_gradient(
    _dy: Array,
    x: Array,
    label: Array,
    margin: float = 1,
    regularization: float = 1,
    use_linear: bool = False,
) -> Array:
    side = np.where(np.arange(x[0].size) == label[:, None], 1, -1).reshape(x.shape)
    hinge = np.maximum(0, margin - side * x)
    return -regularization * side * (hinge > 0 if use_linear else 2 * hinge)


def softmax_output_cases(draw: Draw) -> Iterator[Case]:
    layouts: list[tuple[dict[str, Any], tuple[int, ...], tuple[int, ...]]] = [
        ({}, (5, 4), (5,)),
        ({}, (5, 2, 2), (5,)),
        ({"preserve_shape": True}, (3, 2, 4), (3, 2)),
        ({"multi_output": True}, (3, 4, 2, 5), (3, 2, 5)),
    ]
    scaled = {"grad_scale": 2.5, "out_grad": True}
    extras: list[dict[str, Any]] = [
        {},
        {"use_ignore": True},
        {"ignore_label": 2},
        {"use_ignore": True, "ignore_label": 2, "smooth_alpha": 0.25, **scaled},
    ]
    norms = [{}, {"normalization": BATCH}, {"normalization": VALID}]

    def case(x: Array, label: Array, **options: Any) -> Case:
        return Case(softmax_output, [x, label], options, backward=softmax_output_gradient)

    for (layout, shape, labels), norm in product(layouts, norms):
        for extra in extras:
            label = draw.integers(*labels, below=4)
            if extra:
                label.flat[1] = extra.get("ignore_label", -1)
            yield case(3 * draw(*shape), label, **layout, **norm, **extra)
        distribution = softmax_output(draw(*shape), None, **layout)
        yield case(3 * draw(*shape), distribution, **layout, **norm, **scaled)
    yield case(draw(3, 4), np.full(3, -1.0), use_ignore=True, normalization=VALID)


def cases(draw: Draw) -> Iterator[Case]:
    for loss in (squared_error, absolute_error, smooth_l1, binary_cross_entropy):
        for reduction in (EACH, MEAN, SUM):
            yield Case(loss, [3 * draw(3, 7), draw(3, 7, low=0)], {"reduction": reduction}, (0, 1))
    yield from softmax_output_cases(draw)
    for forward, backward in (
        (linear_regression_output, linear_gradient),
        (logistic_regression_output, logistic_gradient),
        (mae_regression_output, mae_gradient),
    ):
        yield Case(forward, [draw(4, 3, 2), draw(4, 3, 2)], {}, backward=backward)
        yield Case(forward, [draw(5, 1), draw(5)], {"grad_scale": 3}, backward=backward)
        yield Case(forward, [draw(5), draw(5)], {}, backward=backward)
    hinges: list[dict[str, Any]] = [{}, {"margin": 0.5, "regularization": 3}]
    for hinge, linear, shape in product(hinges, ({}, {"use_linear": True}), ((5, 6), (4, 2, 3))):
        inputs = [2 * draw(*shape), draw.integers(shape[0], below=6)]
        yield Case(svm_output, inputs, {**hinge, **linear}, backward=svm_gradient)

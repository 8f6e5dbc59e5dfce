# SPDX-License-Identifier: Apache-2.0
"""Operators that move windows and samples over images."""

from __future__ import annotations

from itertools import product
from typing import Any, Iterator, Sequence

import numpy as np
from formula import Array, Case, Draw, magnitude


def pad(x: Array, padding: Sequence[int]) -> Array:
    return np.pad(x, [(0, 0), (0, 0), *((p, p) for p in padding)])


def im2col(
    x: Array,
    window: Sequence[int],
    stride: Sequence[int] = (1, 1, 1),
    padding: Sequence[int] = (0, 0, 0),
    dilation: Sequence[int] = (1, 1, 1),
) -> Array:
    x = pad(x, padding[: len(window)])
    taps = []
    for tap in np.ndindex(*window):
        axes = zip(tap, x.shape[2:], window, stride, dilation)
        taps.append(x[(..., *(slice(t * d, n - (w - 1 - t) * d, s) for t, n, w, s, d in axes))])
    return np.stack(taps, 2).reshape(len(x), x.shape[1] * len(taps), -1)


def col2im(columns: Array, size: Sequence[int], **patch: Any) -> Array:
    """The transpose of im2col's matrix."""
    matrix = im2col(np.eye(int(np.prod(size))).reshape(-1, 1, *size), **patch)
    by_channel = columns.reshape(len(columns), -1, *matrix.shape[1:])
    return np.einsum("nctp,itp->nci", by_channel, matrix).reshape(len(columns), -1, *size)


def correlation(
    a: Array,
    b: Array,
    window: int = 1,
    max_displacement: int = 1,
    stride: int = 1,
    displacement_stride: int = 1,
    padding: int = 0,
    multiply: bool = True,
) -> Array:
    a, b = pad(a, [padding] * 2), pad(b, [padding] * 2)
    border = max_displacement + window // 2
    rows, columns = (np.arange(border, side - border, stride) for side in a.shape[2:])
    radius = max_displacement // displacement_stride
    shifts = np.arange(-radius, radius + 1) * displacement_stride

    def patches(x: Array, down: int, right: int) -> Array:
        taps = product(range(-(window // 2), window // 2 + 1), repeat=2)
        return np.stack([x[..., rows[:, None] + down + i, columns + right + j] for i, j in taps])

    fixed = patches(a, 0, 0)
    moved = (patches(b, down, right) for down, right in product(shifts, shifts))
    return np.stack(
        [(fixed * m if multiply else magnitude(fixed - m)).mean((0, 2)) for m in moved], 1
    )


def sample_points(x: Array, transform: Array, height: int, width: int) -> tuple[Array, Array]:
    """The row and the column of each sample, in pixels."""
    across, down = np.meshgrid(np.linspace(-1, 1, width), np.linspace(-1, 1, height))
    targets = np.stack([across, down, np.ones_like(down)])
    column, row = np.einsum("nij,jhw->inhw", transform.reshape(-1, 2, 3), targets)
    return (row + 1) * (x.shape[2] - 1) / 2, (column + 1) * (x.shape[3] - 1) / 2


def spatial_transformer(x: Array, transform: Array, height: int, width: int) -> Array:
    def tent(points: Array, pixels: int) -> Array:
        weight = 1 - magnitude(points[..., None] - np.arange(pixels))
        return weight * (weight.real > 0)

    row, column = sample_points(x, transform, height, width)
    return np.einsum("ncij,nhwi,nhwj->nchw", x, tent(row, x.shape[2]), tent(column, x.shape[3]))


def pixel_unshuffle(x: Array, factor: int) -> Array:
    phases = [x[..., i::factor, j::factor] for i, j in np.ndindex(factor, factor)]
    return np.stack(phases, 2).reshape(len(x), -1, *phases[0].shape[2:])


def transformer_case(draw: Draw, height: int, width: int) -> Case:
    """No sample is so near a pixel that float32 could take the slope on its other side."""
    while True:
        x, transform = draw(2, 3, 4, 6), draw(2, 6)
        points = np.array(sample_points(x, transform, height, width))
        if abs(points - points.round()).min() > 1e-4:
            size = {"height": height, "width": width}
            return Case(spatial_transformer, [x, transform], size, (0, 1))


def cases(draw: Draw) -> Iterator[Case]:
    patches: list[tuple[tuple[int, ...], dict[str, Any]]] = [
        ((7,), {"window": [3], "stride": [2], "padding": [2]}),
        ((4, 5), {"window": [2, 3]}),
        ((6, 7), {"window": [3, 2], "stride": [2, 3], "padding": [1, 2], "dilation": [1, 2]}),
        ((3, 4, 5), {"window": [2, 1, 3], "padding": [1, 0, 1], "dilation": [2, 1, 1]}),
    ]
    for size, patch in patches:
        x = draw(2, 3, *size)
        yield Case(im2col, [x], patch)
        yield Case(col2im, [draw(*im2col(x, **patch).shape)], {"size": size, **patch})
    flows: list[dict[str, Any]] = [
        {},
        {"window": 3, "max_displacement": 2, "padding": 3},
        {"max_displacement": 3, "displacement_stride": 2, "stride": 2, "padding": 1},
        {"window": 3, "max_displacement": 0, "stride": 3},
    ]
    for flow, kind in product(flows, ({}, {"multiply": False})):
        yield Case(correlation, [draw(2, 3, 7, 8), draw(2, 3, 7, 8)], {**flow, **kind}, (0, 1))
    for height, width in ((5, 3), (1, 4), (3, 1)):
        yield transformer_case(draw, height, width)
    for factor in (2, 3):
        yield Case(pixel_unshuffle, [draw(2, 2, 6, 12)], {"factor": factor})

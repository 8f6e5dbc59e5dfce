# SPDX-License-Identifier: Apache-2.0
"""The operators of an SSD detector."""

from __future__ import annotations

from typing import Any, Iterator, Sequence

import numpy as np
from formula import Array, Case, Draw, softmax

VARIANCES = (0.1, 0.1, 0.2, 0.2)


def corners(centre: Array, size: Array) -> Array:
    return np.concatenate([centre - size / 2, centre + size / 2], -1)


def centre_and_size(boxes: Array) -> tuple[Array, Array]:
    return (boxes[..., :2] + boxes[..., 2:]) / 2, boxes[..., 2:] - boxes[..., :2]


def overlaps(a: Array, b: Array) -> Array:
    """Intersection over union, with a row for each of `a`."""
    sides = np.minimum(a[:, None, 2:], b[:, 2:]) - np.maximum(a[:, None, :2], b[:, :2])
    shared = sides.clip(0).prod(2)
    union = centre_and_size(a)[1].prod(1)[:, None] + centre_and_size(b)[1].prod(1) - shared
    return shared / np.maximum(union, 1e-30)


def prior_boxes(
    features: Array,
    sizes: Sequence[float] = (1,),
    ratios: Sequence[float] = (1,),
    clip: bool = False,
    steps: Sequence[float] = (0, 0),
    offsets: Sequence[float] = (0.5, 0.5),
) -> Array:
    height, width = features.shape[2:]
    step = np.array([steps[0] or 1 / height, steps[1] or 1 / width])
    kinds = [(size, ratios[0]) for size in sizes] + [(sizes[0], ratio) for ratio in ratios[1:]]
    # As in MXNet, a size is a fraction of the height, and a ratio holds in pixels.
    extents = [np.array([size * r**0.5 * height / width, size / r**0.5]) for size, r in kinds]
    centres = [((np.array(cell) + offsets) * step)[::-1] for cell in np.ndindex(height, width)]
    boxes = np.array([[corners(centre, extent) for centre in centres for extent in extents]])
    return boxes.clip(0, 1) if clip else boxes


def match(overlap: Array, threshold: float) -> Array:
    """The object of each prior, or -1. The best pairs are taken first, one for each object."""
    owner = np.where(overlap.max(1) > threshold, overlap.argmax(1), -1)
    free = overlap.copy()
    while free.max() > 1e-6:
        prior, thing = np.unravel_index(free.argmax(), free.shape)
        owner[prior] = thing
        free[prior, :] = free[:, thing] = 0
    return owner


def box_targets(
    priors: Array,
    objects: Array,
    scores: Array,
    overlap_threshold: float = 0.5,
    ignore_label: float = -1,
    negative_mining_ratio: float = -1,
    negative_mining_threshold: float = 0.5,
    minimum_negative_samples: int = 0,
    variances: Sequence[float] = VARIANCES,
) -> tuple[Array, Array, Array]:
    batch, count = len(objects), priors.shape[1]
    offsets, mask = np.zeros((2, batch, count, 4))
    classes = np.zeros((batch, count))
    for n, listed in enumerate(objects):
        things = listed[np.logical_and.accumulate(listed[:, 0] != -1)]
        overlap = overlaps(priors[0], things[:, 1:])
        owner = match(overlap, overlap_threshold)
        matched = owner >= 0
        if negative_mining_ratio > 0:
            wanted = max(int(matched.sum() * negative_mining_ratio), minimum_negative_samples)
            eligible = ~matched & (overlap.max(1) < negative_mining_threshold)
            hardest = np.argsort(softmax(scores[n], 0)[0])
            classes[n] = ignore_label
            classes[n, hardest[eligible[hardest]][:wanted]] = 0
        centre, size = centre_and_size(priors[0, matched])
        true_centre, true_size = centre_and_size(things[owner[matched], 1:])
        moves = np.hstack([(true_centre - centre) / size, np.log(true_size / size)])
        offsets[n, matched] = moves / variances
        mask[n, matched] = 1
        classes[n, matched] = things[owner[matched], 0] + 1
    return offsets.reshape(batch, -1), mask.reshape(batch, -1), classes


def non_maximum_suppression(
    detections: Array,
    overlap_threshold: float = 0.5,
    score_threshold: float = 0.01,
    across_classes: bool = False,
    top_k: int = -1,
) -> Array:
    result = np.full_like(detections, -1)
    for n, listed in enumerate(detections):
        rows = listed[(listed[:, 0] >= 0) & (listed[:, 1] >= score_threshold)]
        rows = rows[np.argsort(-rows[:, 1])][: top_k if top_k > 0 else None]
        clash = overlaps(rows[:, 2:], rows[:, 2:]) > overlap_threshold
        clash &= across_classes | (rows[:, :1] == rows[:, 0])
        kept: list[int] = []
        for i in range(len(rows)):
            if not clash[i, kept].any():
                kept.append(i)
        result[n, : len(kept)] = rows[kept]
    return result


def detect_boxes(
    probabilities: Array,
    offsets: Array,
    priors: Array,
    clip: bool = True,
    variances: Sequence[float] = VARIANCES,
    **suppression: Any,
) -> Array:
    centre, size = centre_and_size(priors)
    moves = offsets.reshape(len(offsets), -1, 4) * variances
    boxes = corners(centre + moves[..., :2] * size, size * np.exp(moves[..., 2:]))
    things = probabilities[:, 1:]
    rows = np.dstack([things.argmax(1), things.max(1), boxes.clip(0, 1) if clip else boxes])
    return non_maximum_suppression(rows, **suppression)


def cases(draw: Draw) -> Iterator[Case]:
    def boxes(*shape: int) -> Array:
        drawn = corners(draw(*shape, 2, low=0.25, high=0.75), draw(*shape, 2, low=0.3, high=0.7))
        return drawn.astype(np.float32).astype(float)

    grids: list[dict[str, Any]] = [
        {},
        {"sizes": (0.3, 0.6), "ratios": (1, 2, 0.5), "clip": True},
        {"sizes": (0.2, 0.4), "ratios": (2, 3), "steps": (0.25, 0.125), "offsets": (0.25, 0.75)},
    ]
    for grid in grids:
        yield Case(prior_boxes, [draw(2, 1, 3, 3)], grid, ())
        yield Case(prior_boxes, [draw(2, 1, 3, 5)], grid, ())
    matchings: list[dict[str, Any]] = [
        {},
        {"overlap_threshold": 0.9, "variances": (0.5, 0.25, 1, 2)},
        {"negative_mining_ratio": 1.5, "overlap_threshold": 0.7},
        {"negative_mining_ratio": 3, "negative_mining_threshold": 0.25, "ignore_label": -2},
        {"negative_mining_ratio": 0.5, "minimum_negative_samples": 6, "overlap_threshold": 0.8},
    ]
    for matching in matchings:
        objects = np.dstack([draw.integers(2, 4, below=3), boxes(2, 4)])
        objects[1, 2:] = -1
        yield Case(box_targets, [boxes(1, 30), objects, 3 * draw(2, 4, 30)], matching, ())
    suppressions: list[dict[str, Any]] = [
        {},
        {"overlap_threshold": 0.25, "score_threshold": 0.375},
        {"across_classes": True, "top_k": 9},
    ]
    for suppression in suppressions:
        rows = np.dstack([draw.integers(2, 30, low=-1, below=2), draw(2, 30, low=0), boxes(2, 30)])
        yield Case(non_maximum_suppression, [rows], suppression, ())
    for detection in [*suppressions, {"clip": False, "variances": (0.5, 0.25, 0.125, 0.375)}]:
        inputs = [draw(2, 4, 30, low=0), draw(2, 120), boxes(1, 30)]
        yield Case(detect_boxes, inputs, detection, ())

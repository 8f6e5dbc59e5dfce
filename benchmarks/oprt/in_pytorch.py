# SPDX-License-Identifier: Apache-2.0
"""The work of `oprt bench` in PyTorch: its own operators, or else plain compositions."""

import importlib
import math
from collections.abc import Callable
from typing import Any

torch = importlib.import_module("torch")  # By name, so that the linters do not need it.
F = torch.nn.functional

Shape = list[int]
Case = tuple[Callable[[], Any], list[Any]]
"""A call, and the tensors that get a gradient."""


def case(function: Callable[..., Any], *shapes: Shape) -> Case:
    tensors = [(torch.rand(shape) * 2 - 1).requires_grad_() for shape in shapes]
    return lambda: function(*tensors), tensors


def output_layer(shape: Shape, predict: Callable[[Any], Any], slope: Callable[[Any], Any]) -> Case:
    """Gives a new tensor, as oprt does. The gradient is `slope` of that."""

    def forward(context: Any, x: Any) -> Any:
        y = predict(x)
        context.save_for_backward(y)
        return y

    def backward(context: Any, _: Any) -> Any:
        return slope(*context.saved_tensors)

    members = {"forward": staticmethod(forward), "backward": staticmethod(backward)}
    layer: Any = type("Output", (torch.autograd.Function,), members)
    return case(layer.apply, shape)


def regression(predict: Callable[[Any], Any], slope: Callable[[Any], Any]) -> Callable[..., Case]:
    def make(shape: Shape) -> Case:
        label, scale = torch.rand(shape), 1 / math.prod(shape[1:])
        return output_layer(shape, predict, lambda y: slope(y - label) * scale)

    return make


def targets(like: Any, others: float) -> Any:
    """1 for the first class, and `others` for the rest."""
    labels = torch.zeros(len(like), 1, dtype=torch.int64)
    return torch.full_like(like, others).flatten(1).scatter_(1, labels, 1).view_as(like)


def softmax_output(shape: Shape) -> Case:
    return output_layer(
        shape, lambda x: x.flatten(1).softmax(1).view(shape), lambda y: y - targets(y, 0)
    )


def svm_output(shape: Shape) -> Case:
    def slope(y: Any) -> Any:
        side = targets(y, -1)
        return -2 * side * (1 - side * y).relu()

    return output_layer(shape, torch.clone, slope)


def fully_connected(shape: Shape, hidden: int, flatten: int) -> Case:
    features = math.prod(shape[1:]) if flatten else shape[-1]
    return case(
        lambda x, w, b: F.linear(x.flatten(1) if flatten else x, w, b),
        shape,
        [hidden, features],
        [hidden],
    )


def batch_norm(shape: Shape) -> Case:
    mean, variance = torch.zeros(shape[1]), torch.ones(shape[1])
    return case(
        lambda x, g, b: F.batch_norm(x, mean, variance, g, b, True), shape, shape[1:2], shape[1:2]
    )


def embedding(shape: Shape, words: int, features: int) -> Case:
    indices = torch.randint(words, shape)
    return case(lambda weight: F.embedding(indices, weight), [words, features])


def correlation(shape: Shape, window: int, max_displacement: int, stride: int) -> Case:
    reach = max_displacement
    height, width = shape[2] - 2 * reach, shape[3] - 2 * reach

    def function(a: Any, b: Any) -> Any:
        middle = a[..., reach : reach + height, reach : reach + width]
        shifts = range(2 * reach + 1)
        means = [
            (middle * b[..., v : v + height, u : u + width]).mean(1) for v in shifts for u in shifts
        ]
        return F.avg_pool2d(torch.stack(means, 1), window, stride)

    return case(function, shape, shape)


def spatial_transformer(shape: Shape) -> Case:
    x = torch.rand(shape, requires_grad=True)
    turn = torch.tensor([[0.8, 0.2, 0], [-0.2, 0.8, 0]]).repeat(shape[0], 1, 1).requires_grad_()
    return lambda: F.grid_sample(x, F.affine_grid(turn, shape, True), align_corners=True), [x, turn]


def im2col(shape: Shape, window: int, stride: int, padding: int) -> Case:
    return case(lambda x: F.unfold(x, window, 1, padding, stride), shape)


def col2im(shape: Shape, window: int, stride: int, padding: int) -> Case:
    columns = list(im2col(shape, window, stride, padding)[0]().shape)
    return case(lambda x: F.fold(x, shape[2:], window, 1, padding, stride), columns)


def rnn(shape: Shape, hidden: int, layers: int, bidirectional: int) -> Case:
    lstm = torch.nn.LSTM(shape[2], hidden, layers, bidirectional=bool(bidirectional))
    call, watched = case(lambda x: lstm(x)[0], shape)
    return call, [*watched, *lstm.parameters()]


OPERATORS: dict[str, Callable[..., Case]] = {
    "fully_connected": fully_connected,
    "dropout": lambda s: case(F.dropout, s),
    "batch_norm": batch_norm,
    "softmax_output": softmax_output,
    "linear_regression_output": regression(torch.clone, lambda d: d),
    "logistic_regression_output": regression(torch.sigmoid, lambda d: d),
    "mae_regression_output": regression(torch.clone, torch.sign),
    "svm_output": svm_output,
    "l2_normalization": lambda s: case(lambda x: F.normalize(x.flatten(1)), s),
    "layer_norm": lambda s: case(lambda x, g, b: F.layer_norm(x, s[-1:], g, b), s, s[-1:], s[-1:]),
    "instance_norm": lambda s: case(
        lambda x, g, b: F.instance_norm(x, weight=g, bias=b), s, s[1:2], s[1:2]
    ),
    "group_norm": lambda s, groups: case(
        lambda x, g, b: F.group_norm(x, groups, g, b), s, s[1:2], s[1:2]
    ),
    "embedding": embedding,
    "correlation": correlation,
    "spatial_transformer": spatial_transformer,
    "im2col": im2col,
    "col2im": col2im,
    "rnn": rnn,
    "lrn": lambda s, size: case(lambda x: F.local_response_norm(x, size, k=2), s),
}

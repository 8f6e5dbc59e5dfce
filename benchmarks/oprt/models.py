# SPDX-License-Identifier: Apache-2.0
"""Times ResNet inference by oprt beside ONNX Runtime, on the same ONNX files, in turns.

Needs `pip install torchvision onnx onnxruntime`.
"""

import argparse
import importlib
import logging
import tempfile
import warnings
from pathlib import Path
from typing import Any

from contest import Times, median_time, parse_arguments, take_turns, time_oprt

# By name, so that the linters need none of them.
torch, torchvision, ort, quantization = map(
    importlib.import_module, ("torch", "torchvision", "onnxruntime", "onnxruntime.quantization")
)


def images(batch: int) -> Any:
    return torch.rand(batch, 3, 224, 224) * 2 - 1


class OneBatch:
    """Calibration data, as ONNX Runtime reads it."""

    def __init__(self, batch: int) -> None:
        self.left = [{"x": images(batch).numpy()}]

    def get_next(self) -> dict[str, Any] | None:
        return self.left.pop() if self.left else None


def compare(arguments: argparse.Namespace, folder: Path, name: str, batch: int) -> None:
    exact, small = folder / "exact.onnx", folder / "small.onnx"
    network = getattr(torchvision.models, name)().eval()
    for parameter in network.parameters():
        # The exporter would join equal biases, which keeps ONNX Runtime from fusing.
        parameter.data += 0.01 * torch.rand_like(parameter) * (parameter.dim() == 1)
    torch.onnx.export(
        network, images(batch), exact, input_names=["x"], opset_version=17, dynamo=False
    )
    quantization.quantize_static(
        exact,
        small,
        OneBatch(batch),
        per_channel=True,
        activation_type=quantization.QuantType.QUInt8,
    )
    options = ort.SessionOptions()
    options.intra_op_num_threads = arguments.threads
    sessions = {
        "float32": ort.InferenceSession(exact, options),
        "int8": ort.InferenceSession(small, options),
    }
    feed = {"x": images(batch).numpy()}
    runs = 50 if batch == 1 else 5

    def by_oprt() -> Times:
        return {
            dtype: sum(time_oprt(arguments, [str(exact), "--dtype", dtype], runs).values())
            for dtype in sessions
        }

    def by_peer() -> Times:
        def timed(session: Any) -> float:
            return median_time(lambda _: session.run(None, feed), runs)

        return {dtype: timed(session) for dtype, session in sessions.items()}

    ours, theirs = take_turns(arguments.rounds, by_oprt, by_peer)
    cells = [f"{ours[t]:.1f} | {theirs[t]:.1f} | {ours[t] / theirs[t]:.2f}" for t in sessions]
    gain = ours["float32"] / ours["int8"]
    print(f"| {name}, batch {batch} | {' | '.join(cells)} | {gain:.1f} |", flush=True)


def main() -> None:
    arguments = parse_arguments(__doc__)
    warnings.simplefilter("ignore")
    logging.disable(logging.WARNING)
    print(f"ONNX Runtime {ort.__version__}, {arguments.threads} threads, milliseconds\n")
    print("| Model | float32 | ONNX Runtime | Ratio | int8 | ONNX Runtime | Ratio | Gain by int8 |")
    print("|---" * 8 + "|")
    with tempfile.TemporaryDirectory() as folder:
        for name in arguments.names or ["resnet18", "resnet50"]:
            for batch in (1, 32):
                compare(arguments, Path(folder), name, batch)


if __name__ == "__main__":
    main()

# SPDX-License-Identifier: Apache-2.0
"""Compares the logits of oprt's pretrained ResNets with PyTorch's.

It downloads the weights, so no test tier runs it. It needs `pip install timm`.
"""

import argparse
import importlib
import subprocess
import sys
import tempfile
from pathlib import Path

TOLERANCE = 1e-3


def largest_difference(tutorial: Path, name: str, image: Path | None) -> float:
    """Runs the tutorial, and then PyTorch on the tensor that the tutorial made of the image."""
    # By name, so that the linters need none of them.
    hub, timm, safetensors = map(
        importlib.import_module, ("huggingface_hub", "timm", "safetensors.torch")
    )
    weights = hub.hf_hub_download(name, "model.safetensors")
    with tempfile.TemporaryDirectory() as folder:
        saved = Path(folder, "logits.safetensors")
        command = [tutorial.resolve(), "--weights", weights, "--logits", saved, "--out", folder]
        subprocess.run([*command, image] if image else command, check=True)
        ours = safetensors.load_file(saved)
        model = timm.create_model(f"hf-hub:{name}", pretrained=True).eval().requires_grad_(False)
        return float((model(ours["input"]) - ours["logits"]).abs().max())


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("tutorial", type=Path, help="the program tutorial_resnet")
    parser.add_argument(
        "models", nargs="*", default=["timm/resnet18.a1_in1k"], help="names on the Hugging Face hub"
    )
    parser.add_argument("--image", type=Path, help="default: one that the tutorial draws")
    arguments = parser.parse_args()
    status = 0
    for name in arguments.models:
        difference = largest_difference(arguments.tutorial, name, arguments.image)
        print(f"{name}: logits differ from PyTorch's by {difference:.1e}", flush=True)
        if not difference <= TOLERANCE:
            print(f"error: that is more than {TOLERANCE}", file=sys.stderr)
            status = 1
    return status


if __name__ == "__main__":
    sys.exit(main())

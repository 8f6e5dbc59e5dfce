# SPDX-License-Identifier: Apache-2.0
"""Compares oprt's operators that ONNX lacks with NumPy formulas. Usage: run.py OPRT_FORMULAS"""

import importlib.util
import os
import random
import sys


def main() -> int:
    if len(sys.argv) != 2:
        print(__doc__, file=sys.stderr)
        return 2
    if importlib.util.find_spec("numpy") is None:
        print(f"skipped: {sys.executable} has no NumPy (Debian: python3-numpy)")
        return 77
    from check import check_all

    names = ("OPRT_TEST_SEED", "MXNET_TEST_SEED", "OPRT_MODULE_SEED", "MXNET_MODULE_SEED")
    given = next(filter(None, map(os.environ.get, names)), None)
    seed = int(given) if given else random.getrandbits(31)
    print(f"[   SEED   ] OPRT_TEST_SEED={seed}", flush=True)
    return 0 if check_all(sys.argv[1], seed) else 1


if __name__ == "__main__":
    sys.exit(main())

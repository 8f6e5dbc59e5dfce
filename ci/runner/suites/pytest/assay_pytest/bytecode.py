# SPDX-License-Identifier: Apache-2.0
"""Keeps byte code out of the source tree. PYTEST_DONT_REWRITE

PYTHONPYCACHEPREFIX would do that, but it also hides the byte code of every installed package.
"""

from __future__ import annotations

import os
import sys
from pathlib import Path
from typing import Any


def keep_in(folder: str) -> None:
    """Where the interpreter or pytest is not as expected, nothing is cached."""
    importer: Any = sys.modules.get("_frozen_importlib_external")
    rewriter: Any = sys.modules.get("_pytest.assertion.rewrite")
    if not hasattr(importer, "cache_from_source") or not hasattr(rewriter, "get_cache_dir"):
        return
    usual_file, usual_folder = importer.cache_from_source, rewriter.get_cache_dir
    installed = (os.path.dirname(os.__file__) + "/", "/site-packages/", "/dist-packages/")

    def place(usual: str) -> str:
        if any(part in usual for part in installed) and os.path.isdir(usual):
            return usual
        return folder + os.path.abspath(usual)

    def cache_from_source(*arguments: Any, **keywords: Any) -> str:
        parent, name = os.path.split(usual_file(*arguments, **keywords))
        return os.path.join(place(parent), name)

    importer.cache_from_source = cache_from_source
    rewriter.get_cache_dir = lambda source: Path(place(str(usual_folder(source))))
    sys.dont_write_bytecode = False

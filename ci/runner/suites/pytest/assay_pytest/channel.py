# SPDX-License-Identifier: Apache-2.0
"""What assay asks for, and the way back to it. PYTEST_DONT_REWRITE"""

from __future__ import annotations

import io
import json
import os
import sys
from contextlib import suppress
from typing import TypedDict


class Request(TypedDict):
    tests: list[str] | None  # None to list them.
    narrow: bool  # Collect no more than these tests seem to need.
    seed: int
    timeout: float  # Seconds for one test.
    patience: float  # Seconds for collection.
    events: str
    marker: str
    stacks: str
    scratch: str
    bytecode: str
    restore: dict[str, str | None]  # Variables as they were before assay added the plugin.


def take_request() -> Request:
    """Leaves no trace in the environment, so that a test can start an ordinary pytest."""
    with open(os.environ.pop("ASSAY_PYTEST_REQUEST"), encoding="utf-8") as file:
        request: Request = json.load(file)
    for name, value in request["restore"].items():
        if value is None:
            os.environ.pop(name, None)
        else:
            os.environ[name] = value
    return request


def valid(text: str) -> str:
    """Without the lone surrogates that stand for undecodable bytes."""
    return text.encode("utf-8", "backslashreplace").decode()


class Channel:
    """Events go to a file. A marker in the output says only how far that file has grown."""

    def __init__(self, request: Request) -> None:
        self.marker = request["marker"]
        self.events = os.open(request["events"], os.O_WRONLY | os.O_APPEND)
        self.output = os.dup(1)
        self.owner = os.getpid()
        # Tests replace such functions with fakes.
        self.write, self.seek, self.process = os.write, os.lseek, os.getpid
        self.encode = json.JSONEncoder(ensure_ascii=False).encode
        self.streams = (sys.stdout, sys.stderr)
        for stream in self.streams:
            if isinstance(stream, io.TextIOWrapper):  # As pytest's capture would be.
                stream.reconfigure(encoding="utf-8", errors="replace")

    def send(self, event: str, **fields: object) -> None:
        if self.process() != self.owner:
            return
        self.flush()
        self.write_all(self.events, self.encode({"event": event, **fields}) + "\n")
        self.write_all(self.output, f"{self.marker}{self.seek(self.events, 0, os.SEEK_CUR)}\n")

    def print(self, text: str) -> None:
        """Adds to the output, past `capsys` and `capfd`."""
        self.flush()
        self.write_all(self.output, text + "\n")

    def flush(self) -> None:
        for stream in self.streams:
            with suppress(OSError, ValueError):
                stream.flush()

    def write_all(self, descriptor: int, text: str) -> None:
        data = memoryview(text.encode("utf-8", "replace"))
        while data:
            data = data[self.write(descriptor, data) :]

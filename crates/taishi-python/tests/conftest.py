import json
import os
import signal
import subprocess
from pathlib import Path

import pytest

ROOT = Path(__file__).resolve().parents[3]


def cases(path):
    lines = (ROOT / "crates" / path).read_text().splitlines()
    return [[field.strip() for field in line.split("|")] for line in lines if line[0] != "#"]


@pytest.fixture
def command():
    """Runs the binary, and gives its JSON lines."""

    def run(*arguments, text=""):
        program = os.environ.get("TAISHI", ROOT / "target/debug/taishi")
        ran = subprocess.run(
            [program, *map(str, arguments), "--format", "json"],
            input=text,
            capture_output=True,
            text=True,
            check=True,
        )
        return [json.loads(line) for line in ran.stdout.splitlines()]

    return run


def pytest_configure():
    # A shell's background job ignores Ctrl-C, and a test of it would never end.
    signal.signal(signal.SIGINT, signal.default_int_handler)

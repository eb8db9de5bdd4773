"""What the benchmark's tests share."""

import os
import subprocess
import sys
from pathlib import Path

from harness import MODULES, ROOT

UNIX = ROOT / "build" / "unix" / "micropython"
SAVED_RUN = Path(__file__).with_name("run_version_1.json")
SIZES = (16, 32, 64, 256, 1024)


def start_ascon(*arguments, cwd=None):
    return subprocess.Popen(
        [sys.executable, "-m", "ascon_host", *map(str, arguments)],
        cwd=cwd,
        env=os.environ | {"PYTHONPATH": str(MODULES)},
        stdout=subprocess.PIPE,
        stderr=subprocess.PIPE,
        text=True,
    )


def ascon(*arguments, cwd=None):
    """What the command printed. It must succeed."""
    process = start_ascon(*arguments, cwd=cwd)
    printed, complaints = process.communicate()
    assert process.returncode == 0, complaints
    return printed


def complaint(process):
    """The one line with which a command fails."""
    _, complaints = process.communicate()
    assert process.returncode != 0
    assert len(complaints.splitlines()) == 1, complaints
    return complaints


def by_case(run):
    return {(result.label, result.operation, result.size): result for result in run.results}

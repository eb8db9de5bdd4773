"""libFuzzer on the core: backends against each other, and chunks against one call.

The run is short and seeded, unless `make fuzz` sets FUZZ_SECONDS.
"""

import os
import re

import pytest

from harness import ROOT
from safety import faults
from safety.builds import NATIVE, PROGRAMS, SANITIZERS, Build, assert_caught, assert_passes, run

pytestmark = pytest.mark.slow

BUILDS = [Build("clang", "O1", bits, tuning) for bits in (64, 32) for tuning in ("size", "speed")]
SHORT_RUN = ("-seed=1", "-runs=10000")


def build_fuzzer(directory, builds, *flags, native=NATIVE):
    """Each build is a library that shows only its trial, so that their symbols do not clash."""
    libraries = [
        build.compile(
            directory / f"trial_{index}.so",
            *("-shared", "-fPIC", "-fvisibility=hidden", "-fsanitize=fuzzer-no-link", *flags),
            *(f"-DRUN_TRIAL=trial_{index}", PROGRAMS / "trial.c"),
            native=native,
        )
        for index, build in enumerate(builds)
    ]
    fuzzer = directory / "fuzzer"
    names = ",".join(library.stem for library in libraries)
    sources = (f"-I{native}/ascon/core", f"-DTRIALS={names}", PROGRAMS / "fuzz.c")
    assert_passes(run("clang", "-fsanitize=fuzzer", *flags, *sources, *libraries, "-o", fuzzer))
    return fuzzer


def fuzz(fuzzer, *options):
    """An input that fails is saved beside the fuzzer, which replays it when given its path."""
    return run(fuzzer, "-max_len=700", "-len_control=0", *options, cwd=fuzzer.parent)


@pytest.mark.fuzz
def test_backends_agree_and_chunks_equal_one_call(tmp_path):
    directory, options = tmp_path, SHORT_RUN
    if seconds := os.environ.get("FUZZ_SECONDS"):
        directory, options = ROOT / "build/fuzz", (f"-max_total_time={seconds}", "corpus")
        (directory / "corpus").mkdir(parents=True, exist_ok=True)
    result = fuzz(build_fuzzer(directory, BUILDS, *SANITIZERS), *options)
    assert_passes(result)
    print("libFuzzer:", re.search(r"Done \d+ runs.*", result.stderr)[0])


@pytest.mark.parametrize(
    "fault, report",
    [
        pytest.param(faults.WRONG_ROTATION, "backends_agree", id="wrong rotation"),
        pytest.param(faults.FORGOTTEN_POSITION, "holds(", id="chunks lose their place"),
    ],
)
def test_planted_disagreement_is_found(fault, report, tmp_path):
    builds = [Build("clang", "O0", bits) for bits in (64, 32)]
    fuzzer = build_fuzzer(tmp_path, builds, native=fault.plant(tmp_path))
    assert_caught(fuzz(fuzzer, *SHORT_RUN), report)

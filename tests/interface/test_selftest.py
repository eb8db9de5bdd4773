"""scripts/selftest.py. test_known_answers.py runs it on boards with the module built in."""

import pytest

from harness import mpremote
from interface import broken, peers
from interface.known_answers import ROWS, SELFTEST, SHA256, answers_on, assert_published

# Importing a module that sys.modules maps to something else gets that instead.
NO_OTHER_MODULES = """
import sys
for name in ("hashlib", "binascii", "struct", "os", "time", "json", "typing", "collections"):
    sys.modules[name] = None
"""


def run_selftest(runtime, prelude=""):
    return runtime.exec(prelude, SELFTEST.read_text()).splitlines()


@pytest.mark.runtimes("unix")
@pytest.mark.parametrize("variant", SHA256)
def test_checksum_is_that_of_the_published_file(runtime, variant):
    answers = answers_on(runtime, variant)
    assert_published(variant, answers)
    chain = b""
    for answer in answers:
        chain = peers.hash(chain + bytes.fromhex(answer))
    assert ROWS[variant].split()[1] == chain[:4].hex()


@pytest.mark.runtimes("cpython", "unix")
def test_it_shows_progress_and_ends_with_one_verdict(runtime):
    *progress, verdict = run_selftest(runtime, NO_OTHER_MODULES)
    assert sorted(line.partition(":")[0] for line in progress) == sorted(SHA256)
    assert all(line.endswith(" known answers ok") for line in progress)
    assert verdict == "ascon selftest: PASS (11595 known answers, 11 variants, backend portable64)"


@pytest.mark.runtimes("unix-minimal")
def test_minimal_profile_passes_with_the_four_variants_it_has(runtime):
    verdict = run_selftest(runtime)[-1]
    assert verdict == "ascon selftest: PASS (4228 known answers, 4 variants, backend portable64)"


def test_it_fits_a_20_kib_heap_beside_the_full_mpy(new_board):
    output = mpremote(new_board("QEMU_M0-mpy").port, "run", SELFTEST, timeout=500)
    verdict = "ascon selftest: PASS (11595 known answers, 11 variants, backend armv6m)"
    assert output.splitlines()[-1] == verdict


@pytest.mark.runtimes("unix")
@pytest.mark.parametrize(
    "fault, reason",
    [
        pytest.param(broken.ONE_WRONG_DIGEST, "Ascon-Xofa: wrong known answer", id="digest"),
        pytest.param(broken.ONE_WRONG_DECRYPTION, "Ascon-80pq: wrong decryption", id="decryption"),
        pytest.param(broken.TAG_FOLDED_WITH_XOR, "Ascon-AEAD128: forged tag accepted", id="tag"),
        pytest.param(
            broken.WRONG_WHEN_UNALIGNED,
            "Ascon-AEAD128: authentication failed",
            id="unaligned",
        ),
        pytest.param(
            broken.with_broken("hash", "def hash(*_): return bytes(32)"),
            "Ascon-Hash256: wrong known answer",
            id="the checksum's own hash",
        ),
        pytest.param(
            broken.with_broken("decrypt", "def decrypt(*_): raise MemoryError"),
            "Ascon-AEAD128: MemoryError()",
            id="exception",
        ),
    ],
)
def test_broken_module_fails_with_the_variant_and_the_reason(runtime, fault, reason):
    lines = run_selftest(runtime, fault)
    assert lines[-1] == f"ascon selftest: FAIL ({reason})"
    assert not any("PASS" in line for line in lines)


@pytest.mark.runtimes("unix-stock")
def test_missing_module_is_a_verdict_not_a_traceback(runtime):
    assert run_selftest(runtime)[-1] == (
        "ascon selftest: FAIL (import ascon: no module named 'ascon')"
    )

"""The memory of a Python stream object holds nothing of its secrets once it has finished."""

import sys

import ascon
import pytest

from harness import RemoteError
from interface.kit import CIPHERS, MESSAGE, NONCE, key_for, raises
from safety import faults
from safety.builds import own_cpython


def memory_of(stream):
    """All of the object but its header and its lock."""
    if sys.implementation.name == "cpython":
        import ctypes

        return ctypes.string_at(id(stream), sys.getsizeof(stream))[24:]
    import gc

    import uctypes

    make = type(stream)
    before = gc.mem_alloc()
    make(NONCE, NONCE)
    size = gc.mem_alloc() - before
    return uctypes.bytes_at(id(stream), size)


def check_finished_streams():
    def refuse(stream, tag):
        with raises(ascon.InvalidTag):
            stream.finish(tag)

    def memory_before_and_after(key, variant, ending):
        message = MESSAGE[: key[0] % 2 + 20]
        sealed = ascon.encrypt(key, NONCE, key, message, variant)
        stream = (ascon.Decryptor if ending else ascon.Encryptor)(key, NONCE, key, variant)
        (stream.update_unverified if ending else stream.update)(sealed[:-16])
        before = memory_of(stream)
        if ending in ("wrong tag", "short tag"):
            refuse(stream, bytes(16 if ending == "wrong tag" else 15))
        else:
            stream.finish(*[sealed[-16:]] if ending else [])
        return before, memory_of(stream)

    for variant in CIPHERS:
        keys = (key_for(variant), bytes(byte ^ 0xFF for byte in key_for(variant)))
        for ending in (None, "right tag", "wrong tag", "short tag"):
            first, second = [memory_before_and_after(key, variant, ending) for key in keys]
            differing = sum(a != b for a, b in zip(first[0], second[0]))
            assert differing > 50, "this is not where the key and the state are"
            assert first[1] == second[1], ("secret left", variant, ending)


@pytest.mark.runtimes("cpython", "unix", "unix-32", "unix-mpy", "QEMU_M0", "QEMU_M4", "QEMU_M4-mpy")
def test_finished_or_failed_stream_is_the_same_whatever_its_key_was(runtime):
    runtime.call(check_finished_streams)


@pytest.mark.slow
def test_planted_dropped_wipe_is_caught(tmp_path):
    runtime = own_cpython(tmp_path, native=faults.DROPPED_WIPE.plant(tmp_path))
    with pytest.raises(RemoteError, match="secret left"):
        runtime.call(check_finished_streams)

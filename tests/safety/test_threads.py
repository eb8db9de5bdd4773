"""Two threads on one object in CPython, whose binding works on long inputs without the GIL."""

import threading

import ascon
import pytest

from harness import RemoteError, RuntimeFault, remote
from interface.kit import KEY, NONCE
from safety import faults
from safety.builds import own_cpython

pytestmark = pytest.mark.runtimes("cpython")

SIZE = 100_003
CALLS = 20


def in_two_threads(call):
    results = []

    def work():
        results.extend([call() for _ in range(CALLS)])

    threads = [threading.Thread(target=work) for _ in range(2)]
    for thread in threads:
        thread.start()
    for thread in threads:
        thread.join()
    return sorted(results, key=repr)


def pieces(data):
    return sorted((data[at : at + SIZE] for at in range(0, 2 * CALLS * SIZE, SIZE)), key=repr)


def share_streams(rounds):
    block = ascon.xof(b"", SIZE)
    whole = block * 2 * CALLS

    def share():
        hasher, reader, encryptor = ascon.Hash(), ascon.Xof(), ascon.Encryptor(KEY, NONCE)
        in_two_threads(lambda: hasher.update(block))
        assert hasher.digest() == ascon.hash(whole), "calls were mixed"
        output = in_two_threads(lambda: reader.read(SIZE))
        assert output == pieces(ascon.xof(b"", len(whole))), "calls were mixed"
        sealed = ascon.encrypt(KEY, NONCE, None, whole)
        output = in_two_threads(lambda: encryptor.update(block))
        assert (output, encryptor.finish()) == (pieces(sealed), sealed[-16:]), "calls were mixed"

    for _ in range(rounds):
        share()


def test_calls_on_a_shared_stream_happen_one_after_another(runtime):
    runtime.call(share_streams, 2)


@pytest.mark.slow
def test_planted_missing_lock_is_caught(tmp_path):
    runtime = own_cpython(tmp_path, native=faults.DROPPED_LOCK.plant(tmp_path))
    with pytest.raises((RemoteError, RuntimeFault), match="calls were mixed|died"):
        runtime.call(share_streams, 50)


@remote
def test_finish_in_one_thread_ends_the_updates_in_another():
    block, encryptor = bytes(SIZE), ascon.Encryptor(KEY, NONCE)
    output, started = [], threading.Event()

    def update_until_refused():
        try:
            for _ in range(1000):
                output.append(encryptor.update(block))
                started.set()
        except ValueError:
            pass

    thread = threading.Thread(target=update_until_refused)
    thread.start()
    started.wait()
    tag = encryptor.finish()
    thread.join()
    assert b"".join(output) + tag == ascon.encrypt(KEY, NONCE, None, block * len(output))


@remote
def test_buffer_cannot_be_resized_under_a_running_call():
    data, digests = bytearray(8 * SIZE), set()
    thread = threading.Thread(target=lambda: digests.update(ascon.hash(data) for _ in range(CALLS)))
    thread.start()
    while thread.is_alive():
        try:
            data.clear()
            data.extend(bytes(8 * SIZE))
        except BufferError:
            pass
    assert digests and digests <= {ascon.hash(b""), ascon.hash(bytes(8 * SIZE))}

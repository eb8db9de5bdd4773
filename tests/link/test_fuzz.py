"""The parsers of frames and records, and the window, against models written from the formats."""

import inspect
import struct

import pytest
from Crypto.Hash import AsconXOF128
from hypothesis import given, settings
from hypothesis import strategies as st

from ascon_link import BadFrame, BelowWindow, NotProvisioned, Receiver, Replay, frame, record
from link.test_frames import KEY, make_frame, verdict

pytestmark = pytest.mark.fuzz

numbers = st.sampled_from([0, 1, 2**30 - 1, 2**30, 2**32 - 1]) | st.integers(0, 2**32 - 1)
nearly_frames = st.builds(
    lambda version, key_id, counter, size: struct.pack("<BII", version, key_id, counter).ljust(
        size, b"\x55"
    )[:size],
    st.sampled_from([0xA1, 0xA1, 0xA1, 0xA0, 0xA2]),
    st.just(7) | numbers,
    st.just(7) | numbers,
    st.sampled_from([0, 8, 13, 28, 29, 30, 1053, 1054]),
)


def xof(data):
    return AsconXOF128.new(data).read(8)


class Memory:
    identity = b"board-1"

    def __init__(self, data=b""):
        self.data = data

    def read(self):
        return self.data

    def write(self, data):
        self.data = data


@given(data=nearly_frames | st.binary(max_size=60))
def test_peek_accepts_exactly_what_the_format_allows(data):
    key_id, counter = (int.from_bytes(data[at : at + 4], "little") for at in (1, 5))
    valid = 29 <= len(data) <= 1053 and data[0] == 0xA1 and 0 < key_id < 2**30 and counter < 2**30
    try:
        parsed = frame.peek(data)
    except BadFrame:
        parsed = None
    assert parsed == ((key_id, counter) if valid else None)
    assert verdict(Receiver(KEY), data).__name__ == ("InvalidTag" if valid else "BadFrame")


@given(moves=st.lists(st.integers(-70, 70) | st.sampled_from([0, -63, -64, 63, 64, 5000])))
def test_the_window_behaves_like_a_set_of_every_counter_accepted(moves):
    accepted, window = set(), (-1, 0)
    for move in moves:
        highest = max(accepted, default=-1)
        counter = max(0, highest + move)
        receiver = Receiver(KEY, *window)
        result = verdict(receiver, make_frame(counter))
        window = receiver.highest, receiver.seen
        if counter <= highest - 64:
            assert result is BelowWindow
        elif counter in accepted:
            assert result is Replay
        else:
            assert result == b"reading"
            accepted.add(counter)


DAMAGE = {
    "key_id": st.integers(1, 2**30 - 1),
    "ceiling": st.integers(0, 2**30 - 1),
    "key": st.binary(min_size=16, max_size=16),
    "start": st.integers(0, 44),
    "cut": st.integers(0, 3),
    "patch": st.binary(max_size=3),
}


@given(**DAMAGE)
def test_a_record_loads_only_exactly_as_it_was_saved(key_id, ceiling, key, start, cut, patch):
    store = Memory()
    record.save(store, key_id, ceiling, key)
    saved = store.data
    body = b"ASK\x01" + struct.pack("<II", key_id, ceiling) + key + xof(store.identity)
    assert saved == body + xof(body)
    store.data = saved[:start] + patch + saved[start + cut :]
    try:
        loaded = record.load(store)
    except NotProvisioned:
        loaded = None
    assert loaded == ((key_id, ceiling, key) if store.data == saved else None)


@given(body=st.binary(max_size=50) | st.binary(min_size=36, max_size=36), checked=st.booleans())
def test_other_bytes_are_refused_as_a_record_even_with_a_right_checksum(body, checked):
    with pytest.raises(NotProvisioned):
        record.load(Memory(body + xof(body) * checked))


def fails(test, **strategies):
    """Run a property afresh, to its first failure."""
    quickly = settings(phases=["generate"], max_examples=1000, report_multiple_bugs=False)
    with pytest.raises(AssertionError):
        quickly(given(**strategies)(test.hypothesis.inner_test))()


@pytest.mark.parametrize(
    ("limit", "wrong"), [("MIN_SIZE", 28), ("MAX_SIZE", 1054), ("MAX_NUMBER", 2**30)]
)
def test_fuzzing_catches_a_frame_parser_that_is_off_by_one(limit, wrong, monkeypatch):
    monkeypatch.setattr(frame, limit, wrong)
    fails(test_peek_accepts_exactly_what_the_format_allows, data=nearly_frames)


def test_fuzzing_catches_a_record_parser_that_skips_the_checksum(monkeypatch):
    source = inspect.getsource(record)
    faulty = source.replace(" or record[36:] != xof(record[:36], 8)", "")
    namespace = {}
    exec(faulty, namespace)
    namespace["NotProvisioned"] = NotProvisioned
    monkeypatch.setattr(record, "load", namespace["load"])
    fails(test_a_record_loads_only_exactly_as_it_was_saved, **DAMAGE)

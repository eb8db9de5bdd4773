"""Frames and the receiver's window, on CPython and on MicroPython's smallest profile."""

import ascon
import pytest

import ascon_link
import harness
from ascon_link import BadFrame, BelowWindow, InvalidTag, Receiver, Replay

pytestmark = pytest.mark.runtimes("cpython", "unix", "unix-minimal", "unix-32")

KEY = bytes(range(16))


def make_frame(counter, payload=b"reading", key_id=0x01020304, salt=b"salt"):
    header = b"\xa1" + key_id.to_bytes(4, "little") + counter.to_bytes(4, "little") + salt
    return header + ascon.encrypt(KEY, header + bytes(3), None, payload)


def verdict(receiver, frame):
    try:
        return receiver.open(frame)
    except ValueError as error:
        return type(error)


def new_sender(name):
    import os

    from ascon_link.provision import provision

    if name in os.listdir():
        os.remove(name)
    provision(0x01020304, KEY, name)
    return ascon_link.Sender(name)


@harness.remote
def test_a_sealed_payload_of_up_to_1024_bytes_opens_and_is_29_bytes_longer():
    receiver = ascon_link.Receiver(KEY)
    with new_sender("sizes.key") as sender:
        for counter, size in enumerate((0, 1, 15, 16, 17, 1024)):
            frame = sender.seal(b"x" * size)
            assert type(frame) is bytes and len(frame) == size + 29
            assert frame == make_frame(counter, b"x" * size, salt=frame[9:13])
            assert ascon_link.peek(frame) == (0x01020304, counter)
            assert receiver.open(frame) == b"x" * size
        for form in (bytearray, memoryview):
            assert receiver.open(form(sender.seal(form(b"abc")))) == b"abc"
        assert receiver.open(sender.seal("21 °C")) == b"21 \xc2\xb0C"


@harness.remote
def test_a_payload_over_1024_bytes_is_refused_however_it_counts_its_length():
    from array import array

    with new_sender("long.key") as sender:
        for payload in (bytes(1025), "é" * 513, array("H", range(513))):
            try:
                sender.seal(payload)
                raise AssertionError("sealed")
            except ValueError as error:
                assert "1024" in str(error)


@harness.remote
def test_every_flipped_bit_truncation_and_extension_is_rejected_and_moves_nothing():
    frame, receiver = make_frame(5, b"0123456789abcdefghij"), ascon_link.Receiver(KEY)
    forgeries = [frame + b"\0", frame + bytes(1100)]
    for size in range(len(frame)):
        forgeries += [frame[:size], frame[size + 1 :]]
    for bit in range(8 * len(frame)):
        forgeries.append(bytearray(frame))
        forgeries[-1][bit // 8] ^= 1 << bit % 8
    for forgery in forgeries:
        assert verdict(receiver, forgery) in (ascon_link.InvalidTag, ascon_link.BadFrame)
        assert (receiver.highest, receiver.seen) == (-1, 0)
    assert receiver.open(frame) == b"0123456789abcdefghij"


@harness.remote
def test_frames_reordered_within_the_window_are_each_delivered_once():
    for stride in (1, 27, 63):
        receiver = ascon_link.Receiver(KEY)
        frames = [make_frame(1000 + (index * stride + 63) % 64) for index in range(64)]
        assert [verdict(receiver, frame) for frame in frames] == [b"reading"] * 64
        assert [verdict(receiver, frame) for frame in frames] == [ascon_link.Replay] * 64
        assert verdict(receiver, make_frame(999)) is ascon_link.BelowWindow


@harness.remote
def test_any_jump_forward_is_accepted_and_a_low_counter_is_never_taken_for_a_reboot():
    receiver = ascon_link.Receiver(KEY)
    for counter in (0, 1, 64, 129, 100000, 2**30 - 1):
        assert receiver.open(make_frame(counter)) == b"reading"
    for counter in range(200):
        assert verdict(receiver, make_frame(counter, salt=b"new!")) is ascon_link.BelowWindow
    assert verdict(receiver, make_frame(2**30)) is ascon_link.BadFrame


@harness.remote
def test_a_restored_window_refuses_replays_and_takes_the_frames_it_lacks():
    before = ascon_link.Receiver(KEY)
    for counter in (40, 100, 103):
        before.open(make_frame(counter))
    after = ascon_link.Receiver(KEY, before.highest, before.seen)
    verdicts = [verdict(after, make_frame(counter)) for counter in (40, 100, 101, 103)]
    assert verdicts == [ascon_link.Replay, ascon_link.Replay, b"reading", ascon_link.Replay]


def test_a_forged_frame_with_a_used_counter_is_a_forgery_and_not_a_replay():
    receiver = Receiver(KEY)
    receiver.open(make_frame(100))
    for counter in (0, 100):
        assert verdict(receiver, make_frame(counter)[:-16] + bytes(16)) is InvalidTag
    assert verdict(receiver, make_frame(101, key_id=0)) is BadFrame
    assert issubclass(BelowWindow, Replay)


@pytest.mark.parametrize(
    "arguments", [(bytes(15),), (KEY, 5), (KEY, -1, 1), (KEY, -2), (KEY, 2**30, 1), (KEY, 99, -1)]
)
def test_a_receiver_refuses_a_wrong_key_size_and_a_window_that_cannot_be(arguments):
    with pytest.raises(ValueError, match="key must|window"):
        Receiver(*arguments)

"""encrypt_into and decrypt_into: where they write, and where they do not."""

from array import array

import ascon

from harness import remote
from interface.kit import AD, CIPHERS, KEY, MASK, MESSAGE, NONCE, built, flipped, key_for, raises
from interface.marks import every_profile

pytestmark = every_profile


@remote
def test_into_forms_return_the_size_and_write_nothing_past_it():
    for variant in built(CIPHERS):
        key = key_for(variant)
        for size in range(len(MESSAGE)):
            sealed = ascon.encrypt(key, NONCE, AD, MESSAGE[:size], variant)
            out = bytearray(b"#" * 60)
            assert ascon.encrypt_into(out, key, NONCE, AD, MESSAGE[:size], variant) == size + 16
            assert out == sealed + b"#" * (44 - size)
            out = bytearray(b"#" * 60)
            assert ascon.decrypt_into(out, key, NONCE, AD, sealed, variant) == size
            assert out == MESSAGE[:size] + b"#" * (60 - size)


@remote
def test_out_need_only_fit_the_result():
    for taglength in (4, 7, 16):
        block = bytearray(b"#" * 60)
        sealed = memoryview(block)[: len(MESSAGE) + taglength]
        assert ascon.encrypt_into(sealed, KEY, NONCE, AD, MESSAGE, taglength=taglength) == len(
            sealed
        )
        assert block[len(sealed) :] == b"#" * (60 - len(sealed))
        opened = bytearray(len(MESSAGE))
        ascon.decrypt_into(opened, KEY, NONCE, AD, sealed, taglength=taglength)
        assert opened == MESSAGE
    assert ascon.decrypt_into(bytearray(), KEY, NONCE, AD, ascon.encrypt(KEY, NONCE, AD, b"")) == 0


@remote
def test_out_is_measured_in_bytes_not_items():
    out = array("I", [0] * 6)
    assert ascon.encrypt_into(out, KEY, NONCE, AD, MESSAGE[:8]) == 24
    assert bytes(out) == ascon.encrypt(KEY, NONCE, AD, MESSAGE[:8])


@remote
def test_out_one_byte_too_small_is_named_and_left_alone():
    sealed = ascon.encrypt(KEY, NONCE, AD, MESSAGE)
    for function, data, size in (
        (ascon.encrypt_into, MESSAGE, len(sealed) - 1),
        (ascon.decrypt_into, sealed, len(MESSAGE) - 1),
        (ascon.encrypt_into, b"", 0),
    ):
        out = bytearray(b"#" * size)
        with raises(ValueError, "out"):
            function(out, KEY, NONCE, AD, data)
        assert out == b"#" * size


@remote
def test_bad_argument_is_refused_before_anything_is_written():
    out = bytearray(b"#" * 64)
    for function in (ascon.encrypt_into, ascon.decrypt_into):
        for key, nonce, options in (
            (KEY[1:], NONCE, {}),
            (KEY, NONCE[1:], {}),
            (KEY, NONCE, {"noncemask": MASK[1:]}),
            (KEY, NONCE, {"taglength": 3}),
            (KEY, NONCE, {"variant": "Ascon-Hash256"}),
        ):
            with raises(ValueError):
                function(out, key, nonce, AD, MESSAGE, **options)
            assert out == b"#" * 64


@remote
def test_read_only_out_asks_for_a_writable_buffer():
    for function in (ascon.encrypt_into, ascon.decrypt_into):
        for out in (bytes(64), memoryview(bytes(64)), "#" * 64):
            with raises(TypeError, "writable"):
                function(out, KEY, NONCE, AD, MESSAGE)


@remote
def test_invalid_tag_zeroes_the_plaintexts_place_and_no_more():
    for variant in built(CIPHERS):
        key = key_for(variant)
        for size in (0, 1, 8, 16, 37):
            forged = flipped(ascon.encrypt(key, NONCE, AD, MESSAGE[:size], variant), 0)
            tag = forged[size:]
            out = bytearray(b"#" * 40)
            with raises(ascon.InvalidTag):
                ascon.decrypt_into(out, key, NONCE, AD, forged, variant)
            assert out == bytes(size) + b"#" * (40 - size)
            with raises(ascon.InvalidTag):
                ascon.decrypt_into(forged, key, NONCE, AD, forged, variant)
            assert forged == bytes(size) + tag


@remote
def test_out_may_start_where_the_input_starts():
    for variant in built(CIPHERS):
        key = key_for(variant)
        for size in range(len(MESSAGE)):
            block = bytearray(MESSAGE[:size] + bytes(16))
            ascon.encrypt_into(block, key, NONCE, AD, memoryview(block)[:size], variant)
            assert block == ascon.encrypt(key, NONCE, AD, MESSAGE[:size], variant)
            assert ascon.decrypt_into(block, key, NONCE, AD, block, variant) == size
            assert block[:size] == MESSAGE[:size]


@remote
def test_any_other_overlap_with_the_input_is_refused_before_writing():
    before = bytes(range(120))
    view = memoryview(bytearray(before))
    # The input is bytes 50 to 69. Encrypting writes 36 bytes, and decrypting 4.
    for function, size in ((ascon.encrypt_into, 36), (ascon.decrypt_into, 4)):
        for start in range(51 - size, 70):
            if start != 50:
                with raises(ValueError, "overlap"):
                    function(view[start : start + size], KEY, NONCE, AD, view[50:70])
    assert view == before


@remote
def test_out_may_touch_the_input_on_either_side():
    view = memoryview(bytearray(92))
    view[36:56] = MESSAGE[:20]
    for out in (view[:36], view[56:]):
        ascon.encrypt_into(out, KEY, NONCE, AD, view[36:56])
        assert out == ascon.encrypt(KEY, NONCE, AD, MESSAGE[:20])
    for out in (view[36:56], view[56:]):
        assert out[: ascon.decrypt_into(out, KEY, NONCE, AD, view[:36])] == MESSAGE[:20]


@remote
def test_out_may_overlap_key_nonce_and_associated_data():
    for variant in built(CIPHERS):
        key = key_for(variant)
        sealed = ascon.encrypt(key, NONCE, AD, MESSAGE, variant)
        for function, data, result in (
            (ascon.encrypt_into, MESSAGE, sealed),
            (ascon.decrypt_into, sealed, MESSAGE),
        ):
            out = memoryview(bytearray(AD + NONCE + key + bytes(16)))
            size = function(out, out[22 : 22 + len(key)], out[6:22], out[:6], data, variant)
            assert out[:size] == result


@remote
def test_out_may_overlap_the_mask():
    out = memoryview(bytearray(MASK + bytes(len(MESSAGE))))
    ascon.encrypt_into(out, KEY, NONCE, AD, MESSAGE, noncemask=out[:16])
    assert out == ascon.encrypt(KEY, NONCE, AD, MESSAGE, noncemask=MASK)

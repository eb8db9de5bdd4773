"""encrypt and decrypt."""

import ascon

from harness import remote
from interface.kit import AD, CIPHERS, KEY, MASK, MESSAGE, NONCE, built, key_for, raises
from interface.marks import every_profile

pytestmark = every_profile


@remote
def test_ciphertext_is_the_encrypted_bytes_then_the_tag():
    for variant in built(CIPHERS):
        key = key_for(variant)
        sealed = ascon.encrypt(key, NONCE, AD, MESSAGE, variant)
        assert type(sealed) is bytes and len(sealed) == len(MESSAGE) + 16
        # A prefix of the message shares its encrypted bytes, which therefore come first.
        assert ascon.encrypt(key, NONCE, AD, MESSAGE[:20], variant)[:20] == sealed[:20]
        opened = ascon.decrypt(key, NONCE, AD, sealed, variant)
        assert type(opened) is bytes and opened == MESSAGE


@remote
def test_empty_plaintext_gives_a_bare_tag():
    tag = ascon.encrypt(KEY, NONCE, AD, b"")
    assert len(tag) == 16
    assert ascon.decrypt(KEY, NONCE, AD, tag) == b""


@remote
def test_defaults_are_aead128_with_a_full_tag_and_no_mask():
    sealed = ascon.encrypt(KEY, NONCE, AD, MESSAGE, "Ascon-AEAD128", taglength=16, noncemask=None)
    assert ascon.encrypt(KEY, NONCE, AD, MESSAGE) == sealed
    assert ascon.decrypt(KEY, NONCE, AD, sealed) == MESSAGE


@remote
def test_every_argument_can_be_named():
    named = {"key": KEY, "nonce": NONCE, "associateddata": AD, "variant": "Ascon-AEAD128"}
    named.update(taglength=9, noncemask=MASK)
    sealed = ascon.encrypt(KEY, NONCE, AD, MESSAGE, taglength=9, noncemask=MASK)
    assert ascon.encrypt(plaintext=MESSAGE, **named) == sealed
    assert ascon.decrypt(ciphertext=sealed, **named) == MESSAGE
    out = bytearray(len(sealed))
    ascon.encrypt_into(out=out, plaintext=MESSAGE, **named)
    assert out == sealed
    assert out[: ascon.decrypt_into(out=out, ciphertext=sealed, **named)] == MESSAGE


@remote
def test_there_is_no_default_key_or_nonce():
    with raises(TypeError):
        ascon.encrypt(nonce=NONCE, associateddata=AD, plaintext=MESSAGE)
    with raises(TypeError):
        ascon.encrypt(key=KEY, associateddata=AD, plaintext=MESSAGE)
    with raises(TypeError):
        ascon.encrypt(None, NONCE, AD, MESSAGE)
    with raises(TypeError):
        ascon.encrypt(KEY, None, AD, MESSAGE)


@remote
def test_surplus_misspelt_and_repeated_arguments_are_refused():
    for function in (ascon.encrypt, ascon.decrypt):
        with raises(TypeError):
            function(KEY, NONCE, AD, MESSAGE, "Ascon-AEAD128", 16)
        with raises(TypeError):
            function(KEY, NONCE, AD, MESSAGE, tag_length=8)
        with raises(TypeError):
            function(KEY, NONCE, AD, MESSAGE, key=KEY)
        with raises(TypeError):
            function(KEY, NONCE, AD)


@remote
def test_none_is_empty_associated_data():
    sealed = ascon.encrypt(KEY, NONCE, b"", MESSAGE)
    assert ascon.encrypt(KEY, NONCE, None, MESSAGE) == sealed
    assert ascon.decrypt(KEY, NONCE, None, sealed) == MESSAGE


@remote
def test_short_tag_is_the_start_of_the_full_one():
    full = ascon.encrypt(KEY, NONCE, AD, MESSAGE)
    for size in range(4, 17):
        sealed = ascon.encrypt(KEY, NONCE, AD, MESSAGE, taglength=size)
        assert sealed == full[: len(MESSAGE) + size]
        assert ascon.decrypt(KEY, NONCE, AD, sealed, taglength=size) == MESSAGE


@remote
def test_mask_is_xored_into_a_copy_of_the_nonce():
    nonce = bytearray(NONCE)
    sealed = ascon.encrypt(KEY, nonce, AD, MESSAGE, noncemask=MASK)
    assert nonce == NONCE
    assert sealed == ascon.encrypt(KEY, bytes(NONCE[i] ^ MASK[i] for i in range(16)), AD, MESSAGE)
    assert ascon.decrypt(KEY, NONCE, AD, sealed, noncemask=MASK) == MESSAGE
    with raises(ascon.InvalidTag):
        ascon.decrypt(KEY, NONCE, AD, sealed)


@remote
def test_wrong_key_size_is_named():
    for variant in built(CIPHERS):
        right = len(key_for(variant))
        for size in (0, 15, 17, 36 - right, 19, 21, 32, 256 + right):
            for function in (ascon.encrypt, ascon.decrypt):
                with raises(ValueError, "key", str(right)):
                    function(bytes(size), NONCE, AD, MESSAGE, variant)


@remote
def test_wrong_nonce_or_mask_size_is_named():
    for size in (0, 12, 15, 17, 272):
        for function in (ascon.encrypt, ascon.decrypt):
            with raises(ValueError, "nonce", "16"):
                function(KEY, bytes(size), AD, MESSAGE)
            with raises(ValueError, "noncemask", "16"):
                function(KEY, NONCE, AD, MESSAGE, noncemask=bytes(size))


@remote
def test_taglength_outside_4_to_16_is_named():
    for size in (-16, -1, 0, 3, 17, 128, 256 + 16, 65536 + 16):
        for function in (ascon.encrypt, ascon.decrypt):
            with raises(ValueError, "taglength", "4", "16"):
                function(KEY, NONCE, AD, MESSAGE, taglength=size)


@remote
def test_taglength_must_be_an_integer():
    for size in ("16", None, b"\x10"):
        with raises(TypeError):
            ascon.encrypt(KEY, NONCE, AD, MESSAGE, taglength=size)

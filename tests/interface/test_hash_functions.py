"""hash and xof."""

import ascon

from harness import remote
from interface.kit import HASHES, MESSAGE, XOFS, built, raises
from interface.marks import every_profile

pytestmark = every_profile


@remote
def test_hash_defaults_to_32_bytes_of_hash256():
    digest = ascon.hash(MESSAGE)
    assert type(digest) is bytes and len(digest) == 32
    assert digest == ascon.hash(MESSAGE, "Ascon-Hash256", 32, b"")


@remote
def test_xof_defaults_to_xof128():
    output = ascon.xof(MESSAGE, 20)
    assert type(output) is bytes and len(output) == 20
    assert output == ascon.xof(MESSAGE, 20, "Ascon-XOF128", b"")


@remote
def test_every_argument_can_be_named():
    named = {"message": MESSAGE, "variant": "Ascon-CXOF128", "customization": b"label"}
    output = ascon.xof(MESSAGE, 5, "Ascon-CXOF128", b"label")
    assert ascon.xof(length=5, **named) == output
    assert ascon.hash(hashlength=5, **named) == output


@remote
def test_hash_takes_xof_variants_and_shorter_output_is_a_prefix():
    for variant in built(XOFS):
        output = ascon.xof(MESSAGE, 300, variant)
        assert ascon.hash(MESSAGE, variant) == output[:32]
        for size in (1, 7, 8, 9, 16, 33, 256, 257):
            assert ascon.xof(MESSAGE, size, variant) == output[:size]
            assert ascon.hash(MESSAGE, variant, size) == output[:size]


@remote
def test_cxof_with_no_customization_is_not_xof128():
    assert ascon.xof(MESSAGE, 16, "Ascon-CXOF128") != ascon.xof(MESSAGE, 16)


@remote
def test_customization_never_switches_the_algorithm():
    for variant in built(HASHES + XOFS):
        if variant != "Ascon-CXOF128":
            with raises(ValueError, "Ascon-CXOF128"):
                ascon.hash(MESSAGE, variant, customization=b"\0")
            assert ascon.hash(MESSAGE, variant, customization="") == ascon.hash(MESSAGE, variant)
    with raises(ValueError, "Ascon-CXOF128"):
        ascon.xof(MESSAGE, 16, customization="label")


@remote
def test_customization_has_at_most_256_bytes():
    assert len(ascon.xof(MESSAGE, 8, "Ascon-CXOF128", bytes(256))) == 8
    for customization in (bytes(257), bytes(512), "\u00e9" * 129):
        with raises(ValueError, "customization", "256"):
            ascon.xof(MESSAGE, 8, "Ascon-CXOF128", customization)
        with raises(ValueError, "customization", "256"):
            ascon.hash(MESSAGE, "Ascon-CXOF128", 8, customization)


@remote
def test_fixed_hash_takes_no_other_hashlength():
    for variant in built(HASHES):
        for size in (-32, 0, 16, 31, 33, 288, 0x3FFFFFFF):
            with raises(ValueError, "hashlength", "32"):
                ascon.hash(MESSAGE, variant, size)


@remote
def test_length_under_1_is_named():
    for size in (0, -1, -0x3FFFFFFF):
        with raises(ValueError, "length", "1"):
            ascon.xof(MESSAGE, size)
        with raises(ValueError, "length", "1"):
            ascon.hash(MESSAGE, "Ascon-XOF128", size)


@remote
def test_length_is_required_and_is_an_integer():
    with raises(TypeError):
        ascon.xof(MESSAGE)
    for size in ("8", None):
        with raises(TypeError):
            ascon.xof(MESSAGE, size)

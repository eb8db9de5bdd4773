"""Two independent implementations behind our own argument order.

pycryptodome computes SP 800-232, and PyPI's `ascon` computes v1.2.
"""

import functools
import importlib.util
import sys
from unittest import mock

from Crypto.Cipher import Ascon
from Crypto.Hash import AsconCXOF128, AsconHash256, AsconXOF128

from harness import ROOT, unavailable


@functools.cache
def pypi_ascon():
    """It has our import name, which it holds only while it loads."""
    path = ROOT / "build/peers/ascon-pypi/ascon/__init__.py"
    if not path.exists():
        unavailable("PyPI's ascon is not installed: run `make test`")
    spec = importlib.util.spec_from_file_location("ascon", path)
    module = importlib.util.module_from_spec(spec)
    with mock.patch.dict(sys.modules, ascon=module):
        spec.loader.exec_module(module)
    return module


def encrypt(key, nonce, associateddata, plaintext, variant, taglength=16, noncemask=None):
    key, nonce, associateddata, plaintext = map(bytes, (key, nonce, associateddata, plaintext))
    if variant != "Ascon-AEAD128":
        return pypi_ascon().encrypt(key, nonce, associateddata, plaintext, variant)
    cipher = Ascon.new(key + (noncemask or b""), nonce=nonce, mac_len=taglength)
    cipher.update(associateddata)
    return b"".join(cipher.encrypt_and_digest(plaintext))


def hash(message, variant="Ascon-Hash256", hashlength=32, customization=b""):
    message = bytes(message)
    if variant == "Ascon-Hash256":
        return AsconHash256.new(message).digest()
    if variant == "Ascon-XOF128":
        return AsconXOF128.new(message).read(hashlength)
    if variant == "Ascon-CXOF128":
        return AsconCXOF128.new(message, bytes(customization)).read(hashlength)
    return pypi_ascon().hash(message, variant, hashlength)

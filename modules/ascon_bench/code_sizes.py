"""Bytes of code and tables to encrypt and decrypt. `make bench` writes this file."""

_BYTES = {
    "armv6m": {
        "Ascon size full": 1818,
        "Ascon speed full": 5766,
        "Ascon size minimal": 1524,
        "AES": 4308,
        "SPECK": 704,
    },
    "armv7m": {
        "Ascon size full": 3450,
        "Ascon speed full": 5502,
        "Ascon size minimal": 2836,
        "AES": 3900,
        "SPECK": 536,
    },
    "xtensa": {
        "Ascon size full": 3434,
        "Ascon speed full": 3434,
        "Ascon size minimal": 2141,
        "AES": 4285,
        "SPECK": 512,
    },
}


def look_up(name: str, build: "tuple[str, str | None, str]") -> "int | None":
    backend, tuning, profile = build
    family = name.split("-")[0]
    if family == "Ascon":
        family += " %s %s" % (tuning or "size", profile)  # the minimal profile cannot tell
    return _BYTES.get(backend, {}).get(family)

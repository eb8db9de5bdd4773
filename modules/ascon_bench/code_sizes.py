"""Bytes of code and tables to encrypt and decrypt. `make bench` writes this file."""

_BYTES = {
    "armv6m": {
        "Ascon size full": 2058,
        "Ascon speed full": 5754,
        "Ascon size minimal": 1764,
        "AES": 4308,
        "SPECK": 704,
    },
    "armv7m": {
        "Ascon size full": 3224,
        "Ascon speed full": 5260,
        "Ascon size minimal": 2612,
        "AES": 3900,
        "SPECK": 536,
    },
    "xtensa": {
        "Ascon size full": 3441,
        "Ascon speed full": 3441,
        "Ascon size minimal": 2641,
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

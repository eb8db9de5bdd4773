"""What follows each study's measured table: notes on it, and the study's published figures."""

RECORDS = {
    "latency": (
        ("note", "Each is one call from Python. AES has its key ready and makes no tag."),
        (
            "table",
            "time to encrypt (us) on an ESP32 at 240 MHz, Rabbani 2026",
            True,
            "cipher",
            "16 bytes",
            "32 bytes",
            "64 bytes",
        ),
        ("row", "Ascon-128", 15, 12, 23),
        ("row", "AES-128-CBC", 58, 12, 15),
    ),
    "rate": (
        ("note", "Ascon also authenticates 16 bytes of associated data. AES has its key ready."),
        (
            "table",
            "C on a Nano ESP32 at 240 MHz, Sarasa Laborda et al., Applied Sciences 15(7) 4071",
            True,
            "cipher",
            "direction",
            "1 s",
        ),
        ("row", "Ascon-128", "encrypt", 10785),
        ("row", "Ascon-128a", "encrypt", 11328),
        ("row", "Ascon-80pq", "encrypt", 10453),
        ("row", "AES-128", "encrypt", 9442),
    ),
    "ciphers": (
        ("note", "A block is 16 bytes. Only Ascon makes a tag; its set-up is part of every call."),
        ("note", "code: bytes for both directions, from a build for this CPU, not from the board."),
        ("note", "RAM: heap for a key schedule or an Encryptor, without the C stack."),
        ("note", "Radhakrishnan et al. (Sensors 24, 4008) used 8-bit boards: no figure compares."),
    ),
}

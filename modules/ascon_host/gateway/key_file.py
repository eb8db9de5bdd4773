"""The file that carries keys between machines. docs/formats.md specifies it.

No message here quotes the file, since any part of it may be a key.
"""

import json
import re
import unicodedata
import zlib
from collections.abc import Sequence

from ascon_host.gateway.keys import KEY_SIZE, STATES, USABLE_STATES, Key, is_device_name
from ascon_link import Receiver
from ascon_link.frame import MAX_NUMBER

FORMAT = "ascon-keys"
VERSION = 1
_LATEST_TIME = 2**53  # the largest integer that every JSON tool keeps exact


class BadKeyFile(ValueError):
    pass


def encode(keys: Sequence[Key]) -> bytes:
    entries = [
        {
            "key_id": f"{key.key_id:08x}",
            "device": key.device,
            "created": key.created,
            "state": key.state,
            "key": key.secret.hex() if key.secret else None,
            "highest": key.highest,
            "seen": f"{key.seen:016x}",
            "checksum": _checksum(key),
        }
        for key in keys
    ]
    document = {"format": FORMAT, "version": VERSION, "keys": entries}
    return f"{json.dumps(document, indent=2)}\n".encode()


def decode(content: bytes) -> list[Key]:
    """Takes UTF-8 or UTF-16, with any spacing, line ends and order of fields."""
    if content.startswith(b"SQLite format 3"):
        raise BadKeyFile("it is a database: write a key file with `ascon devices export`")
    if not content.strip():
        raise BadKeyFile("it is empty")
    try:
        document = json.loads(content)
    except json.JSONDecodeError as error:
        raise BadKeyFile(
            f"it is not JSON, or is cut short (line {error.lineno}, column {error.colno})"
        ) from None
    except (ValueError, RecursionError):
        raise BadKeyFile("it is not JSON text") from None
    if not isinstance(document, dict) or document.get("format") != FORMAT:
        raise BadKeyFile("it is not a key file from `ascon devices export`")
    if not isinstance(document.get("version"), int):
        raise BadKeyFile('it needs an integer as "version"')
    if document["version"] != VERSION:
        raise BadKeyFile(f"its version is not {VERSION}, the one this ascon reads: upgrade ascon")
    if not isinstance(document.get("keys"), list):
        raise BadKeyFile('it has no list of "keys"')
    keys = []
    for number, entry in enumerate(document["keys"], 1):
        try:
            keys.append(_key(entry))
        except BadKeyFile as error:
            raise BadKeyFile(f"entry {number} {error}: export the keys again") from None
    return keys


def _key(entry: object) -> Key:
    if not isinstance(entry, dict):
        raise BadKeyFile("is not an object")
    device, state = entry.get("device"), entry.get("state")
    device = unicodedata.normalize("NFC", device) if isinstance(device, str) else ""
    if not is_device_name(device):
        raise BadKeyFile('has no valid "device"')
    if state not in STATES:
        raise BadKeyFile('has no valid "state"')
    key = Key(
        key_id=int.from_bytes(_hex(entry, "key_id", 4), "big"),
        device=device,
        created=_integer(entry, "created", 0, _LATEST_TIME),
        state=state,
        secret=_hex(entry, "key", KEY_SIZE) if state in USABLE_STATES else None,
        highest=_integer(entry, "highest", -1, MAX_NUMBER),
        seen=int.from_bytes(_hex(entry, "seen", 8), "big"),
    )
    if not 0 < key.key_id <= MAX_NUMBER:
        raise BadKeyFile('has no valid "key_id"')
    try:
        Receiver(bytes(KEY_SIZE), key.highest, key.seen)
    except ValueError:
        raise BadKeyFile('has a "seen" that does not fit its "highest"') from None
    if _hex(entry, "checksum", 4).hex() != _checksum(key):
        raise BadKeyFile("is damaged or was edited (its checksum is wrong)")
    return key


def _hex(entry: dict[str, object], name: str, size: int) -> bytes:
    value = entry.get(name)
    if not isinstance(value, str) or not re.fullmatch(f"[0-9a-fA-F]{{{2 * size}}}", value):
        raise BadKeyFile(f'needs {2 * size} hex digits as "{name}"')
    return bytes.fromhex(value)


def _integer(entry: dict[str, object], name: str, lowest: int, highest: int) -> int:
    value = entry.get(name)
    if type(value) is not int or not lowest <= value <= highest:
        raise BadKeyFile(f'needs an integer from {lowest} to {highest} as "{name}"')
    return value


def _checksum(key: Key) -> str:
    """A wrong digit in a key or a window would otherwise lock a node out without a word."""
    secret = key.secret.hex() if key.secret else ""
    fields = (
        f"{key.key_id:08x},{key.device},{key.created},{key.state},{secret},"
        f"{key.highest},{key.seen:016x}"
    )
    return f"{zlib.crc32(fields.encode()):08x}"

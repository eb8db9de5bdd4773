"""The sensor's code on a board: the main.py that deploy writes, which also keeps the settings."""

import ast
import re
import zlib

from ascon_host import assets
from ascon_host.deploy.settings import DEFAULTS, Settings

SENSOR_MODULE = "ascon_sensor"
READ_MODULE = "ascon_sensor_read"
SEND_MODULE = "ascon_sensor_send"

_HEADER = "# Written by `ascon deploy` (format 1, check {:08x}). Edit it and it becomes yours.\n"
_NETWORK_FUNCTIONS = ("udp", "mqtt", "over_wifi")


def render(settings: Settings) -> bytes:
    imports = [f"{SENSOR_MODULE} as sensor"]
    source, *pin = settings["values"]
    if source == "own":
        imports.append(READ_MODULE)
        read = f"{READ_MODULE}.read"
    else:
        read = f"sensor.vitals({pin[0]!r})"
    link, *address = settings["link"]
    if link == "own":
        imports.append(SEND_MODULE)
        send = f"{SEND_MODULE}.send"
    else:
        send = f"sensor.{link}{tuple(address) or ''}"
    if settings["wifi"]:
        send = "sensor.over_wifi({!r}, {!r}, {})".format(*settings["wifi"], send)
    timing = "".join(f"    {name}={settings[name]!r},\n" for name in ("interval", "sleep", "pause"))
    body = (
        f"# Settings: {settings!r}\n"
        + "".join(f"import {name}\n" for name in imports)
        + f"\nsensor.run(\n    read={read},\n    send={send},\n{timing})\n"
    ).encode()
    return _HEADER.format(zlib.crc32(body)).encode() + body


def parse(program: bytes) -> Settings | None:
    """The settings in a main.py of ours, or None if anyone else wrote or changed it."""
    header, newline, body = program.partition(b"\n")
    found = re.match(rb"# Settings: (\{.*\})\n", body)
    if header + newline != _HEADER.format(zlib.crc32(body)).encode() or not found:
        return None
    return {**DEFAULTS, **ast.literal_eval(found[1].decode())}


def sensor_source(networked: bool) -> str:
    """scripts/sensor.py. A SAMD21 has no heap for network code, which becomes blank lines."""
    source = assets.script("sensor.py").read_text(encoding="utf-8")
    lines = source.splitlines(keepends=True)
    for node in ast.parse(source).body:
        if not networked and isinstance(node, ast.FunctionDef) and node.name in _NETWORK_FUNCTIONS:
            for index in range(node.lineno - 1, node.end_lineno or 0):
                lines[index] = "\n"
    return "".join(lines)

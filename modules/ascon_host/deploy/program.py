"""The main.py that deploy writes. It is also where a board keeps its settings."""

import ast
import re
import zlib

from ascon_host.deploy.settings import DEFAULTS, Settings

SENSOR_MODULE = "ascon_sensor"
READ_MODULE = "ascon_sensor_read"
SEND_MODULE = "ascon_sensor_send"

_HEADER = "# Written by `ascon deploy` (format 1, check {:08x}). Edit it and it becomes yours.\n"


def render(settings: Settings) -> bytes:
    imports = [SENSOR_MODULE]
    if settings["values"] == ("own",):
        imports.append(READ_MODULE)
        read = f"{READ_MODULE}.read"
    else:
        read = f'{SENSOR_MODULE}.vitals(SETTINGS["values"][1])'
    kind = settings["link"][0]
    if kind == "own":
        imports.append(SEND_MODULE)
        send = f"{SEND_MODULE}.send"
    elif kind == "serial":
        send = f"{SENSOR_MODULE}.serial"
    else:
        send = f'{SENSOR_MODULE}.{kind}(*SETTINGS["link"][1:])'
    lines = [f"SETTINGS = {settings!r}", "", *(f"import {name}" for name in imports), ""]
    lines += [f"read = {read}", f"send = {send}"]
    if settings["wifi"]:
        lines.append(f'send = {SENSOR_MODULE}.over_wifi(*SETTINGS["wifi"] + (send,))')
    lines.append(
        f'{SENSOR_MODULE}.run(read, send, SETTINGS["interval"], SETTINGS["sleep"], '
        'SETTINGS["pause"])\n'
    )
    body = "\n".join(lines).encode()
    return _HEADER.format(zlib.crc32(body)).encode() + body


def parse(program: bytes) -> Settings | None:
    """The settings in a main.py of ours, or None if anyone else wrote or changed it."""
    header, newline, body = program.partition(b"\n")
    found = re.match(rb"SETTINGS = (\{.*\})\n", body)
    if header + newline != _HEADER.format(zlib.crc32(body)).encode() or not found:
        return None
    return {**DEFAULTS, **ast.literal_eval(found[1].decode())}

"""What a sensor reads, where it sends it and how often: from the options, and checked."""

import argparse
import ast
import getpass
import os
import sys
from pathlib import Path
from typing import Any
from urllib.parse import urlsplit

from ascon_host.errors import CommandError
from ascon_host.gateway.mqtt_broker import split_url
from ascon_host.gateway.options import PASSWORD_VARIABLE

# "link" is ("serial",), ("udp", host, port), ("mqtt", host, port, user, password) or ("own",).
# "values" is ("vitals", ADC pin or None) or ("own",). "wifi" is (SSID, password) or None.
Settings = dict[str, Any]

DEFAULTS: Settings = {
    "link": ("serial",),
    "wifi": None,
    "values": ("vitals", None),
    "interval": 10,
    "sleep": None,
    "pause": 5,
}
LONGEST_WAIT = 6 * 86400  # seconds; a board's millisecond ticks cannot span more
SHORTEST_PAUSE_WITH_SLEEP = 3  # seconds, for a USB port to appear and mpremote to start


def from_options(args: argparse.Namespace) -> Settings:
    """The settings that the options change, and no others."""
    changes: Settings = {}
    if args.serial:
        changes.update(link=("serial",), wifi=None)
    elif args.udp is not None:
        changes["link"] = _udp(args.udp)
    elif args.mqtt is not None:
        changes["link"] = _mqtt(args.mqtt)
    elif args.send:
        _require_function(args.send, "send")
        changes["link"] = ("own",)
    if args.wifi is not None:
        changes["wifi"] = (args.wifi, _password("ASCON_WIFI_PASSWORD", f"Wi-Fi {args.wifi}"))
    if args.read:
        _require_function(args.read, "read")
        changes["values"] = ("own",)
    elif args.adc is not None:
        changes["values"] = ("vitals", int(args.adc) if args.adc.isdecimal() else args.adc)
    if args.sleep:
        changes["sleep"] = None if args.sleep == "none" else args.sleep
    for name in ("interval", "pause"):
        if (value := getattr(args, name)) is not None:
            if value > LONGEST_WAIT:
                raise CommandError(f"--{name} can be at most {LONGEST_WAIT} seconds (6 days)")
            changes[name] = int(value) if value.is_integer() else value
    return changes


def check(settings: Settings, platform: str) -> None:
    """Refuse settings that contradict each other or the board."""
    over_serial = settings["link"] == ("serial",)
    if settings["sleep"] == "deep" and platform != "esp32":
        raise CommandError(
            "only an ESP32 keeps its counter through deep sleep; this board would write its "
            "flash at every wake: use --sleep light"
        )
    if settings["sleep"] == "deep" and over_serial:
        raise CommandError("a USB port vanishes in deep sleep: use --udp, --mqtt or --send")
    if settings["wifi"] and over_serial:
        raise CommandError("--wifi needs somewhere to send to: add --udp, --mqtt or --send")
    if settings["sleep"] and settings["pause"] < SHORTEST_PAUSE_WITH_SLEEP:
        raise CommandError(
            "mpremote can reach a board that sleeps only in its pause at a cold boot: "
            f"use --pause {SHORTEST_PAUSE_WITH_SLEEP} or more"
        )


def warnings(settings: Settings, platform: str) -> list[str]:
    if settings["sleep"] and settings["link"] == ("serial",) and platform in ("samd", "esp32"):
        return [
            "light sleep stops the chip's own USB port, so readings may not get through it: "
            "use --sleep none, unless the port is a UART"
        ]
    return []


def _udp(address: str) -> tuple[object, ...]:
    try:
        url = urlsplit("//" + address)
        if url.hostname and url.port and url.netloc == address and url.username is None:
            return ("udp", _ipv4(url.hostname), url.port)
    except ValueError:
        pass
    raise CommandError(f"--udp takes the gateway's HOST:PORT, not {address!r}")


def _mqtt(address: str) -> tuple[object, ...]:
    host, port, user, secure = split_url(address, f"set {PASSWORD_VARIABLE}")
    if secure:
        raise CommandError("the sensor publishes without TLS; for TLS, use --send with your client")
    password = _password(PASSWORD_VARIABLE, f"MQTT user {user}") if user else ""
    return ("mqtt", _ipv4(host), port, user, password)


def _ipv4(host: str) -> str:
    if ":" in host:
        raise CommandError("the sensor sends over IPv4: give a name or an IPv4 address")
    return host


def _password(variable: str, whose: str) -> str:
    if variable in os.environ:
        return os.environ[variable]
    if not sys.stdin.isatty():
        raise CommandError(f"set {variable} to the password for {whose} (empty if it has none)")
    return getpass.getpass(f"Password for {whose}: ")


def _require_function(file: Path, name: str) -> None:
    try:
        tree = ast.parse(file.read_bytes(), file)
    except (SyntaxError, ValueError) as error:
        raise CommandError(f"{file} is not valid Python: {error}") from None
    fields = ("name", "asname", "id")  # of a def, an import and an assignment
    if not any(getattr(node, field, None) == name for node in ast.walk(tree) for field in fields):
        raise CommandError(f"{file} must define a function called {name}")

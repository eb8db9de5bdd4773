"""`ascon deploy`: its options. The steps are in procedure.py."""

import argparse
import math
from pathlib import Path

from ascon_host.gateway.options import add_database_option
from ascon_host.ports import add_board_options, seconds


def add_commands(subparsers: "argparse._SubParsersAction[argparse.ArgumentParser]") -> None:
    parser = subparsers.add_parser(
        "deploy",
        help="make a board a sensor: install, give it a key, start it",
        description="Install the sensor on a board, give it a key if it needs one, and start it. "
        "Deploying again updates the code, and keeps the key, the counter and the settings.",
    )
    parser.add_argument("--name", required=True, help="what the gateway calls this device")
    parser.add_argument("--rekey", action="store_true", help="give the board a new key")
    add_board_options(parser)
    add_database_option(parser)

    settings = parser.add_argument_group("settings, which the board keeps until they are changed")
    link = settings.add_mutually_exclusive_group()
    link.add_argument("--serial", action="store_true", help="send over the USB port (the default)")
    link.add_argument("--udp", metavar="HOST:PORT", help="send to a gateway over UDP")
    link.add_argument(
        "--mqtt",
        metavar="URL",
        help="publish to mqtt://[USER@]HOST[:PORT]; the password is in ASCON_MQTT_PASSWORD, "
        "or is asked for",
    )
    link.add_argument("--send", type=Path, metavar="FILE", help="send with this file's send(frame)")
    settings.add_argument(
        "--wifi",
        metavar="SSID",
        help="join this network; the password is in ASCON_WIFI_PASSWORD, or is asked for",
    )
    values = settings.add_mutually_exclusive_group()
    values.add_argument("--read", type=Path, metavar="FILE", help="send this file's read()")
    values.add_argument("--adc", metavar="PIN", help="add this pin's level to the built-in values")
    settings.add_argument(
        "--interval", type=seconds, metavar="SECONDS", help="between readings (default: 10)"
    )
    settings.add_argument(
        "--sleep", choices=("none", "light", "deep"), help="between readings (default: none)"
    )
    settings.add_argument(
        "--pause",
        type=seconds_or_zero,
        metavar="SECONDS",
        help="at a cold boot, so that mpremote can get in (default: 5)",
    )
    settings.add_argument(
        "--defaults", action="store_true", help="forget the settings that the board has"
    )

    own = parser.add_argument_group("with a program of your own").add_mutually_exclusive_group()
    own.add_argument(
        "--overwrite-main", action="store_true", help="replace your main.py, keeping a copy"
    )
    own.add_argument(
        "--keep-main", action="store_true", help="install and give a key, but leave main.py alone"
    )
    own.add_argument(
        "--key-script",
        type=Path,
        metavar="FILE",
        help="touch no board: write a script that gives a new key to the one node that runs it",
    )
    parser.set_defaults(run=run)


def seconds_or_zero(text: str) -> float:
    if not 0 <= float(text) < math.inf:
        raise argparse.ArgumentTypeError(f"{text} is not a number of seconds")
    return float(text)


def run(args: argparse.Namespace) -> int:
    from ascon_host.deploy.procedure import deploy

    deploy(args)
    return 0

"""The options of `ascon listen`, `ascon devices` and `ascon export`."""

import argparse
import calendar
import importlib
from collections.abc import Callable
from datetime import datetime
from pathlib import Path
from typing import TYPE_CHECKING

from ascon_host.gateway.options import DEFAULT_BAUD, PASSWORD_VARIABLE, add_database_option

if TYPE_CHECKING:
    Subparsers = argparse._SubParsersAction[argparse.ArgumentParser]


def add_commands(subparsers: "Subparsers") -> None:
    _add_listen(_command(subparsers, "listen", "verify, store and print sensors' readings"))
    _add_devices(_command(subparsers, "devices", "list the sensors, or revoke or move their keys"))
    _add_export(_command(subparsers, "export", "write the stored readings as CSV or JSON Lines"))


def _command(
    subparsers: "Subparsers", name: str, purpose: str, *, nested: bool = False
) -> argparse.ArgumentParser:
    parser = subparsers.add_parser(name, help=purpose, description=purpose)
    add_database_option(parser, inherited=nested)
    return parser


def _add_listen(parser: argparse.ArgumentParser) -> None:
    parser.set_defaults(run=_imported_on_use("listen", "run"))
    parser.add_argument(
        "--serial",
        action="append",
        default=[],
        metavar="PORT",
        help="a serial port, id:SERIAL, or auto for every USB serial port; may be repeated",
    )
    parser.add_argument(
        "--baud", type=_positive, default=DEFAULT_BAUD, help="its speed (default: %(default)s)"
    )
    parser.add_argument(
        "--udp",
        action="append",
        default=[],
        metavar="[HOST:]PORT",
        help="a UDP port, on every IPv4 interface unless a host is given; may be repeated",
    )
    parser.add_argument(
        "--mqtt", metavar="URL", help="a broker, as mqtt://[USER@]HOST[:PORT]; mqtts:// for TLS"
    )
    parser.add_argument(
        "--mqtt-password-file",
        type=Path,
        metavar="FILE",
        help=f"holds the user's password (default: the variable {PASSWORD_VARIABLE})",
    )
    parser.add_argument(
        "--mqtt-ca",
        type=Path,
        metavar="FILE",
        help="the PEM certificate of the authority to trust (default: the system's)",
    )
    parser.add_argument(
        "--mqtt-client-id", metavar="ID", help="names the session (default: one for each database)"
    )
    parser.add_argument("--count", type=_positive, metavar="N", help="stop after N readings")


def _add_devices(parser: argparse.ArgumentParser) -> None:
    parser.set_defaults(run=_imported_on_use("devices", "show"))
    parser.add_argument("--json", action="store_true", help="list them as JSON")
    actions = parser.add_subparsers(title="actions", metavar="[ACTION]")

    revoke = _command(actions, "revoke", "erase a device's keys for good", nested=True)
    revoke.set_defaults(run=_imported_on_use("devices", "revoke"))
    revoke.add_argument("name", metavar="NAME")

    export = _command(actions, "export", "write keys to a file, for another machine", nested=True)
    export.set_defaults(run=_imported_on_use("devices", "export"))
    export.add_argument("file", type=Path, metavar="FILE")
    export.add_argument(
        "names", nargs="*", default=[], metavar="NAME", help="these devices only (default: all)"
    )
    export.add_argument("--force", action="store_true", help="replace FILE if it exists")

    import_ = _command(actions, "import", "merge in keys from another machine", nested=True)
    import_.set_defaults(run=_imported_on_use("devices", "import_"))
    import_.add_argument("file", metavar="FILE", help="a key file, or - for standard input")


def _add_export(parser: argparse.ArgumentParser) -> None:
    parser.set_defaults(run=_imported_on_use("export", "run"))
    parser.add_argument(
        "--format", choices=("csv", "jsonl"), help="default: by the output's suffix, or else csv"
    )
    parser.add_argument(
        "-o", "--output", type=Path, metavar="FILE", help="default: standard output"
    )
    parser.add_argument("--force", action="store_true", help="replace FILE if it exists")
    parser.add_argument("--device", metavar="NAME", help="this device's readings only")
    parser.add_argument(
        "--since",
        type=_time,
        metavar="TIME",
        help="from this ISO 8601 date or time, UTC if no zone",
    )
    parser.add_argument("--until", type=_time, metavar="TIME", help="up to, but without, this one")


def _imported_on_use(module: str, function: str) -> Callable[[argparse.Namespace], int]:
    def run(args: argparse.Namespace) -> int:
        return int(getattr(importlib.import_module(f"{__package__}.{module}"), function)(args))

    return run


def _positive(text: str) -> int:
    if not (text.isascii() and text.isdigit() and 0 < int(text) < 2**31):
        raise argparse.ArgumentTypeError(f"{text!r} is not a whole number from 1 to {2**31 - 1}")
    return int(text)


def _time(text: str) -> int:
    try:
        moment = datetime.fromisoformat(text.replace("Z", "+00:00"))  # 3.10 does not know Z
        return calendar.timegm(moment.utctimetuple()) * 1000 + moment.microsecond // 1000
    except (ValueError, OverflowError):
        raise argparse.ArgumentTypeError(
            f"{text!r} is not a time like 2025-06-30 or 2025-06-30T14:00+02:00"
        ) from None

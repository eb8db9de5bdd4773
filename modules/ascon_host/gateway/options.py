"""What several of the commands' options share."""

import argparse
from pathlib import Path

from platformdirs import user_data_path

DEFAULT_BAUD = 115200
PASSWORD_VARIABLE = "ASCON_MQTT_PASSWORD"


def default_database() -> Path:
    return user_data_path("ascon", appauthor=False) / "gateway.db"


def add_database_option(parser: argparse.ArgumentParser, *, inherited: bool = False) -> None:
    """Add --db. An inherited one keeps the value given before the subcommand's name."""
    default = default_database()
    parser.add_argument(
        "--db",
        type=lambda text: Path(text).expanduser(),
        default=argparse.SUPPRESS if inherited else default,
        metavar="FILE",
        help=f"the file of keys and readings (default: {default})".replace("%", "%%"),
    )

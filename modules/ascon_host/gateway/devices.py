"""`ascon devices`: list, revoke, export and import."""

import argparse
import json
import sys
from collections import Counter, defaultdict
from dataclasses import dataclass
from itertools import groupby
from pathlib import Path

from ascon_host.errors import CommandError
from ascon_host.gateway import key_file
from ascon_host.gateway.database import Activity, Database
from ascon_host.gateway.files import new_file
from ascon_host.gateway.intake import NO_KEY, describe
from ascon_host.gateway.merge import import_keys
from ascon_host.gateway.render import iso_time

# One or two may be stragglers. A node whose counter has gone back sends nothing else.
STALE_RUN_TO_ADVISE = 3


@dataclass
class Device:
    name: str
    key_id: str
    state: str
    new_key_pending: bool
    needs_new_key: bool
    last_seen: str | None
    readings: int
    rejected: dict[str, int]


def show(args: argparse.Namespace) -> int:
    rejected: defaultdict[int, Counter[str]] = defaultdict(Counter)
    with Database(args.db) as database, database.transaction(write=False):
        activity = database.activity()
        for key_id, cause, count in database.rejections():
            rejected[key_id][cause] = count
    devices = [
        _summarize(list(keys), rejected) for _, keys in groupby(activity, lambda key: key.device)
    ]
    if args.json:
        report = {"devices": [vars(device) for device in devices], "rejected": rejected[NO_KEY]}
        print(json.dumps(report, indent=2))
        return 0
    if devices:
        _print_table(devices)
    else:
        print("No devices yet: run `ascon deploy` or `ascon devices import`.")
    if rejected[NO_KEY]:
        print(f"\nRejected from no known device: {describe(rejected[NO_KEY])}")
    for device in devices:
        if device.needs_new_key:
            print(
                f"\n{device.name}: authentic frames keep arriving below the window, as when a "
                "node's storage is restored.\n"
                f'Give it a new key: ascon deploy --name "{device.name}" --rekey'
            )
    return 0


def _summarize(keys: list[Activity], rejected: defaultdict[int, Counter[str]]) -> Device:
    """A device is shown under its key in use, or else its newest, with the counts of them all."""
    current = next((key for key in reversed(keys) if key.state == "active"), keys[-1])
    times = [key.last_seen for key in keys if key.last_seen is not None]
    return Device(
        name=current.device,
        key_id=f"{current.key_id:08x}",
        state=current.state,
        new_key_pending=current.state == "active" and keys[-1].state == "pending",
        needs_new_key=current.state == "active" and current.stale_run >= STALE_RUN_TO_ADVISE,
        last_seen=iso_time(max(times)) if times else None,
        readings=sum(key.accepted for key in keys),
        rejected=dict(sum((rejected[key.key_id] for key in keys), Counter())),
    )


def _print_table(devices: list[Device]) -> None:
    rows = [("DEVICE", "KEY ID", "STATE", "LAST SEEN", "READINGS", "REJECTED")]
    rows += [
        (
            device.name,
            device.key_id,
            device.state + (", new key pending" if device.new_key_pending else ""),
            device.last_seen or "never",
            str(device.readings),
            describe(device.rejected) or "0",
        )
        for device in devices
    ]
    widths = [max(map(len, column)) for column in zip(*rows)]
    for row in rows:
        print("  ".join(cell.ljust(width) for cell, width in zip(row, widths)).rstrip())


def revoke(args: argparse.Namespace) -> int:
    with Database(args.db) as database:
        database.revoke(args.name)
    print(f"Revoked {args.name}. Its readings are kept, and `ascon deploy` gives it a new key.")
    return 0


def export(args: argparse.Namespace) -> int:
    if str(args.file) == "-":
        raise CommandError("keys are never written to standard output: name a file")
    with Database(args.db) as database, database.transaction(write=False):
        named = [key for name in dict.fromkeys(args.names) for key in database.keys_of_known(name)]
        keys = named or database.keys()
    with new_file(args.file, args.db, force=args.force) as file:
        file.write(key_file.encode(keys).decode())
    print(f"Wrote {_keys(len(keys))} to {args.file}. It is secret: delete it after the import.")
    return 0


def import_(args: argparse.Namespace) -> int:
    content = sys.stdin.buffer.read() if args.file == "-" else Path(args.file).read_bytes()
    try:
        keys = key_file.decode(content)
    except key_file.BadKeyFile as error:
        raise CommandError(f"cannot import {args.file}: {error}") from None
    with Database(args.db, create=True) as database:
        outcomes = import_keys(database, keys)
    counts = ", ".join(f"{outcomes[kind]} {kind}" for kind in ("new", "updated", "unchanged"))
    print(f"Imported {_keys(len(keys))}: {counts}.")
    if outcomes["retired"]:
        print(f"Retired {_keys(outcomes['retired'])} that a newer key of the same name replaces.")
    return 0


def _keys(count: int) -> str:
    return "1 key" if count == 1 else f"{count} keys"

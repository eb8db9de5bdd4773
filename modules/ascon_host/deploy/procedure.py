"""The steps of `ascon deploy`.

Each step looks at the board and the database as they are, and remembers nothing of an earlier run.
So running it again repairs whatever an interruption left.
"""

import argparse
import re
import shlex
import tempfile
from collections import deque
from functools import partial
from itertools import count
from pathlib import Path

from ascon_host import ports
from ascon_host.board import Board, RemoteError
from ascon_host.deploy import keying, program, settings
from ascon_host.deploy.settings import Settings
from ascon_host.errors import CommandError, complain
from ascon_host.gateway.database import Database, Reading
from ascon_host.gateway.keys import check_device_name
from ascon_host.gateway.options import default_database
from ascon_host.gateway.render import json_line
from ascon_host.gateway.wait import wait_for_reading
from ascon_host.install import install, put_module

say = partial(print, flush=True)


def deploy(args: argparse.Namespace) -> None:
    check_device_name(args.name)
    changes = settings.from_options(args)
    if (changes or args.defaults) and (args.keep_main or args.key_script):
        raise CommandError("settings go into main.py, which --keep-main and --key-script leave")
    with Database(args.db, create=True) as database:
        if args.key_script:
            key_id = keying.write_key_script(args.key_script, database, args.name)
            say(f"Key {key_id:08x} is in {args.key_script}. Run it once, on one node; delete it.")
            return
        with Board(args.port, args.timeout) as board:
            key_id, chosen = prepare(board, database, args, changes)
            last_reading = database.last_reading_id()
            port = _lasting_name(board.port)
        listen = "ascon listen"
        if args.db != default_database():
            listen += f" --db {shlex.quote(str(args.db))}"
        if chosen is None or chosen["link"] != ("serial",):
            say(f"{args.name} is deployed and restarting. `{listen}` shows its readings.")
            return
        # The first reading can be gone before the port is back, so allow for a second.
        patience = chosen["pause"] + chosen["interval"] + args.timeout
        say(f"Waiting for a reading, for up to {patience:g} s")
        say(json_line(_first_reading(database, port, key_id, last_reading, patience)))
        say(f"{args.name} is deployed. `{listen} --serial {shlex.quote(port)}` shows its readings.")


def prepare(
    board: Board, database: Database, args: argparse.Namespace, changes: Settings
) -> tuple[int, Settings | None]:
    """Do all but the reset. Return the key's id, and the settings unless main.py is the user's."""
    if board.facts.is_circuitpython and not args.keep_main:
        raise CommandError(
            "CircuitPython's drive is read-only over the port: copy ascon_link and sensor.py to "
            "it, then deploy with --keep-main (see docs/sensor.md)"
        )
    main_path = board.facts.lib.removesuffix("/lib") + "/main.py"
    chosen = None
    if not args.keep_main:
        old_main = board.read(main_path) or b""
        kept = program.parse(old_main)
        foreign = kept is None and bool(old_main.strip())
        if foreign and not args.overwrite_main:
            raise CommandError(
                "the board has a main.py that deploy did not write, or that was edited: "
                "use --keep-main, or --overwrite-main to replace it and keep a copy"
            )
        chosen = {**(kept if kept and not args.defaults else settings.DEFAULTS), **changes}
        settings.check(chosen, board.facts.platform)
        _require_support(board, chosen)

    install(board, packages=("ascon_link",), report=say)
    record = keying.read_record(board)
    known = None if isinstance(record, str) else database.key(record.key_id)
    former_name = known.device if known and known.usable and known.device != args.name else None
    if former_name and not args.rekey:
        raise CommandError(
            f"this board is {former_name!r}: deploy it under that name, "
            f"or add --rekey to make it {args.name!r}"
        )
    reason = keying.reason_for_new_key(record, known, args.rekey)
    board.soft_reset()
    if not board.facts.is_circuitpython:
        _put_sensor(board)
    for file, module in ((args.read, program.READ_MODULE), (args.send, program.SEND_MODULE)):
        if file:
            put_module(board, file, module, say)

    if reason is None and isinstance(record, keying.BoardRecord):
        key_id = record.key_id
        say(f"Keeping key {key_id:08x} and its counter")
    else:
        replaces = any(key.state == "active" for key in database.keys(args.name))
        key_id = keying.give_new_key(board, database, args.name)
        say(f"Gave the board key {key_id:08x}: {reason}")
        if replaces:
            say(f"The earlier key of {args.name} retires when this one is first used")
        if former_name:
            revoke = f"ascon devices revoke {shlex.quote(former_name)}"
            say(f"Its key as {former_name} stays valid until you run `{revoke}`")
    doubts = settings.warnings(chosen, board.facts.platform) if chosen else []
    for warning in keying.storage_warnings(board) + doubts:
        complain(f"warning: {warning}")

    if chosen is not None:
        board.soft_reset()
        if foreign:
            _keep_copy(board, main_path, old_main)
        board.put(program.render(chosen), main_path)
        _try_own_modules(board, chosen)
    return key_id, chosen


def _lasting_name(device: str) -> str:
    """A native USB port vanishes in the reset, and may come back under another name."""
    numbers = ports.usb_ports()
    number = numbers.get(device)
    return f"id:{number}" if number and list(numbers.values()).count(number) == 1 else device


def _first_reading(
    database: Database, port: str, key_id: int, after: int, patience: float
) -> Reading:
    heard: deque[int] = deque(maxlen=4096)
    reading = wait_for_reading(
        database, port, key_id, after=after, timeout=patience, overhear=heard.extend
    )
    if reading is None:
        errors = re.findall(r"^\w+: .*\S", bytes(heard).decode(errors="replace"), re.M)
        cause = f"the board said {errors[-1]!r}" if errors else "is it still on this port?"
        raise CommandError(f"no verified reading came from {port} in {patience:g} s: {cause}")
    return reading


def _require_support(board: Board, chosen: Settings) -> None:
    """Fail here, with the cause, rather than on a board that nobody is watching."""
    kind = chosen["link"][0]
    pin = chosen["values"][-1] if chosen["values"][0] == "vitals" else None
    needs = [
        (kind in ("udp", "mqtt"), "import socket", "this board has no network"),
        (chosen["wifi"], "from network import WLAN", "this board has no Wi-Fi"),
        (
            kind == "mqtt",
            "import umqtt.simple",
            "the board lacks umqtt.simple: run `mpremote mip install umqtt.simple`",
        ),
        (chosen["sleep"], "from machine import lightsleep", "this board cannot sleep"),
        (
            pin is not None,
            f"from machine import ADC, Pin\nADC(Pin({pin!r}))",
            f"this board has no ADC on pin {pin}",
        ),
    ]
    for needed, attempt, failure in needs:
        try:
            if needed:
                board.exec(attempt)
        except RemoteError as error:
            raise CommandError(f"{failure} ({error.exception})") from None


def _try_own_modules(board: Board, chosen: Settings) -> None:
    """A traceback at boot comes before anyone listens. Last, since they may start a watchdog."""
    own = (("values", "--read", program.READ_MODULE), ("link", "--send", program.SEND_MODULE))
    for setting, option, module in own:
        try:
            if chosen[setting] == ("own",):
                board.exec(f"import {module}")
        except RemoteError as error:
            raise CommandError(
                f"the sensor cannot start: the file given to {option} raised {error.exception}"
            ) from None


def _put_sensor(board: Board) -> None:
    try:
        board.exec("import socket")
        networked = True
    except RemoteError:
        networked = False
    with tempfile.TemporaryDirectory() as folder:
        file = Path(folder, "sensor.py")
        file.write_text(program.sensor_source(networked), encoding="utf-8")
        put_module(board, file, program.SENSOR_MODULE, say)


def _keep_copy(board: Board, path: str, contents: bytes) -> None:
    names = (f"{path}.bak{number or ''}" for number in count())
    copy = next(name for name in names if board.read(name) in (None, contents))
    board.put(contents, copy)
    say(f"Kept your main.py as {copy}")

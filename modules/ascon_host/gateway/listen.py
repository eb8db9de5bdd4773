"""`ascon listen`: store, then print, then acknowledge."""

import argparse
import signal
import sys
import time
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from itertools import islice

from ascon_host.errors import CommandError
from ascon_host.gateway.database import Database, StorageError
from ascon_host.gateway.inbox import Arrival, Inbox, Status, log
from ascon_host.gateway.intake import Tally, Verdict, store
from ascon_host.gateway.mqtt_broker import parse_broker
from ascon_host.gateway.render import json_line
from ascon_host.gateway.serial_source import SerialSource
from ascon_host.gateway.udp_source import parse_address, udp_source

_RETRY_SECONDS = 0.5


def run(args: argparse.Namespace) -> int:
    if not (args.serial or args.udp or args.mqtt):
        raise CommandError("name a source: --serial auto, --serial PORT, --udp PORT or --mqtt URL")
    if not args.mqtt and (args.mqtt_password_file or args.mqtt_ca or args.mqtt_client_id):
        raise CommandError("the --mqtt-... options need a broker: add --mqtt URL")
    if "auto" in args.serial and len(args.serial) > 1:
        raise CommandError("--serial auto reads every USB serial port: give it alone, or name each")
    addresses = [parse_address(text) for text in args.udp]
    broker = parse_broker(args.mqtt, args.mqtt_password_file, args.mqtt_ca) if args.mqtt else None

    with Database(args.db, create=True) as database, database.sole_gateway():
        inbox = Inbox()
        gateway = Gateway(database, args.count)
        with gateway.stopped_by_signals(), ExitStack() as sources:
            if not database.has_usable_key():
                log(f"{args.db} has no keys yet: run `ascon deploy` or `ascon devices import`")
            for device in dict.fromkeys(args.serial):
                sources.enter_context(SerialSource(inbox, device, args.baud).running())
            for host, port in addresses:
                sources.enter_context(udp_source(inbox, host, port))
            if broker:
                from ascon_host.gateway.mqtt_source import MqttSource  # slow to import

                client_id = args.mqtt_client_id or f"ascon{database.gateway_id()}"
                sources.enter_context(MqttSource(inbox, broker, client_id).running())
            while not gateway.stopping:
                gateway.handle(inbox.take())
            sources.close()
            gateway.handle(inbox.take(timeout=0), final=True)
    return 0


class Gateway:
    def __init__(self, database: Database, count: int | None) -> None:
        self.stopping = False
        self._database = database
        self._left_to_print = count
        self._last_printed = database.last_reading_id()
        self._tally = Tally(database)

    @contextmanager
    def stopped_by_signals(self) -> Iterator[None]:
        """The first Ctrl-C or SIGTERM lets the gateway store what it holds. A second ends it."""

        def stop(number: int, _frame: object) -> None:
            self.stopping = True
            signal.signal(number, signal.SIG_DFL)

        before = {number: signal.signal(number, stop) for number in (signal.SIGINT, signal.SIGTERM)}
        try:
            yield
        finally:
            for number, handler in before.items():
                signal.signal(number, handler)

    def handle(self, arrivals: list[Arrival], *, final: bool = False) -> None:
        self._tally.add(self._store_patiently(arrivals))
        self._print_new_readings()
        for arrival in arrivals:
            if arrival.acknowledge:
                arrival.acknowledge()
        self._tally.save(final=final)
        if summary := self._tally.summary(final=final):
            log(summary)

    def _store_patiently(self, arrivals: list[Arrival]) -> list[Verdict]:
        """Hold the frames until the disk has room. Meanwhile the sources' own buffers fill."""
        status, failed = Status(), False
        while True:
            try:
                verdicts = store(self._database, arrivals)
            except StorageError as error:
                if self.stopping:
                    raise CommandError(f"{error}; stopped with frames unstored") from error
                status.set(f"{error}; is the disk full? Holding the frames and trying again")
                failed = True
                time.sleep(_RETRY_SECONDS)
            else:
                if failed:
                    status.set("storing again")
                return verdicts

    def _print_new_readings(self) -> None:
        """Read back from the file, so only what is committed can be printed.

        That includes the reading which `ascon deploy` stores while it has the port.
        """
        readings = list(
            islice(self._database.readings(after=self._last_printed), self._left_to_print)
        )
        if not readings:
            return
        sys.stdout.write("".join(f"{json_line(reading)}\n" for reading in readings))
        sys.stdout.flush()
        self._last_printed = readings[-1].id
        if self._left_to_print is not None:
            self._left_to_print -= len(readings)
            self.stopping |= self._left_to_print == 0

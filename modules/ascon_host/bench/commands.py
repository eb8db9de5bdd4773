"""`ascon bench` and `ascon report`."""

import argparse
import contextlib
import os
import sys
from collections.abc import Callable, Iterator
from datetime import datetime
from pathlib import Path
from typing import Any

import ascon_bench
from ascon_host.errors import CommandError, complain
from ascon_host.output_file import check_replaceable
from ascon_host.ports import add_board_options

# One call must end within half a turn of the clock, which is 2 s on an ESP32.
_LONGEST_MESSAGE = 1 << 20


def add_commands(subparsers: Any) -> None:
    bench = subparsers.add_parser(
        "bench",
        help="measure time and heap on a board",
        description="Measure Ascon and its rivals on a board, show tables, and save the run.",
    )
    add_board_options(bench)
    bench.add_argument("--micropython", metavar="PATH", help="run on this unix port, not a board")
    bench.add_argument(
        "--preset",
        choices=ascon_bench.PRESETS,
        default="full",
        help="everything (the default), or the table of a published study",
    )
    bench.add_argument(
        "--algorithm",
        action="append",
        metavar="NAME",
        help="measure only this one, such as Ascon-AEAD128 or AES-128-CBC; may be repeated",
    )
    bench.add_argument(
        "--sizes",
        type=_sizes,
        metavar="N,N",
        help="message sizes, in multiples of 16 bytes (default: 16,32,64,256,1024)",
    )
    bench.add_argument(
        "--name", type=_name, help="the run's name in reports (default: the board's)"
    )
    bench.add_argument(
        "-o", "--output", type=Path, metavar="FILE", help="default: bench-DATE-TIME.json"
    )
    bench.add_argument("--force", action="store_true", help="replace FILE if it exists")
    bench.set_defaults(run=run_bench)

    report = subparsers.add_parser(
        "report",
        help="compare saved runs",
        description="Compare runs saved by `ascon bench`, and write CSV, Markdown and plots.",
    )
    report.add_argument("runs", nargs="+", type=Path, metavar="RUN.json")
    report.add_argument(
        "-o",
        "--output",
        type=Path,
        default=Path("bench-report"),
        metavar="FOLDER",
        help="default: %(default)s; an earlier report there is replaced",
    )
    report.set_defaults(run=run_report)


def _sizes(text: str) -> tuple[int, ...]:
    words = [word.strip() for word in text.split(",")]
    if not all(
        word.isdecimal() and 0 < int(word) <= _LONGEST_MESSAGE and int(word) % 16 == 0
        for word in words
    ):
        raise argparse.ArgumentTypeError(
            f"{text} is not a list of multiples of 16, each at most 1 MiB, such as 16,1024"
        )
    return tuple(sorted(set(map(int, words))))


def _name(text: str) -> str:
    if not text.isprintable() or len(text) > 100:
        raise argparse.ArgumentTypeError("a name is one line of at most 100 characters")
    return text


def run_bench(args: argparse.Namespace) -> int:
    from ascon_host.bench import render, run_file, tables, targets
    from ascon_host.bench.recorder import Recorder, Request
    from ascon_host.board import Board

    if args.port and args.micropython:
        raise CommandError("give --port or --micropython, not both")
    if args.preset != "full" and (args.algorithm or args.sizes):
        raise CommandError(f"the {args.preset} preset is fixed: leave out --algorithm and --sizes")
    output = args.output or Path(f"bench-{datetime.now():%Y%m%d-%H%M%S}.json")
    _check_output(output, args.force)
    request = Request(args.preset, args.sizes or ascon_bench.SIZES, _algorithms(args.algorithm))
    with _progress() as progress:
        recorder = Recorder(request, progress)
        if args.micropython:
            targets.run_on_micropython(args.micropython, recorder, args.timeout)
        else:
            with Board(args.port, args.timeout) as board:
                targets.run_on_board(board, recorder)
    run = recorder.finish(args.name)
    run_file.save(run, output)
    render.show(tables.describe(run), tables.tables_of(run))
    print(f"\nSaved {output}")
    return 0


def _algorithms(names: list[str] | None) -> list[str] | None:
    import ascon

    from ascon_bench import suite_aes_hmac, suite_baselines

    known = (
        *ascon.variants,
        *(row[0] for row in suite_baselines.CIPHERS),
        "SHA-256",
        suite_aes_hmac.NAME,
    )
    by_lower_case = {name.lower(): name for name in known}
    for name in names or ():
        if name.lower() not in by_lower_case:
            raise CommandError(f"there is no algorithm {name}: choose from {', '.join(known)}")
    return [by_lower_case[name.lower()] for name in names] if names else None


def _check_output(path: Path, force: bool) -> None:
    """Before the run, which is too slow to lose."""
    check_replaceable(path, force=force)
    if not path.parent.is_dir() or not os.access(path.parent, os.W_OK):
        raise CommandError(f"cannot write {path}: its folder is missing or read-only")


@contextlib.contextmanager
def _progress() -> Iterator[Callable[[str], object]]:
    """A line that changes on a terminal. A log gets a line for each algorithm."""
    from rich.console import Console
    from rich.progress import Progress, SpinnerColumn, TextColumn, TimeElapsedColumn

    if sys.stderr.isatty():
        columns = (
            SpinnerColumn(),
            TimeElapsedColumn(),
            TextColumn("{task.description}", markup=False),
        )
        with Progress(*columns, console=Console(stderr=True), transient=True) as bar:
            task = bar.add_task("starting", total=None)
            yield lambda text: bar.update(task, description=text)
        return
    logged = set()

    def log(text: str) -> None:
        if (subject := text.partition(": ")[0]) not in logged:
            logged.add(subject)
            print(f"... {subject}", flush=True)

    yield log


def run_report(args: argparse.Namespace) -> int:
    from ascon_host.bench import render, report, run_file, tables

    runs = report.with_distinct_names([run_file.load(path) for path in args.runs])
    if args.output.exists() and not args.output.is_dir():
        raise CommandError(f"{args.output} is a file: --output names a folder")
    written = report.write(runs, args.output)
    if compared := tables.comparisons(runs):
        render.show("\n".join(f"{run.name}: {tables.describe(run)}" for run in runs), compared)
    for run in runs:
        if run.tables or not compared:
            render.show(f"\n{run.name}: {tables.describe(run)}", tables.tables_of(run))
    print("\nWrote", *written)
    if not report.can_plot():
        complain("no plots were drawn: they need `pip install matplotlib`")
    return 0

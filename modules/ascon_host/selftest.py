"""`ascon selftest`: runs scripts/selftest.py on a board, and exits with its verdict."""

import argparse
from collections.abc import Callable
from typing import Any

from ascon_host import assets, mpy
from ascon_host.board import Board
from ascon_host.errors import CommandError
from ascon_host.install import require_module
from ascon_host.ports import add_board_options

_VERDICT = "ascon selftest: "
_SILENCE = 120  # seconds: a SAMD21 works long between two lines


def add_commands(subparsers: Any) -> None:
    parser = subparsers.add_parser(
        "selftest",
        help="check the module on a board",
        description="Run every known answer, forged tags and unaligned buffers on the board.",
    )
    add_board_options(parser)
    parser.set_defaults(run=run)


def run(args: argparse.Namespace) -> int:
    verdicts = []

    def show(line: str) -> None:
        print(line, flush=True)
        if line.startswith(_VERDICT):
            verdicts.append(line.removeprefix(_VERDICT))

    with Board(args.port, args.timeout) as board:
        require_module(board, "ascon")
        if mpy.has_small_heap(board.facts) and board.eval("hasattr(ascon, '__file__')"):
            _run_as_bytecode(board, show)
        else:
            board.run(assets.script("selftest.py"), show, _SILENCE)
    if not verdicts:
        raise CommandError("the self-test ended without a verdict")
    if not verdicts[-1].startswith("PASS "):
        raise CommandError(f"the self-test failed {verdicts[-1].removeprefix('FAIL ')}")
    return 0


def _run_as_bytecode(board: Board, show: Callable[[str], None]) -> None:
    """Beside a module that lives in the heap, a SAMD21 has no room to compile the script."""
    name = "ascon_selftest"
    path = f"{board.facts.lib}/{name}.mpy"
    board.soft_reset()
    board.put(mpy.compile_bytecode(assets.script("selftest.py"), "selftest.py"), path)
    board.soft_reset()
    try:
        board.exec(f"import ascon, {name}")
    finally:
        board.remove(path)
    board.run(f"print({_VERDICT!r} + {name}.verdict())", show, _SILENCE)

"""The command line. Each command lives in a module that has `add_commands(subparsers)`."""

import argparse
import importlib
import importlib.util
import os
import sys
from collections.abc import Sequence
from typing import NoReturn

from ascon_host.errors import CommandError, complain

COMMAND_MODULES = (
    "ascon_host.install",
    "ascon_host.selftest",
    "ascon_host.bench.commands",
    "ascon_host.hashing",
    "ascon_host.deploy",
    "ascon_host.gateway.commands",
)
DISTRIBUTION = "ascon-micropython"

# As a shell reports them: 128 and the signal's number.
INTERRUPTED = 130
BROKEN_PIPE = 141


class _Parser(argparse.ArgumentParser):
    def error(self, message: str) -> NoReturn:
        complain(f"{message} (see `{self.prog} --help`)")
        sys.exit(2)


def build_parser() -> argparse.ArgumentParser:
    import ascon

    parser = _Parser(prog="ascon", description="Ascon for MicroPython: the tools on the host.")
    parser.add_argument("--version", action="version", version=f"ascon {ascon.__version__}")
    subparsers = parser.add_subparsers(title="commands", metavar="COMMAND", required=True)
    for name in COMMAND_MODULES:
        importlib.import_module(name).add_commands(subparsers)
    return parser


def require_our_module() -> None:
    """PyPI's `ascon` has our import name and wins. It computes another cipher by default."""
    spec = importlib.util.find_spec("ascon")
    if spec is None or spec.origin is None:
        raise CommandError(
            f"the ascon extension module is missing: pip install --force-reinstall {DISTRIBUTION}"
        )
    if spec.origin.endswith((".py", ".pyc")):
        raise CommandError(
            f"another package named ascon ({spec.origin}) hides the module of {DISTRIBUTION}; "
            "the two cannot share an environment: run `pip uninstall ascon`, or move that file"
        )


def main(argv: Sequence[str] | None = None) -> int:
    try:
        if not sys.stdout:
            raise CommandError("standard output is closed")
        require_our_module()
        args = build_parser().parse_args(argv)
        status: int = args.run(args)
        sys.stdout.flush()
        return status
    except CommandError as error:
        complain(error)
    except KeyboardInterrupt:
        complain("interrupted")
        return INTERRUPTED
    except BrokenPipeError:
        _discard_stdout()
        return BROKEN_PIPE
    except OSError as error:
        cause = error.strerror or error
        complain(f"{error.filename}: {cause}" if error.filename else cause)
        try:
            sys.stdout.flush()
        except OSError:
            _discard_stdout()
    return 1


def _discard_stdout() -> None:
    """Python flushes stdout again as it exits, and would report the same failure noisily."""
    os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())

"""Failures that the user can act on, as opposed to bugs."""

import sys


class CommandError(Exception):
    """Ends the command with its message, as one plain line, and exit status 1."""


def printable(text: str) -> str:
    """The text, with a backslash escape for each character that is not printable."""
    return "".join(char if char.isprintable() else ascii(char)[1:-1] for char in text)


def complain(message: object) -> None:
    """Print one line on stderr. Text from a board or a file cannot break it or steer a terminal."""
    line = " ".join(str(message).splitlines())
    print(f"ascon: {printable(line)}", file=sys.stderr, flush=True)

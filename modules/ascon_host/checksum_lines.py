"""The lines of a checksum file, in the formats of GNU sha256sum."""

import codecs
import io
import os
import re
import sys
from collections.abc import Iterator

ALGORITHM = "Ascon-Hash256"

# No path is this long, so a longer line is improper and need not be held in memory.
_LONGEST_LINE = 1 << 16
_ESCAPES = {"\\": "\\\\", "\n": "\\n", "\r": "\\r"}
_UNESCAPES = {escape: char for char, escape in _ESCAPES.items()}
_DIGEST = r"(?P<digest>[0-9a-fA-F]{64})"
_FORMATS = (
    re.compile(rf"{_DIGEST}[ \t](?:[ *](?=.))?(?P<name>.+)"),
    re.compile(rf"{ALGORITHM} ?\((?P<name>.+)\)[ \t]*=[ \t]*{_DIGEST}"),
)


def escaped(name: str) -> tuple[str, str]:
    """The backslash that starts the line if the name needed escapes, and the name with them."""
    safe = "".join(_ESCAPES.get(char, char) for char in name)
    return "\\" * (safe != name), safe


def format_line(digest: str, name: str, *, tag: bool, binary: bool, zero: bool) -> bytes:
    mark, name = ("", name) if zero else escaped(name)
    line = f"{ALGORITHM} ({name}) = {digest}" if tag else f"{digest} {'*' if binary else ' '}{name}"
    return os.fsencode(mark + line) + (b"\0" if zero else b"\n")


def read_lines(file: io.BufferedReader) -> Iterator[tuple[int, tuple[str, str] | None]]:
    """Each line's number with its digest and name, or with None if it is improper."""
    text = _decoded(file)
    number = 0
    while line := text.readline(_LONGEST_LINE):
        number += 1
        too_long = len(line) == _LONGEST_LINE
        while len(line) == _LONGEST_LINE and not line.endswith("\n"):
            line = text.readline(_LONGEST_LINE)
        line = line.removeprefix("\ufeff").removesuffix("\n").removesuffix("\r")
        if too_long:
            yield number, None
        elif line and not line.startswith("#"):
            yield number, _parse(line)


def _decoded(file: io.BufferedReader) -> io.TextIOWrapper:
    """PowerShell's `>` writes UTF-16. Anything else is in the encoding of file names."""
    if file.peek(2)[:2] in (codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE):
        return io.TextIOWrapper(file, "utf-16", "replace", newline="\n")
    return io.TextIOWrapper(file, sys.getfilesystemencoding(), "surrogateescape", newline="\n")


def _parse(line: str) -> tuple[str, str] | None:
    line = line.lstrip(" \t")
    has_escapes = line.startswith("\\")
    matches = (pattern.fullmatch(line.removeprefix("\\")) for pattern in _FORMATS)
    match = next(filter(None, matches), None)
    if match is None or "\0" in line:
        return None
    name = match["name"]
    if has_escapes:
        try:
            name = re.sub(r"\\.?", lambda escape: _UNESCAPES[escape[0]], name)
        except KeyError:
            return None
    return match["digest"].lower(), name

"""Turns a function, and everything that it names, into source that another interpreter runs."""

import ast
import functools
import inspect
import re
import symtable
import textwrap
from dataclasses import dataclass
from pathlib import Path

from harness.catalogue import ROOT

LITERAL_NAMES = {"__builtins__": {}, "bytearray": bytearray, "range": range, "set": set}


@dataclass(frozen=True)
class Piece:
    """Statements compiled in one go. A small board has room to compile only a few at a time."""

    source: str
    file: str = ""
    first_line: int = 1


def read_literal(text):
    return eval(text, dict(LITERAL_NAMES))


def write_literal(value, what):
    text = repr(value)
    try:
        if read_literal(text) == value:
            return text
    except Exception:
        pass
    raise TypeError(f"{what} cannot be sent to a runtime: {text:.80} is not a literal")


@functools.cache
def definition(thing, decorated=True):
    """The source of a function or class."""
    lines, first_line = inspect.getsourcelines(thing)
    source = textwrap.dedent("".join(lines))
    skipped = 0 if decorated else ast.parse(source).body[0].lineno - 1
    source = "".join(source.splitlines(keepends=True)[skipped:])
    return Piece(source, inspect.getsourcefile(thing), first_line + skipped)


@functools.cache
def global_names(source):
    names, tables = set(), [symtable.symtable(source, "<piece>", "exec")]
    for table in tables:
        tables.extend(table.get_children())
        names.update(
            s.get_name() for s in table.get_symbols() if s.is_global() and s.is_referenced()
        )
    return sorted(names)


def surroundings(thing):
    """The variables that a function or class can see."""
    if inspect.isclass(thing):
        return vars(inspect.getmodule(thing))
    cells = zip(thing.__code__.co_freevars, thing.__closure__ or ())
    return thing.__globals__ | {name: cell.cell_contents for name, cell in cells}


def is_test_code(thing):
    try:
        return Path(inspect.getsourcefile(thing)).is_relative_to(ROOT / "tests")
    except (TypeError, OSError):
        return False


def pieces_for(function):
    """What defines `function` elsewhere, with each piece after the ones that it needs."""
    sent, simple, definitions = {function.__name__: function}, [], []

    def define(thing, piece):
        visible = surroundings(thing)
        for name in global_names(piece.source):
            if name in visible and name != "__name__":
                send(name, visible[name])
        definitions.append(piece)

    def send(name, value):
        if name in sent:
            if sent[name] != value and getattr(value, "__wrapped__", None) is not function:
                raise TypeError(f"two different things called {name} cannot both be sent")
            return
        sent[name] = value
        if inspect.ismodule(value):
            simple.append(f"import {value.__name__} as {name}")
        elif not callable(value):
            simple.append(f"{name} = {write_literal(value, name)}")
        elif not is_test_code(value):
            module = value.__module__.lstrip("_")  # CPython's struct.pack lives in _struct
            simple.append(f"from {module} import {value.__name__} as {name}")
        elif name == value.__name__:
            define(value, definition(value))
        else:
            send(value.__name__, value)
            definitions.append(Piece(f"{name} = {value.__name__}"))

    define(function, definition(function, decorated=False))
    # Imports go first: a native .mpy needs its room in one block, before the heap is cut up.
    simple.sort(key=lambda line: not line.startswith(("import ", "from ")))
    return ([Piece("\n".join(simple))] if simple else []) + definitions


def with_source_lines(traceback, pieces):
    """Point a runtime's traceback at the files that the pieces came from."""

    def locate(frame):
        line, name = int(frame["line"]), frame["name"]
        for piece in pieces:
            lines = piece.source.splitlines()
            if piece.file and f"def {name}(" in piece.source and line <= len(lines):
                place = f'File "{piece.file}", line {piece.first_line + line - 1}, in {name}'
                return f"{place}\n    {lines[line - 1].strip()}"
        return frame[0]

    return re.sub(r'File "<\w+>", line (?P<line>\d+), in (?P<name>\w+)', locate, traceback)

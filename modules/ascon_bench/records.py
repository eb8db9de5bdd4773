"""What the parts of this package hand to each other.

Only a type checker imports this, under `if False:`, which costs a board no byte.

`run` passes these tuples to `emit`. docs/benchmarks.md explains the figures.

    ("facts", {name: value})       first
    ("result", algorithm, implementation, operation, size,
        median, minimum, spread, cold, heap, heap_left)
    ("skipped", what, reason)
    ("table", title, is_published, column, ...)
    ("row", cell, ...)             of the last table
    ("note", text)                 under the last table
    ("end",)                       last

A suite is a module whose `subjects(skip)` checks known answers, yields what can be timed, and
calls `skip(what, reason)` for what cannot.
"""

from collections.abc import Callable, Iterator, Sequence
from typing import Any

__all__ = ["Any", "Callable", "Iterator", "Sequence"]

Record = tuple[Any, ...]
Emit = Callable[[Record], object]
Skip = Callable[[str, str], object]

# The name, a reading, the ticks between two readings, and the ticks in a microsecond.
Clock = tuple[str, Callable[[], int], Callable[[int, int], int], float]

# A function and then its one to six arguments.
Call = tuple[Any, ...]

# From algorithm, operation and message size. Every cipher also has the operation "context",
# which is never timed: it allocates what must be kept in RAM to encrypt.
Prepare = Callable[[str, str, int], Call]

# Algorithm, implementation, operations, and how to prepare them.
Subject = tuple[str, str, Sequence[str], Prepare]

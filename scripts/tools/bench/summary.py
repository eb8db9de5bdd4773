"""The few tables of docs/benchmarks.md, picked from the runs."""

import re
from collections.abc import Mapping, Sequence

from ascon_host.bench.run_file import Cell, Run, Table
from ascon_host.bench.tables import time_name
from tools.bench.runs import MEGABYTE

_OURS, _PYCRYPTODOME = "Ascon-AEAD128", "Ascon-AEAD128, pycryptodome"
_OURS_V12, _PYPI = "Ascon-128a", "Ascon-128a, PyPI ascon"

# The run, our label, the peer's, the size, and how many times as fast we mean to be.
_RACES = (
    ("CPython", _OURS, _PYCRYPTODOME, 16, 1),
    ("CPython", _OURS, _PYCRYPTODOME, MEGABYTE, 1),
    ("QEMU_M4", _OURS_V12, _PYPI, 16, 800),
    ("unix", _OURS_V12, _PYPI, 16, None),
)


def median(run: Run, label: str, operation: str, size: int) -> float | None:
    key = label, operation, size
    return next((r.median for r in run.results if (r.label, r.operation, r.size) == key), None)


def against_peers(runs: Mapping[str, Run]) -> Table:
    rows: list[list[Cell]] = []
    for name, ours, peer, size, goal in _RACES:
        run = runs[name]
        mine, theirs = (median(run, label, "encrypt", size) for label in (ours, peer))
        ratio = theirs / mine if mine and theirs else None
        verdict = goal and f"{goal}: {'met' if (ratio or 0) >= goal else 'MISSED'}"
        rows.append([f"{name} ({time_name(run)})", peer, size, theirs, mine, ratio, verdict])
    columns = ["runtime", "peer", "bytes", "its time", "ours", "times as fast", "goal"]
    return Table("One call of encrypt, same variant on both sides", False, columns, rows, [])


def side_by_side(runs: Sequence[Run], operation: str, title: str) -> Table:
    """At 16 and 1024 bytes. All the runs have one unit."""
    labels = dict.fromkeys(r.label for run in runs for r in run.results if r.operation == operation)
    cases = [(run, size) for run in runs for size in (16, 1024)]
    rows: list[list[Cell]] = [
        [label, *(median(run, label, operation, size) for run, size in cases)] for label in labels
    ]
    columns = ["algorithm", *(f"{run.name}, {size} B" for run, size in cases)]
    return Table(f"{title} ({time_name(runs[0])})", False, columns, rows, [])


def fill_in(page: str, sections: Mapping[str, str]) -> str:
    """Replace what stands between `<!-- make bench: NAME -->` and `<!-- end -->`."""
    for name, text in sections.items():
        place = re.search(rf"<!-- make bench: {name} -->\n(.*?)<!-- end -->", page, re.DOTALL)
        if not place:
            raise ValueError(f"the page has no place for {name}")
        page = f"{page[: place.start(1)]}{text}\n{page[place.end(1) :]}"
    return page

"""Printing records as they come, in fixed columns: a small board cannot hold a table."""

TYPE_CHECKING = False
if TYPE_CHECKING:
    from .records import Any, Record

_RESULT = "%-12s %5s %8s %8s %7s %8s %8s %8s %7s %5s %4s"


def number(value: "Any") -> str:
    """Three significant digits or more, and a dash for what was not measured."""
    if isinstance(value, float):
        return ("%.0f" if value >= 100 else "%.1f" if value >= 10 else "%.2f") % value
    return "-" if value is None else str(value)


def derive(size: int, median: float, cycles_per_unit: "float | None") -> "Record":
    """Operations in a million units of time, bytes in a thousand, and cycles a byte."""
    if not median:
        return None, None, None
    if not size:
        return 1000000 / median, None, None
    return (
        1000000 / median,
        1000 * size / median,
        cycles_per_unit and cycles_per_unit * median / size,
    )


class Printer:
    def __init__(self) -> None:
        self._subject: Record = ()
        self._widths: list[int] = []
        self._rates = "op/s", "kB/s", "cyc/B"
        self._cycles_per_unit: float | None = None

    def show(self, record: "Record") -> None:
        kind = record[0]
        if kind == "result":
            if record[1:3] != self._subject:
                self._subject = record[1:3]
                print("\n%s, by %s" % self._subject)
                heads = "operation", "bytes", "median", "min", "spread", "cold"
                print(_RESULT % (heads + self._rates + ("heap", "left")))
            rates = derive(record[4], record[5], self._cycles_per_unit)
            print(_RESULT % tuple(number(cell) for cell in record[3:9] + rates + record[9:]))
        elif kind == "facts":
            self._show_facts(record[1])
        elif kind == "skipped":
            print("skipped %s: %s" % record[1:])
        elif kind == "note":
            print(record[1])
        elif kind == "table":
            print(
                "\n%s: %s"
                % ("PUBLISHED, not measured here" if record[2] else "MEASURED", record[1])
            )
            self._widths = [-34] + [max(len(column), 8) for column in record[4:]]
            self._show_row(record[3:])
        elif kind == "row":
            self._show_row(record[1:])

    def _show_row(self, cells: "Record") -> None:
        print(*(("%%%ds" % width) % number(cell) for width, cell in zip(self._widths, cells)))

    def _show_facts(self, facts: "dict[str, Any]") -> None:
        for name in sorted(facts):
            print("%-14s%s" % (name, number(facts[name])))
        if facts["unit"] == "us":
            self._cycles_per_unit = facts["cpu_hz"] and facts["cpu_hz"] / 1000000
            print("Times are microseconds a call.")
        else:
            self._cycles_per_unit = 1
            self._rates = "op/Mins", "B/kins", "ins/B"
            print("EMULATED BOARD: times are instructions a call, not cycles or seconds.")
        print("heap: bytes allocated a call. left: bytes still held after 1000 calls.")

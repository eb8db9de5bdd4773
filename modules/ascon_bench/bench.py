"""Taking a suite's subjects through the meter, and reporting what could not be measured."""

from . import SUITES, load

TYPE_CHECKING = False
if TYPE_CHECKING:
    from .meter import Meter
    from .records import Any, Emit, Iterator, Record, Sequence, Subject

NO_ROOM = "does not fit in the heap"


class Bench:
    """Reports times in the run's unit: microseconds, or instructions on an emulated board."""

    def __init__(self, meter: "Meter", facts: "dict[str, Any]", emit: "Emit") -> None:
        self.meter = meter
        self.emit = emit
        self.unit: str = facts["unit"]
        self.mhz: float = (facts["cpu_hz"] or 0) / 1000000
        self.scale = 1 if self.unit == "us" else self.mhz  # units in a microsecond

    def skip(self, what: str, reason: str) -> None:
        self.emit(("skipped", what, reason))

    def cycles(self, time: float) -> "float | None":
        return time * self.mhz / self.scale if self.mhz else None

    def subjects(self, suite: str, algorithms: "Sequence[str] | None") -> "Iterator[Subject]":
        def skip(what: str, reason: str) -> None:
            if not algorithms or what in algorithms:
                self.skip(what, reason)

        try:
            for subject in load(suite).subjects(skip):
                if not algorithms or subject[0] in algorithms:
                    yield subject
        except MemoryError:
            self.skip("the suite " + suite, NO_ROOM)

    def study(self, algorithms: "Sequence[str]") -> "Iterator[Subject]":
        for suite in SUITES:
            yield from self.subjects(suite, algorithms)

    def median(self, subject: "Subject", operation: str, size: int) -> "float | None":
        result = self.measure(subject, operation, size)
        if result:
            self.emit(("detail",) + result[1:])
        return result[5] if result else None

    def measure_suite(
        self, suite: str, sizes: "Sequence[int]", algorithms: "Sequence[str] | None"
    ) -> None:
        for subject in self.subjects(suite, algorithms):
            for operation in subject[2]:
                for size in (0,) if operation.endswith("_key") else sizes:
                    result = self.measure(subject, operation, size, size <= min(sizes))
                    if result:
                        self.emit(result)

    def measure(
        self, subject: "Subject", operation: str, size: int, seek_leaks: bool = False
    ) -> "Record | None":
        """A result record, or None after saying why there is none."""
        meter, scale = self.meter, self.scale
        try:
            call = subject[3](subject[0], operation, size)
            cold = meter.cold(call)
            heap = meter.allocated(call)
            median, minimum, spread = meter.latency(call, heap != 0)
            # 1,000 calls of everything would take a small board several minutes.
            left = meter.left(call) if median < (5000 if seek_leaks else 100) else None
        except MemoryError:
            call = ()
            self.skip("%s %s of %d bytes" % (subject[0], operation, size), NO_ROOM)
            return None
        times = median * scale, minimum * scale, spread * scale, cold and cold * scale
        return ("result", subject[0], subject[1], operation, size) + times + (heap, left)

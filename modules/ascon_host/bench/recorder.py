"""Asking ascon_bench for a run, and building a Run from the lines that it prints."""

import ast
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from datetime import datetime, timezone
from typing import Any

import msgspec

import ascon_bench
from ascon_host.bench.run_file import Result, Run
from ascon_host.errors import CommandError

_PREFIX = "ascon-bench:"
_RATE_ROW_SECONDS = 30  # 10 s of calls, and the loop's own time


@dataclass(frozen=True)
class Request:
    preset: str = "full"
    sizes: Sequence[int] = ascon_bench.SIZES
    algorithms: Sequence[str] | None = None
    suites: Sequence[str] = ascon_bench.SUITES

    @property
    def source(self) -> str:
        arguments = repr((self.preset, self.sizes, self.algorithms, self.suites))[1:-1]
        return f"import ascon_bench\nascon_bench.run({arguments}, lambda r: print({_PREFIX!r}, r))"

    def longest_silence(self, timeout: float) -> float:
        return timeout + (_RATE_ROW_SECONDS if self.preset == "rate" else 0)


class Recorder:
    """Takes the records that ascon_bench/records.py lists."""

    def __init__(self, request: Request, progress: Callable[[str], object]) -> None:
        self.request = request
        self.progress = progress
        self._ended = False
        self._run: dict[str, Any] = {
            "time": datetime.now(timezone.utc).strftime("%Y-%m-%dT%H:%M:%SZ"),
            "preset": request.preset,
            "results": [],
            "skipped": [],
            "tables": [],
        }

    def feed(self, line: str) -> None:
        """Other lines are the firmware's own, such as an ESP32's log."""
        if line.startswith(_PREFIX):
            try:
                self._take(*ast.literal_eval(line.removeprefix(_PREFIX).strip()))
            except (SyntaxError, ValueError, TypeError, LookupError):
                raise CommandError(f"a line of the benchmark was garbled: {line[:80]}") from None

    def _take(self, kind: str, *fields: Any) -> None:
        run = self._run
        if kind == "facts":
            run["facts"] = dict(fields[0])
        elif kind in ("result", "detail"):
            run["results"].append(dict(zip(Result.__struct_fields__, fields, strict=True)))
            self.progress("{} by {}: {}, {} bytes".format(*fields))
        elif kind == "skipped":
            run["skipped"].append({"what": fields[0], "reason": fields[1]})
        elif kind == "table":
            title, published, *columns = fields
            table = {"title": title, "published": published, "columns": columns}
            run["tables"].append(table | {"rows": [], "notes": []})
        elif kind == "row":
            run["tables"][-1]["rows"].append(list(fields))
            self.progress(str(fields[0]))
        elif kind == "note":
            run["tables"][-1]["notes"].append(fields[0])
        elif kind == "end":
            self._ended = True
        else:
            raise ValueError(kind)

    def finish(self, name: str | None) -> Run:
        if not self._ended or "facts" not in self._run:
            raise CommandError("the benchmark stopped before its end")
        name = name or str(self._run["facts"].get("board")).partition(" ")[0]
        try:
            return msgspec.convert(self._run | {"name": name}, Run)
        except ValueError as error:
            raise CommandError(
                f"the benchmark gave a record that makes no sense: {error}"
            ) from None

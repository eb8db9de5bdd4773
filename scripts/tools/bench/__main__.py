"""Measures every runtime, saves the runs in build/bench, and rewrites the figures in docs/."""

import platform
import re
import shutil
import sys
from importlib.metadata import version
from pathlib import Path

from ascon_host.bench import render, report, run_file, tables
from ascon_host.bench.recorder import Request
from ascon_host.bench.run_file import Run
from ascon_host.errors import CommandError
from tools.bench import code_sizes, runs, summary
from tools.emulator import BUILD

OUTPUT = BUILD / "bench"
PAGE = BUILD.parent / "docs" / "benchmarks.md"
STUDIES = ("latency", "rate", "ciphers")


def measure() -> dict[str, Run]:
    print("Measuring CPython and the unix port. Keep the computer idle.", flush=True)
    cpython = runs.quietest([runs.on_cpython(runs.ON_CPYTHON) for _ in range(15)])
    unix = runs.quietest([runs.on_unix(runs.WITH_PEERS) for _ in range(5)])
    print("Counting instructions on QEMU_M0 and QEMU_M4.", flush=True)
    (m0,) = runs.on_board("QEMU_M0", runs.WITH_PEERS)
    m4, *studies = runs.on_board("QEMU_M4", runs.WITH_PEERS, *map(Request, STUDIES))
    return {run.name: run for run in (m0, m4, unix, cpython)} | dict(zip(STUDIES, studies))


def computer() -> str:
    cpuinfo = Path("/proc/cpuinfo")
    model = re.search(r"model name\s*: (.*)", cpuinfo.read_text() if cpuinfo.exists() else "")
    return model[1] if model else platform.machine()


def sections(made: dict[str, Run]) -> dict[str, str]:
    boards, unix = [made["QEMU_M0"], made["QEMU_M4"]], made["unix"]
    setting = [f"- {run.name}: {render.escape(tables.describe(run))}" for run in (*boards, unix)]
    setting.append(
        f"- The unix port and CPython {platform.python_version()} ran on: {computer()}. "
        f"The peers are pycryptodome {version('pycryptodome')} and PyPI `ascon` 0.0.9."
    )
    chosen = {
        "peers": [summary.against_peers(made)],
        "boards": [
            summary.side_by_side(boards, "encrypt_into", "Encrypting into a buffer"),
            summary.side_by_side(boards, "hash", "Hashing"),
        ],
        "unix": [summary.side_by_side([unix], "encrypt_into", "Encrypting into a buffer")],
        **{study: made[study].tables for study in STUDIES},
    }
    texts = {name: "\n\n".join(map(render.markdown, group)) for name, group in chosen.items()}
    return texts | {"setting": "\n".join(setting)}


def main() -> None:
    code_sizes.write_table()
    made = measure()
    OUTPUT.mkdir(exist_ok=True)
    for name, run in made.items():
        run_file.save(run, OUTPUT / f"{name}.json")
    written = report.write([made[name] for name in ("QEMU_M0", "QEMU_M4", "unix")], OUTPUT)
    plots = PAGE.with_suffix("")
    plots.mkdir(exist_ok=True)
    for path in written:
        if path.suffix == ".png":
            shutil.copy(path, plots)
    PAGE.write_text(summary.fill_in(PAGE.read_text("utf-8"), sections(made)), "utf-8")
    render.show("", [summary.against_peers(made)])
    print("\nRewrote docs/benchmarks.md and its plots. Every figure is in build/bench/report.md.")


if __name__ == "__main__":
    try:
        main()
    except CommandError as error:
        sys.exit(str(error))

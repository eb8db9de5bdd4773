"""The figures as Markdown tables, for the terminal and for the docs."""

from collections.abc import Iterable, Sequence

from .measure import Results
from .targets import FLASH_LIMITS, LIMITS, PEERS

_HEADLINE = {"m0plus-speed": "Cortex-M0+", "m4-speed": "Cortex-M4", "xtensa": "Xtensa"}


def _table(header: Sequence[str], rows: Iterable[Sequence[str | int | None]]) -> str:
    cells = [header, *([f"{c:,}" if isinstance(c, int) else c or "" for c in row] for row in rows)]
    widths = [max(map(len, column)) for column in zip(*cells)]
    lines = [
        [first.ljust(widths[0]), *(cell.rjust(width) for cell, width in zip(rest, widths[1:]))]
        for first, *rest in cells
    ]
    lines.insert(1, ["-" * widths[0], *("-" * (width - 1) + ":" for width in widths[1:])])
    return "\n".join(f"| {' | '.join(line)} |" for line in lines)


def tables(results: Results) -> dict[str, str]:
    rows = {name: row for name, row in results.items() if name in LIMITS}
    against_peers: list[Sequence[str | int | None]] = []
    for name, row in rows.items():
        label, peer = PEERS[name]
        against_peers += [
            (f"{name}, {row['unit']}", row["e16"], row["e1024"], row["h1024"]),
            (f"... {label}", *peer[:3]),
            ("... our limit", *LIMITS[name][:3]),
        ]
    others = ("d1024", "e1024_128a", "e1024_unaligned")
    sizes = ("backend_bytes", "library_bytes", "stack_bytes")
    headline: list[Sequence[str | int | None]] = []
    for name, core in _HEADLINE.items():
        row, peer = rows[name], PEERS[name][1]
        headline.append((f"{core}, {row['unit']}", row["e16"], peer.e16, row["e1024"], peer.e1024))
    return {
        "headline": _table(("Core", "16 bytes", "Best peer", "1,024 bytes", "Best peer"), headline),
        "peers": _table(("Build", "e16", "e1024", "h1024"), against_peers),
        "others": _table(
            ("Build", "Decrypting", "Ascon-128a", "Unaligned"),
            (
                (name, *(f"{row[key] / row['e1024'] - 1:+.1%}" for key in others))
                for name, row in rows.items()
            ),
        ),
        "tunings": _table(
            ("Build", "e1024 a byte", "Backend bytes", "With the core", "Stack bytes"),
            (
                (name, f"{row['e1024'] / 1024:.1f}", *map(row.get, sizes))
                for name, row in rows.items()
            ),
        ),
        "flash": _table(
            ("Whole module", "Flash bytes", "Our limit"),
            ((name, results["flash"][name], limit) for name, limit in FLASH_LIMITS.items()),
        ),
    }

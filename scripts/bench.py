"""Measures Ascon and its rivals on this board, and prints a table.

Run it with `mpremote run`, or as code.py on CircuitPython. It needs ascon_bench on the board.
"""

PRESET = "full"  # or a study's table: "latency", "rate" or "ciphers"

try:
    import ascon_bench
except ImportError:
    print("ascon_bench is missing: run `ascon install`, or copy modules/ascon_bench to /lib")
else:
    ascon_bench.run(PRESET)

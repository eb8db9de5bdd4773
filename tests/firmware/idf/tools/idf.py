#!/usr/bin/env python3
"""Stands in for `idf.py build`: runs CMake, and writes the board's partition table."""

import argparse
import csv
import os
import re
import struct
import subprocess
from pathlib import Path

parser = argparse.ArgumentParser()
parser.add_argument("-D", action="append", default=[])
parser.add_argument("-B", type=Path)
parser.add_argument("action", choices=["build"])
args = parser.parse_args()
os.environ.pop("MAKEFLAGS", None)

subprocess.run(["cmake", "-B", args.B, *(f"-D{setting}" for setting in args.D)], check=True)
subprocess.run(["cmake", "--build", args.B], check=True)

sdkconfig = (args.B / "sdkconfig.combined").read_text()
table = Path(re.findall(r'CONFIG_PARTITION_TABLE_CUSTOM_FILENAME="(.+)"', sdkconfig)[-1])
rows = csv.reader(line for line in table.read_text().splitlines() if line and line[0] != "#")
entries = b"".join(
    struct.pack("<2sBBII20x", b"\xaa\x50", kind.strip() != "app", 0, int(start, 0), int(size, 0))
    for _, kind, _, start, size, *_ in rows
)
(args.B / "partition_table").mkdir(exist_ok=True)
(args.B / "partition_table/partition-table.bin").write_bytes(entries.ljust(0xC00, b"\xff"))

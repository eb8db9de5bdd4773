"""What the Makefile tells its user, and what the demo shows."""

import os
import re
import shutil
import subprocess

import ascon
import pytest

from harness import ROOT


def make(folder, *arguments):
    outer = ("MAKEFLAGS", "MAKELEVEL", "MFLAGS", "MICROPY_DIR")
    environment = {name: value for name, value in os.environ.items() if name not in outer}
    command = ["make", *arguments]
    return subprocess.run(command, cwd=folder, env=environment, capture_output=True, text=True)


def copy_of_the_rules(folder):
    shutil.copytree(ROOT / "scripts", folder / "scripts")
    shutil.copy(ROOT / "Makefile", folder)
    return folder


def test_help_lists_the_commands_and_sets_nothing_up(tmp_path):
    folder = copy_of_the_rules(tmp_path / "a checkout")
    listed = re.findall(r"^  make (\S+) +\w", make(folder).stdout, re.MULTILINE)
    assert {"demo", "repl", "board", "test", "test-fast", "lint", "natmod", "help"} <= set(listed)
    assert sorted(os.listdir(folder)) == ["Makefile", "scripts"]


@pytest.mark.parametrize("goal", ["demo", "test", "board"])
def test_a_path_with_a_space_is_refused_before_anything_is_fetched(tmp_path, goal):
    folder = copy_of_the_rules(tmp_path / "a checkout")
    done = make(folder, goal)
    assert done.returncode != 0
    assert "cannot work in a path with a space" in done.stderr
    assert sorted(os.listdir(folder)) == ["Makefile", "scripts"]


def test_a_folder_that_is_not_micropython_is_named(tmp_path):
    done = make(copy_of_the_rules(tmp_path), "demo", f"MICROPY_DIR={tmp_path}")
    assert f"MICROPY_DIR={tmp_path} is not a MicroPython source tree" in done.stderr


def test_an_unknown_board_is_answered_with_those_that_exist(tmp_path):
    done = make(copy_of_the_rules(tmp_path), "board", "BOARD=QEMU_M9")
    assert re.search("no runtime called QEMU_M9.* QEMU_M4", done.stderr)


def test_the_demo_asks_for_no_cross_compiler_emulator_or_python_tool(tmp_path):
    folder = copy_of_the_rules(tmp_path)
    plan = make(folder, "--dry-run", "demo", "MAKE=true", "run_port=true").stdout
    packages = re.findall(r"require\.sh (.*)", plan)[0].split()
    names = {package.partition(":")[0] for package in packages}
    assert names == {"gcc", "libc6-dev", "python3", "libmbedtls-dev"}
    assert plan.count("require.sh") == 1
    assert "pip" not in plan.split()


@pytest.mark.runtimes("unix")
def test_the_demo_shows_each_step_with_its_time_and_heap(runtime, tmp_path):
    content = os.urandom(10_000)
    (tmp_path / "file").write_bytes(content)
    command = [*runtime.command, ROOT / "scripts" / "demo.py", tmp_path / "file"]
    tour = subprocess.run(command, capture_output=True, text=True, check=True).stdout
    sealed, opened, refusal, digest = re.findall(r"\(\d+ us, \d+ bytes of heap\)\n +(.*)", tour)
    assert re.fullmatch("[0-9a-f]{34}, tag [0-9a-f]{32}", sealed)
    assert opened == '{"celsius": 21.5}'
    assert refusal.startswith("refused: InvalidTag")
    assert digest == ascon.hash(content).hex()

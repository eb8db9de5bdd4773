"""The emulated boards behave like real ones towards the real mpremote."""

import signal
import subprocess
import sys
import time

import pytest
import serial

import harness
from harness import mpremote

each_board = pytest.mark.parametrize("name", ["QEMU_M0", "QEMU_M4"])
on_both = pytest.mark.runtimes("QEMU_M0", "QEMU_M4")

IDENTIFY = "import machine, os; print(machine.unique_id().hex(), os.urandom(16).hex())"


def wait_for(port, text):
    heard = port.read_until(text)
    assert heard.endswith(text), heard
    return heard


def listen(board):
    return serial.Serial(board.port, timeout=60)


@on_both
def test_the_heap_is_that_of_the_chip_it_stands_for(runtime):
    heap = int(runtime.exec("import gc; print(gc.mem_free() + gc.mem_alloc())"))
    size = {"QEMU_M0": 20, "QEMU_M4": 160}[runtime.name] * 1024
    assert 0.97 * size < heap <= size  # the rest is the collector's own table


@on_both
def test_ticks_cpu_counts_instructions(runtime):
    source = """
import time
@micropython.asm_thumb
def spin(r0):
    label(again)
    sub(r0, 1)
    bne(again)
def count(turns):
    start = time.ticks_cpu()
    spin(turns)
    return time.ticks_diff(time.ticks_cpu(), start)
count(1)
print(count(1_001_000) - count(1_000))
"""
    assert int(runtime.exec(source)) == pytest.approx(2_000_000, abs=200)


@on_both
@harness.remote
def test_all_the_clocks_agree_with_a_sleep():
    import time

    import machine

    ms, us, cpu = time.ticks_ms(), time.ticks_us(), time.ticks_cpu()
    time.sleep_ms(50)
    ms, us, cpu = time.ticks_ms() - ms, time.ticks_us() - us, time.ticks_cpu() - cpu
    assert us >= 50_000
    assert abs(us - 1000 * ms) < 2000
    assert abs(us - cpu * 1_000_000 // machine.freq()) < 1000


@each_board
def test_the_id_stays_with_a_board_and_the_randomness_does_not(new_board, name):
    board, other = new_board(name), new_board(name)
    first_id, first_random = mpremote(board.port, "exec", IDENTIFY).split()
    board.restart()
    second_id, second_random = mpremote(board.port, "exec", IDENTIFY).split()
    assert first_id == second_id != mpremote(other.port, "exec", IDENTIFY).split()[0]
    assert first_random != second_random


@each_board
def test_a_file_survives_a_power_cut(new_board, name, tmp_path):
    content = bytes(range(256)) * 20
    (tmp_path / "sent").write_bytes(content)
    board = new_board(name)
    mpremote(board.port, "fs", "cp", tmp_path / "sent", ":data")
    board.restart()
    mpremote(board.port, "fs", "cp", ":data", tmp_path / "fetched")
    assert (tmp_path / "fetched").read_bytes() == content


@each_board
def test_a_reset_runs_boot_then_main_and_mpremote_can_stop_it(new_board, name, tmp_path):
    (tmp_path / "boot.py").write_text("order = ['boot']")
    (tmp_path / "main.py").write_text(
        "import time\norder.append('main')\nwhile True:\n print(order)\n time.sleep_ms(50)"
    )
    board = new_board(name)
    mpremote(board.port, "fs", "cp", tmp_path / "boot.py", tmp_path / "main.py", ":", "+", "reset")
    with listen(board) as port:
        wait_for(port, b"['boot', 'main']")
    # Its soft reset runs boot.py and leaves main.py alone.
    assert mpremote(board.port, "exec", "print(order)") == "['boot']\n"


@each_board
@pytest.mark.parametrize("stuck", ["while True: pass", "time.sleep(1000)", "sys.stdin.read(1)"])
def test_ctrl_c_interrupts_a_program(new_board, name, stuck):
    program = f"import sys, time\nprint(6 * 7)\n{stuck}"
    with listen(new_board(name)) as port:
        port.write(f"exec({program!r})\r".encode())
        wait_for(port, b"42\r\n")
        port.write(b"\x03")
        wait_for(port, b"KeyboardInterrupt")


@on_both
def test_a_slow_reader_loses_no_output(new_board, runtime):
    with listen(new_board(runtime.name)) as port:
        port.write(b"for n in range(6000): print(n)\r\r")
        time.sleep(0.5)  # long enough to fill the port's buffer
        lines = wait_for(port, b"\n5999\r\n").split()
    assert lines[-6000:] == [b"%d" % n for n in range(6000)]


@pytest.mark.slow
def test_the_board_command_links_a_port_and_removes_it_at_ctrl_c(tmp_path):
    command = [sys.executable, "-m", "tools.emulator", "QEMU_M4", "--folder", tmp_path]
    options = {"cwd": harness.ROOT / "scripts", "text": True}
    link = tmp_path / "QEMU_M4.pty"
    with subprocess.Popen(command, stdout=subprocess.PIPE, **options) as board:
        try:
            assert "is running" in board.stdout.readline()
            assert mpremote(link, "exec", "import ascon; print(ascon.backend)") == "armv7m\n"
            second = subprocess.run(command, capture_output=True, timeout=60, **options)
            assert "already running" in second.stderr
        finally:
            board.send_signal(signal.SIGINT)
    assert board.returncode == 0
    assert not link.is_symlink()

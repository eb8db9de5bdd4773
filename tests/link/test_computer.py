"""A node on a computer: other processes, other folders, threads, and another package's name."""

import shutil
import stat
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor

import pytest

from ascon_link import RecordInUse, Sender, peek
from ascon_link.provision import provision
from gateway_rig.process import environment
from link.kit import MODULES, ROOT, UNIX, run_on_unix

either_python = pytest.mark.parametrize("python", [sys.executable, UNIX], ids=["cpython", "unix"])

PROVISION = "from ascon_link.provision import provision\nprovision(1, bytes(16))"
SEAL = """\
import sys, ascon_link
try:
    sender = ascon_link.Sender()
    print(ascon_link.peek(sender.seal(b""))[1])
except Exception as error:
    print(type(error).__name__, error)
sys.stdin.read()
"""


def start(python, source, folder):
    return subprocess.Popen(
        [python, "-u", "-c", source] if python == sys.executable else [python, "-c", source],
        cwd=folder,
        env=environment(MICROPYPATH=str(MODULES)),
        stdin=subprocess.PIPE,
        stdout=subprocess.PIPE,
        text=True,
    )


def run(python, source, folder):
    return start(python, source, folder).communicate()[0].strip()


@either_python
def test_a_second_process_is_refused_until_the_first_has_died(python, tmp_path):
    run(python, PROVISION, tmp_path)
    with start(python, SEAL, tmp_path) as first:
        assert first.stdout.readline() == "0\n"
        assert run(python, SEAL, tmp_path).startswith("RecordInUse")
        first.kill()
    assert run(python, SEAL, tmp_path) == "16"


@either_python
def test_a_record_copied_to_another_folder_refuses_to_send(python, tmp_path):
    (tmp_path / "one").mkdir()
    run(python, PROVISION, tmp_path / "one")
    shutil.copytree(tmp_path / "one", tmp_path / "two")
    assert "from another board" in run(python, SEAL, tmp_path / "two")
    assert run(python, SEAL, tmp_path / "one") == "0"


def test_a_forked_child_cannot_use_its_parents_counters(tmp_path):
    source = f"""{PROVISION}
import os, ascon_link
sender = ascon_link.Sender()
sender.seal(b"")
if os.fork() == 0:
    for attempt in (lambda: sender.seal(b""), ascon_link.Sender):
        try:
            attempt()
        except Exception as error:
            print(type(error).__name__)
else:
    os.wait()
    print(ascon_link.peek(sender.seal(b""))[1])
"""
    assert run(sys.executable, source, tmp_path).split() == ["ValueError", "RecordInUse", "1"]


def test_cpython_keeps_the_record_private(tmp_path):
    provision(1, bytes(16), str(tmp_path / "node.key"))
    assert stat.S_IMODE((tmp_path / "node.key").stat().st_mode) == 0o600


def test_threads_that_share_a_sender_share_no_counter(tmp_path):
    def seal_many(_):
        counters = []
        while len(counters) < 3000:
            try:
                counters.append(peek(sender.seal(b""))[1])
            except RecordInUse:  # another thread is storing the ceiling
                pass
        return counters

    provision(1, bytes(16), str(tmp_path / "node.key"))
    usual = sys.getswitchinterval()
    sys.setswitchinterval(1e-6)
    try:
        with Sender(str(tmp_path / "node.key")) as sender, ThreadPoolExecutor(4) as threads:
            assert len(set(sum(threads.map(seal_many, range(4)), []))) == 12000
    finally:
        sys.setswitchinterval(usual)


def test_with_pypis_ascon_in_the_way_the_import_fails_at_once():
    folders = f"{ROOT / 'build/peers/ascon-pypi'}:{ROOT / 'modules'}"
    done = subprocess.run(
        [sys.executable, "-c", "import ascon_link"],
        env=environment(PYTHONPATH=folders),
        capture_output=True,
        text=True,
    )
    assert "cannot import name 'InvalidTag' from 'ascon'" in done.stderr


def test_a_node_loads_neither_the_receiver_nor_another_platforms_store():
    source = "import sys, ascon_link\nprint(*sorted(sys.modules))"
    loaded = {name.partition(".")[2] for name in run_on_unix(source).split()}
    assert loaded == {"", "record", "sender"}

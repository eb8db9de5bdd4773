"""`make firmware` says what is missing, and how to get it, before it builds anything."""

from pathlib import Path

import pytest

from firmware.checkouts import (
    PATH,
    bare_checkout,
    circuitpython_checkout,
    make_firmware,
    samd_checkout,
    write,
)

XIAO = "SEEED_XIAO_SAMD21"


def refusal(checkout, board, *settings):
    build = make_firmware(checkout, board, *settings)
    assert build.status != 0
    assert "Traceback" not in build.output
    assert "USER_C_MODULES=" not in build.output, "it started to build"
    return build.output


def test_without_a_board_it_lists_ours():
    assert "  ARDUINO_NANO_ESP32\n" in refusal({}, "")


def test_without_a_checkout_it_says_how_to_get_one():
    assert "git clone" in refusal({}, XIAO)


def test_a_folder_that_is_no_checkout_is_named(tmp_path):
    assert "has no py/circuitpy_defns.mk" in refusal({"CIRCUITPY_DIR": tmp_path}, XIAO)


def test_missing_submodules_and_a_missing_compiler_are_reported_together(tmp_path):
    said = refusal({"MICROPY_DIR": bare_checkout(tmp_path)}, XIAO, "CROSS_COMPILE=absent-")
    assert "absent-gcc is missing" in said
    assert "lib/asf4, lib/tinyusb, lib/micropython-lib" in said
    assert f"make -C {tmp_path}/ports/samd BOARD={XIAO} submodules" in said


def test_esp_idf_must_be_there_and_active(tmp_path):
    path = ":".join(folder for folder in PATH.split(":") if not Path(folder, "idf.py").exists())
    checkout = {"MICROPY_DIR": bare_checkout(tmp_path / "micropython"), "PATH": path}
    assert "IDF_PATH is not set" in refusal(checkout, "ESP32_GENERIC")
    idf = f"IDF_PATH={tmp_path}"
    assert f"{idf} is not an ESP-IDF" in refusal(checkout, "ESP32_GENERIC", idf)
    write(tmp_path / "tools/cmake/project.cmake")
    assert f". {tmp_path}/export.sh" in refusal(checkout, "ESP32_GENERIC", idf)


def test_a_misspelt_board_gets_a_suggestion(tmp_path):
    said = refusal({"MICROPY_DIR": bare_checkout(tmp_path)}, "seeed_xiao")
    assert f"Did you mean {XIAO}?" in said


@pytest.mark.parametrize(("minor", "expected"), [(24, "Check out a later tag"), (30, "Warning: ")])
def test_an_older_version_is_refused_and_a_newer_one_warned_of(tmp_path, minor, expected):
    write(tmp_path / "py/mkenv.mk")
    version = f"#define MICROPY_VERSION_MAJOR 1\n#define MICROPY_VERSION_MINOR {minor}\n"
    write(tmp_path / "py/mpconfig.h", version)
    said = refusal({"MICROPY_DIR": tmp_path}, XIAO)
    assert f"MicroPython 1.{minor}, and we support 1.25 to 1.29" in said
    assert expected in said


@pytest.mark.parametrize(
    ("setting", "expected"),
    [
        ("MICROPY_HW_CODESIZE=248K", "Leave MICROPY_HW_CODESIZE alone"),
        ("WITHOUT=MICROPY_HW_ROMFS_BYTES", "Leave MICROPY_HW_ROMFS_BYTES alone"),
        ("WITHOUT=MICROPY_VFS_LFS1", "Leave MICROPY_VFS_LFS1 alone"),
        ("WITHOUT=softi2c", "WITHOUT takes names like"),
        ("ASCON_TUNE=fast", "ASCON_TUNE must be size or speed"),
        ("FROZEN_MANIFEST=absent.py", "absent.py is not a file"),
    ],
)
def test_a_setting_that_is_wrong_or_would_lose_files_is_refused(tmp_path, setting, expected):
    assert expected in refusal(samd_checkout(tmp_path), XIAO, setting)


@pytest.mark.slow
def test_circuitpython_needs_its_compiler_submodules_and_tools(tmp_path):
    checkout = circuitpython_checkout(tmp_path)
    write(tmp_path / "py/circuitpy_mpconfig.h", "#define CIRCUITPY_MIN_GCC_VERSION 99\n")
    (tmp_path / "lib/tlsf/README.md").unlink()
    write(tmp_path / "user/site/cascadetoml.py", "raise ImportError")
    said = refusal(checkout, "feather_m4_express")
    assert "needs 99 or later" in said
    assert "lib/tlsf are missing" in said and "fetch-port-submodules" in said
    assert "requirements-dev.txt" in said

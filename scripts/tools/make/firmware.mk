# Firmware for real boards. make exports what its command line sets (BOARD, MICROPY_DIR and the
# rest in docs/boards.md), and the tool reads it from there.

TEST_PACKAGES += cmake:cmake
TEST_BUILDS += $(MICROPY_SOURCE)

.PHONY: firmware
firmware: plain-path ## Build firmware for BOARD= in MICROPY_DIR= or CIRCUITPY_DIR=
	@python3 -m tools.firmware

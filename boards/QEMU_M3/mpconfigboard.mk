# A Cortex-M3, which faults on any ARMv7E-M instruction that strays into the armv7m .mpy.
SOC = mps2
CFLAGS += -mcpu=cortex-m3 -mfloat-abi=soft -DMICROPY_HW_MCU_NAME='"Cortex-M3"'
MICROPY_HEAP_SIZE = 163840
MICROPY_VFS_LFS1 = 1
SRC_BOARD_O = shared/runtime/gchelper_thumb2.o

include $(BOARD_DIR)/../qemu/board.mk

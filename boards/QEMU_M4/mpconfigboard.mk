# Like a SAMD51: a Cortex-M4 with hard float, 192 KiB of RAM and littlefs 2.
SOC = mps2
CFLAGS += -mcpu=cortex-m4 -mfpu=fpv4-sp-d16 -mfloat-abi=hard -DMICROPY_HW_MCU_NAME='"Cortex-M4"'
MICROPY_HEAP_SIZE = 163840
MICROPY_VFS_LFS2 = 1
SRC_BOARD_O = shared/runtime/gchelper_thumb2.o

include $(BOARD_DIR)/../qemu/board.mk

# Like a SAMD21: a Cortex-M0 that faults on unaligned words, 32 KiB of RAM and littlefs 1.
SOC = nrf51
CFLAGS += -mcpu=cortex-m0 -mfloat-abi=soft -DMICROPY_HW_MCU_NAME='"Cortex-M0"'
MICROPY_HEAP_SIZE = 20480
MICROPY_VFS_LFS1 = 1
SRC_BOARD_O = shared/runtime/gchelper_thumb1.o

include $(BOARD_DIR)/../qemu/board.mk

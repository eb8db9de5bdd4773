# What the emulated boards share. They build in MicroPython's qemu port, unpatched, with this
# folder's files in place of the port's own, which have no clock, randomness or storage.
QEMU_ARCH = arm
QEMU_MACHINE = $(BOARD)
FROZEN_MANIFEST =

# As on SAMD. The other boards build faster without it.
MICROPY_ROM_TEXT_COMPRESSION = $(if $(filter nrf51,$(SOC)),1,0)

SHARED_DIR := $(abspath $(BOARD_DIR)/../qemu)
vpath qemu/%.c $(dir $(SHARED_DIR))
QSTR_GLOBAL_DEPENDENCIES += $(SHARED_DIR)/config.h $(SHARED_DIR)/machine.h

CFLAGS += -mthumb -I$(dir $(SHARED_DIR)) -DMP_CONFIGFILE='"qemu/config.h"'
LDSCRIPT = $(SHARED_DIR)/$(SOC).ld
LDFLAGS += -L$(SHARED_DIR) $(filter -m%,$(CFLAGS))

override SRC_C = \
	$(addprefix qemu/,clock.c console.c flash.c host.c main.c startup.c $(SOC).c) \
	$(addprefix shared/runtime/,gchelper_native.c interrupt_char.c pyexec.c stdout_helpers.c) \
	shared/runtime/sys_stdio_mphal.c shared/libc/string0.c shared/readline/readline.c

# Only what config.h turns on: even an empty file takes its time to compile.
override SRC_EXTMOD_C = \
	$(patsubst %,extmod/mod%.c,binascii hashlib heapq json machine os platform random re select) \
	$(patsubst %,extmod/%.c,modtime moductypes modvfs machine_mem vfs vfs_blockdev vfs_lfs) \
	extmod/vfs_reader.c shared/libc/abort_.c shared/libc/printf.c

# A small MicroPython that runs as Xtensa code under qemu's user mode, for the tests.
# `make runtime-xtensa` at the top of the repository builds it.
include $(MICROPY_DIR)/py/mkenv.mk
include $(TOP)/py/py.mk

CFLAGS += -I. -I$(TOP) -I$(BUILD) -std=gnu99 -Os -DNDEBUG -Wall -Werror
CFLAGS += -ffunction-sections -fdata-sections
LDFLAGS += -nostdlib -static -Wl,--gc-sections

SRC_C := main.c $(addprefix extmod/mod,binascii.c hashlib.c json.c random.c)
SRC_QSTR += $(SRC_C)
OBJ := $(PY_CORE_O) $(filter-out $(PY_CORE_O),$(PY_O)) $(addprefix $(BUILD)/,$(SRC_C:.c=.o) \
	shared/libc/printf.o shared/libc/string0.o linux.o windows.o)

$(BUILD)/firmware.elf: $(OBJ)
	$(Q)$(CC) $(LDFLAGS) -o $@ $^

include $(TOP)/py/mkrules.mk

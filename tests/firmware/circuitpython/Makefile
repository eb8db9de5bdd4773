# Stands in for CircuitPython 10's ports/atmel-samd, with its compiler flags and link-time
# optimisation, on MicroPython's headers and make rules.
include ../../py/mkenv.mk
include boards/$(BOARD)/mpconfigboard.mk
CROSS_COMPILE = arm-none-eabi-
include $(TOP)/py/py.mk

CPU_samd21 = -mcpu=cortex-m0plus -msoft-float -mfloat-abi=soft -fweb -frename-registers \
	-finline-limit=45 --param max-inline-insns-auto=110
CPU_samd51 = -mcpu=cortex-m4 -mfloat-abi=hard -mfpu=fpv4-sp-d16

CFLAGS += -I. -I$(BUILD) -I$(TOP)
CFLAGS += $(CPU_$(CHIP_FAMILY)) -mthumb -mabi=aapcs-linux -std=gnu11 -nostdlib -fshort-enums \
	-Os -ftree-vrp -DNDEBUG -DCIRCUITPY=1 -flto -flto-partition=one \
	-fsingle-precision-constant -fno-strict-aliasing -ffunction-sections -fdata-sections \
	--param max-inline-insns-single=500
# MicroPython's own headers do not pass these warnings, as CircuitPython's copies do.
$(BUILD)/ascon/%.o: private CFLAGS += -isystem $(TOP) \
	-Wall -Werror -Wcast-align -Wdouble-promotion -Wfloat-equal \
	-Wimplicit-fallthrough=2 -Wmissing-format-attribute -Wmissing-prototypes -Wnested-externs \
	-Wold-style-definition -Wshadow -Wsign-compare -Wstrict-prototypes -Wundef \
	-Wunreachable-code -Wwrite-strings

# CircuitPython 10.2 never links these.
override SRC_USERMOD_PATHFIX_LIB_ASM =
SRC_QSTR = $(SRC_USERMOD_PATHFIX_C) py/objmodule.c py/qstr.c
KEPT = $(BUILD)/startup.o $(filter $(BUILD)/ascon/% %/objmodule.o %/qstr.o,$(PY_O))
OBJ = $(KEPT) $(BUILD)/stubs.o

all: $(BUILD)/firmware.uf2

$(BUILD)/firmware.uf2: $(OBJ)
	$(CC) $(CFLAGS) -Wall -Werror -o $(BUILD)/firmware.elf $^ -T firmware.ld -lgcc \
		-Wl,-Map=$(BUILD)/firmware.elf.map,--gc-sections
	$(OBJCOPY) -O binary $(BUILD)/firmware.elf $(BUILD)/firmware.bin
	$(PYTHON) $(TOP)/tools/uf2conv.py -c -o $@ $(BUILD)/firmware.bin
	@echo displayio=$(CIRCUITPY_DISPLAYIO) ulab=$(CIRCUITPY_ULAB)

include $(TOP)/py/mkrules.mk
include stubs.mk

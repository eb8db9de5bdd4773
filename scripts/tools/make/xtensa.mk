# The Xtensa compiler. Depend on $(XTENSA_TOOLCHAIN), then run $(XTENSA_CROSS)gcc.
XTENSA_DIR := $(CURDIR)/build/xtensa-toolchain
XTENSA_CROSS := $(XTENSA_DIR)/bin/xtensa-elf-
XTENSA_TOOLCHAIN := $(XTENSA_CROSS)gcc

.PHONY: xtensa-toolchain
xtensa-toolchain: $(XTENSA_TOOLCHAIN)

$(XTENSA_TOOLCHAIN): scripts/tools/xtensa/toolchain.sh scripts/tools/xtensa/core.c
	scripts/tools/xtensa/toolchain.sh $(XTENSA_DIR)

# The Xtensa compiler, and the MicroPython that runs under qemu-xtensa.
# To use the compiler, depend on $(XTENSA_TOOLCHAIN) and run $(XTENSA_CROSS)gcc.

XTENSA_CROSS := $(CURDIR)/build/xtensa-toolchain/bin/xtensa-elf-
XTENSA_TOOLCHAIN := $(XTENSA_CROSS)gcc

XTENSA_PACKAGES := $(HOST_PACKAGES) qemu-user:qemu-xtensa
XTENSA_SETUP_PACKAGES := $(HOST_PACKAGES) xz-utils:xz
TEST_PACKAGES += $(XTENSA_PACKAGES) $(XTENSA_SETUP_PACKAGES)

.PHONY: xtensa-toolchain runtime-xtensa runtime-xtensa-stock
xtensa-toolchain: $(XTENSA_TOOLCHAIN)

$(XTENSA_TOOLCHAIN): scripts/tools/xtensa/toolchain.sh scripts/tools/xtensa/core.c | build
	@command -v xtensa-esp32-elf-gcc >/dev/null || $(call require,$(XTENSA_SETUP_PACKAGES))
	@echo "Setting up the Xtensa compiler in build/xtensa-toolchain"
	@flock build/xtensa-toolchain.lock $< build/xtensa-toolchain

# This port is ours, so a second -C leads from MicroPython's ports to it.
XTENSA_PORT := . -C $(CURDIR)/boards/xtensa MICROPY_DIR=$(abspath $(MICROPY_DIR)) \
	CROSS_COMPILE=$(XTENSA_CROSS) USER_C_MODULES=$(CURDIR)/native
$(eval $(call base,xtensa,$(XTENSA_PACKAGES),$(XTENSA_PORT)))
$(eval $(call relink,xtensa-stock,xtensa,RELINK_STOCK=1))
TEST_BUILDS += runtime-xtensa runtime-xtensa-stock

runtime-xtensa: $(XTENSA_TOOLCHAIN) build/xtensa/micropython
runtime-xtensa-stock: build/xtensa-stock/micropython

build/xtensa/micropython build/xtensa-stock/micropython: boards/xtensa/micropython.sh
	@install -D $< $@

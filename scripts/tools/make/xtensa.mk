# The Xtensa compiler, and the MicroPython that runs under qemu-xtensa.
# To use the compiler, depend on $(XTENSA_TOOLCHAIN) and run $(XTENSA_CROSS)gcc.

XTENSA_CROSS := $(CURDIR)/build/xtensa-toolchain/bin/xtensa-elf-
XTENSA_TOOLCHAIN := $(XTENSA_CROSS)gcc

XTENSA_PACKAGES := $(HOST_PACKAGES) qemu-user:qemu-xtensa
XTENSA_SETUP_PACKAGES := $(HOST_PACKAGES) xz-utils:xz
TEST_PACKAGES += $(XTENSA_PACKAGES) $(XTENSA_SETUP_PACKAGES)

.PHONY: xtensa-toolchain runtime-xtensa runtime-xtensa-stock
xtensa-toolchain: $(XTENSA_TOOLCHAIN)

# Another make may have done the work while this one waited for the lock.
$(CURDIR)/build/%/bin/xtensa-elf-gcc: $(addprefix scripts/tools/xtensa/,toolchain.sh core.c) | build
	@$(call require,$(XTENSA_SETUP_PACKAGES))
	@echo "Setting up the Xtensa compiler in build/$*"
	@flock build/$*.lock sh -c '[ -x $@ ] && [ -z "$$(find $^ -newer $@)" ] || $< build/$*'

# Espressif's compiler would put `muluh` into MicroPython's own code, and qemu's core lacks it.
# So where that compiler is in use, this one build gets Debian's, which has a core.so beside it.
XTENSA_IS_ESPRESSIF := $(if $(wildcard build/xtensa-toolchain/core.so),,$(or \
	$(wildcard $(XTENSA_TOOLCHAIN)),$(shell command -v xtensa-esp32-elf-gcc)))
XTENSA_DEBIAN_CROSS := $(CURDIR)/build/xtensa-debian/bin/xtensa-elf-
XTENSA_RUNTIME_CROSS := $(if $(XTENSA_IS_ESPRESSIF),$(XTENSA_DEBIAN_CROSS),$(XTENSA_CROSS))
$(XTENSA_DEBIAN_CROSS)gcc: export XTENSA_COMPILER := debian

# This port is ours, so a second -C leads from MicroPython's ports to it.
XTENSA_PORT := . -C $(CURDIR)/boards/xtensa MICROPY_DIR=$(abspath $(MICROPY_DIR)) \
	CROSS_COMPILE=$(XTENSA_RUNTIME_CROSS) USER_C_MODULES=$(CURDIR)/native
$(eval $(call base,xtensa,$(XTENSA_PACKAGES),$(XTENSA_PORT)))
$(eval $(call relink,xtensa-stock,xtensa,RELINK_STOCK=1))
TEST_BUILDS += xtensa-toolchain runtime-xtensa runtime-xtensa-stock

runtime-xtensa: $(XTENSA_RUNTIME_CROSS)gcc build/xtensa/micropython
runtime-xtensa-stock: build/xtensa-stock/micropython

build/xtensa/micropython build/xtensa-stock/micropython: boards/xtensa/micropython.sh
	@install -D $< $@

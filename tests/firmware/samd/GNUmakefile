# make prefers this name, so it wraps the SAMD port's real Makefile. It leaves out the objects that
# need the vendor's library; flags, board files, frozen modules and linker scripts are the port's.
override SRC_QSTR = $(SRC_USERMOD_PATHFIX_C) py/objmodule.c py/qstr.c
KEPT = $(BUILD)/startup.o \
	$(filter $(BUILD)/ascon/% %/objmodule.o %/qstr.o %/frozen_content.o,$(PY_O))
override OBJ = $(KEPT) $(BUILD)/stubs.o

include Makefile
include stubs.mk

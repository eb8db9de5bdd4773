# Runs in a MicroPython port's folder, around the port's own Makefile. It adds the dependencies
# that MicroPython leaves out, so that no edit needs a clean build, and two targets:
#
#   runtime   builds $(BUILD).
#   relink    builds $(RELINK) from the objects in $(BUILD), with the user modules compiled again.
#             RELINK_CFLAGS     more flags for what is compiled again
#             RELINK_OBJECTS    objects of MicroPython's to compile again too
#             RELINK_STOCK      leaves the user modules out
#             RELINK_SANITIZED  puts them under AddressSanitizer and UndefinedBehaviorSanitizer

PROJECT := $(abspath $(dir $(lastword $(MAKEFILE_LIST)))/../..)
MODULE_HEADERS := $(if $(USER_C_MODULES),$(wildcard $(addprefix $(USER_C_MODULES)/*/,*.h */*.h */*.inc)))
QSTR_GLOBAL_DEPENDENCIES := $(BUILD)/settings $(MODULE_HEADERS)

include Makefile

IMAGE := $(or $(PROG),firmware.elf)
MODULE_SOURCES := $(SRC_USERMOD_C) $(SRC_USERMOD_LIB_C) $(SRC_USERMOD_LIB_ASM)
MODULE_OBJECTS := $(addsuffix .o,$(basename $(MODULE_SOURCES:$(USER_C_MODULES)/%=%)))

# $(call record,TEXT,command) rewrites the target, after the command, only when the text is new.
record = mkdir -p $(@D); text='$(subst ','\'',$(1))'; \
	[ "$$text" = "$$(cat $@ 2>/dev/null)" ] || { $(2); printf '%s\n' "$$text" >$@; }

SETTINGS := $(CURDIR) $(shell $(CC) -dumpfullversion) $(CFLAGS) $(LDFLAGS) $(SRC_USERMOD_C)
$(BUILD)/settings: FORCE
	@$(call record,$(SETTINGS),echo "Building $(BUILD:$(PROJECT)/%=%)" >&2; rm -rf $(HEADER_BUILD)/*/)

$(OBJ): $(BUILD)/settings
$(addprefix $(BUILD)/,$(MODULE_OBJECTS)): $(MODULE_HEADERS)

.PHONY: runtime relink
runtime: $(BUILD)/$(IMAGE)
	@:

ifdef RELINK
relink: $(RELINK)/$(IMAGE)
	@:

ifdef RELINK_STOCK
REPLACED := py/objmodule.o $(RELINK_OBJECTS)
DROPPED := $(MODULE_OBJECTS)

# The table of built-in modules, made from all but the user modules' entries.
$(RELINK)/py/objmodule.o: $(RELINK)/genhdr/moduledefs.h
$(RELINK)/genhdr/moduledefs.h: $(HEADER_BUILD)/moduledefs.h
	@mkdir -p $(@D)
	@find $(HEADER_BUILD)/module -type f ! -name '$(subst /,__,$(USER_C_MODULES))*' \
		-exec cat {} + | sort >$(@:.h=.collected)
	@$(PYTHON) $(PY_SRC)/makemoduledefs.py $(@:.h=.collected) >$@
else
REPLACED := $(MODULE_OBJECTS) $(RELINK_OBJECTS)
endif

ifdef RELINK_SANITIZED
# The two files of MicroPython's that write into the binding's stack frames are checked too.
REPLACED += py/argcheck.o py/obj.o boards/unix/sanitizer/hooks.o
RELINK_CFLAGS += -fsanitize=address,undefined -fno-sanitize-recover=all -g
RELINK_LDFLAGS += -fsanitize=address,undefined -Wl,--wrap=nlr_jump
vpath boards/%.c $(PROJECT)
endif

OWN_OBJ := $(addprefix $(RELINK)/,$(REPLACED))
SHARED_OBJ := $(filter-out $(addprefix $(BUILD)/,$(REPLACED) $(DROPPED)),$(OBJ))

define compile_again
@mkdir -p $(@D)
@$(CC) -I$(RELINK) $(CFLAGS) $(RELINK_CFLAGS) -MMD -MP -c -o $@ $<
endef
$(RELINK)/%.o: %.c
	$(compile_again)
$(RELINK)/%.o: %.S
	$(compile_again)

$(RELINK)/settings: FORCE
	@$(call record,$(RELINK_CFLAGS) $(RELINK_LDFLAGS) $(REPLACED),echo "Building $(RELINK:$(PROJECT)/%=%)" >&2)

$(OWN_OBJ): $(RELINK)/settings $(BUILD)/settings | $(BUILD)/$(IMAGE)
$(RELINK)/$(IMAGE): $(OWN_OBJ) $(SHARED_OBJ) $(LDSCRIPT)
	@$(CC) -o $@ $(filter %.o,$^) $(LDFLAGS) $(RELINK_LDFLAGS) $(LIBS)

-include $(OWN_OBJ:.o=.d)
endif

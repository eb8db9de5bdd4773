# AES-128 and SPECK for the benchmark. Left out unless ASCON_BASELINES=1.
ifeq ($(ASCON_BASELINES),1)
SRC_USERMOD_C += $(USERMOD_DIR)/module.c
SRC_USERMOD_LIB_C += $(USERMOD_DIR)/aes.c $(USERMOD_DIR)/speck.c

# Ports build at -Os, and a yardstick should not be handicapped.
$(addprefix $(BUILD)/$(notdir $(USERMOD_DIR))/,aes.o speck.o): CFLAGS += -O2
endif

# The standard unix port, less the parts that need a git submodule.
FROZEN_MANIFEST =
MICROPY_PY_BTREE = 0
MICROPY_PY_FFI = 0
MICROPY_PY_SSL = 0

# Plain error texts let builds whose messages differ share the interpreter's objects.
MICROPY_ROM_TEXT_COMPRESSION = 0

# Symbols are enough for a backtrace; debugging information would only slow the build.
STRIP =
$(BUILD)/%.o: CFLAGS += $(if $(DEBUG),,-g0)

ifeq ($(MICROPY_FORCE_32BIT),1)
# The kernel's headers serve both word sizes. Debian's gcc-multilib would link them into place,
# but it conflicts with the cross compilers.
CFLAGS += -idirafter /usr/include/x86_64-linux-gnu
# This build only checks the module with 32-bit words.
MICROPY_VFS_FAT = 0
MICROPY_VFS_LFS1 = 0
MICROPY_VFS_LFS2 = 0
else
# AES and SHA-256, the benchmark's rivals, come from the system's Mbed TLS.
CFLAGS += -DMICROPY_SSL_MBEDTLS=1 -DMICROPY_PY_CRYPTOLIB=1
LDFLAGS += -lmbedcrypto
endif

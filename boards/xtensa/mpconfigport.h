#include <alloca.h>
#include <stddef.h>
#include <stdint.h>

#define MICROPY_CONFIG_ROM_LEVEL MICROPY_CONFIG_ROM_LEVEL_EXTRA_FEATURES
#define MICROPY_PY_SYS_PLATFORM "qemu-xtensa"
#define MICROPY_HW_BOARD_NAME "qemu"
#define MICROPY_HW_MCU_NAME "dc233c"

// As on the ESP32, which runs native code from memory that the garbage collector does not scan.
#define MICROPY_NLR_SETJMP 1
#define MICROPY_ENABLE_GC 1
#define MICROPY_LONGINT_IMPL MICROPY_LONGINT_IMPL_MPZ
#define MICROPY_PERSISTENT_CODE_LOAD 1
#define MICROPY_EMIT_XTENSAWIN 1
#define MP_PLAT_COMMIT_EXEC commit_native_code
void *commit_native_code(void *code, size_t size, void *relocations);

// There is no C library for this ABI, and so no floating point, and no terminal or filesystem.
#define MICROPY_HAS_FILE_READER 1
#define MICROPY_USE_INTERNAL_ERRNO 1
#define MICROPY_HELPER_REPL 0
#define MICROPY_KBD_EXCEPTION 0
#define MICROPY_ENABLE_SCHEDULER 0
#define MICROPY_PY_BUILTINS_EXECFILE 0
#define MICROPY_PY_BUILTINS_HELP 0
#define MICROPY_PY_ASYNCIO 0
#define MICROPY_PY_UCTYPES 0
#define MICROPY_PY_SYS_PS1_PS2 0
#define MICROPY_PY_SYS_STDFILES 0
#define MICROPY_PY_BINASCII_CRC32 0

typedef intptr_t mp_int_t;
typedef uintptr_t mp_uint_t;
typedef long mp_off_t;

#define MP_SSIZE_MAX INT32_MAX
#define MP_STATE_PORT MP_STATE_VM

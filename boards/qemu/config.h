// MicroPython's configuration: the qemu port's, with about the modules of a SAMD board.
#include <mpconfigport.h>

#define MICROPY_MPHALPORT_H "qemu/board.h"

// The port leaves these out for want of hardware.
#undef MICROPY_PY_TIME
#undef MICROPY_PY_SELECT
#undef MICROPY_PY_SYS_STDIO_BUFFER
#undef MICROPY_PY_MACHINE_INCLUDEFILE
#define MICROPY_PY_MACHINE_INCLUDEFILE "qemu/machine.h"
#define MICROPY_PY_MACHINE_BARE_METAL_FUNCS (1)
#define MICROPY_PY_OS_URANDOM (1)
#define MICROPY_PY_OS_INCLUDEFILE "qemu/urandom.h"
#define MICROPY_PY_OS_UNAME (1)
#define MICROPY_PY_PLATFORM (1)

// The native emitter, which a .mpy needs, must keep to what a Cortex-M0 has.
#ifndef __thumb2__
#define MICROPY_EMIT_THUMB_ARMV7M (0)
#define MICROPY_EMIT_INLINE_THUMB_FLOAT (0)
#endif

// No real board counts its allocations, and doing so would slow every one.
#undef MICROPY_MEM_STATS
#undef MICROPY_MALLOC_USES_ALLOCATED_SIZE

#undef MICROPY_PY_MACHINE_PIN_BASE
#undef MICROPY_VFS_ROM
#define MICROPY_PY_BUILTINS_COMPLEX (0)
#define MICROPY_PY_CMATH (0)
#define MICROPY_PY_DEFLATE (0)
#define MICROPY_PY_FRAMEBUF (0)
#define MICROPY_PY_MACHINE_SIGNAL (0)
#define MICROPY_PY_MATH_SPECIAL_FUNCTIONS (0)

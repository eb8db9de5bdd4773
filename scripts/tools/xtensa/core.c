// The core description that GCC and binutils load through XTENSA_GNU_CONFIG: qemu's dc233c,
// which has the ESP32's windowed ABI and byte order, less the options that the ESP32-S2 lacks.
#include <stddef.h>
#include <stdint.h>

#include "core-isa.h"

#undef XCHAL_HAVE_LOOPS
#define XCHAL_HAVE_LOOPS 0
#undef XCHAL_HAVE_MAC16
#define XCHAL_HAVE_MAC16 0
#undef XCHAL_HAVE_S32C1I
#define XCHAL_HAVE_S32C1I 0

#define XSHAL_ABI XTHAL_ABI_WINDOWED
#define XSHAL_USE_ABSOLUTE_LITERALS 0
#define XCHAL_HAVE_FP_DIV 0
#define XCHAL_HAVE_FP_RECIP 0
#define XCHAL_HAVE_FP_RSQRT 0
#define XCHAL_HAVE_FP_SQRT 0
#define XCHAL_HAVE_MMU 0

#define XTENSA_CONFIG_DEFINITION
#include "xtensa-dynconfig.h"

XTENSA_CONFIG_INSTANCE_LIST;

// GCC predefines each of these as a macro.
#define TEXT(value) #value
#undef XTENSA_CONFIG_ENTRY
#define XTENSA_CONFIG_ENTRY(name) "__" #name "=" TEXT(name)
const char *const xtensa_config_strings[] = {XTENSA_CONFIG_ENTRY_LIST, NULL};

// GCC loads only plug-ins that declare this. qemu's tables, below, are under the MIT licence.
int plugin_is_GPL_compatible;

#define ATTRIBUTE_UNUSED __attribute__((unused))
#include "xtensa-modules.c.inc"

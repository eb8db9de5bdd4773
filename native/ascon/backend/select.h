// Picks the backend from the compiler's own macros. Every backend file can be given to every
// compiler: all but the chosen one are empty. -DASCON_PORTABLE=32 or 64 forces portable C.
#ifndef ASCON_SELECT_H
#define ASCON_SELECT_H

#include "../core/config.h"

#ifndef ASCON_PORTABLE
#if defined(__ARM_ARCH_7M__) || defined(__ARM_ARCH_7EM__) || defined(__ARM_ARCH_8M_MAIN__)
#define ASCON_THUMB2
#endif
#if defined(ASCON_THUMB2) && defined(__ARM_FEATURE_UNALIGNED)
#define ASCON_ARMV7M
#define ASCON_BACKEND_NAME "armv7m"
#elif defined(ASCON_THUMB2) || defined(__ARM_ARCH_6M__) || defined(__ARM_ARCH_8M_BASE__)
#define ASCON_ARMV6M
#define ASCON_BACKEND_NAME "armv6m"
#elif defined(__XTENSA_WINDOWED_ABI__) && defined(__XTENSA_EL__)
#define ASCON_XTENSA
#define ASCON_BACKEND_NAME "xtensa"
#elif defined(_WIN64) || (defined(__SIZEOF_POINTER__) && __SIZEOF_POINTER__ == 8)
#define ASCON_PORTABLE 64
#else
#define ASCON_PORTABLE 32
#endif
#endif

#ifdef ASCON_PORTABLE
#if ASCON_PORTABLE == 64
#define ASCON_BACKEND_NAME "portable64"
#elif ASCON_PORTABLE == 32
#define ASCON_BACKEND_NAME "portable32"
#else
#error "ASCON_PORTABLE must be 32 or 64"
#endif
#endif

#endif

// Comparing and erasing secrets.
#include "sponge.h"

// Deeper than any call into the core goes in an optimised build. The tests search the dead stack.
#if defined(ASCON_ARMV6M) || defined(ASCON_ARMV7M)
#define SCRUBBED_BYTES 256
#else
#define SCRUBBED_BYTES 512
#endif

ASCON_NOINLINE bool ascon_equal(const uint8_t *a, const uint8_t *b, size_t size) {
    uint32_t difference = 0;
#if ASCON_CPU_UNALIGNED
    for (; size >= 8; size -= 8) {
        uint64_t wide = load_native(a + size - 8) ^ load_native(b + size - 8);
        difference |= (uint32_t)wide | (uint32_t)(wide >> 32);
        ASCON_OPAQUE(difference);
    }
#endif
    while (size-- != 0) {
        difference |= a[size] ^ b[size];
        ASCON_OPAQUE(difference);
    }
    // The top bit of x | -x is set for every x but 0.
    uint32_t unequal = (difference | (0 - difference)) >> 31;
    ASCON_OPAQUE(unequal);
    ASCON_DECLASSIFY(&unequal, sizeof unequal);
    return unequal == 0;
}

void ascon_wipe(void *object, size_t size) {
    volatile ascon_u32 *words = object;
    for (size_t i = size / 4; i-- != 0;) {
        words[i] = 0;
    }
}

// Xtensa needs assembly to reach its register windows.
#ifndef ASCON_XTENSA

ASCON_NOINLINE void ascon_scrub_stack(void) {
    enum { COUNT = SCRUBBED_BYTES / sizeof(size_t), STRIDE = ASCON_FAST ? COUNT : 8 };
    volatile size_t area[COUNT];
    for (volatile size_t *run = area; run != area + COUNT; run += STRIDE) {
        ASCON_UNROLL
        for (size_t i = 0; i < STRIDE; i++) {
            run[i] = 0;
        }
    }
}

#endif

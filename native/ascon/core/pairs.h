// Keys, nonces and tags are 16 bytes, which is a pair of lanes.
#ifndef ASCON_PAIRS_H
#define ASCON_PAIRS_H

#include "sponge.h"

#define PAIR_SIZE 16

// In the CPU's own words, since small CPUs spill registers on 64-bit arithmetic.
ASCON_STEP void xor_pair(uint64_t lanes[2], const uint64_t other[2]) {
    ASCON_UNROLL
    for (size_t i = 0; i < PAIR_SIZE / sizeof(ascon_native); i++) {
        ((ascon_native *)lanes)[i] ^= ((const ascon_native *)other)[i];
    }
}

// A call to memcpy would cost more than the copy.
ASCON_STEP void copy_bytes(void *to, const void *from, size_t size) {
    if (size == PAIR_SIZE && ((uintptr_t)to | (uintptr_t)from) % 4 == 0) {
        ASCON_UNROLL
        for (size_t i = 0; i < PAIR_SIZE / 4; i++) {
            ((ascon_u32 *)to)[i] = ((const ascon_u32 *)from)[i];
        }
        return;
    }
    while (size-- != 0) {
        ((volatile uint8_t *)to)[size] = ((const uint8_t *)from)[size];
    }
}

#ifdef ASCON_INTERLEAVED

#define load_pair ascon_load_pair

// Converts in place.
ASCON_INLINE const uint8_t *pair_as_bytes(uint64_t lanes[2], unsigned how) {
    ascon_store_pair((uint8_t *)lanes, lanes, how);
    return (const uint8_t *)lanes;
}

#else

ASCON_STEP void order_pair(uint64_t words[2], unsigned how) {
    for (size_t i = 0; is_swapped(how) && i < 2; i++) {
        words[i] = swap64(words[i]);
    }
}

ASCON_STEP void load_pair(uint64_t lanes[2], const uint8_t *bytes, unsigned how) {
    copy_bytes(lanes, bytes, PAIR_SIZE);
    order_pair(lanes, how);
}

// Converts in place.
ASCON_INLINE const uint8_t *pair_as_bytes(uint64_t lanes[2], unsigned how) {
    order_pair(lanes, how);
    return (const uint8_t *)lanes;
}

#endif

// Writes the first `size` bytes, and may spoil the lanes.
ASCON_INLINE void store_pair(uint8_t *bytes, size_t size, uint64_t lanes[2], unsigned how) {
#ifdef ASCON_INTERLEAVED
    if (size == PAIR_SIZE) {
        ascon_store_pair(bytes, lanes, how);
        return;
    }
#endif
    copy_bytes(bytes, pair_as_bytes(lanes, how), size);
}

#endif

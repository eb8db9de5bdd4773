// One round on 64-bit registers. docs/architecture.md derives the S-box.
#ifndef ASCON_PORTABLE64_H
#define ASCON_PORTABLE64_H

#include "words.h"

ASCON_INLINE uint64_t rotate_right(uint64_t x, unsigned count) {
    return x >> count | x << (64 - count);
}

// x ^ (x >>> near) ^ (x >>> far), nested to need one copy of x instead of two.
ASCON_INLINE uint64_t diffuse(uint64_t x, unsigned near, unsigned far) {
    return x ^ rotate_right(x ^ rotate_right(x, far - near), near);
}

ASCON_INLINE void apply_round(uint64_t x[5], unsigned constant) {
    uint64_t x0 = x[0], x1 = x[1], x3 = x[3];
    uint64_t a = x1 ^ x[2] ^ constant, b = x3 ^ x[4], c = x0 ^ x[4];
    x[0] = diffuse(((a ^ c) | x1) ^ b, 19, 28);
    x[1] = diffuse(((x1 ^ x3) | a) ^ c, 39, 61);
    x[2] = diffuse((x3 | ~b) ^ a, 1, 6);
    x[3] = diffuse((x0 | b) ^ a, 10, 17);
    x[4] = diffuse((x1 & ~c) ^ b, 7, 41);
}

#endif

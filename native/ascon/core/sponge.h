// The duplex sponge under every variant: buffering and padding, written once.
#ifndef ASCON_SPONGE_H
#define ASCON_SPONGE_H

#include "ascon.h"
#include "words.h"

#define ASCON_FULL_ROUNDS 12

// What ascon_duplex() does with its input. Squeezing is encrypting zeros, except that the
// permutation after a block waits until more output is wanted.
enum {
    ASCON_ABSORBING = 0,
    ASCON_ENCRYPTING = ASCON_EMIT,
    ASCON_DECRYPTING = ASCON_EMIT | ASCON_REPLACE,
    ASCON_LAZY = 0x100,
    ASCON_SQUEEZING = ASCON_EMIT | ASCON_LAZY,
};

// Takes any number of bytes, from any place in a block.
void ascon_duplex(ascon_sponge *sponge, uint8_t *out, const uint8_t *in, size_t size,
                  unsigned action);

// Ends the current block with the padding bit, and permutes unless `rounds` is 0.
void ascon_pad(ascon_sponge *sponge, unsigned rounds);

ASCON_INLINE void absorb(ascon_sponge *sponge, const ascon_bytes *in) {
    ascon_duplex(sponge, NULL, in->data, in->size, ASCON_ABSORBING);
}

ASCON_INLINE void flip_bit(uint64_t *lane, unsigned bit_of_word) {
    unsigned bit = ASCON_LANE_BIT(bit_of_word);
    uint32_t mask = (uint32_t)1 << bit % 32; // a 64-bit shift would be a library call
    *lane ^= bit < 32 ? mask : (uint64_t)mask << 32;
}

// Zeroes the stack below the caller's frame, where the functions that it called may have
// spilled secrets. So a public function leaves all work on secrets to ASCON_NOINLINE ones.
void ascon_scrub_stack(void);

#endif

// The duplex sponge under every variant: buffering and padding, written once.
#ifndef ASCON_SPONGE_H
#define ASCON_SPONGE_H

#include "../backend/words.h"
#include "ascon.h"

#define ASCON_FULL_ROUNDS 12

// On a SAMD21, and wherever the minimal profile is wanted, flash outweighs a tenth of a short call.
#if ASCON_FAST || (ASCON_FULL && !defined(ASCON_ARMV6M))
#define ASCON_FLASH_TO_SPARE 1
#else
#define ASCON_FLASH_TO_SPARE 0
#endif

// A step of a mode that has several callers.
#if ASCON_FLASH_TO_SPARE
#define ASCON_STEP ASCON_INLINE
#else
#define ASCON_STEP ASCON_NOINLINE static
#endif

// How a public function returns, after work on secrets in functions that are not inlined.
ASCON_INLINE ascon_status scrubbed(ascon_status status) {
    ascon_scrub_stack();
    return status;
}

// What to do with the input. These bits join the sponge's own in `how`.
enum {
    ASCON_ABSORBING = 0,
    ASCON_ENCRYPTING = ASCON_EMIT,
    ASCON_DECRYPTING = ASCON_EMIT | ASCON_REPLACE,
};

// Takes any number of bytes, from any place in a block, and permutes after each full block.
// `out` is NULL when absorbing.
void ascon_duplex(ascon_sponge *sponge, uint8_t *out, const uint8_t *in, size_t size,
                  unsigned action);

// Takes no more than the rest of the current block, and leaves a permutation that is due to the
// next ascon_duplex().
void ascon_mix(ascon_sponge *sponge, uint8_t *out, const uint8_t *in, size_t size, unsigned action);

// Pads the current block, and permutes.
void ascon_end_block(ascon_sponge *sponge, unsigned rounds);

// The same as ascon_duplex(), without its frame around the whole blocks at the start.
ASCON_INLINE void duplex(ascon_sponge *sponge, uint8_t *out, const uint8_t *in, size_t size,
                         unsigned action) {
    size_t whole = ASCON_FLASH_TO_SPARE && sponge->used == 0 ? size / 16 * 16 : 0;
    if (whole != 0) {
        ascon_blocks(sponge->lanes, out, in, whole, sponge->how | action);
        if (whole == size) {
            return;
        }
        out += whole;
        in += whole;
    }
    ascon_duplex(sponge, out, in, size - whole, action);
}

ASCON_INLINE void absorb(ascon_sponge *sponge, const ascon_bytes *in) {
    ascon_duplex(sponge, NULL, in->data, in->size, ASCON_ABSORBING);
}

#endif

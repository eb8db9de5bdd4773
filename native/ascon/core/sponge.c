#include "sponge.h"

// Handles bytes up to the end of one lane, and returns how many.
ASCON_INLINE size_t duplex_within_lane(ascon_sponge *sponge, uint8_t *out, const uint8_t *in,
                                       size_t size, unsigned how) {
    uint64_t *lane = &sponge->lanes[sponge->used / 8];
    uint8_t *bytes = (uint8_t *)lane;
    unsigned mirror = is_swapped(how) ? 7 : 0;
    unsigned start = sponge->used % 8;
    size_t count = size < 8 - start ? size : 8 - start;

    sponge->used += count;
    *lane = ascon_word_from_lane(*lane);
    for (size_t i = 0; i < count; i++) {
        uint8_t *byte = &bytes[(start + i) ^ mirror];
        uint8_t input = in[i], sum = *byte ^ input;
        *byte = how & ASCON_REPLACE ? input : sum;
        if (how & ASCON_EMIT) {
            out[i] = sum;
        }
    }
    *lane = ascon_lane_from_word(*lane);
    return count;
}

ASCON_NOINLINE void ascon_duplex(ascon_sponge *sponge, uint8_t *out, const uint8_t *in, size_t size,
                                 unsigned action) {
    unsigned how = sponge->how | action;
    for (;;) {
        size_t rate = block_size(how), held_back = how & ASCON_LAZY ? 1 : 0;
        if (sponge->used == rate && size >= held_back) {
            sponge->used = 0;
            ascon_permute(sponge->lanes, how & ASCON_ROUNDS);
        }
        if (size == 0) {
            return;
        }
        size_t count = (size - held_back) & ~(rate - 1);
        if (count != 0 && sponge->used == 0) {
            ascon_blocks(sponge->lanes, out, in, count, (uint8_t)how);
        } else {
            count = duplex_within_lane(sponge, out, in, size, how);
        }
        if (how & ASCON_EMIT) {
            out += count;
        }
        in += count;
        size -= count;
    }
}

ASCON_NOINLINE void ascon_pad(ascon_sponge *sponge, unsigned rounds) {
    // The next byte gets 01 in SP 800-232, and 80 in v1.2, which counts from the other end.
    unsigned bit = sponge->used % 8 * 8;
    flip_bit(&sponge->lanes[sponge->used / 8], is_big_endian(sponge->how) ? 63 - bit : bit);
    sponge->used = 0;
    if (rounds != 0) {
        ascon_permute(sponge->lanes, rounds);
    }
}

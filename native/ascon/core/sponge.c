#include "sponge.h"

ASCON_NOINLINE void ascon_mix(ascon_sponge *sponge, uint8_t *out, const uint8_t *in, size_t size,
                              unsigned action) {
    // Byte `at` of the block is byte `at ^ mirror` of the words in memory.
    uint8_t *bytes = (uint8_t *)sponge->lanes;
    size_t mirror = is_swapped(sponge->how) ? 7 : 0, at = sponge->used;
    sponge->used = (uint8_t)(at + size);

    uint64_t *first = &sponge->lanes[at / 8], *last = &sponge->lanes[(at + size + 7) / 8];
    for (uint64_t *lane = first; lane != last; lane++) {
        *lane = ascon_word_from_lane(*lane);
    }
    for (size_t i = 0; i != size; i++) {
        uint8_t *byte = &bytes[(at + i) ^ mirror];
        uint8_t input = in[i], sum = *byte ^ input;
        *byte = action & ASCON_REPLACE ? input : sum;
        if (action & ASCON_EMIT) {
            out[i] = sum;
        }
    }
    for (uint64_t *lane = first; lane != last; lane++) {
        *lane = ascon_lane_from_word(*lane);
    }
}

ASCON_NOINLINE void ascon_duplex(ascon_sponge *sponge, uint8_t *out, const uint8_t *in, size_t size,
                                 unsigned action) {
    while (size != 0) {
        size_t rate = block_size(sponge->how), count = size & (0 - rate);
        if (sponge->used == 0 && count != 0) {
            ascon_blocks(sponge->lanes, out, in, count, sponge->how | action);
        } else {
            size_t room = rate - sponge->used;
            count = size < room ? size : room;
            ascon_mix(sponge, out, in, count, action);
            if (count == room) {
                sponge->used = 0;
                ascon_permute(sponge->lanes, sponge->how & ASCON_ROUNDS);
            }
        }
        size -= count;
        in += count;
        if (action & ASCON_EMIT) {
            out += count;
        }
    }
}

ASCON_NOINLINE void ascon_end_block(ascon_sponge *sponge, unsigned rounds) {
    // The next byte gets 01 in SP 800-232, and 80 in v1.2, which counts from the other end.
    unsigned bit = 8u * sponge->used;
    flip_bit(sponge->lanes, is_big_endian(sponge->how) ? bit ^ 63 : bit);
    sponge->used = 0;
    ascon_permute(sponge->lanes, rounds);
}

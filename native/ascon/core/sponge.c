#include "sponge.h"

ASCON_NOINLINE void ascon_mix(ascon_sponge *sponge, uint8_t *out, const uint8_t *in, size_t size,
                              unsigned action) {
    // Byte `at` of the block is byte `at ^ mirror` of the words in memory.
    uint8_t *bytes = (uint8_t *)sponge->lanes;
    size_t mirror = is_swapped(sponge->how) ? 7 : 0, at = sponge->used, end = at + size;
    sponge->used = (uint8_t)end;

    uint64_t *first = &sponge->lanes[at / 8], *last = &sponge->lanes[(end + 7) / 8];
    for (uint64_t *lane = first; lane != last; lane++) {
        *lane = ascon_word_from_lane(*lane);
    }
    for (unsigned kept = action & ASCON_REPLACE ? 0 : 0xff; at != end; at++) {
        unsigned old = bytes[at ^ mirror], input = *in++;
        bytes[at ^ mirror] = (uint8_t)((old & kept) ^ input);
        if (out != NULL) {
            *out++ = (uint8_t)(old ^ input);
        }
    }
    for (uint64_t *lane = first; lane != last; lane++) {
        *lane = ascon_lane_from_word(*lane);
    }
}

ASCON_NOINLINE void ascon_duplex(ascon_sponge *sponge, uint8_t *out, const uint8_t *in, size_t size,
                                 unsigned action) {
    unsigned how = sponge->how | action;
    for (size_t rate = block_size(how);;) {
        if (sponge->used == rate) {
            sponge->used = 0;
            ascon_permute(sponge->lanes, how & ASCON_ROUNDS);
        }
        if (size == 0) {
            return;
        }
        size_t room = rate - sponge->used, count = size < room ? size : room;
        if (count == rate) {
            count = size & (0 - rate);
            ascon_blocks(sponge->lanes, out, in, count, how);
        } else {
            ascon_mix(sponge, out, in, count, how);
        }
        size -= count;
        in += count;
        if (out != NULL) {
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

// What a backend provides: the permutation, a loop over whole blocks, and the form in which
// it keeps the state's five lanes. It knows nothing of variants, padding or tags.
#ifndef ASCON_BACKEND_H
#define ASCON_BACKEND_H

#include "select.h"

// The bits of `how`. With neither ASCON_EMIT nor ASCON_REPLACE, a block is only absorbed.
#define ASCON_ROUNDS 0x0f     // the rounds after each block: 6, 8 or 12
#define ASCON_WIDE 0x10       // a block is two lanes, not one
#define ASCON_BIG_ENDIAN 0x20 // v1.2's byte order; the minimal profile never sets it
#define ASCON_EMIT 0x40       // write input XOR state to `out`
#define ASCON_REPLACE 0x80    // with ASCON_EMIT: the input replaces the state, to decrypt

#ifndef __ASSEMBLER__

#include <stddef.h>
#include <stdint.h>

// Applies the last 6, 8 or 12 rounds.
void ascon_permute(uint64_t state[5], unsigned rounds);

// For each block of `in`: mixes it into the first lanes as `how` says, then permutes.
// `size` is a whole number of blocks, at least one. The buffers may have any alignment.
// `out` may equal `in`, and is ignored without ASCON_EMIT.
void ascon_blocks(uint64_t state[5], uint8_t *out, const uint8_t *in, size_t size, unsigned how);

// Zeroes the stack below the caller's frame, as deep as the core and this backend go in an
// optimised build, since compilers spill secrets there. So each public function of the core
// leaves all work on secrets to functions that are not inlined, and then calls this.
void ascon_scrub_stack(void);

// A lane is one of the specification's 64-bit words with its bits in the backend's order, so
// lanes can be copied and XORed without converting them.
#ifdef ASCON_ARMV7M

// Even bits in the low half, odd bits in the high half.
#define ASCON_INTERLEAVED
uint64_t ascon_lane_from_word(uint64_t word);
uint64_t ascon_word_from_lane(uint64_t lane);

// Between two lanes and 16 bytes at any alignment, in the byte order that `how` gives.
void ascon_load_pair(uint64_t lanes[2], const uint8_t *bytes, unsigned how);
void ascon_store_pair(uint8_t *bytes, const uint64_t lanes[2], unsigned how);

#define ASCON_LANE_BIT(bit) ((bit) / 2 + (bit) % 2 * 32)

// The same conversion of a constant, at compile time.
#define ASCON_PACK(x, distance, mask) (((x) | (x) >> (distance)) & (mask))
// clang-format off
#define ASCON_EVEN_BITS(x)                                                              \
    ASCON_PACK(ASCON_PACK(ASCON_PACK(ASCON_PACK(ASCON_PACK((x) & 0x5555555555555555,    \
        1, 0x3333333333333333), 2, 0x0f0f0f0f0f0f0f0f), 4, 0x00ff00ff00ff00ff),         \
        8, 0x0000ffff0000ffff), 16, 0x00000000ffffffff)
// clang-format on
#define ASCON_LANE(word) (ASCON_EVEN_BITS(word##u) | ASCON_EVEN_BITS(word##u >> 1) << 32)

#else

static inline uint64_t ascon_lane_from_word(uint64_t word) {
    return word;
}

static inline uint64_t ascon_word_from_lane(uint64_t lane) {
    return lane;
}

#define ASCON_LANE_BIT(bit) (bit)
#define ASCON_LANE(word) word

#endif

#endif // __ASSEMBLER__
#endif

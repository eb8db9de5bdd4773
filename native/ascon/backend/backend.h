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

// A lane is one of the specification's 64-bit words with its bits in the backend's order, so
// lanes can be copied and XORed without converting them.
#ifdef ASCON_ARMV7M

// Even bits in the low half, odd bits in the high half.
uint64_t ascon_lane_from_word(uint64_t word);
uint64_t ascon_word_from_lane(uint64_t lane);
#define ASCON_LANE_BIT(bit) ((bit) / 2 + (bit) % 2 * 32)

#else

#define ascon_lane_from_word(word) (word)
#define ascon_word_from_lane(lane) (lane)
#define ASCON_LANE_BIT(bit) (bit)

#endif

#endif // __ASSEMBLER__
#endif

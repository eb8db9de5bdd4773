// One input, taken through every form of the core in buffers of exactly the right size.
#ifndef TRIAL_H
#define TRIAL_H

#include "expect.h"

// Any bytes make a valid trial, so that a fuzzer can supply them.
typedef struct {
    uint8_t variant, offset, tag_size, masked, extra_size, out_size, forged_bit;
    uint8_t chunks[5];
    uint8_t key[20], nonce[16], mask[16];
} trial;

// The first `extra_size` bytes of `data` are the associated data or the customization, and the
// rest is the message. Aborts if two forms disagree. The caller frees the one-shot result.
typedef ascon_buffer trial_function(const trial *choices, const uint8_t *data, size_t size);

#endif

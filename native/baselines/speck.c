// SPECK with 128-bit blocks (Beaulieu et al., 2013). A block is y and then x, little-endian.
#include "baselines.h"

// Macros, so that a build at -Os makes no call inside a round.
#define LOAD(words) ((words)[0] | (uint64_t)(words)[1] << 32)
#define STORE(words, value) ((words)[0] = (uint32_t)(value), (words)[1] = (uint32_t)((value) >> 32))
#define ROTATE_LEFT(x, bits) ((x) << (bits) | (x) >> (64 - (bits)))
#define ROTATE_RIGHT(x, bits) ROTATE_LEFT(x, 64 - (bits))
#define ROUND(x, y, key) (x = (ROTATE_RIGHT(x, 8) + y) ^ (key), y = ROTATE_LEFT(y, 3) ^ x)

// The schedule is the round function itself, keyed with the round's number.
void baseline_speck_expand_key(uint32_t *schedule, const uint32_t *key, size_t key_words) {
    uint64_t round_key = LOAD(key), rest[3] = {LOAD(key + 2), 0, 0};
    size_t rest_count = key_words / 2 - 1, next = 0;
    for (size_t i = 1; i < rest_count; i++) {
        rest[i] = LOAD(key + 2 + 2 * i);
    }
    for (size_t round = 0; round < SPECK_ROUNDS(key_words); round++) {
        STORE(schedule + 2 * round, round_key);
        ROUND(rest[next], round_key, round);
        next = next + 1 == rest_count ? 0 : next + 1;
    }
}

void baseline_speck_encrypt(const baseline_message *message, const uint32_t *schedule,
                            size_t rounds) {
    const uint32_t *in = message->in, *end = schedule + 2 * rounds;
    uint32_t *out = message->out;
    uint64_t y = LOAD(message->iv), x = LOAD(message->iv + 2);
    for (size_t left = message->blocks; left; left--, in += BLOCK_WORDS, out += BLOCK_WORDS) {
        y ^= LOAD(in), x ^= LOAD(in + 2);
        for (const uint32_t *key = schedule; key != end; key += 2) {
            ROUND(x, y, LOAD(key));
        }
        STORE(out, y), STORE(out + 2, x);
    }
}

// From the last block to the first, so that decrypting in place needs no copy of the chain.
void baseline_speck_decrypt(const baseline_message *message, const uint32_t *schedule,
                            size_t rounds) {
    for (size_t block = message->blocks; block--;) {
        const uint32_t *in = message->in + BLOCK_WORDS * block;
        uint64_t y = LOAD(in), x = LOAD(in + 2);
        for (const uint32_t *key = schedule + 2 * rounds; key != schedule;) {
            key -= 2;
            y = ROTATE_RIGHT(y ^ x, 3);
            x = ROTATE_LEFT((x ^ LOAD(key)) - y, 8);
        }
        const uint32_t *chain = block ? in - BLOCK_WORDS : message->iv;
        uint32_t *out = message->out + BLOCK_WORDS * block;
        y ^= LOAD(chain), x ^= LOAD(chain + 2);
        STORE(out, y), STORE(out + 2, x);
    }
}

// AES-128 and SPECK-128 in CBC mode, as yardsticks for the benchmark.
//
// For measuring only: nothing is authenticated or wiped, and AES looks up tables by secret
// values. Data is whole aligned words on a little-endian CPU, which is these ciphers' best case.
#ifndef BASELINES_H
#define BASELINES_H

#include <stddef.h>
#include <stdint.h>

#define BLOCK_WORDS 4
#define AES_ROUNDS 10
#define AES_KEY_WORDS 4
#define AES_SCHEDULE_WORDS (BLOCK_WORDS * (AES_ROUNDS + 1))
#define SPECK_ROUNDS(key_words) (30 + (key_words) / 2)
#define SPECK_SCHEDULE_WORDS(key_words) (2 * SPECK_ROUNDS(key_words))

// `out` may be `in`.
typedef struct {
    uint32_t *out;
    const uint32_t *in;
    size_t blocks;
    const uint32_t *iv;
} baseline_message;

void baseline_aes_expand_key(uint32_t *schedule, const uint32_t *key);
void baseline_aes_invert_schedule(uint32_t *schedule); // to decrypt with it
void baseline_aes_encrypt(const baseline_message *message, const uint32_t *schedule);
void baseline_aes_decrypt(const baseline_message *message, const uint32_t *schedule);

// A key has 4, 6 or 8 words. One schedule serves both directions.
void baseline_speck_expand_key(uint32_t *schedule, const uint32_t *key, size_t key_words);
void baseline_speck_encrypt(const baseline_message *message, const uint32_t *schedule,
                            size_t rounds);
void baseline_speck_decrypt(const baseline_message *message, const uint32_t *schedule,
                            size_t rounds);

#endif

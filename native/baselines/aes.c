// AES-128 (FIPS 197) the usual way for a 32-bit microcontroller: a column is a word, and one
// rotated 1 KiB table a direction does SubBytes and MixColumns together.
#include "baselines.h"
#include "aes_sbox.h"

// Products in GF(2^8).
#define TIMES2(x) (((x) << 1) ^ (((x) >> 7) * 0x11bu))
#define TIMES4(x) TIMES2(TIMES2(x))
#define TIMES8(x) TIMES2(TIMES4(x))
#define TIMES9(x) (TIMES8(x) ^ (x))

#define COLUMN(a, b, c, d) ((a) | (b) << 8 | (c) << 16 | (d) << 24)
#define MIXED(x) COLUMN(TIMES2(x), x, x, TIMES2(x) ^ (x))
#define UNMIXED(x)                                                              \
    COLUMN(TIMES8(x) ^ TIMES4(x) ^ TIMES2(x), TIMES9(x), TIMES9(x) ^ TIMES4(x), \
           TIMES9(x) ^ TIMES2(x))

#define AS_BYTE(hex) 0x##hex,
#define AS_MIXED(hex) MIXED(0x##hex##u),
#define AS_UNMIXED(hex) UNMIXED(0x##hex##u),

static const uint8_t sbox[256] = {AES_SBOX(AS_BYTE)};
static const uint8_t inverse_sbox[256] = {AES_INVERSE_SBOX(AS_BYTE)};
static const uint32_t forward[256] = {AES_SBOX(AS_MIXED)};
static const uint32_t backward[256] = {AES_INVERSE_SBOX(AS_UNMIXED)};

// Macros, so that a build at -Os makes no call inside a round.
#define ROTATE(x, bits) ((x) << (bits) | (x) >> (32 - (bits)))
#define ROW(column, row) (((column) >> 8 * (row)) & 0xff)

// Each takes row 0 from column a, row 1 from b and so on, which is ShiftRows.
#define MIX(table, a, b, c, d)                                                       \
    (table[ROW(a, 0)] ^ ROTATE(table[ROW(b, 1)], 8) ^ ROTATE(table[ROW(c, 2)], 16) ^ \
     ROTATE(table[ROW(d, 3)], 24))
#define SUBSTITUTE(box, a, b, c, d)                                                      \
    COLUMN((uint32_t)box[ROW(a, 0)], (uint32_t)box[ROW(b, 1)], (uint32_t)box[ROW(c, 2)], \
           (uint32_t)box[ROW(d, 3)])

void baseline_aes_expand_key(uint32_t *schedule, const uint32_t *key) {
    uint32_t a = key[0], b = key[1], c = key[2], d = key[3];
    uint32_t constant = 1;
    for (int round = 0;; round++, schedule += BLOCK_WORDS) {
        schedule[0] = a, schedule[1] = b, schedule[2] = c, schedule[3] = d;
        if (round == AES_ROUNDS) {
            return;
        }
        uint32_t rotated = ROTATE(d, 24);
        a ^= SUBSTITUTE(sbox, rotated, rotated, rotated, rotated) ^ constant;
        b ^= a, c ^= b, d ^= c;
        constant = TIMES2(constant);
    }
}

// The "equivalent inverse cipher" needs InvMixColumns of the inner round keys.
void baseline_aes_invert_schedule(uint32_t *schedule) {
    for (int i = BLOCK_WORDS; i < AES_SCHEDULE_WORDS - BLOCK_WORDS; i++) {
        uint32_t word = schedule[i];
        word = SUBSTITUTE(sbox, word, word, word, word); // cancels the table's inverse S-box
        schedule[i] = MIX(backward, word, word, word, word);
    }
}

void baseline_aes_encrypt(const baseline_message *message, const uint32_t *schedule) {
    const uint32_t *in = message->in, *chain = message->iv;
    uint32_t *out = message->out;
    for (size_t left = message->blocks; left; left--, in += BLOCK_WORDS, out += BLOCK_WORDS) {
        const uint32_t *key = schedule;
        uint32_t a = in[0] ^ chain[0] ^ key[0], b = in[1] ^ chain[1] ^ key[1];
        uint32_t c = in[2] ^ chain[2] ^ key[2], d = in[3] ^ chain[3] ^ key[3];
        while ((key += BLOCK_WORDS) != schedule + BLOCK_WORDS * AES_ROUNDS) {
            uint32_t next_a = MIX(forward, a, b, c, d), next_b = MIX(forward, b, c, d, a);
            uint32_t next_c = MIX(forward, c, d, a, b), next_d = MIX(forward, d, a, b, c);
            a = next_a ^ key[0], b = next_b ^ key[1], c = next_c ^ key[2], d = next_d ^ key[3];
        }
        out[0] = SUBSTITUTE(sbox, a, b, c, d) ^ key[0];
        out[1] = SUBSTITUTE(sbox, b, c, d, a) ^ key[1];
        out[2] = SUBSTITUTE(sbox, c, d, a, b) ^ key[2];
        out[3] = SUBSTITUTE(sbox, d, a, b, c) ^ key[3];
        chain = out;
    }
}

// From the last block to the first, so that decrypting in place needs no copy of the chain.
void baseline_aes_decrypt(const baseline_message *message, const uint32_t *schedule) {
    for (size_t block = message->blocks; block--;) {
        const uint32_t *in = message->in + BLOCK_WORDS * block;
        const uint32_t *key = schedule + BLOCK_WORDS * AES_ROUNDS;
        uint32_t a = in[0] ^ key[0], b = in[1] ^ key[1], c = in[2] ^ key[2], d = in[3] ^ key[3];
        while ((key -= BLOCK_WORDS) != schedule) {
            uint32_t next_a = MIX(backward, a, d, c, b), next_b = MIX(backward, b, a, d, c);
            uint32_t next_c = MIX(backward, c, b, a, d), next_d = MIX(backward, d, c, b, a);
            a = next_a ^ key[0], b = next_b ^ key[1], c = next_c ^ key[2], d = next_d ^ key[3];
        }
        const uint32_t *chain = block ? in - BLOCK_WORDS : message->iv;
        uint32_t *out = message->out + BLOCK_WORDS * block;
        out[0] = SUBSTITUTE(inverse_sbox, a, d, c, b) ^ key[0] ^ chain[0];
        out[1] = SUBSTITUTE(inverse_sbox, b, a, d, c) ^ key[1] ^ chain[1];
        out[2] = SUBSTITUTE(inverse_sbox, c, b, a, d) ^ key[2] ^ chain[2];
        out[3] = SUBSTITUTE(inverse_sbox, d, c, b, a) ^ key[3] ^ chain[3];
    }
}

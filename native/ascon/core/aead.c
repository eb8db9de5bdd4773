// Authenticated encryption (SP 800-232, section 4). One-shot calls and streams share four steps:
// start, authenticate, crypt and finish.
#include "sponge.h"

enum { FINISHED, STARTED, AUTHENTICATING, CRYPTING };

#define KEY_SIZE 16

// Checks
// ------

// Ascon-80pq has four more key bytes, in front of the usual 16.
ASCON_INLINE bool has_key_head(unsigned key_words) {
    return ASCON_FULL && key_words > KEY_SIZE / 4;
}

static ascon_status check_params(const ascon_params *params) {
    const ascon_variant *variant = params->variant;
    if (variant == NULL) {
        return ASCON_UNKNOWN_VARIANT;
    }
    if (variant->kind != ASCON_CIPHER) {
        return ASCON_NOT_A_CIPHER;
    }
    if (params->key.size != 4u * variant->key_words) {
        return has_key_head(variant->key_words) ? ASCON_BAD_LONG_KEY_SIZE : ASCON_BAD_KEY_SIZE;
    }
    if (params->nonce.size != ASCON_NONCE_SIZE) {
        return ASCON_BAD_NONCE_SIZE;
    }
    if (params->tag_size < ASCON_MIN_TAG_SIZE || params->tag_size > ASCON_TAG_SIZE) {
        return ASCON_BAD_TAG_SIZE;
    }
    bool is_v12 = is_big_endian(variant->how);
    if (is_v12 && params->tag_size != ASCON_TAG_SIZE) {
        return ASCON_V12_SHORT_TAG;
    }
    if (params->nonce_mask == NULL) {
        return ASCON_OK;
    }
    if (is_v12) {
        return ASCON_V12_MASK;
    }
    return params->nonce_mask->size == ASCON_NONCE_SIZE ? ASCON_OK : ASCON_BAD_MASK_SIZE;
}

static ascon_status check_out(const ascon_buffer *out, size_t needed, const ascon_bytes *in) {
    if (out->size < needed) {
        return ASCON_OUT_TOO_SMALL;
    }
    if (needed == 0 || in->size == 0 || out->data == in->data) {
        return ASCON_OK;
    }
    // Of the two differences one wraps around, and is then larger than any size.
    uintptr_t to = (uintptr_t)out->data, from = (uintptr_t)in->data;
    return to - from < in->size || from - to < out->size ? ASCON_OVERLAP : ASCON_OK;
}

// The steps
// ---------

// Reads 16 bytes into two lanes.
static void load_pair(uint64_t lanes[2], const uint8_t *bytes, unsigned how) {
    for (size_t i = 0; i < 2; i++) {
        lanes[i] = ascon_lane_from_word(load_word(bytes + 8 * i, how));
    }
}

static void xor_pair(uint64_t lanes[2], const uint64_t other[2]) {
    lanes[0] ^= other[0];
    lanes[1] ^= other[1];
}

ASCON_NOINLINE static void start(ascon_aead *aead, const ascon_params *params) {
    const ascon_variant *variant = params->variant;
    uint64_t *lanes = aead->sponge.lanes;
    const uint8_t *key = params->key.data;
    unsigned how = variant->how;
    uint32_t key_head = 0;

    aead->sponge.how = (uint8_t)how;
    aead->sponge.used = 0;
    aead->sponge.phase = STARTED;
    aead->key_words = variant->key_words;
    aead->tag_size = (uint8_t)params->tag_size;

    load_pair(&lanes[3], params->nonce.data, how);
    if (params->nonce_mask != NULL) {
        load_pair(&lanes[1], params->nonce_mask->data, how);
        xor_pair(&lanes[3], &lanes[1]);
    }
    for (; has_key_head(aead->key_words) && key != params->key.data + 4; key++) {
        key_head = key_head << 8 | *key;
    }
    aead->key_head = key_head;
    load_pair(aead->key, key, how);
    lanes[0] = ascon_lane_from_word(variant->iv | key_head);
    lanes[1] = aead->key[0];
    lanes[2] = aead->key[1];

    ascon_permute(lanes, ASCON_FULL_ROUNDS);

    if (has_key_head(aead->key_words)) {
        lanes[2] ^= ascon_lane_from_word((uint64_t)aead->key_head);
    }
    xor_pair(&lanes[3], aead->key);
}

ASCON_INLINE void authenticate(ascon_aead *aead, const ascon_bytes *associated_data) {
    // With no associated data at all, not even a padding block is absorbed.
    if (associated_data->size != 0) {
        aead->sponge.phase = AUTHENTICATING;
        absorb(&aead->sponge, associated_data);
    }
}

ASCON_NOINLINE static void end_associated_data(ascon_sponge *sponge) {
    if (sponge->phase == CRYPTING) {
        return;
    }
    if (sponge->phase == AUTHENTICATING) {
        ascon_pad(sponge, sponge->how & ASCON_ROUNDS);
    }
    sponge->phase = CRYPTING;
    flip_bit(&sponge->lanes[4], is_big_endian(sponge->how) ? 0 : 63); // domain separation
}

ASCON_INLINE void crypt(ascon_aead *aead, uint8_t *out, const uint8_t *in, size_t size) {
    end_associated_data(&aead->sponge);
    ascon_duplex(&aead->sponge, out, in, size,
                 aead->direction == ASCON_DECRYPT ? ASCON_DECRYPTING : ASCON_ENCRYPTING);
}

// Adds the key just after the rate. A 20-byte key straddles three lanes.
ASCON_INLINE void add_final_key(ascon_aead *aead) {
    uint64_t *lanes = &aead->sponge.lanes[block_size(aead->sponge.how) / 8];
    if (!has_key_head(aead->key_words)) {
        xor_pair(lanes, aead->key);
        return;
    }
    uint32_t carry = aead->key_head;
    for (size_t i = 0; i < 3; i++) {
        uint64_t word = i < 2 ? ascon_word_from_lane(aead->key[i]) : 0;
        lanes[i] ^= ascon_lane_from_word(join_halves(carry, (uint32_t)(word >> 32)));
        carry = (uint32_t)word;
    }
}

// Writes the tag to `tag_out` or, if that is NULL, compares it with `tag_in`.
ASCON_NOINLINE static bool finish(ascon_aead *aead, uint8_t *tag_out, const uint8_t *tag_in) {
    uint64_t *lanes = aead->sponge.lanes;
    ascon_pad(&aead->sponge, 0);
    add_final_key(aead);
    ascon_permute(lanes, ASCON_FULL_ROUNDS);
    xor_pair(&lanes[3], aead->key);

    // The first lanes have done their work, and now hold the tag's bytes.
    const uint8_t *tag = (const uint8_t *)lanes;
    for (size_t i = 0; i < 2; i++) {
        uint64_t word = ascon_word_from_lane(lanes[3 + i]);
        lanes[i] = is_swapped(aead->sponge.how) ? swap64(word) : word;
    }
    if (tag_out == NULL) {
        return ascon_equal(tag, tag_in, aead->tag_size);
    }
    size_t i = aead->tag_size;
    if (ASCON_CPU_UNALIGNED && i == ASCON_TAG_SIZE) {
        store_native(tag_out, lanes[0]);
        store_native(tag_out + 8, lanes[1]);
        return true;
    }
    while (i-- != 0) {
        tag_out[i] = tag[i];
    }
    return true;
}

// One-shot
// --------

// The stream lives in this frame, which the caller scrubs.
ASCON_NOINLINE static ascon_status crypt_whole(const ascon_buffer *out, const ascon_params *params,
                                               const ascon_bytes *in, ascon_direction direction) {
    size_t size = ascon_crypt_size(params, in->size, direction);
    ascon_status status = check_params(params);
    if (status == ASCON_OK) {
        status = check_out(out, size, in);
    }
    if (status != ASCON_OK) {
        return status;
    }
    if (direction == ASCON_ENCRYPT) {
        size = in->size;
    } else if (in->size < params->tag_size) {
        return ASCON_INVALID_TAG;
    }

    ascon_aead aead;
    aead.direction = (uint8_t)direction;
    start(&aead, params);
    authenticate(&aead, &params->associated_data);
    crypt(&aead, out->data, in->data, size);
    if (direction == ASCON_ENCRYPT) {
        finish(&aead, out->data + size, NULL);
    } else if (!finish(&aead, NULL, in->data + size)) {
        if (size != 0) {
            memset(out->data, 0, size);
        }
        return ASCON_INVALID_TAG;
    }
    return ASCON_OK;
}

ascon_status ascon_crypt(const ascon_buffer *out, const ascon_params *params, const ascon_bytes *in,
                         ascon_direction direction) {
    ascon_status status = crypt_whole(out, params, in, direction);
    ascon_scrub_stack();
    return status;
}

// Streams
// -------

#if ASCON_FULL

ascon_status ascon_aead_start(ascon_aead *aead, const ascon_params *params,
                              ascon_direction direction) {
    ascon_status status = check_params(params);
    if (status != ASCON_OK) {
        return status;
    }
    aead->direction = (uint8_t)direction;
    start(aead, params);
    authenticate(aead, &params->associated_data);
    ascon_scrub_stack();
    return ASCON_OK;
}

ascon_status ascon_aead_authenticate(ascon_aead *aead, const ascon_bytes *associated_data) {
    if (aead->sponge.phase == FINISHED) {
        return ASCON_FINISHED;
    }
    if (aead->sponge.phase == CRYPTING) {
        return ASCON_AUTHENTICATE_AFTER_DATA;
    }
    authenticate(aead, associated_data);
    ascon_scrub_stack();
    return ASCON_OK;
}

ascon_status ascon_aead_update(ascon_aead *aead, const ascon_buffer *out, const ascon_bytes *in) {
    ascon_status status =
        aead->sponge.phase == FINISHED ? ASCON_FINISHED : check_out(out, in->size, in);
    if (status == ASCON_OK) {
        crypt(aead, out->data, in->data, in->size);
        ascon_scrub_stack();
    }
    return status;
}

static ascon_status end_stream(ascon_aead *aead, uint8_t *tag_out, const uint8_t *tag_in,
                               size_t tag_size) {
    if (aead->sponge.phase == FINISHED) {
        return ASCON_FINISHED;
    }
    end_associated_data(&aead->sponge);
    bool valid = tag_size == aead->tag_size && finish(aead, tag_out, tag_in);
    ascon_wipe(aead, sizeof *aead);
    ascon_scrub_stack();
    return valid ? ASCON_OK : ASCON_INVALID_TAG;
}

ascon_status ascon_aead_finish(ascon_aead *aead, uint8_t *tag) {
    return end_stream(aead, tag, NULL, aead->tag_size);
}

ascon_status ascon_aead_verify(ascon_aead *aead, const ascon_bytes *tag) {
    return end_stream(aead, NULL, tag->data, tag->size);
}

#endif

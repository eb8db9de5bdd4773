// The module's one-shot functions.
#include "binding.h"

enum { DECRYPTS = 1, WRITES_INTO = 2, HASHES = 4, ONLY_XOF = 8 };

// clang-format off
#define FUNCTION(name, traits, ...) \
    const ascon_py_function ascon_py_##name = {{OUR_TYPE(Function)}, traits, {__VA_ARGS__}}
#define CIPHER_KEYWORDS(input) \
    KW_key, KW_nonce, KW_associateddata, input, KW_variant, KW_taglength, KW_noncemask

FUNCTION(encrypt,      0,                      4, 5, 7, {CIPHER_KEYWORDS(KW_plaintext)});
FUNCTION(decrypt,      DECRYPTS,               4, 5, 7, {CIPHER_KEYWORDS(KW_ciphertext)});
FUNCTION(encrypt_into, WRITES_INTO,            5, 6, 8, {KW_out, CIPHER_KEYWORDS(KW_plaintext)});
FUNCTION(decrypt_into, WRITES_INTO | DECRYPTS, 5, 6, 8, {KW_out, CIPHER_KEYWORDS(KW_ciphertext)});
FUNCTION(hash, HASHES,            1, 4, 4, {KW_message, KW_variant, KW_hashlength, KW_customization});
FUNCTION(xof,  HASHES | ONLY_XOF, 2, 4, 4, {KW_message, KW_length, KW_variant, KW_customization});
// clang-format on

static mp_obj_t run_cipher(const mp_obj_t *given, ascon_buffer *out, unsigned traits) {
    ascon_py_params params;
    ascon_bytes in;
    ascon_direction direction = traits & DECRYPTS ? ASCON_DECRYPT : ASCON_ENCRYPT;
    mp_obj_t buffer = traits & WRITES_INTO ? *given++ : MP_OBJ_NULL;

    ascon_py_get_params(&params, &given[0], &given[4]);
    ascon_py_get_bytes(&in, given[3], direction == ASCON_ENCRYPT ? OR_TEXT : BINARY);
    size_t size = ascon_crypt_size(&params.core, in.size, direction);
    mp_obj_t result = ascon_py_get_output(out, buffer, size);
    ascon_py_check(ascon_crypt(out, &params.core, &in, direction));
    return result;
}

static mp_obj_t run_hash(const mp_obj_t *given, ascon_buffer *out, unsigned traits) {
    ascon_bytes message, customization;
    mp_obj_t name = given[1], length = given[2];
    const ascon_variant *variant = ASCON_HASH256;
    ascon_status (*check)(size_t, const ascon_variant *, size_t) = ascon_hash_check;
    if (traits & ONLY_XOF) {
        name = given[2], length = given[1];
        variant = ASCON_XOF128;
        check = ascon_xof_check;
    }

    variant = ascon_py_get_variant(name, variant);
    mp_int_t size = ascon_py_get_size(length, ASCON_DIGEST_SIZE);
    size = size < 0 ? 0 : size;
    ascon_py_get_bytes(&message, given[0], OR_TEXT);
    ascon_py_get_bytes(&customization, given[3], OR_TEXT);
    ascon_py_check(check((size_t)size, variant, customization.size));
    mp_obj_t result = ascon_py_new_bytes(out, (size_t)size);
    ascon_hash(out, variant, &customization, &message); // checked above
    return result;
}

mp_obj_t ascon_py_call(mp_obj_t self, size_t n_args, size_t n_kw, const mp_obj_t *args) {
    const ascon_py_function *function = MP_OBJ_TO_PTR(self);
    union {
        mp_obj_t given[MAX_ARGUMENTS];
        ascon_buffer out; // set last, when the arguments have been read
    } frame;
    ascon_py_parse(frame.given, &function->signature, n_args, n_kw, args);
    unsigned traits = function->traits;
    return traits & HASHES ? run_hash(frame.given, &frame.out, traits)
                           : run_cipher(frame.given, &frame.out, traits);
}

#if ASCON_FULL

static mp_obj_t compare_digest(mp_obj_t first, mp_obj_t second) {
    ascon_bytes a, b;
    ascon_py_get_bytes(&a, first, BINARY);
    ascon_py_get_bytes(&b, second, BINARY);
    return mp_obj_new_bool(a.size == b.size && ascon_equal(a.data, b.data, a.size));
}
MP_DEFINE_CONST_FUN_OBJ_2(ascon_py_compare_digest, compare_digest);

#endif

// The module's one-shot functions.
#include "binding.h"

// clang-format off
#define CIPHER_KEYWORDS(input) \
    KW_key, KW_nonce, KW_associateddata, input, KW_variant, KW_taglength, KW_noncemask

enum { ENCRYPT, DECRYPT, ENCRYPT_INTO, DECRYPT_INTO, HASH, XOF };

static const ascon_py_signature signatures[] = {
    [ENCRYPT]      = {4, 5, 7, {CIPHER_KEYWORDS(KW_plaintext)}},
    [DECRYPT]      = {4, 5, 7, {CIPHER_KEYWORDS(KW_ciphertext)}},
    [ENCRYPT_INTO] = {5, 6, 8, {KW_out, CIPHER_KEYWORDS(KW_plaintext)}},
    [DECRYPT_INTO] = {5, 6, 8, {KW_out, CIPHER_KEYWORDS(KW_ciphertext)}},
    [HASH]         = {1, 4, 4, {KW_message, KW_variant, KW_hashlength, KW_customization}},
    [XOF]          = {2, 4, 4, {KW_message, KW_length, KW_variant, KW_customization}},
};
// clang-format on

static mp_obj_t run_cipher(size_t n_args, const mp_obj_t *args, const mp_map_t *kwargs,
                           unsigned function) {
    ascon_py_call call;
    ascon_params params;
    ascon_bytes mask, in;
    ascon_buffer out;
    ascon_direction direction = function & DECRYPT ? ASCON_DECRYPT : ASCON_ENCRYPT;

    ascon_py_parse(call, &signatures[function], n_args, kwargs->used, args);
    ascon_py_get_params(&params, &mask, call);
    if (direction == ASCON_ENCRYPT) {
        ascon_py_get_bytes(&in, call[KW_plaintext], OR_TEXT);
    } else {
        ascon_py_get_bytes(&in, call[KW_ciphertext], BINARY);
    }

    out.size = ascon_crypt_size(&params, in.size, direction);
    mp_obj_t result = MP_OBJ_NEW_SMALL_INT(out.size);
    if (call[KW_out] != MP_OBJ_NULL) {
        ascon_py_get_out(&out, call[KW_out]);
    } else {
        result = ascon_py_new_result(&out, BUILTIN_TYPE(bytes));
    }
    ascon_py_check(ascon_crypt(&out, &params, &in, direction));
    return result;
}

static mp_obj_t run_hash(size_t n_args, const mp_obj_t *args, const mp_map_t *kwargs,
                         unsigned function) {
    ascon_py_call call;
    ascon_bytes message, customization;
    ascon_buffer out;
    bool is_xof = function == XOF;

    ascon_py_parse(call, &signatures[function], n_args, kwargs->used, args);
    mp_int_t size = ascon_py_get_size(call[is_xof ? KW_length : KW_hashlength], ASCON_DIGEST_SIZE);
    const ascon_variant *variant =
        ascon_py_get_variant(call[KW_variant], is_xof ? ASCON_XOF128 : ASCON_HASH256);
    ascon_py_get_bytes(&message, call[KW_message], OR_TEXT);
    ascon_py_get_bytes(&customization, call[KW_customization], OR_TEXT);

    out.size = size < 0 ? 0 : (size_t)size;
    ascon_py_check(
        (is_xof ? ascon_xof_check : ascon_hash_check)(out.size, variant, customization.size));
    mp_obj_t result = ascon_py_new_result(&out, BUILTIN_TYPE(bytes));
    ascon_py_check(ascon_hash(&out, variant, &customization, &message));
    return result;
}

#define DEFINE_FUNCTION(name, run, function)                                           \
    static mp_obj_t py_##name(size_t n_args, const mp_obj_t *args, mp_map_t *kwargs) { \
        return run(n_args, args, kwargs, function);                                    \
    }                                                                                  \
    MP_DEFINE_CONST_FUN_OBJ_KW(ascon_py_##name, 0, py_##name)

DEFINE_FUNCTION(encrypt, run_cipher, ENCRYPT);
DEFINE_FUNCTION(decrypt, run_cipher, DECRYPT);
DEFINE_FUNCTION(encrypt_into, run_cipher, ENCRYPT_INTO);
DEFINE_FUNCTION(decrypt_into, run_cipher, DECRYPT_INTO);
DEFINE_FUNCTION(hash, run_hash, HASH);
DEFINE_FUNCTION(xof, run_hash, XOF);

#if ASCON_FULL

static mp_obj_t compare_digest(mp_obj_t first, mp_obj_t second) {
    ascon_bytes a, b;
    ascon_py_get_bytes(&a, first, BINARY);
    ascon_py_get_bytes(&b, second, BINARY);
    return mp_obj_new_bool(a.size == b.size && ascon_equal(a.data, b.data, a.size));
}
MP_DEFINE_CONST_FUN_OBJ_2(ascon_py_compare_digest, compare_digest);

#endif

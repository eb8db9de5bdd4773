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

typedef struct {
    ascon_py_params params;
    ascon_bytes in;
    ascon_buffer out;
} cipher_call;

static ascon_direction direction_of(unsigned function) {
    return function == DECRYPT || function == DECRYPT_INTO ? ASCON_DECRYPT : ASCON_ENCRYPT;
}

// Returns the call's result, yet to be filled. Its frame is gone before the core needs the stack.
__attribute__((noinline)) static mp_obj_t prepare_cipher(cipher_call *call, const mp_obj_t *args,
                                                         size_t n_args, size_t n_kw,
                                                         unsigned function) {
    mp_obj_t given[MAX_ARGUMENTS];
    ascon_direction direction = direction_of(function);
    bool into = function >= ENCRYPT_INTO;
    const mp_obj_t *from_key = &given[into];

    ascon_py_parse(given, &signatures[function], n_args, n_kw, args);
    ascon_py_get_params(&call->params, &from_key[0], &from_key[4]);
    ascon_py_get_bytes(&call->in, from_key[3], direction == ASCON_ENCRYPT ? OR_TEXT : BINARY);
    size_t size = ascon_crypt_size(&call->params.core, call->in.size, direction);
    return ascon_py_get_output(&call->out, into ? given[0] : MP_OBJ_NULL, size);
}

static mp_obj_t run_cipher(size_t n_args, const mp_obj_t *args, const mp_map_t *kwargs,
                           unsigned function) {
    cipher_call call;
    mp_obj_t result = prepare_cipher(&call, args, n_args, kwargs->used, function);
    ascon_py_check(ascon_crypt(&call.out, &call.params.core, &call.in, direction_of(function)));
    return result;
}

static mp_obj_t run_hash(size_t n_args, const mp_obj_t *args, const mp_map_t *kwargs,
                         unsigned function) {
    mp_obj_t given[4];
    ascon_bytes message, customization;
    ascon_buffer out;
    bool is_xof = function == XOF;

    // hash() takes the variant before the length, and xof() after it.
    ascon_py_parse(given, &signatures[function], n_args, kwargs->used, args);
    mp_int_t size = ascon_py_get_size(given[2 - is_xof], ASCON_DIGEST_SIZE);
    const ascon_variant *variant =
        ascon_py_get_variant(given[1 + is_xof], is_xof ? ASCON_XOF128 : ASCON_HASH256);
    ascon_py_get_bytes(&message, given[0], OR_TEXT);
    ascon_py_get_bytes(&customization, given[3], OR_TEXT);

    size_t out_size = size < 0 ? 0 : (size_t)size;
    ascon_py_check(is_xof ? ascon_xof_check(out_size, variant, customization.size)
                          : ascon_hash_check(out_size, variant, customization.size));
    mp_obj_t result = ascon_py_new_bytes(&out, out_size);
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

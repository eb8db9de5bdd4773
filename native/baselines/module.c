// The module `ascon_baselines`, built in or as a native .mpy. The caller owns the key schedule,
// a bytearray whose size selects the cipher, so that no call allocates.
#if defined(MICROPY_ENABLE_DYNRUNTIME) && MICROPY_ENABLE_DYNRUNTIME
#include "py/dynruntime.h"
#define TEXT(text) (text)
#else
#include "py/runtime.h"
#define TEXT(text) MP_ERROR_TEXT(text)
#endif

#include "baselines.h"

typedef struct {
    uint32_t *data;
    size_t count;
} words;

static words get_words(mp_obj_t object, mp_uint_t access) {
    mp_buffer_info_t buffer;
    mp_get_buffer_raise(object, &buffer, access);
    if (((uintptr_t)buffer.buf | buffer.len) % sizeof(uint32_t) != 0) {
        mp_raise_ValueError(TEXT("buffers must be whole aligned words"));
    }
    return (words){buffer.buf, buffer.len / sizeof(uint32_t)};
}

static size_t key_words_for(size_t schedule_words) {
    if (schedule_words == AES_SCHEDULE_WORDS) {
        return AES_KEY_WORDS;
    }
    size_t key_words = schedule_words - SPECK_SCHEDULE_WORDS(0);
    if (key_words != 4 && key_words != 6 && key_words != 8) {
        mp_raise_ValueError(TEXT("schedule must be 176, 256, 264 or 272 bytes"));
    }
    return key_words;
}

static mp_obj_t expand_key(mp_obj_t schedule_object, mp_obj_t key_object, bool decrypt) {
    words schedule = get_words(schedule_object, MP_BUFFER_WRITE);
    words key = get_words(key_object, MP_BUFFER_READ);
    if (key.count != key_words_for(schedule.count)) {
        mp_raise_ValueError(TEXT("key size does not match the schedule"));
    }
    if (schedule.count == AES_SCHEDULE_WORDS) {
        baseline_aes_expand_key(schedule.data, key.data);
        if (decrypt) {
            baseline_aes_invert_schedule(schedule.data);
        }
    } else {
        baseline_speck_expand_key(schedule.data, key.data, key.count);
    }
    return mp_const_none;
}

// The arguments are out, schedule, iv and data.
static mp_obj_t run_cbc(const mp_obj_t *args, bool decrypt) {
    words out = get_words(args[0], MP_BUFFER_WRITE);
    words schedule = get_words(args[1], MP_BUFFER_READ);
    words iv = get_words(args[2], MP_BUFFER_READ);
    words in = get_words(args[3], MP_BUFFER_READ);
    size_t key_words = key_words_for(schedule.count);
    if (iv.count != BLOCK_WORDS || in.count % BLOCK_WORDS != 0 || out.count < in.count) {
        mp_raise_ValueError(TEXT("iv must be a block, data whole blocks, and out as long"));
    }
    baseline_message message = {out.data, in.data, in.count / BLOCK_WORDS, iv.data};
    if (schedule.count != AES_SCHEDULE_WORDS) {
        (decrypt ? baseline_speck_decrypt : baseline_speck_encrypt)(&message, schedule.data,
                                                                    SPECK_ROUNDS(key_words));
    } else {
        (decrypt ? baseline_aes_decrypt : baseline_aes_encrypt)(&message, schedule.data);
    }
    return mp_const_none;
}

static mp_obj_t encrypt_key(mp_obj_t schedule, mp_obj_t key) {
    return expand_key(schedule, key, false);
}
static MP_DEFINE_CONST_FUN_OBJ_2(encrypt_key_obj, encrypt_key);

static mp_obj_t decrypt_key(mp_obj_t schedule, mp_obj_t key) {
    return expand_key(schedule, key, true);
}
static MP_DEFINE_CONST_FUN_OBJ_2(decrypt_key_obj, decrypt_key);

static mp_obj_t encrypt_into(size_t count, const mp_obj_t *args) {
    (void)count;
    return run_cbc(args, false);
}
static MP_DEFINE_CONST_FUN_OBJ_VAR_BETWEEN(encrypt_into_obj, 4, 4, encrypt_into);

static mp_obj_t decrypt_into(size_t count, const mp_obj_t *args) {
    (void)count;
    return run_cbc(args, true);
}
static MP_DEFINE_CONST_FUN_OBJ_VAR_BETWEEN(decrypt_into_obj, 4, 4, decrypt_into);

#if MICROPY_ENABLE_DYNRUNTIME

mp_obj_t mpy_init(mp_obj_fun_bc_t *self, size_t n_args, size_t n_kw, mp_obj_t *args) {
    (void)n_args, (void)n_kw, (void)args;
    MP_DYNRUNTIME_INIT_ENTRY
    mp_store_global(MP_QSTR_encrypt_key, MP_OBJ_FROM_PTR(&encrypt_key_obj));
    mp_store_global(MP_QSTR_decrypt_key, MP_OBJ_FROM_PTR(&decrypt_key_obj));
    mp_store_global(MP_QSTR_encrypt_into, MP_OBJ_FROM_PTR(&encrypt_into_obj));
    mp_store_global(MP_QSTR_decrypt_into, MP_OBJ_FROM_PTR(&decrypt_into_obj));
    MP_DYNRUNTIME_INIT_EXIT
}

#else

static const mp_rom_map_elem_t globals_table[] = {
    {MP_ROM_QSTR(MP_QSTR___name__), MP_ROM_QSTR(MP_QSTR_ascon_baselines)},
    {MP_ROM_QSTR(MP_QSTR_encrypt_key), MP_ROM_PTR(&encrypt_key_obj)},
    {MP_ROM_QSTR(MP_QSTR_decrypt_key), MP_ROM_PTR(&decrypt_key_obj)},
    {MP_ROM_QSTR(MP_QSTR_encrypt_into), MP_ROM_PTR(&encrypt_into_obj)},
    {MP_ROM_QSTR(MP_QSTR_decrypt_into), MP_ROM_PTR(&decrypt_into_obj)},
};
static MP_DEFINE_CONST_DICT(globals, globals_table);

const mp_obj_module_t ascon_baselines_module = {
    .base = {&mp_type_module},
    .globals = (mp_obj_dict_t *)&globals,
};
MP_REGISTER_MODULE(MP_QSTR_ascon_baselines, ascon_baselines_module);

#endif

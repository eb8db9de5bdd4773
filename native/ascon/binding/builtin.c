// The module's tables, as constants in firmware.
#include "binding.h"

#include "py/objexcept.h"
#include "py/objtuple.h"

#include "../core/variants.h"

#define EXPORT(name, object) {MP_ROM_QSTR(name), MP_ROM_PTR(&object)},

#define KEYWORD(index, name) name,
const uint16_t ascon_py_keywords[KW_COUNT] = {ASCON_KEYWORDS(KEYWORD)};

// clang-format off
MP_DEFINE_CONST_OBJ_TYPE(
    ascon_py_Function, MP_QSTR_function, MP_TYPE_FLAG_NONE,
    call, ascon_py_call);

MP_DEFINE_CONST_OBJ_TYPE(
    ascon_py_InvalidTag, MP_QSTR_InvalidTag, MP_TYPE_FLAG_NONE,
    make_new, mp_obj_exception_make_new,
    print, mp_obj_exception_print,
    attr, mp_obj_exception_attr,
    parent, &mp_type_ValueError);

#if ASCON_FULL

#define CONSTANT(name, value) {MP_ROM_QSTR(name), MP_ROM_INT(value)},
#define DEFINE_CLASS(name, members, ...)                                         \
    static MP_DEFINE_CONST_DICT(members##_dict, members);                        \
    MP_DEFINE_CONST_OBJ_TYPE(ascon_py_##name, MP_QSTR_##name, MP_TYPE_FLAG_NONE, \
                             __VA_ARGS__, locals_dict, &members##_dict)

static const mp_rom_map_elem_t
    hash_members[] = {ASCON_HASH_METHODS(EXPORT) ASCON_HASH_CONSTANTS(CONSTANT)},
    xof_members[] = {ASCON_XOF_METHODS(EXPORT)},
    encryptor_members[] = {ASCON_ENCRYPTOR_METHODS(EXPORT)},
    decryptor_members[] = {ASCON_DECRYPTOR_METHODS(EXPORT)};

DEFINE_CLASS(Hash, hash_members, make_new, ascon_py_new_sponge, attr, ascon_py_hash_attr);
DEFINE_CLASS(Xof, xof_members, make_new, ascon_py_new_sponge);
DEFINE_CLASS(Encryptor, encryptor_members, make_new, ascon_py_new_cipher);
DEFINE_CLASS(Decryptor, decryptor_members, make_new, ascon_py_new_cipher);

static const MP_DEFINE_STR_OBJ(version, ASCON_VERSION);
static const MP_DEFINE_STR_OBJ(tuning, ASCON_TUNING_NAME);

#endif

static const MP_DEFINE_STR_OBJ(backend, ASCON_BACKEND_NAME);

// The names are str objects that point into the core's table, so flash holds each once.
#define INDEX(id, ...) INDEX_##id,
#define NAME(id, ...) \
    {{&mp_type_str}, 0, sizeof "Ascon-" #id - 1, (const byte *)ascon_variants[INDEX_##id].name},
#define ITEM(id, ...) MP_ROM_PTR(&names[INDEX_##id]),

enum { ASCON_VARIANTS(INDEX) };
static const mp_obj_str_t names[] = {ASCON_VARIANTS(NAME)};
static const mp_rom_obj_tuple_t variants = {
    {&mp_type_tuple}, ASCON_VARIANT_COUNT, {ASCON_VARIANTS(ITEM)}};

static const mp_rom_map_elem_t globals_table[] = {
    {MP_ROM_QSTR(MP_QSTR___name__), MP_ROM_QSTR(MP_QSTR_ascon)},
    ASCON_FUNCTIONS(EXPORT)
    EXPORT(MP_QSTR_InvalidTag, ascon_py_InvalidTag)
    EXPORT(MP_QSTR_backend, backend)
    EXPORT(MP_QSTR_variants, variants)
#if ASCON_FULL
    EXPORT(MP_QSTR_compare_digest, ascon_py_compare_digest)
    EXPORT(MP_QSTR_Hash, ascon_py_Hash)
    EXPORT(MP_QSTR_Xof, ascon_py_Xof)
    EXPORT(MP_QSTR_Encryptor, ascon_py_Encryptor)
    EXPORT(MP_QSTR_Decryptor, ascon_py_Decryptor)
    EXPORT(MP_QSTR_tuning, tuning)
    EXPORT(MP_QSTR___version__, version)
#endif
};
// clang-format on
static MP_DEFINE_CONST_DICT(globals, globals_table);

const mp_obj_module_t ascon_module = {
    .base = {&mp_type_module},
    .globals = (mp_obj_dict_t *)&globals,
};

MP_REGISTER_MODULE(MP_QSTR_ascon, ascon_module);

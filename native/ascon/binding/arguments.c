// Python objects to the core's arguments, and the core's errors to exceptions.
#include "binding.h"

#define TEXT(full, minimal) (ASCON_FULL ? full : minimal)

void ascon_py_raise(const mp_obj_type_t *type, const char *text) {
    (void)text; // firmware without error texts drops it
#ifdef CIRCUITPY
    mp_raise_msg_varg(type, MP_ERROR_TEXT("%s"), text);
#else
    mp_raise_msg(type, (mp_rom_error_text_t)text);
#endif
}

void ascon_py_check(ascon_status status) {
    if (status != ASCON_OK) {
        ascon_py_raise(status == ASCON_INVALID_TAG ? OUR_TYPE(InvalidTag)
                                                   : BUILTIN_TYPE(ValueError),
                       ascon_status_text(status));
    }
}

void ascon_py_parse(mp_obj_t given[MAX_ARGUMENTS], const ascon_py_signature *signature,
                    size_t n_args, size_t n_kw, const mp_obj_t *args) {
    if (n_kw == 0 && n_args >= signature->required && n_args <= signature->positional) {
        for (size_t i = MAX_ARGUMENTS; i-- != 0;) {
            given[i] = i < n_args ? args[i] : MP_OBJ_NULL;
        }
        return;
    }
    // MicroPython parses any other call, or refuses it in its usual words. Its table is built
    // here because a .mpy cannot have a constant one, and because that takes less flash.
    mp_arg_t table[MAX_ARGUMENTS];
    for (size_t i = MAX_ARGUMENTS; i-- != 0;) {
        unsigned flags = i < signature->required ? MP_ARG_OBJ | MP_ARG_REQUIRED : MP_ARG_OBJ;
        table[i].flags = (uint16_t)(i < signature->positional ? flags : flags | MP_ARG_KW_ONLY);
        table[i].qst = ascon_py_keywords[signature->keywords[i]];
        table[i].defval.u_obj = given[i] = MP_OBJ_NULL;
    }
    mp_arg_parse_all_kw_array(n_args, n_kw, args, signature->total, table, (mp_arg_val_t *)given);
}

void ascon_py_get_bytes(ascon_bytes *bytes, mp_obj_t object, unsigned allowed) {
    bytes->data = NULL;
    bytes->size = 0;
    if (object == MP_OBJ_NULL || (object == mp_const_none && (allowed & OR_NONE))) {
        return;
    }
    const mp_obj_type_t *type = mp_obj_get_type(object);
    if (type == BUILTIN_TYPE(bytes) || type == BUILTIN_TYPE(bytearray)) {
        // MicroPython keeps these two alike, and its buffer protocol is slow for the second.
        const mp_obj_str_t *plain = MP_OBJ_TO_PTR(object);
        bytes->data = plain->data;
        bytes->size = plain->len;
        return;
    }
    if (!(allowed & OR_TEXT) && ascon_py_is_text(type)) {
        ascon_py_raise(BUILTIN_TYPE(TypeError), "need bytes: try bytes.fromhex");
    }
    mp_buffer_info_t view;
    mp_get_buffer_raise(object, &view, MP_BUFFER_READ);
    bytes->data = view.buf;
    bytes->size = view.len;
}

const ascon_variant *ascon_py_get_variant(mp_obj_t object, const ascon_variant *fallback) {
    if (object == MP_OBJ_NULL) {
        return fallback;
    }
    size_t size;
    const char *name = mp_obj_str_get_data(object, &size);
    return ascon_find_variant(name, size);
}

static bool holds(mp_binary_op_t operation, mp_obj_t object, mp_int_t operand) {
    return mp_obj_is_true(mp_binary_op(operation, object, MP_OBJ_NEW_SMALL_INT(operand)));
}

mp_int_t ascon_py_get_size(mp_obj_t object, mp_int_t fallback) {
    if (object == MP_OBJ_NULL) {
        return fallback;
    }
    // mp_obj_get_int() would raise OverflowError in firmware, and truncate in a .mpy.
    if (!mp_obj_is_small_int(object) && mp_obj_get_type(object) == BUILTIN_TYPE(int) &&
        holds(MP_BINARY_OP_RSHIFT, object, 30)) {
        return holds(MP_BINARY_OP_LESS, object, 0) ? -1 : TOO_LARGE;
    }
    return mp_obj_get_int(object);
}

void ascon_py_get_params(ascon_py_params *params, const mp_obj_t inputs[3],
                         const mp_obj_t options[3]) {
    ascon_params *core = &params->core;
    mp_obj_t variant = options[0], taglength = options[1], noncemask = options[2];
    core->tag_size = (size_t)ascon_py_get_size(taglength, ASCON_TAG_SIZE);
    core->variant = ascon_py_get_variant(variant, ASCON_AEAD128);
    ascon_py_get_bytes(&core->key, inputs[0], BINARY);
    ascon_py_get_bytes(&core->nonce, inputs[1], BINARY);
    ascon_py_get_bytes(&core->associated_data, inputs[2], OR_TEXT | OR_NONE);
    core->nonce_mask = NULL;
    if (noncemask != MP_OBJ_NULL && noncemask != mp_const_none) {
        core->nonce_mask = &params->mask;
        ascon_py_get_bytes(&params->mask, noncemask, BINARY);
    }
}

// MicroPython's own constructors would copy the bytes, or hash them, or both.
mp_obj_t ascon_py_new_bytes(ascon_buffer *out, size_t size) {
    out->size = size;
    out->data = ascon_py_allocate(size + 1);
    out->data[size] = '\0';
    mp_obj_str_t *result = ascon_py_allocate(sizeof *result);
    result->base.type = BUILTIN_TYPE(bytes);
    result->hash = 0; // computed when it is needed
    result->len = size;
    result->data = out->data;
    return MP_OBJ_FROM_PTR(result);
}

mp_obj_t ascon_py_get_output(ascon_buffer *out, mp_obj_t buffer, size_t size) {
    if (buffer == MP_OBJ_NULL) {
        return ascon_py_new_bytes(out, size);
    }
    mp_buffer_info_t view;
    if (!mp_get_buffer(buffer, &view, MP_BUFFER_WRITE)) {
        ascon_py_raise(BUILTIN_TYPE(TypeError),
                       TEXT("out must be a writable buffer", "out: writable buffer"));
    }
    out->data = view.buf;
    out->size = view.len;
    return MP_OBJ_NEW_SMALL_INT(size);
}

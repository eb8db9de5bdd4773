// The board's part of the `os` module; extmod/modos.c includes this file.
#include "py/mperrno.h"
#include "py/mphal.h"

static mp_obj_t mp_os_urandom(mp_obj_t size) {
    if (mp_obj_get_int(size) < 0) {
        mp_raise_ValueError(NULL);
    }
    vstr_t random;
    vstr_init_len(&random, mp_obj_get_int(size));
    if (!host_read("/dev/urandom", 0, random.buf, random.len)) {
        mp_raise_OSError(MP_EIO);
    }
    return mp_obj_new_bytes_from_vstr(&random);
}
static MP_DEFINE_CONST_FUN_OBJ_1(mp_os_urandom_obj, mp_os_urandom);

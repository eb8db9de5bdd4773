// The board's part of the `machine` module; extmod/modmachine.c includes this file.
#include "py/mperrno.h"
#include "py/mphal.h"

static void mp_machine_idle(void) {
    clock_idle(1000);
}

static void mp_machine_reset(void) {
    board_reset();
}

static mp_int_t mp_machine_reset_cause(void) {
    return 0;
}

static mp_obj_t mp_machine_unique_id(void) {
    byte id[8];
    if (!host_read("unique_id.bin", 0, id, sizeof id)) {
        mp_raise_OSError(MP_EIO);
    }
    return mp_obj_new_bytes(id, sizeof id);
}

// Instructions in a second of the board's time, which is what ticks_cpu counts.
static mp_obj_t mp_machine_get_freq(void) {
    return MP_OBJ_NEW_SMALL_INT(1000000000 / NS_PER_INSTRUCTION);
}

static void mp_machine_set_freq(size_t n_args, const mp_obj_t *args) {
    mp_raise_ValueError(MP_ERROR_TEXT("an emulated board has one speed"));
}

static void mp_machine_lightsleep(size_t n_args, const mp_obj_t *args) {
    mp_hal_delay_ms(n_args ? (mp_uint_t)mp_obj_get_int(args[0]) : UINT32_MAX);
}

// As on SAMD.
static void mp_machine_deepsleep(size_t n_args, const mp_obj_t *args) {
    mp_machine_lightsleep(n_args, args);
    board_reset();
}

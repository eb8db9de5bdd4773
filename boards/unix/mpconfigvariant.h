// The standard unix port, with the machine.unique_id that boards have.
#include "variants/standard/mpconfigvariant.h"

extern const struct _mp_obj_fun_builtin_fixed_t machine_unique_id_obj;
#define MICROPY_PY_MACHINE_EXTRA_GLOBALS \
    {MP_ROM_QSTR(MP_QSTR_unique_id), MP_ROM_PTR(&machine_unique_id_obj)},

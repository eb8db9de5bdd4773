// As in CircuitPython, where it matters to a module.
#include <alloca.h>
#include <stdint.h>

#define MICROPY_OBJ_REPR MICROPY_OBJ_REPR_C
#define MICROPY_FLOAT_IMPL MICROPY_FLOAT_IMPL_FLOAT
#define MICROPY_ENABLE_GC 1

typedef int mp_int_t;
typedef unsigned mp_uint_t;
typedef long mp_off_t;
